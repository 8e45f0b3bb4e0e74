import json

import pytest
import spacy
from corpus_samples import (
    CONLLULEX,
    CORPUS,
    HEADER,
    PLAN,
    WALK,
    WIND,
    build_coded_sentence,
    format_rows,
    get_members,
    save_text,
)
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_vmwe.corpus.convert import convert
from spacy_vmwe.corpus.formats import read_corpus
from spacy_vmwe.corpus.jsonl import to_record
from spacy_vmwe.corpus.schemes import SCHEMES, decode_tags, encode_tags, select_representable
from spacy_vmwe.errors import InputError
from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans

ALL = [[(1, 3), (1, 6)], [(1, 2)], [(1, 5)]]
NO_OVERLAP = [[(1, 3)], [(1, 2)], [(1, 5)]]


@pytest.mark.parametrize(
    ("extension", "expected"),
    [
        *[(name, ALL) for name in ("cupt", "parsemetsv", "jsonl", "jsonl.gz", "spacy")],
        *[(name, NO_OVERLAP) for name in ("dimsum", "bio", "biog", "gappy")],
        ("io", [[], [(1, 2)], []]),
        ("conllu", [[], [], []]),
    ],
)
def test_conversion_counts_unrepresentable_expressions(tmp_path, vmwe, extension, expected):
    source, middle, back = (
        save_text(tmp_path, CORPUS),
        tmp_path / f"a.{extension}",
        tmp_path / "b.cupt",
    )
    result = vmwe("convert", source, middle)
    lost = 4 - sum(map(len, expected))
    assert result.exit_code == 0
    assert (f"Lost {lost} of 4 expressions" in result.stderr) == (lost > 0)
    assert vmwe("convert", middle, back).exit_code == 0
    assert [s.forms for s in read_corpus(back)] == [s.forms for s in read_corpus(source)]
    assert [get_members(sentence) for sentence in read_corpus(back)] == expected
    assert vmwe("validate", middle).exit_code == 0


def test_conversion_uses_standard_streams(vmwe):
    result = vmwe("convert", "-", "-", "--to", "biog", input=HEADER + PLAN)
    assert result.stdout == "Nadia\tO\ngave\tB-VPC.full\nplan\tG\n#\tG\n2\tG\nup\tI-VPC.full\n\n"
    bare = vmwe("convert", "-", "-", "--to", "gappy", "--no-categories", input=HEADER + PLAN)
    assert bare.stdout.split()[1::2] == list("OBoooI")
    assert "Dropped the category of 1" in bare.stderr


def test_conversion_reports_other_losses(tmp_path):
    source = save_text(tmp_path, CORPUS + build_coded_sentence("_"))
    summary = convert(source, tmp_path / "a.dimsum")
    assert (summary.lost_categories, summary.lost_empty_nodes, summary.unannotated) == (3, 1, 1)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("out.txt", [], "cannot tell the format"),
        ("out.cupt", ["--to", "xml"], "no format is called 'xml'"),
        ("out.conllulex", [], "can be read but not written"),
        ("out.jsonl", ["--lang", "qq"], "cannot load the language"),
        ("out.cupt", ["--from", "dimsum"], "in.cupt:1: expected 9"),
        ("out.cupt", ["--from", "docbin"], "invalid DocBin"),
        ("out.cupt", ["--from", "jsonl"], "in.cupt:1: each line must be one JSON object"),
        ("in.cupt", ["--to", "io"], "is also an input"),
    ],
)
def test_invalid_input_gives_one_error_line_and_no_output(tmp_path, vmwe, target, options, message):
    source = save_text(tmp_path, CORPUS)
    result = vmwe("convert", source, tmp_path / target, *options)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert (list(tmp_path.iterdir()), source.read_text("utf-8")) == ([source], CORPUS)


@st.composite
def expression_lists(draw):
    word_sets = st.sets(st.integers(0, 9), min_size=1, max_size=3).map(sorted).map(tuple)
    pairs = draw(st.lists(st.tuples(word_sets, st.sampled_from(["", "A", "B-c"]))))
    return [Expression(*pair) for pair in pairs]


@pytest.mark.parametrize("scheme", SCHEMES)
@given(expression_lists())
def test_tags_decode_to_exactly_the_representable_expressions(scheme, expressions):
    decoded = decode_tags(encode_tags(expressions, 10, scheme), scheme)
    assert decoded == select_representable(expressions, scheme)


def test_gappy_tags_nest_one_level():
    nested = [Expression((0, 4, 5), ""), Expression((1, 2), "")]
    assert encode_tags(nested, 7, "gappy") == list("BbioIIO")


