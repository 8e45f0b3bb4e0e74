"""The table of occurrences, the frequency list, and several inputs in one output."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest


def parse_table(text, delimiter=","):
    return list(csv.DictReader(io.StringIO(text), delimiter=delimiter))


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_vmwe.cli.tag.open_executor", lambda *_: ThreadPoolExecutor(1))
    (directory := tmp_path / "in").mkdir()
    (directory / "a.txt").write_text("It was late. In the end\nwe took a break.\n")
    (directory / "b.csv").write_text("score;text;cost\n=1+1;@Bo we gave up.;-2,5\n")
    (directory / "c.jsonl").write_text('{"id": 1.10, "text": "They gave up."}\n')
    (directory / "d.srt").write_text("1\n00:01:02,000 --> 00:01:03,000\n-Calm down.\n")
    return directory


def test_occurrences_of_several_inputs(tag_bundled, corpus):
    tag_bundled("in/a.txt", "in/b.csv", "in/c.jsonl", "in/d.srt", "-o", "all.csv")
    text = (corpus.parent / "all.csv").read_text()
    rows = parse_table(text)
    assert all(0 < float(row.pop("score")) <= 1 for row in rows)
    assert {name: value for name, value in rows[0].items() if value} == {
        "file": "in/a.txt",
        "location": "2",
        "sentence": "In the end we took a break.",
        "members": "took break",
        "key": "take break",
        "headword": "take a break",
        "category": "LVC.full",
    }
    assert (rows[1]["input_score"], rows[1]["cost"]) == ("'=1+1", "-2,5")
    assert (rows[1]["sentence"], rows[2]["id"]) == ("'@Bo we gave up.", "1.10")
    assert (rows[3]["location"], rows[3]["end_time"]) == ("00:01:02.000", "00:01:03.000")
    assert parse_table(tag_bundled("in", "--to", "tsv").stdout, "\t") == parse_table(text)


def test_frequencies_per_million_in_the_delimiter_of_the_extension(tag_bundled, tmp_path):
    text = "We gave up.\nThey gave up.\nWe took a short break today again.\n"  # 16 tokens.
    for name, options, delimiter in (("f.csv", ["--frequencies"], ","), ("f.tsv", [], "\t")):
        tag_bundled("-", "-o", tmp_path / name, *options, input=text)
        rows = parse_table((tmp_path / name).read_text(), delimiter)
        assert [list(row.values()) for row in rows] == [
            ["2", "give up", "VPC.full", "125000.00", "give up"],
            ["1", "take break", "LVC.full", "62500.00", "take a break"],
        ]


def test_directory_into_one_file_is_not_read_again(tag_bundled, corpus):
    expected = tag_bundled("in", "--frequencies").stdout
    for name in ("all.html", "all.jsonl", "all.txt", "all.csv", "all.tsv", "all.jsonl"):
        tag_bundled("in", "-o", corpus / name)
    tag_bundled("in/a.txt", "-o", corpus / "page.html")
    assert (corpus / "all.html").read_text().count("vmwe-legend") == 4
    files = [json.loads(line)["file"] for line in (corpus / "all.jsonl").read_text().splitlines()]
    assert files == ["in/a.txt", "in/b.csv", "in/c.jsonl", "in/d.srt"]
    result = tag_bundled("in", "--frequencies")
    assert result.stdout == expected and "Skipped as earlier outputs" in result.stderr


def test_trailing_slash_names_a_directory(tag_bundled, corpus):
    tag_bundled("in/a.txt", "-o", "out/", "--to", "tsv")
    output = corpus.parent / "out" / "a.tsv"
    [row] = parse_table(output.read_text(), "\t")
    assert (row["file"], row["key"]) == ("in/a.txt", "take break")
    output.write_text("edited")
    assert "--force" in tag_bundled("in/a.txt", "-o", "out", "--to", "tsv", status=1).stderr
    tag_bundled("in/a.txt", "-o", "out", "--to", "tsv", "--force")
    assert "take break" in output.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-", "in"], "must be the only INPUT"),
        (["-", "-o", "out/"], "needs a file name"),
        (["in", "--frequencies", "-o", "out/"], "is one file"),
        (["in/a.txt", "in/b.csv", "-o", "in/b.csv"], "is also an input"),
        (["in", "--transformer"], "has its own component"),
    ],
)
def test_invalid_arguments(tag_bundled, corpus, arguments, message):
    assert message in tag_bundled(*arguments, status=1).stderr
    assert list(corpus.parent.iterdir()) == [corpus]
