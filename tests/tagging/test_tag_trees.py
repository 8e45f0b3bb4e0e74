"""Inputs that have words of their own: CUPT, CoNLL-U and DocBin."""

import gzip

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.util import load_config

from spacy_vmwe.corpus.cupt import read_cupt, write_cupt
from spacy_vmwe.corpus.docs import to_doc
from spacy_vmwe.corpus.sentence import CONLLU_COLUMNS, Sentence
from spacy_vmwe.spans import read_expressions
from spacy_vmwe.tagging import stream


def edit_rows(source, target, **values):
    """A copy of a CUPT file with some columns overwritten."""
    names = [*CONLLU_COLUMNS, "MWE"]
    lines = [
        "\t".join((dict(zip(names, line.split("\t"), strict=True)) | values).values())
        if line[:1].isdigit()
        else line
        for line in source.read_text().split("\n")
    ]
    target.write_text("\n".join(lines))
    return target


def get_expressions(path):
    return [sentence.expressions for sentence in read_cupt(path)]


def compute_accuracy(path, gold):
    return sum(
        a == b for a, b in zip(get_expressions(path), get_expressions(gold), strict=True)
    ) / len(get_expressions(gold))


def test_only_last_column_changes_and_gold_is_not_read(tag, sample, tmp_path):
    gold, out = sample / "test.cupt", tmp_path / "out.cupt"
    blind = edit_rows(gold, tmp_path / "blind.cupt", MWE="_")
    tag(gold, "-o", out)
    assert compute_accuracy(out, gold) > 0.6
    assert edit_rows(out, tmp_path / "again.cupt", MWE="_").read_bytes() == blind.read_bytes()
    assert tag(blind).stdout == out.read_text()
    assert tag(edit_rows(gold, tmp_path / "wrong.cupt", MWE="1:VID")).stdout == out.read_text()


def test_gzip_standard_input_conllu_and_windows_files_agree(tag, vmwe, sample, tmp_path):
    gold = sample / "test.cupt"
    expected = tag(gold).stdout
    windows = b"\xef\xbb\xbf" + gold.read_bytes().replace(b"\n", b"\r\n")
    (tmp_path / "in.cupt.gz").write_bytes(gzip.compress(windows))
    tag(tmp_path / "in.cupt.gz", "-o", tmp_path / "out.cupt.gz")
    assert gzip.decompress((tmp_path / "out.cupt.gz").read_bytes()).decode() == expected
    assert tag("-", "--from", "cupt", input=gold.read_text()).stdout == expected
    vmwe("convert", gold, tmp_path / "in.conllu")
    assert tag(tmp_path / "in.conllu").stdout == expected


def test_batches_and_memory_zones_do_not_change_results(tag_text, sample, monkeypatch):
    runs = [(sample / "test.cupt", "--to", "jsonl", *more) for more in ([], ["--reparse"])]
    expected = [tag_text(*run).stdout for run in runs]
    monkeypatch.setattr(stream, "BATCH_LENGTH", 100)
    monkeypatch.setattr(stream, "BATCHES_PER_ZONE", 2)
    assert [tag_text(*run).stdout for run in runs] == expected


def test_input_trees_take_precedence_unless_reparse(tag, tag_text, sample, tmp_path):
    gold, out = sample / "test.cupt", tmp_path / "out.cupt"
    assert tag_text(gold).stdout == tag(gold).stdout
    tag_text(edit_rows(gold, tmp_path / "flat.cupt", HEAD="0"), "--reparse", "-o", out)
    assert compute_accuracy(out, gold) > 0.5
    reparsed = get_expressions(out)
    tag_text(edit_rows(gold, tmp_path / "bare.cupt", HEAD="_", LEMMA="_", UPOS="_"), "-o", out)
    assert get_expressions(out) == reparsed


def test_offsets_and_members_with_a_multiword_token(tag, tag_text, records, tmp_path):
    rows = [
        "1-2 Wannago _ _ _ _ _ _ _ _",
        "1 Want want VERB _ _ 4 advcl _ _",
        "2 go go VERB _ _ 1 xcomp _ _",
        "3 she she PRON _ _ 4 nsubj _ _",
        "4 gave give VERB _ _ 0 root _ _",
        "5 up up ADP _ _ 4 compound:prt _ _",
    ]
    path = tmp_path / "in.conllu"
    path.write_text("# text = Wannago,  she gave up\n" + "\n".join(rows).replace(" ", "\t"))
    for run, more in ((tag, []), (tag_text, ["--reparse"])):
        assert records(run(path, "--to", "jsonl", *more))[0][1] == [["gave", "up"]]
        run(path, "-o", tmp_path / "out.cupt", *more)
        assert get_expressions(tmp_path / "out.cupt")[0][0].members == (3, 4)


