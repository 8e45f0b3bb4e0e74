"""The steps of project.yml and the commands behind them, in this process."""

import json
import re
import shutil
import zipfile
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import spacy
from helpers import ROOT, SAMPLE

from spacy_vmwe.corpus.cupt import read_cupt, write_cupt
from spacy_vmwe.corpus.docbin import read_docs, write_docs
from spacy_vmwe.corpus.trees import has_tree
from spacy_vmwe.evaluation.scores import evaluate
from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans

SHORT = ["--training.max_steps", 12, "--training.eval_frequency", 12]
NON_VERBAL = {"NID", "AdjID", "AdvID", "AdpID", "ConjID", "DetID"}
ALL = "convert train predict evaluate report"


@pytest.fixture
def run_steps(vmwe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(steps, *options, exit_code=0, corpus=SAMPLE, lang="en", overrides=()):
        output = ""
        for step in steps.split():
            arguments = ["--corpus", corpus, "--lang", lang, *options, "--", *SHORT, *overrides]
            result = vmwe("step", step, *arguments)
            output += result.output
            if result.exit_code:
                break
        assert result.exit_code == exit_code, output
        return output

    return run


def blank_columns(text, *indices):
    rows = (line.split("\t") for line in text.split("\n"))
    return "\n".join(
        "\t".join("_" if i in indices else field for i, field in enumerate(row)) for row in rows
    )


def test_runs_have_their_own_files_and_are_skipped_when_current(run_steps):
    run_steps(ALL)
    report = Path("metrics/en-default.txt").read_bytes()
    run_steps("convert train predict evaluate", "--seed", 1, "--split", "dev")
    assert Path("metrics/en-default-seed1-dev.txt").read_bytes() != report
    assert run_steps(ALL).count("is up to date") == 5
    assert Path("metrics/en-default.txt").read_bytes() == report

    run_steps("train", overrides=["--training.dropout", 0.1])
    assert not list(Path("metrics").glob("en-default.*"))
    assert not Path("predictions/en-default.cupt").exists()


def test_custom_name_is_not_reused_for_another_seed_or_split(run_steps):
    run_steps("convert train", "--name", "a")
    assert "seed 0, not 1" in run_steps("train", "--name", "a", "--seed", 1, exit_code=1)
    assert "test, not dev" in run_steps("convert", "--name", "a", "--split", "dev", exit_code=1)
    run_steps("convert", "--name", "a", "--split", "dev", "--force", "true")


def test_changed_vectors_retrain(run_steps):
    nlp = spacy.blank("en")
    for value in (1.0, 2.0):
        nlp.vocab.set_vector("up", np.full(4, value, dtype="float32"))
        nlp.to_disk("vectors")
        assert "Wrote training" in run_steps("convert train", "--vectors", "vectors")


def test_prepare_keeps_the_users_files(vmwe, copy_sample, tmp_path):
    work = tmp_path / "work"
    (work / "train").mkdir(parents=True)
    mine = shutil.copy(SAMPLE / "dev.cupt", work / "train" / "mine.cupt")
    (work / "gold.cupt").write_text("mine")
    result = vmwe("prepare", SAMPLE, work)
    assert result.exit_code == 1 and "gold.cupt" in result.stderr and "--force" in result.stderr
    assert (work / "gold.cupt").read_text() == "mine" and not (work / "corpus.json").exists()

    result = vmwe("prepare", f"{SAMPLE},{copy_sample('other')}", work, "--force")
    assert "mine.cupt is not from this corpus" in result.stdout
    assert not vmwe("prepare", SAMPLE, work).exit_code
    assert sorted((work / "train").iterdir()) == [work / "train" / "1.cupt", mine]


def test_test_set_in_a_further_corpus_is_reported(run_steps, copy_sample):
    output = run_steps(ALL, "--folds", 0, corpus=f"{SAMPLE},{copy_sample('leak', 'test:train')}")
    assert "25 of 25 test sentences occur in" in output
    assert "occur in training:** 25 of 25" in Path("metrics/en-default.card.md").read_text()


@pytest.mark.parametrize(("edition", "size"), [("1.1", 119), ("1.2", 144), ("2.0", 144)])
def test_edition_decides_whether_dev_is_seen(vmwe, tmp_path, edition, size):
    assert not vmwe("prepare", SAMPLE, tmp_path, "--edition", edition).exit_code
    assert len(list(read_cupt(tmp_path / "seen.cupt"))) == size


def test_blind_corpus_without_trees_yields_a_valid_submission(run_steps, vmwe, copy_sample):
    corpus = copy_sample("lt", "train", "dev", transform=lambda text: blank_columns(text, 6, 7))
    blind = blank_columns((SAMPLE / "test.cupt").read_text("utf-8"), 6, 7, 10)
    (corpus / "test.blind.cupt").write_text(blind, "utf-8")
    output = run_steps(ALL, corpus=corpus, lang="LT")
    assert "attached to the nearest verb" in output and "nothing is scored" in output
    submission = "predictions/LT-default.cupt"
    assert blank_columns(Path(submission).read_text("utf-8"), 10) == blind
    assert not any(map(has_tree, read_cupt(submission)))
    assert vmwe("validate", submission).exit_code == 0
    scores = vmwe("evaluate", "--gold", SAMPLE / "test.cupt", "--pred", submission, "--json")
    assert json.loads(scores.stdout)["global"]["MWE-based"]["f"] > 0.4


@pytest.mark.parametrize("lang", ["ka", "ja"])
def test_language_that_spacy_cannot_load_falls_back(run_steps, lang):
    run_steps("convert train predict", lang=lang)
    assert spacy.load(f"training/{lang}-default/model-best").lang in ("xx", lang)


def test_missing_dev_set_is_cross_validated_by_default(run_steps, copy_sample):
    output = run_steps(ALL, corpus=copy_sample("small", "train", "test"))
    assert "pooled over 5 folds" in output
    component = spacy.load("training/en-default/model-best").get_pipe("vmwe_tree")
    assert component.cfg["tuning"]["folds"] == 5 and component.cfg["tuning"]["expressions"] == 93
    card = Path("metrics/en-default.card.md").read_text()
    assert "chosen on 5 pooled folds" in card and f"cost:** {component.novelty_cost}" in card


def test_scored_dev_set_stays_out_of_the_folds(run_steps, copy_sample):
    corpus = copy_sample("small", "train")
    run_steps("convert train", "--split", "dev", "--folds", 2, corpus=corpus)
    directory = Path("corpus/en-default-dev")
    scored = {sentence.name for sentence in read_cupt(directory / "gold.cupt")}
    used = {s.name for path in directory.glob("folds/*/*/1.cupt") for s in read_cupt(path)}
    assert len(used) == 119 - len(scored) and used.isdisjoint(scored)


def test_ensemble_card_lists_its_seeds(run_steps):
    run_steps("convert train-ensemble predict report", "--ensemble-size", 2, "--seed", 3)
    assert "**Seeds:** 3, 4" in Path("metrics/en-default-seed3.card.md").read_text()


def test_package_records_and_includes_its_host(run_steps, copy_sample):
    corpus = copy_sample("corpus with terms")
    (corpus / "README.md").write_text("Only for research.")
    Path("configs").mkdir()
    shutil.copy(ROOT / "configs" / "default.cfg", "configs/my-wide.cfg")
    options = "--config", "my-wide", "--host", "en_core_web_sm", "--license", "CC BY 4.0"
    run_steps("convert train package", *options, "--include-host", "true", corpus=corpus)
    (wheel,) = Path("packages").glob("en_vmwe_my_wide-*/dist/*.whl")
    zipfile.ZipFile(wheel).extractall("unpacked")
    metadata = next(Path("unpacked").glob("*.dist-info/METADATA")).read_text()
    assert "CC BY 4.0. The host: MIT" in metadata and "en_core_web_sm" in metadata
    (directory,) = Path("unpacked").glob("en_vmwe_my_wide/en_vmwe_my_wide-*")
    assert "Only for research." in (directory / "LICENSES_SOURCES").read_text()
    doc = spacy.load(directory)("She gave up.")
    assert [span.text for span in doc.spans["vmwe"]] == ["gave up"]


def test_exclude_removes_held_out_sentences_from_paragraphs(vmwe, cupt, english_host, tmp_path):
    held_out = cupt("dev.cupt", "The committee turned the proposal down .", "Go on !")
    texts = [
        "Go on! We gave up. Later THE COMMITTEE turned the proposal down, sadly.",
        "They go on and on. It rained.",
    ]
    docs = list(english_host.pipe(texts))
    write_spans(docs[0], [Expression((0, 1), "VPC.semi"), Expression((4, 5), "VPC.full", 0.8)])
    write_docs(docs, tmp_path / "in.spacy")
    result = vmwe("exclude", tmp_path / "in.spacy", tmp_path / "out.spacy", "--held-out", held_out)
    assert re.search(r"Removed 2 ", result.stderr)
    kept = list(read_docs(tmp_path / "out.spacy", english_host.vocab))
    assert [doc.text.strip() for doc in kept] == ["We gave up.", texts[1]]
    assert [(x.text, x._.vmwe_score) for x in kept[0].spans["vmwe"]] == [("gave up", 0.8)]


@pytest.mark.parametrize("source", ["odd/TR/test", "odd/SL/test", "parseme-2.0/NL/train", None])
def test_invalid_trees_other_categories_and_no_expressions(run_steps, shared_data, source):
    if source:
        sentences = list(islice(read_cupt(shared_data / f"{source}.cupt"), 150))
    else:
        sentences = [s.with_expressions([]) for s in read_cupt(SAMPLE / "train.cupt")]
    for split in ("train", "test"):
        write_cupt(sentences, f"data/{split}.cupt")
    schedule = ["--training.max_steps", 60, "--training.eval_frequency", 60]
    run_steps(ALL, "--folds", 0, corpus="data", lang="xx", overrides=schedule)
    evaluation = evaluate("data/test.cupt", "predictions/xx-default.cupt")
    assert (evaluation.counts().f > 0.3) == bool(source)
    if source and "2.0" in source:
        assert any(evaluation.counts(x).correct for x in evaluation.categories & NON_VERBAL)
