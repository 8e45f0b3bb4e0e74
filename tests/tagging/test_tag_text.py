"""Plain text and JSON Lines in, and every format out."""

import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.tagging import inputs, outputs
from spacy_vmwe.tagging.splitting import split_text
from spacy_vmwe.util import textio

WRAPPED = """A title

After a long and rather tiring day at the office, she gave
the whole plan up. Later in the evening they all went to see Mr.
Smith, and Tom made
a decision.
He woke up.
- a list
- of things
"""


def test_only_wrapped_lines_are_joined(tag_text, records):
    actual = records(tag_text("-", input=WRAPPED))
    assert [record["line"] for record, _ in actual] == [1, 3, 7, 8, 9]
    assert actual[1][1] == [["gave", "up"], ["made", "decision"]]
    assert [r["line"] for r, _ in records(tag_text("-", "--paragraphs", input=WRAPPED))] == [1, 3]
    assert len(records(tag_text("-", "--lines", input=WRAPPED))) == 8


def test_json_keeps_fields_and_offsets_refer_to_its_text(tag_text, records):
    odd = "\n 😀 Cafe\u0301 שלום.\r\n\r\nShe  gave\n\tthe plan\u00a0up.\u2028 "
    expected = [{"id": 7, "body": odd, "meta": {"a": [None]}}, {"body": ""}, {"body": " \n"}]
    lines = "".join(json.dumps(record) + "\n\n" for record in expected)
    actual = records(tag_text("-", "--from", "jsonl", "--text-field", "body", input=lines), "body")
    assert [words for _, words in actual] == [[["gave", "up"]], [], []]
    entry = actual[0][0]["vmwes"][0]
    assert odd[entry["start"] : entry["end"]] == "gave\n\tthe plan\u00a0up"
    assert entry["lemma"] == "give up"
    assert [{k: v for k, v in r.items() if k != "vmwes"} for r, _ in actual] == expected


@pytest.mark.parametrize(
    "format", ["jsonl", "cupt", "docbin", "html", "text", "csv", "frequencies"]
)
@pytest.mark.parametrize("lines", ["", '{"text": ""}\n{"text": " "}'])
def test_empty_input(tag_text, format, lines):
    result = tag_text("-", "--from", "jsonl", "--to", format, input=lines)
    assert result.stderr == "Found 0 expressions in 0 words.\n"


def test_long_line_is_split_between_sentences(tag_text, records, monkeypatch):
    monkeypatch.setattr("spacy_vmwe.tagging.readers.text.MAX_RUN_LENGTH", 3000)
    line = "She gave up the plan. " * 300
    actual = records(tag_text("-", input=line))
    assert len(actual) == 3 and "".join(record["text"] for record, _ in actual) == line
    assert actual[1][0]["offset"] == len(actual[0][0]["text"])
    assert [words for _, actual in actual for words in actual] == [["gave", "up"]] * 300


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b'{"text": "a"}\n{"txt": "a"}', ["--from", "jsonl"], '-:2: "text" must be a string'),
        (b'{"text": "a"}\n{"text', ["--from", "jsonl"], "-:2: each line must be one JSON object"),
        (b'{"text": "' + b"a " * 60 + b'"}', ["--from", "jsonl"], "-:1: a text of over 100"),
        (b"Fine.\nCaf\xe9", [], "-:2: not UTF-8"),
        (b"# text = Hi\n1\tHi\t_", [], "give --from cupt"),
        (b'{"text": "Hi"}\n{"text": "Hi"}', [], "give --from jsonl"),
        (b"nonsense", ["--from", "docbin"], "invalid DocBin"),
    ],
)
def test_invalid_input_preserves_existing_output(
    tag_text, tmp_path, monkeypatch, content, options, message
):
    monkeypatch.setattr(inputs, "MAX_TEXT_LENGTH", 100)
    out = tmp_path / "out.jsonl"
    out.write_text("earlier")
    assert message in tag_text("-", "-o", out, *options, input=content, status=1).stderr
    assert list(tmp_path.iterdir()) == [out] and out.read_text() == "earlier"


def test_host_without_component_gets_bundled_weights(vmwe, records):
    result = vmwe("tag", "-", "--model", "en_core_web_sm", input="Nadia gave the whole plan up.")
    assert records(result)[0][1] == [["gave", "up"]]


def test_user_lexicon_options(tag_text, records, tmp_path):
    (tmp_path / "add.txt").write_text("spin up | VPC.full\n")
    (tmp_path / "block.txt").write_text("give up\n")
    options = ["--add", tmp_path / "add.txt", "--block", tmp_path / "block.txt"]
    actual = records(tag_text("-", *options, input="She gave up.\nWe spin the server up."))
    assert [words for _, words in actual] == [[], [["spin", "up"]]]


def test_text_requires_parser(tag):
    assert "has no parser; give --host" in tag("-", input="She gave up.", status=1).stderr


def test_text_as_cupt_and_docbin(tag_text, tmp_path):
    record = json.dumps({"text": "She gave\n\tup.\n\nThey took a walk.\n", "id": 3})
    for name in ("out.cupt", "out.spacy"):
        tag_text("-", "--from", "jsonl", "-o", tmp_path / name, input=record)
    first, second = read_cupt(tmp_path / "out.cupt")
    assert (first.text, first.expressions[0].members) == ("She gave up.", (1, 2))
    assert (second.name, second.expressions[0].members) == ("2", (1, 3))
    [doc] = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    assert [span._.vmwe_tokens[0].text for span in doc.spans["vmwe"]] == ["gave", "took"]
    assert doc.text == json.loads(record)["text"]
    assert doc.user_data["id"] == 3 and len(doc.spans["vmwe"].attrs["scores"]) == 2


def test_html_escapes_text(tag_text):
    page = tag_text("-", "--to", "html", input="She gave up.\n<script>alert(1)</script>").stdout
    assert page.startswith("<!DOCTYPE html>") and "(VPC.full)" in page and "<script" not in page


def test_terminal_output_is_coloured_and_escapes_controls(tag_text, monkeypatch):
    for module in (outputs, textio):
        monkeypatch.setattr(module, "is_terminal", lambda path: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    line = "She gave up.\nBad \x1b]0;title\x07 \x9b2J \u202e"
    shown = tag_text("-", input=line).stdout
    assert "\x1b[1;36mgave[1]\x1b[0m" in shown and "Bad \\u001b]0;title\\u0007" in shown
    as_json = tag_text("-", "--to", "jsonl", input=line).stdout
    assert json.loads(as_json.splitlines()[1])["text"] == line.split("\n")[1]
    assert not set("\x07\x9b\u202e") & set(shown + as_json)
    monkeypatch.setenv("NO_COLOR", "1")
    assert tag_text("-", input=line).stdout.startswith("She gave[1] up[1].\n    [1] give up ")


def test_frequencies(tag_text):
    lines = "He woke up.\nShe gave up.\nTom never gives up.\n"
    rows = [
        row.split("\t") for row in tag_text("-", "--frequencies", input=lines).stdout.split("\n")
    ]
    assert [row[:2] for row in rows[:3]] == [["count", "lemma"], ["2", "give up"], ["1", "wake up"]]


def test_progress_goes_to_standard_error(tag_text, records):
    result = tag_text("-", "--progress", input="She gave up.")
    assert "words/s" in result.stderr and len(records(result)) == 1


@given(st.text(" abcd.。", max_size=200), st.integers(2, 40))
def test_split_text_preserves_all_characters(line, limit):
    parts = list(split_text(line, limit))
    assert "".join(parts) == line and all(0 < len(part) <= limit + 1 for part in parts)