@pytest.mark.parametrize(
    ("columns", "options", "advice"),
    [
        ({"HEAD": "_"}, [], "no dependency tree here"),
        ({"HEAD": "0", "DEPREL": "_"}, [], "no dependency tree here"),
        ({"LEMMA": ""}, [], "need lemmas"),
        ({"LEMMA": "_"}, [], "need lemmas, which this tree lacks; give --reparse"),
        ({}, ["--reparse"], "has no parser; give --host"),
        ({}, ["--threshold", "2"], "from 0 to 1"),
        ({}, ["--to", "xml"], "give --to one of"),
        ({}, ["--host", "blank:de"], "--host is for the language 'de'"),
        ({}, ["--host", "no_such_pipeline"], "spacy download"),
        ({}, ["--gpu-id", "99"], "--gpu-id 99"),
    ],
)
def test_errors_are_one_actionable_line(tag, sample, tmp_path, columns, options, advice):
    source = edit_rows(sample / "test.cupt", tmp_path / "in.cupt", **columns)
    message = tag(source, "-o", tmp_path / "out.cupt", *options, status=1).stderr
    assert advice in message and message.count("\n") == 1
    assert list(tmp_path.iterdir()) == [source]


def test_placeholder_trees_are_parsed(tag_bundled, records, tmp_path):
    words = ["Omar", "turned", "the", "job", "down"]
    doc = Doc(spacy.blank("en").vocab, words, lemmas=words, heads=[0, 0, 1, 2, 3], deps=["_"] * 5)
    DocBin(docs=[doc]).to_disk(tmp_path / "in.spacy")
    columns = {"FORM": words, "LEMMA": words, "HEAD": list("01234")}
    write_cupt([Sentence.from_columns(columns)], tmp_path / "in.cupt")
    for name in ("in.spacy", "in.cupt"):
        assert records(tag_bundled(tmp_path / name, "--to", "jsonl"))[0][1] == [["turned", "down"]]


def test_blind_and_raw_inputs_give_valid_cupt(tag_bundled, vmwe, sample, tmp_path):
    blind = edit_rows(sample / "test.cupt", tmp_path / "blind.cupt", MWE="_")
    raw = tmp_path / "raw.txt"
    raw.write_text('<p class="a b">She  gave it\nup.</p> <p>We made a de-\ncision.</p>\n\n<hr>')
    for source in (blind, raw):
        tag_bundled(source, "-o", tmp_path / "out.cupt")
        result = vmwe("validate", tmp_path / "out.cupt")
        assert result.exit_code == 0, result.output
        assert all(sentence.annotated for sentence in read_cupt(tmp_path / "out.cupt"))


def test_isolated_sentence_without_tree_is_counted(tag, sample, tmp_path):
    bare = Sentence.from_columns({"FORM": ["Hello"]})
    write_cupt([bare, *read_cupt(sample / "test.cupt")], tmp_path / "in.cupt")
    assert "sentences without a tree: 1" in tag(tmp_path / "in.cupt").stderr


def test_threshold(tag, sample):
    low, high = (tag(sample / "test.cupt", "--threshold", t).stdout for t in (0.01, 1))
    assert low.count(":V") > high.count(":V")


@pytest.mark.parametrize("way", ["trees", "tokens", "reparse"])
def test_docbin_keeps_its_tokens_and_annotation(tag_text, sample, tmp_path, monkeypatch, way):
    monkeypatch.setattr(stream, "BATCH_LENGTH", 100)
    monkeypatch.setattr(stream, "BATCHES_PER_ZONE", 1)
    vocab, sentences = spacy.blank("en").vocab, list(read_cupt(sample / "test.cupt"))
    docs = [to_doc(sentence, vocab) for sentence in sentences]
    for doc in docs:
        doc.user_data["source"], doc.spans["mine"] = "diary", [doc[:1]]
    attrs = {"attrs": []} if way == "tokens" else {}
    DocBin(docs=docs, store_user_data=True, **attrs).to_disk(tmp_path / "in.spacy")
    more = ["--reparse"] * (way == "reparse")
    tag_text(tmp_path / "in.spacy", "-o", tmp_path / "out.spacy", *more)
    tagged = list(DocBin().from_disk(tmp_path / "out.spacy").get_docs(vocab))
    assert [[t.text for t in doc] for doc in tagged] == [s.forms for s in sentences]
    assert all(doc.user_data["source"] == "diary" and doc.spans["mine"] for doc in tagged)
    assert [e[:2] for e in read_expressions(tagged[0])] == [((1, 4), "VPC.full")]