@pytest.mark.parametrize(
    ("tags", "expected"), [("O I-A I-A", ((1, 2), "A")), ("B-A O I", ((0, 2), "A"))]
)
def test_bio_accepts_inside_tag_without_begin(tags, expected):
    assert decode_tags(tags.split(), "bio") == [Expression(*expected)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.bio", "a\tO\nb\tX-VID\n", ":2: 'X-VID' is not a tag of bio"),
        ("a.bio", "a\tO \t\n\tO\n", ":2: FORM is empty"),
        ("a.gappy", "a\tO\nb\tI\n", ":2: I cannot follow O"),
        ("a.gappy", "a\tB\nb\to\n", ":2: a sentence cannot end in o"),
        ("a.dimsum", "1\ta\ta\tX\tB\t0\t\t\ts\n2\tb\tb\tX\tI\t0\t\t\ts\n", ":2: the tags imply"),
        ("a.parsemetsv", "1\ta\t_\t_\n2\tb\t_\n", ":2: expected 4"),
        ("a.conllulex", CONLLULEX.replace("1:2", "one"), ":4: SMWE 'one'"),
        ("a.jsonl", '{"text": "a"}\n{"text": 1}\n', ':2: "text" must be a string'),
        ("a.jsonl", '{"text": "a", "vmwes": [{"members": [[0, 2]]}]}', ':1: "members" must be'),
        ("a.jsonl", '{"text": "\\ud800"}', ":1: each line must be one JSON object"),
        ("a.jsonl", "[" * 100_000, ":1: each line must be one JSON object"),
    ],
    ids=lambda value: value[:12],
)
def test_each_reader_reports_the_invalid_line(tmp_path, name, text, message):
    with pytest.raises(InputError, match=name + message):
        list(read_corpus(save_text(tmp_path, text, name)))


def test_conllulex_reads_verbal_expressions(tmp_path):
    [sentence] = read_corpus(save_text(tmp_path, CONLLULEX, "a.conllulex"))
    assert sentence.expressions == [Expression((0, 1), "VPC.semi")]
    assert sentence.column("HEAD") == ["0", "1", "4", "1"]


def test_parsemetsv_takes_its_trees_from_conllu(tmp_path, vmwe):
    tsv, trees, back = tmp_path / "a.parsemetsv", tmp_path / "a.conllu", tmp_path / "b.cupt"
    convert(save_text(tmp_path, HEADER + WALK + PLAN), tsv)
    assert "# sentid: walk\n" in tsv.read_text() and "7\tshower\tnsp\t2\n" in tsv.read_text()
    convert(save_text(tmp_path, (WALK + PLAN).replace("SpaceAfter=No", "_")), trees)
    assert vmwe("convert", tsv, back, "--trees", trees).exit_code == 0
    assert back.read_text() == HEADER + WALK + PLAN
    for other, message in [(WALK + WIND, ":15: the words differ"), (WALK, "other file ends")]:
        convert(save_text(tmp_path, other), trees)
        assert message in vmwe("convert", tsv, back, "--trees", trees).stderr


def test_official_files_round_trip_through_cupt(tmp_path, shared_data):
    old, middle = shared_data / "parseme-1.0" / "FR", tmp_path / "a.cupt"
    tsv, dimsum = old / "test.parsemetsv", shared_data / "dimsum" / "dimsum16.test"
    for source, format in [(dimsum, "dimsum"), (tsv, "parsemetsv")]:
        convert(source, middle, format)
        convert(middle, tmp_path / "back", target_format=format)
        assert (tmp_path / "back").read_bytes() == source.read_bytes()
    assert convert(tsv, middle, trees=old / "test.conllu").expressions == 500
    assert convert(shared_data / "streusle" / "dev.conllulex", middle).expressions == 52


def test_jsonl_round_trip_keeps_offsets_and_columns(tmp_path):
    text = (
        CORPUS
        + "# source_sent_id = . . blind\n# text = a\n"
        + build_coded_sentence("_").replace("w1", "\u2028")
    )
    convert(save_text(tmp_path, text), tmp_path / "a.jsonl", lang="en")
    *_, plan, blind = map(json.loads, (tmp_path / "a.jsonl").read_bytes().splitlines())
    [entry] = plan["vmwes"]
    assert [plan["text"][start:end] for start, end in entry["members"]] == ["gave", "up"]
    assert (entry["label"], entry["lemma"], blind["vmwes"]) == ("VPC.full", "give up", None)
    convert(tmp_path / "a.jsonl", tmp_path / "b.cupt")
    assert (tmp_path / "b.cupt").read_bytes().decode() == text


def test_jsonl_uses_forms_if_text_is_missing_a_member(tmp_path):
    source = save_text(
        tmp_path, format_rows("# text = Go\n1 Go go VERB 0 root 1:A\n2 in in ADP 1 prt 1")
    )
    convert(source, tmp_path / "a.jsonl")
    record = json.loads((tmp_path / "a.jsonl").read_text())
    assert (record["text"], record["vmwes"][0]["members"]) == ("Go in", [[0, 2], [3, 5]])


