import json
import re

import pytest
from corpus_samples import (
    CORPUS,
    HEADER,
    PLAN,
    WALK,
    WIND,
    build_coded_sentence,
    format_rows,
    parse_text,
    save_text,
)

from spacy_vmwe.corpus import validate as validation
from spacy_vmwe.corpus.statistics import MAX_ENCODED_WORDS, coverage
from spacy_vmwe.corpus.validate import validate

TWO_COLUMNS = "# source_sent_id = . . 1\n# text = a\n1\ta\n\n"


def test_valid_file_gets_statistics(tmp_path, vmwe):
    path = save_text(tmp_path, CORPUS)
    result = vmwe("validate", path)
    assert result.exit_code == 0
    assert result.stdout.startswith(f"{path}: 0 errors, 0 warnings\n")
    [summary] = json.loads(vmwe("validate", path, "--json").stdout)
    assert (summary["size"]["words"], summary["size"]["empty nodes"]) == (20, 1)
    assert summary["categories"] == {"LVC.full": 2, "VID": 1, "VPC.full": 1}
    assert summary["shapes"] == {
        "single word": 0,
        "with a gap": 3,
        "sharing a word": 2,
        "not connected in the tree": 1,
    }


@pytest.mark.parametrize(
    ("old", "new", "line", "severity", "words"),
    [
        ("3\ta\ta\t", "3\ta\t", 6, "error", "expected 11"),
        ("6\ta\t", "6\t\t", 9, "error", "FORM is empty"),
        ("8\t.\t", "9\t.\t", 11, "error", "ID 9 where 8 is due"),
        ("4\tdet", "44\tdet", 6, "error", "HEAD '44'"),
        ("2\tobj\t_\t_\t1\n5", "7\tobj\t_\t_\t1\n5", 7, "error", "cycle"),
        ("1:VID", "1", 17, "error", "without a category"),
        ("compound:prt\t_\t_\t1", "compound:prt\t_\t_\t1:VID", 32, "error", "past its start"),
        ("cc\t_\t_\t*", "cc\t_\t_\t_", 8, "error", "in an annotated sentence"),
        ("4-5", "3-4", 20, "error", "range 3-4"),
        ("2\tpunct", "0\tpunct", 11, "warning", "a further root"),
        ("2\tpunct", "-\tpunct", 11, "warning", "no HEAD"),
        ("CCONJ", "Conj", 8, "warning", "UPOS 'Conj'"),
        ("walk\twalk", "walk\t_", 7, "warning", "no LEMMA"),
        ("and\tand", "and\t", 8, "error", "LEMMA is empty"),
        ("# text = They", "# text = We", 2, "warning", "# text differs"),
        ("# text = They", "# They", 2, "error", "no # text"),
        ("# source_sent_id = . . walk", "# sent_id = walk", 2, "error", "no # source_sent_id"),
        ("= . . walk", "= walk", 2, "error", "is not URI PATH ID"),
        ("# text = They", "# source_sent_id = . . a\n# text = They", 2, "error", "expected one"),
        (HEADER, "", 1, "error", "the first line must be # global.columns"),
        ("1:VID", "1:Idiom", 17, "error", "'Idiom' is not a PARSEME category"),
        ("1:VID", "1:NotMWE", 17, "warning", "NotMWE marks no expression"),
        ("_\t*\n4\tà", "_\t_\n4\tà", 20, "error", "a range or an empty node"),
    ],
)
def test_error_is_reported_once_at_its_line(tmp_path, old, new, line, severity, words):
    [result] = validate(save_text(tmp_path, CORPUS.replace(old, new, 1)))
    [error] = result.diagnostics
    assert error[:2] == (line, severity)
    assert words in error.message


def test_all_diagnostics_are_listed_and_only_errors_fail(tmp_path, vmwe):
    warned = CORPUS.replace("CCONJ", "Conj")
    assert vmwe("validate", save_text(tmp_path, warned)).exit_code == 0
    path = save_text(tmp_path, warned.replace("1:VID", "?;1:VID").replace("3\tnummod", "9\tnummod"))
    result = vmwe("validate", path)
    assert result.exit_code == 1
    locations = [line.split(": ")[0] for line in result.stdout.splitlines()[:3]]
    assert locations == [f"{path}:{line}" for line in (8, 17, 31)]
    assert "Conj" not in vmwe("validate", path, "--no-warnings").stdout


