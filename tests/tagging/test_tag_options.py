"""Options that select or configure the component, and its warnings."""

import json
import unicodedata

import pytest

from spacy_vmwe.corpus.cupt import read_cupt, write_cupt
from spacy_vmwe.corpus.sentence import Sentence


def get_keys(result):
    assert result.exit_code == 0, result.stderr
    records = map(json.loads, result.stdout.splitlines())
    return [entry["lemma"] for record in records for entry in record["vmwes"]]


def test_lexicon_only_needs_no_weights_or_parser(vmwe, tmp_path):
    (tmp_path / "add.txt").write_text("ottaa huomioon\n")
    command = ["tag", "-", "-m", "blank:fi", "--lexicon-only"]
    result = vmwe(*command, "--add", tmp_path / "add.txt", input="<p>Se pitää ottaa huomioon.</p>")
    assert get_keys(result) == ["ottaa huomioon"]
    assert "--add" in vmwe(*command, input="Hei.").stderr


def test_no_nested(vmwe, tmp_path):
    (tmp_path / "add.txt").write_text("zorb up | VPC.full\nzorb up the ghost | VID\n")
    columns = {"FORM": ["zorb", "up", "the", "ghost"], "UPOS": ["VERB", "ADP", "DET", "NOUN"]}
    columns |= {"HEAD": list("0141"), "DEPREL": ["root", "prt", "det", "dobj"]}
    write_cupt([Sentence.from_columns(columns | {"LEMMA": columns["FORM"]})], tmp_path / "in.cupt")
    command = [
        "tag",
        "-m",
        "blank:en",
        tmp_path / "in.cupt",
        "--to",
        "jsonl",
        "--add",
        tmp_path / "add.txt",
    ]
    assert get_keys(vmwe(*command)) == ["zorb up", "zorb up the ghost"]
    assert get_keys(vmwe(*command, "--no-nested")) == ["zorb up the ghost"]


@pytest.mark.parametrize(
    "change", [str, lambda word: unicodedata.normalize("NFD", word.replace("'", "’"))]
)
def test_unicode_variants_on_given_trees(vmwe, tmp_path, change):
    columns = {
        "FORM": [change(word) for word in ["Paul", "s'", "échappe", "du", "jardin"]],
        "LEMMA": [change(word) for word in ["Paul", "se", "échapper", "de", "jardin"]],
        "UPOS": ["PROPN", "PRON", "VERB", "ADP", "NOUN"],
        "HEAD": list("33053"),
        "DEPREL": ["nsubj", "expl:comp", "root", "case", "obl"],
    }
    write_cupt([Sentence.from_columns(columns)], tmp_path / "in.cupt")
    result = vmwe("tag", tmp_path / "in.cupt", "-m", "blank:fr", "--to", "jsonl")
    assert get_keys(result) == ["s'échapper"]


def test_language_without_weights_names_the_options(vmwe):
    message = vmwe("tag", "-", "-m", "blank:fi", input="Hei.").stderr
    assert "--transformer" in message and "--lexicon-only" in message


def test_text_in_another_language_gives_a_warning(tag, sample, tmp_path):
    sentences = [
        Sentence.from_columns(
            {name: sentence.column(name) for name in ("LEMMA", "UPOS", "HEAD", "DEPREL")}
            | {"FORM": [form + "sz" for form in sentence.forms]}
        )
        for sentence in read_cupt(sample / "train.cupt")
    ]
    write_cupt(sentences, tmp_path / "in.cupt")
    assert "Warning: the text does not look like the language" in tag(tmp_path / "in.cupt").stderr
    assert "Warning" not in tag(sample / "train.cupt").stderr
