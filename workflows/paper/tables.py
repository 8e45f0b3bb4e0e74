"""Fills the blocks between `<!-- NAME -->` and `<!-- end -->` of the results page."""

import re
from collections.abc import Callable, Mapping, Sequence
from statistics import mean

from spacy_vmwe.errors import VmweError
from spacy_vmwe.evaluation.results import AVERAGE, Results, Table, build_difference_table
from spacy_vmwe.evaluation.scores import MWE_BASED, TOKEN_BASED
from spacy_vmwe.evaluation.tables import MISSING, Scores, format_markdown_table
from spacy_vmwe.experiment.grid import BASELINE, Outcome

from . import published
from .systems import ABLATIONS, PAPER_LANGUAGES, TRANSFORMER

_BLOCK = re.compile(r"<!-- (\w+) -->.*?<!-- end -->", re.DOTALL)
_SHARED_TASK_LANGUAGE_COUNT = 19
_LABELS = {
    BASELINE: "Baseline",
    "local": "Local",
    "global": "Global, one model",
    "global-ensemble": "Global, ensemble",
    "default": "Default",
    TRANSFORMER: TRANSFORMER,
}
_PAPER_SYSTEMS = ("local", "global", "global-ensemble", "default")
_PAPER_SCOPES = {language: [language] for language in PAPER_LANGUAGES} | {
    AVERAGE: list(PAPER_LANGUAGES)
}
_DISCONTINUOUS = (MWE_BASED, "Discontinuous")


def fill_page(text: str, outcomes: Mapping[str, Outcome]) -> str:
    """Return `text` with each block rewritten from the `outcomes` of the splits test and dev.

    A block for which no run is finished is emptied.
    """

    def fill_block(block: re.Match[str]) -> str:
        split, caption, build_table = _BLOCKS[block[1]]
        header, rows = build_table(outcomes[split])
        content = f"{caption}\n\n{format_markdown_table(header, rows)}" if rows else ""
        return f"<!-- {block[1]} -->\n{content}<!-- end -->"

    return _BLOCK.sub(fill_block, text)


def _build_languages_table(outcome: Outcome) -> Table:
    results = outcome.results
    systems = [name for name in (BASELINE, "default", TRANSFORMER) if name in results.systems]
    rows: list[list[object]] = [
        [
            language,
            *(results.get_scores(system, [language]) for system in systems),
            _format_training_time(outcome, "default", language),
            "",
        ]
        for language in results.languages
    ]
    is_complete = len(results.languages) == _SHARED_TASK_LANGUAGE_COUNT
    averages = (results.get_scores(system, results.languages) for system in systems)
    rows.append([AVERAGE, *averages, "", published.SHARED_TASK_BEST if is_complete else MISSING])
    header = ["", *(_LABELS[x] for x in systems), "Default: CPU minutes", "Shared task's best"]
    return header, rows if systems else []


def _format_training_time(outcome: Outcome, system: str, language: str) -> str:
    """Return the mean CPU time of a seed's training, with its cross-validation."""
    seconds = [
        sum(step.read_record()["cpu_seconds"] for step in run.steps if step.is_training)
        for run in outcome.finished
        if (run.system, run.language) == (system, language)
    ]
    return f"{mean(seconds) / 60:.1f}" if seconds else MISSING


def _build_average_tests(outcome: Outcome) -> Table:
    pairs = [("default", BASELINE), (TRANSFORMER, "default")]
    return _compare(outcome.results, pairs, {AVERAGE: outcome.results.languages})


def _compare(
    results: Results, pairs: Sequence[tuple[str, str]], scopes: Mapping[str, Sequence[str]]
) -> Table:
    return build_difference_table(results.compare(pairs, scopes, holm=True))


def _build_rows(
    results: Results,
    labels: Mapping[str, str],
    columns: Sequence[tuple[Sequence[str], Sequence[str]]],
    published_rows: Mapping[str, Sequence[object]],
) -> list[list[object]]:
    """Return `published_rows`, then a row for each system of `labels` that has a score.

    A column is its languages and its measures. Without such a system there are no rows.
    """
    rows: list[list[object]] = []
    for system, label in labels.items():
        cells = [
            [_get_scores(results, system, languages, measure) for measure in measures]
            for languages, measures in columns
        ]
        if any(scores[0].values for scores in cells):
            rows.append([label, *map(_format_cell, cells)])
    paper: list[list[object]] = [[f"Paper: {name}", *x] for name, x in published_rows.items()]
    return paper + rows if rows else []


def _get_scores(results: Results, system: str, languages: Sequence[str], measure: str) -> Scores:
    try:
        return results.get_scores(system, languages, measure)
    except VmweError:  # No finished run has this category.
        return Scores([])


def _format_cell(scores: Sequence[Scores]) -> str:
    if len(scores) == 1 or not scores[0].values:
        return str(scores[0])
    means = " / ".join(f"{mean(x.values):.1f}" if x.values else MISSING for x in scores)
    return f"{means} ({len(scores[0].values)})"


def _get_paper_labels() -> dict[str, str]:
    return {system: _LABELS[system] for system in _PAPER_SYSTEMS}


