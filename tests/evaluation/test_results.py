"""Tables of several seeds and languages, and their bootstrap."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_vmwe.evaluation.counts import Counts
from spacy_vmwe.evaluation.results import AVERAGE, Difference, Results
from spacy_vmwe.evaluation.scores import GLOBAL, MWE_BASED, Line, SentenceCounts
from spacy_vmwe.evaluation.significance import adjust_holm, compare_evaluations
from spacy_vmwe.evaluation.tables import Scores, format_csv_table, format_latex_table


def build_run(correct, predicted=200, size=200):
    """Each sentence has one gold expression. The first `predicted` have a prediction."""
    run = SentenceCounts(size, [GLOBAL])
    run.by_sentence[Line(GLOBAL, "", MWE_BASED)] = {
        i: Counts(int(i < correct), int(i < predicted), int(i < correct), 1) for i in range(size)
    }
    return SentenceCounts.from_json(run.to_json())


def build_results(languages=("A",), **correct_by_seed):
    results = Results(correct_by_seed, languages)
    for system, counts in correct_by_seed.items():
        for language in languages:
            results.runs[system][language] = dict(enumerate(map(build_run, counts)))
    return results


def test_average_is_the_harmonic_mean_of_mean_precision_and_recall():
    results = Results(["x"], ["A", "B"])
    results.runs["x"] = {"A": {0: build_run(50, 50)}, "B": {0: build_run(100), 1: build_run(120)}}
    _, [row] = results.build_table()
    assert list(map(str, row)) == ["x", "40.0 (1)", "55.0 ± 7.1 (2)", "50.0 (1)"]


def test_one_seed_agrees_with_the_sentence_bootstrap():
    [actual] = build_results(x=[100], y=[104]).compare()
    [expected] = compare_evaluations({"x": build_run(100), "y": build_run(104)})
    assert actual.difference == pytest.approx(-100 * expected.difference)
    assert actual.p_value == pytest.approx(expected.p_value, abs=0.01)


def test_variance_between_seeds_removes_significance():
    [stable] = build_results(x=[120, 120, 120], y=[100, 100, 100]).compare()
    [unstable] = build_results(x=[80, 120, 160], y=[60, 100, 140]).compare()
    assert stable.difference == pytest.approx(unstable.difference) == pytest.approx(10)
    assert stable.significant and not unstable.significant and unstable.low < 0 < stable.low


def test_average_over_languages_is_more_significant_than_each():
    *languages, average = build_results("ABCDE", x=[103], y=[100]).compare()
    assert average.scope == AVERAGE and average.significant
    assert not any(row.significant for row in languages)


def test_holm_correction():
    rows = [Difference("", "", "", 1, 0, 2, p, True) for p in (0.04, 0.01, 0.03, 0.005)]
    adjusted = adjust_holm(rows, 10_000)
    assert [row.p_value for row in adjusted] == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert [row.significant for row in adjusted] == [False, True, False, True]


def test_latex_cells_stay_text():
    table = format_latex_table(["a_b", "F"], [[r"[x] \input{y} 5% & $", Scores([1, 3])]])
    assert r"a\_b & F \\" in table
    assert r"{[}x] \textbackslash{}input\{y\} 5\% \& \$ & 2.0 $\pm$ 1.4 (2) \\" in table


@given(st.text())
def test_csv_cell_is_one_field_and_no_formula(text):
    _, [name, score] = csv.reader(io.StringIO(format_csv_table(["a", "b"], [[text, -1.5]])))
    assert score == "-1.5" and not name.startswith(("=", "+", "-", "@"))