def test_other_formats_continue_after_error(tmp_path):
    [result] = validate(save_text(tmp_path, "a\tQ\n\nb\tO\n\nc\n", "a.bio"))
    assert [error.line for error in result.errors] == [1, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no sentences"),
        (b"\xff", "not UTF-8 text; save the file as UTF-8"),
        ("# global.columns = ID FORM\n" + TWO_COLUMNS * 2, "no PARSEME:MWE column"),
    ],
)
def test_non_corpus_file_fails(tmp_path, text, message):
    [result] = validate(save_text(tmp_path, text))
    assert [error.message for error in result.errors] == [message]


def test_validation_stops_at_max_errors(tmp_path, monkeypatch):
    monkeypatch.setattr(validation, "MAX_ERRORS", 5)
    [result] = validate(save_text(tmp_path, "Plain prose.\n" * 100, "a.conllu"))
    assert [error.message for error in result.errors][5:] == ["stopped after 5 errors"]


def test_shared_sentences_are_detected_ignoring_case(tmp_path, vmwe):
    train = save_text(tmp_path, HEADER + WALK + PLAN.replace("Nadia", "nadia"), "train.cupt")
    test = save_text(tmp_path, HEADER + WIND + PLAN, "test.cupt")
    assert validate(train, test)[1].shared == {str(train): 1}
    assert (
        f"{test}:14: warning: the same sentence as {train}:13"
        in vmwe("validate", train, test).stdout
    )


def test_coverage(tmp_path):
    actual = coverage(parse_text(tmp_path, CORPUS))
    assert (actual["extended"], actual["coordinated"]) == (0.5, 1)
    assert (actual["io"], actual["bio"]) == (0.25, 0.75)
    assert coverage(parse_text(tmp_path, build_coded_sentence("*"))) == {}
    assert "extended" not in coverage(parse_text(tmp_path, format_rows("1 a a X _ _ 1:VID")))


def test_official_file_diagnostics(shared_data):
    [result] = validate(shared_data / "odd" / "TR" / "test.cupt")
    assert [error.message[:10] for error in result.errors] == ["ID 1 where"] * 12


@pytest.mark.parametrize("category", ["IVPC.semi", "NV.LVC.full", "AdvID", "LS.ICV", "IReflV"])
def test_categories_of_all_editions_are_valid(tmp_path, category):
    [result] = validate(save_text(tmp_path, CORPUS.replace("1:VID", f"1:{category}")))
    assert result.diagnostics == [] and result.statistics.categories[category] == 1


def test_mix_of_blind_and_annotated_sentences_is_one_error(tmp_path):
    blind = re.sub(r"\t[^\t\n]+\n", "\t_\n", PLAN)
    assert validate(save_text(tmp_path, HEADER + blind))[0].errors == []
    [error] = validate(save_text(tmp_path, HEADER + WALK + blind * 2))[0].errors
    assert error.line == 13 and "mixes annotated sentences and blind" in error.message


def test_conllup_needs_no_mwe_column(tmp_path):
    path = save_text(tmp_path, "# global.columns = ID FORM\n1\ta\n", "a.conllup")
    assert validate(path)[0].diagnostics == []


@pytest.mark.parametrize(
    ("heads", "is_placeholder"), [("012", True), ("000", True), ("202", False)]
)
def test_placeholder_tree_counts_as_unparsed(tmp_path, heads, is_placeholder):
    rows = "\n".join(f"{i} w w X {head} _ *" for i, head in enumerate(heads, 1))
    [result] = validate(save_text(tmp_path, HEADER + format_rows(rows)))
    assert any("placeholder" in item.message for item in result.diagnostics) == is_placeholder
    assert result.statistics.size["sentences without a tree"] == is_placeholder


def test_tree_coverage_omits_sentences_over_the_length_limit(tmp_path):
    size = MAX_ENCODED_WORDS + 1
    rows = "\n".join(f"{i + 1} w w X {i} obj {'1' if i else '1:VID'}" for i in range(size))
    [result] = validate(save_text(tmp_path, format_rows(rows)))
    assert result.statistics.coverage.keys() == {"io", "bio", "biog", "gappy"}