def _build_overall_table(outcome: Outcome, published_rows: Mapping[str, list[str]]) -> Table:
    columns = [(languages, (MWE_BASED, TOKEN_BASED)) for languages in _PAPER_SCOPES.values()]
    rows = _build_rows(outcome.results, _get_paper_labels(), columns, published_rows)
    return ["", *_PAPER_SCOPES], rows


def _build_paper_tests(outcome: Outcome) -> Table:
    pairs = [("global", "local"), ("global-ensemble", "local"), ("default", "global-ensemble")]
    return _compare(outcome.results, pairs, _PAPER_SCOPES)


def _build_phenomena_table(outcome: Outcome) -> Table:
    columns = [(PAPER_LANGUAGES, [subset]) for subset in published.PHENOMENA]
    rows = _build_rows(outcome.results, _get_paper_labels(), columns, published.BY_PHENOMENON)
    return ["", *(subset.partition("-")[0] for subset in published.PHENOMENA)], rows


def _build_categories_table(outcome: Outcome) -> Table:
    results, keys = outcome.results, list(published.BY_CATEGORY)
    columns = [([language], [category]) for language, category in keys]
    paper = {
        name: [published.BY_CATEGORY[key][index] for key in keys]
        for index, name in enumerate(published.OVERALL)
    }
    if not (rows := _build_rows(results, _get_paper_labels(), columns, paper)):
        return [], []
    header, *transposed = zip(["", *map(" ".join, keys)], *rows, strict=True)
    return list(map(str, header)), list(map(list, transposed))


def _build_discontinuous_table(
    outcome: Outcome, system: str, published_rows: Mapping[str, list[str]]
) -> Table:
    labels = {system: _LABELS["global"], f"{system}-ensemble": _LABELS["global-ensemble"]}
    columns = [([language], _DISCONTINUOUS) for language in ("DE", "FR")]
    return ["", "DE", "FR"], _build_rows(outcome.results, labels, columns, published_rows)


def _build_ablation_table(outcome: Outcome) -> Table:
    results = outcome.results
    labels = {"default": "Default", "default-ensemble": "Ensemble of the seeds"}
    labels |= {name: label for name, (label, _) in ABLATIONS.items()}
    if not set(ABLATIONS).intersection(results.systems):
        return [], []
    pairs = [(system, "default") for system in labels if system != "default"]
    _, tests = _compare(results, pairs, {AVERAGE: PAPER_LANGUAGES})
    notes = {labels[str(row[1])]: f"{row[3]:+}, p: {row[6]}" for row in tests}
    rows = _build_rows(results, labels, [(x, [MWE_BASED]) for x in _PAPER_SCOPES.values()], {})
    header = ["", *_PAPER_SCOPES, "Average minus the default's"]
    return header, [[*row, notes.get(str(row[0]), "")] for row in rows]


def _build_joint_table(outcome: Outcome) -> Table:
    columns = [(["DE"], [f"{MWE_BASED} {statistic}"]) for statistic in "PRF"]
    rows = _build_rows(outcome.results, {"joint": "DE"}, columns, {})
    minutes = _format_training_time(outcome, "joint", "DE")
    return ["", "P", "R", "F", "CPU minutes"], [[*row, minutes] for row in rows]


_TESTS = "A minus B in MWE-based F, with its 95% interval and Holm's correction:"
_BLOCKS: dict[str, tuple[str, str, Callable[[Outcome], Table]]] = {
    "languages": ("test", "MWE-based F on test:", _build_languages_table),
    "average_tests": ("test", _TESTS, _build_average_tests),
    "overall": (
        "test",
        "MWE-based / token-based F on test:",
        lambda outcome: _build_overall_table(outcome, published.OVERALL),
    ),
    "overall_dev": (
        "dev",
        "MWE-based / token-based F on dev, on which our models were selected:",
        lambda outcome: _build_overall_table(outcome, published.OVERALL_DEV),
    ),
    "significance": ("test", _TESTS, _build_paper_tests),
    "phenomena": (
        "test",
        "MWE-based F on test by phenomenon, averaged over the languages that have it:",
        _build_phenomena_table,
    ),
    "categories": ("test", "MWE-based F on test by category:", _build_categories_table),
    "discontinuous_dev": (
        "dev",
        "MWE-based F of all / discontinuous expressions on dev, beside H-combined "
        "(Rohanian et al., 2019):",
        lambda outcome: _build_discontinuous_table(outcome, "global", published.DISCONTINUOUS_DEV),
    ),
    "train_and_dev": (
        "test",
        "MWE-based F of all / discontinuous expressions on test, trained on train and dev:",
        lambda x: _build_discontinuous_table(x, "global-traindev", published.ON_TRAIN_AND_DEV),
    ),
    "ablation": (
        "dev",
        "## Ablation\n\nMWE-based F on dev of the default config with one change. The p-values "
        "have Holm's correction.",
        _build_ablation_table,
    ),
    "joint": (
        "test",
        "## Joint parsing\n\nMWE-based scores of [the joint config](joint.md) on the raw text of "
        "test:",
        _build_joint_table,
    ),
}
