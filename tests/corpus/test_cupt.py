import gzip

import conllu
import pytest
from corpus_samples import (
    CORPUS,
    HEADER,
    PLAN,
    WALK,
    WIND,
    build_coded_sentence,
    format_rows,
    get_members,
    parse_text,
    save_text,
)

from spacy_vmwe.corpus import blocks
from spacy_vmwe.corpus.cupt import format_cupt, read_cupt, write_cupt
from spacy_vmwe.errors import InputError, VmweError
from spacy_vmwe.expression import Expression
from spacy_vmwe.util import textio


def format_text(sentences):
    return "".join(format_cupt(sentences))


def test_public_files_round_trip_byte_for_byte(shared_data):
    paths = sorted(shared_data.rglob("*.cupt"))
    assert paths
    assert [p for p in paths if format_text(read_cupt(p)).encode() != p.read_bytes()] == []


def test_ranges_and_empty_nodes_are_kept_but_are_not_words(tmp_path):
    [sentence] = parse_text(tmp_path, HEADER + WIND)
    assert sentence.forms == ["Il", "fait", "face", "à", "le", "vent"]
    assert sentence.expressions == [Expression((1, 2), "VID")]
    assert sentence.positions == [0, 1, 3, 4, 5, 6]
    assert sentence.position_column("FORM")[:4] == ["Il", "fait", "fait", "face"]
    assert format_text([sentence]) == HEADER + WIND


def test_conllu_library_reads_the_same_words(tmp_path):
    actual = parse_text(tmp_path, CORPUS)
    expected = [
        [t for t in s if isinstance(t["id"], int)] for s in conllu.parse(format_text(actual))
    ]
    assert [[t["lemma"] for t in s] for s in expected] == [s.column("LEMMA") for s in actual]


def test_sentences_record_path_and_line(tmp_path):
    actual = [(s.path.name, s.line, s.name) for s in parse_text(tmp_path, CORPUS)]
    assert actual == [("in.cupt", 2, "walk"), ("in.cupt", 13, "wind"), ("in.cupt", 25, "plan")]


def test_hash_sign_word_is_kept(tmp_path):
    [sentence] = parse_text(tmp_path, HEADER + PLAN)
    assert sentence.forms[3] == "#"
    assert get_members(sentence) == [(1, 5)]


@pytest.mark.parametrize(("upos", "head"), [("_", "_"), ("Noun", "-")])
def test_foreign_tags_and_missing_heads_round_trip(tmp_path, upos, head):
    text = HEADER + format_rows(f"1 a a {upos} {head} {head} 1:VID\n2 b b {upos} {head} {head} 1")
    [sentence] = parse_text(tmp_path, text)
    assert get_members(sentence) == [(0, 1)]
    assert format_text([sentence.with_expressions(sentence.expressions)]) == text


def test_columns_are_resolved_by_name(tmp_path):
    text = "# global.columns = ID PARSEME:MWE FORM OWN\n1\t1:_|MWE|LEX\t50 000\tx\n\n"
    [sentence] = parse_text(tmp_path, text)
    assert (sentence.forms, sentence.column("LEMMA")) == (["50 000"], ["_"])
    assert sentence.expressions == [Expression((0,), "_|MWE|LEX")]
    assert format_text([sentence.with_expressions([])]) == text.replace("1:_|MWE|LEX", "*")


def test_twelfth_column_is_kept(tmp_path):
    text = HEADER.replace("\n", " OWN\n") + build_coded_sentence("1:VID", "1").replace(
        "\n", "\tmine\n", 2
    )
    assert (
        format_text(s.with_expressions(s.expressions) for s in parse_text(tmp_path, text)) == text
    )


def test_concatenated_files_may_change_columns(tmp_path):
    text = CORPUS + HEADER + PLAN + "# global.columns = ID FORM PARSEME:MWE\n1\ta\t1:VID\n\n"
    sentences = parse_text(tmp_path, text)
    assert sentences[-1].forms == ["a"]
    assert format_text(sentences) == text


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        (["2:A", "1:B;2", "1"], [((0, 1), "A"), ((1, 2), "B")]),
        (["1", "1:VID"], [((0, 1), "")]),
        (["1;1:VID", "1"], [((0, 1), "VID")]),
        (["1:A;2:B", "1;2"], [((0, 1), "A"), ((0, 1), "B")]),
        (["1:A:b"], [((0,), "A:b")]),
    ],
)
def test_mwe_codes_are_parsed(tmp_path, codes, expected):
    [sentence] = parse_text(tmp_path, build_coded_sentence(*codes))
    assert [expression[:2] for expression in sentence.expressions] == expected


def test_code_on_range_applies_to_its_words(tmp_path):
    [sentence] = parse_text(tmp_path, WIND.replace("_\t*\n4\t", "_\t1\n4\t"))
    assert get_members(sentence) == [(1, 2, 3, 4)]


def test_blind_sentence_gets_stars_on_every_line(tmp_path):
    lines = [x.rsplit("\t", 1)[0] + "\t_" if "\t" in x else x for x in WIND.split("\n")]
    [blind] = parse_text(tmp_path, "\n".join(lines))
    tagged = blind.with_expressions([Expression((1, 2), "VID", 0.5)])
    assert (blind.annotated, tagged.annotated) == (False, True)
    assert tagged.expressions[0].score == 0.5
    assert format_text([tagged]) == HEADER + WIND