def test_tagged_record_converts_by_offsets(tmp_path, english_host):
    doc = english_host("😀 He'd  made up\nhis mind.")
    verb = next(token.i for token in doc if token.text == "made")
    write_spans(doc, [Expression((verb, verb + 1), "VPC.full", 0.75)])
    record = to_record(doc)
    entry = {"label": "VPC.full", "lemma": "make up", "score": 0.75, "start": 8, "end": 15}
    assert record == {"text": doc.text, "vmwes": [{**entry, "members": [[8, 12], [13, 15]]}]}
    [sentence] = read_corpus(save_text(tmp_path, json.dumps(record), "a.jsonl"), lang="en")
    assert sentence.forms == ["😀", "He", "'d", "made", "up", "his", "mind", "."]
    assert sentence.expressions == [Expression((3, 4), "VPC.full", 0.75)]


def test_docbin_loads_in_spacy_without_added_annotation(tmp_path, vmwe):
    rich = WALK.replace("VERB\t_\t_", "VERB\tVBD\tTense=Past")
    source, path = (
        save_text(tmp_path, rich + format_rows("1 a a X _ _ _\n2 b b X _ _ _")),
        tmp_path / "a.spacy",
    )
    assert "sentences without a tree: 1" in vmwe("convert", source, path, "--spans-key", "k").stderr
    walk, bare = DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
    assert [span.text for span in walk.spans["k"]] == ["took a walk", "took a walk and a shower"]
    assert (walk[1].tag_, str(walk[1].morph), walk[0].norm_) == ("VBD", "Tense=Past", "they")
    assert not bare.has_annotation("DEP")
    first, second = read_corpus(path, key="k")
    assert (first.lines[1:], second.annotated) == (rich.splitlines()[1:], False)


@pytest.mark.parametrize("extension", ["cupt", "jsonl", "spacy", "bio"])
def test_empty_corpus_converts(tmp_path, extension):
    assert convert(save_text(tmp_path, ""), tmp_path / f"a.{extension}").sentences == 0
    assert list(read_corpus(tmp_path / f"a.{extension}")) == []


def build_tagged_line(text_field="text", other_fields='"id": 7, "price": 1.10, "limit": 1e400'):
    entry = {"label": "VPC.full", "lemma": "anrufen", "score": 0.9, "members": [[4, 8], [14, 16]]}
    return (
        f'{{{other_fields}, "{text_field}": "Ich rufe  Ida an.", "vmwes": [{json.dumps(entry)}]}}'
    )


def test_tagged_jsonl_keeps_its_keys_offsets_and_fields(tmp_path, vmwe):
    source = save_text(tmp_path, build_tagged_line(), "a.jsonl")
    output = vmwe("convert", source, "-", "--to", "jsonl").stdout
    assert output.startswith('{"id": 7, "price": 1.10, "limit": 1e400, "text": "Ich rufe  Ida an."')
    [entry] = json.loads(output)["vmwes"]
    assert entry == {**json.loads(source.read_text())["vmwes"][0], "words": [1, 3]}


def test_dropped_json_data_is_reported(tmp_path, vmwe):
    source = save_text(tmp_path, build_tagged_line() + '\n{"text": " "}', "a.jsonl")
    result = vmwe("convert", source, "-")
    assert "# source_sent_id = . . 7\n" in result.stdout
    for message in ("JSON fields price, limit.", "citation key of 1 ", "a word skipped: 1"):
        assert message in result.stderr


@pytest.mark.parametrize("other_fields", ['"text": "A heading that is longer"', '"id": 1'])
def test_offsets_are_not_applied_to_the_wrong_field(tmp_path, vmwe, other_fields):
    source = save_text(tmp_path, build_tagged_line("body", other_fields), "a.jsonl")
    assert "a.jsonl:1: " in (error := vmwe("convert", source, "-").stderr)
    assert "--text-field body" in error
    output = vmwe("convert", source, "-", "--to", "bio", "--text-field", "body").stdout
    assert output.split()[1::2] == ["O", "B-VPC.full", "O", "I-VPC.full", "O"]


@pytest.mark.parametrize("comment", ["# sent_id = s 1\n", "# text = Go on\n", ""])
@pytest.mark.parametrize("ending", ["\n", "\t\n"])
def test_cupt_from_conllu_is_valid(tmp_path, vmwe, comment, ending):
    rows = "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n2\ton\ton\tADP\t_\t_\t1\tprt\t_\t_\n"
    source = save_text(tmp_path, comment + rows.replace("\n", ending), "a.conllu")
    assert vmwe("convert", source, tmp_path / "b.conllup").exit_code == 0
    assert "0 errors, 0 warnings" in vmwe("validate", tmp_path / "b.conllup").stdout
    [sentence] = read_corpus(tmp_path / "b.conllup")
    assert (sentence.text_comment, sentence.column("HEAD")) == ("Go on", ["0", "1"])


def test_not_mwe_is_no_expression(tmp_path, vmwe):
    text = CORPUS.replace("1:VID", "1:NotMWE")
    source = save_text(tmp_path, text)
    assert [len(sentence.expressions) for sentence in read_corpus(source)] == [2, 0, 1]
    assert vmwe("convert", source, "-").stdout == text
    assert "Dropped 1 NotMWE" in vmwe("convert", source, tmp_path / "a.spacy").stderr