def test_upstream_encoder_runs_on_input_trees(vmwe, sample, tmp_path):
    config = load_config(sample.parents[1] / "configs" / "default.cfg")
    model = config["components"]["vmwe_tree"]["model"]
    model["tok2vec"] = {"@architectures": "spacy.Tok2VecListener.v1", "width": 96, "upstream": "*"}
    model["syntax"]["width"] = 96
    config["components"]["tok2vec"] = {"factory": "tok2vec"}
    config["nlp"].update(lang="en", pipeline=["tok2vec", "vmwe_tree"])
    config["paths"].update(train=str(sample / "dev.cupt"), dev=str(sample / "dev.cupt"))
    config["training"].update(max_steps=20, eval_frequency=20)
    config.to_disk(tmp_path / "config.cfg")
    train(tmp_path / "config.cfg", tmp_path)
    nlp, out = spacy.load(tmp_path / "model-last"), tmp_path / "out.spacy"
    vmwe("tag", sample / "dev.cupt", "-m", tmp_path / "model-last", "-o", out)
    docs = nlp.pipe(to_doc(sentence, nlp.vocab) for sentence in read_cupt(sample / "dev.cupt"))
    expected = list(map(read_expressions, docs))
    assert any(expected)
    assert list(map(read_expressions, DocBin().from_disk(out).get_docs(nlp.vocab))) == expected


@pytest.mark.parametrize("shape", ["chain", "star"])
def test_sentence_of_ten_thousand_words(tag, records, tmp_path, shape):
    size = 10_000
    columns = {
        "FORM": ["give", "up"] * (size // 2),
        "LEMMA": ["give", "up"] * (size // 2),
        "UPOS": ["VERB", "Unheard"] * (size // 2),
        "HEAD": [str(i if shape == "chain" else min(i, 1)) for i in range(size)],
        "DEPREL": ["unheard", "compound:prt"] * (size // 2),
    }
    write_cupt([Sentence.from_columns(columns)], tmp_path / "in.cupt")
    [(record, _)] = records(tag(tmp_path / "in.cupt", "--to", "jsonl"))
    assert len(record["text"].split()) == size
    assert all(0 <= entry["score"] <= 1 for entry in record["vmwes"])
    for format in ("cupt", "html"):
        assert tag(tmp_path / "in.cupt", "--to", format).stdout.count("give") >= size // 2


def test_doc_of_a_million_characters(tag, tmp_path):
    words, times = ["Extraordinarily" * 7, "she", "gave", "up"], 9000
    doc = Doc(
        spacy.blank("en").vocab,
        words=words * times,
        lemmas=[words[0], "she", "give", "up"] * times,
        pos=["ADV", "PRON", "VERB", "ADP"] * times,
        deps=["advmod", "nsubj", "ROOT", "compound:prt"] * times,
        heads=[i // 4 * 4 + 2 for i in range(4 * times)],
    )
    assert len(doc.text) > 1_000_000
    DocBin(docs=[doc]).to_disk(tmp_path / "in.spacy")
    assert f"{times}\tgive up\t" in tag(tmp_path / "in.spacy", "--frequencies").stdout


def test_blank_pipeline_gets_bundled_weights(vmwe, sample, tmp_path):
    assert "give up" in vmwe("tag", sample / "test.cupt", "-m", "blank:en", "--frequencies").stdout
    untagged = edit_rows(sample / "test.cupt", tmp_path / "in.cupt", UPOS="_")
    assert "need tags" in vmwe("tag", untagged, "-m", "blank:en").stderr
    assert "no weights for the language 'fi'" in vmwe("tag", untagged, "-m", "blank:fi").stderr