def test_conllu_is_read_as_unannotated_and_gains_a_column(tmp_path):
    plain = "\n".join(line.rsplit("\t", 1)[0] for line in WALK.split("\n"))
    header = HEADER.replace(" PARSEME:MWE", "")
    sentences = parse_text(tmp_path, plain + header + plain)
    assert not any(sentence.annotated for sentence in sentences)
    actual = [Expression((1, 3), "LVC.full"), Expression((1, 6), "LVC.full")]
    assert format_text(s.with_expressions(actual) for s in sentences) == (HEADER + WALK) * 2


@pytest.mark.parametrize(
    "expression", [Expression((0,), "A;B"), Expression((0,), "A\tB"), Expression((8,), "A")]
)
def test_unwritable_expression_is_rejected(tmp_path, expression):
    with pytest.raises(VmweError):
        parse_text(tmp_path, WALK)[0].with_expressions([expression])


@pytest.mark.parametrize(
    "saved",
    [
        CORPUS.replace("\n", "\r\n"),
        CORPUS.replace("\n", "\r"),
        "\ufeff" + CORPUS,
        CORPUS.replace("# newpar", "\ufeff# newpar"),
        "\n\n" + CORPUS,
        CORPUS.rstrip("\n"),
        CORPUS.replace("\n\n", "\n \t\n"),
        CORPUS.removeprefix(HEADER),
        CORPUS.replace("*\n", "* \t\n"),
    ],
    ids=[
        "crlf",
        "cr",
        "bom",
        "inner bom",
        "empty start",
        "no last newline",
        "spaces",
        "no header",
        "padded",
    ],
)
def test_encoding_and_whitespace_variants_read_as_clean_file(tmp_path, saved):
    assert format_text(parse_text(tmp_path, saved)) == CORPUS


def test_extra_empty_lines_and_comments_create_no_sentence(tmp_path):
    text = HEADER + "\n# title\n\n" + WALK + "\n\n" + PLAN + "# the end\n\n"
    sentences = parse_text(tmp_path, text)
    assert [sentence.name for sentence in sentences] == ["walk", "plan"]
    assert format_text(sentences) == text


def test_gzip_round_trip(tmp_path):
    packed = save_text(tmp_path, gzip.compress(CORPUS.encode()), "in.cupt.gz")
    write_cupt(read_cupt(packed), tmp_path / "out.cupt.gz")
    assert gzip.decompress((tmp_path / "out.cupt.gz").read_bytes()).decode() == CORPUS
    with pytest.raises(InputError, match="invalid gzip file"):
        list(read_cupt(save_text(tmp_path, packed.read_bytes()[:-20], "cut.cupt.gz")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CORPUS.replace("4\twalk\t", "4\t"), ":7: expected 11 tab-separated columns, found 10"),
        (CORPUS.replace("4\twalk\t", "x\twalk\t"), ":7: ID 'x'"),
        (CORPUS.replace("4\twalk\t", "4\t\t"), ":7: FORM is empty"),
        (CORPUS.replace("1:VID", "VID"), ":17: MWE code 'VID'"),
        (CORPUS.replace("_\t*\n3\tface", "_\t1\n3\tface"), ":18: MWE code '1' is not on a word"),
        (CORPUS.replace("4-5", "4-9"), ":20: the words of this range"),
        (CORPUS.replace("\n\n", "\n", 1), ":12: the sentence that starts here lacks an empty line"),
        (CORPUS.replace("4\twalk\t", "\n4\twalk\t"), ":8: a sentence starts at ID 4"),
        (CORPUS + "# text = Cut off\n", ":34: the sentence that starts here lacks words"),
        (CORPUS.replace("ID FORM", "ID WORD"), ":1: global.columns must name"),
        (CORPUS.encode("latin-1"), ":21: not UTF-8"),
        ((PLAN * 500 + WIND).encode("latin-1"), ":4509: not UTF-8"),
        (CORPUS.encode("utf-16"), ":1: not UTF-8"),
    ],
    ids=lambda value: value[:30] if value[:1] == ":" else "",
)
def test_error_reports_line_number(tmp_path, text, message):
    with pytest.raises(InputError, match="in.cupt" + message):
        parse_text(tmp_path, text)


def test_input_past_limit_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_SENTENCE_LINES", 20)
    monkeypatch.setattr(textio, "MAX_LINE_LENGTH", 200)
    with pytest.raises(InputError, match=":1: a sentence of over 20 lines"):
        parse_text(tmp_path, build_coded_sentence(*"*" * 30))
    with pytest.raises(InputError, match=":2: 200 characters in one line"):
        parse_text(tmp_path, HEADER + "x" * 300)


def test_error_preserves_existing_output(tmp_path):
    output = save_text(tmp_path, "previous", "out.cupt")
    with pytest.raises(InputError):
        write_cupt(read_cupt(save_text(tmp_path, CORPUS + "oops\n")), output)
    assert output.read_text() == "previous"
    assert {path.name for path in tmp_path.iterdir()} == {"in.cupt", "out.cupt"}
