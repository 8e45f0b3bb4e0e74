"""`spacy vmwe experiment`, with its steps on a thread of this process."""

import csv
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from statistics import mean

import pytest
from helpers import ROOT, SAMPLE

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.evaluation.scores import evaluate

SHORT = ["--training.max_steps", 10, "--training.eval_frequency", 10]


@pytest.fixture
def run_experiment(vmwe, copy_sample, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_vmwe.cli.experiment.open_executor", lambda *_: ThreadPoolExecutor(1))
    copy_sample("data/EN")
    copy_sample("data/XX", "train", "dev:test", "test:dev")

    def run(*options, exit_code=0):
        directories = tmp_path / "data", tmp_path / "out"
        result = vmwe("experiment", *directories, "--draws", 200, *options, "--", *SHORT)
        assert result.exit_code == exit_code, result.output
        return result

    return run


def list_trained(result):
    return re.findall(r"^models/(\S+)/model-best", result.stderr, re.MULTILINE)


def read_table(path):
    with path.open(encoding="utf-8") as stream:
        return {row["System"]: row for row in csv.DictReader(stream)}


def test_grid_resumes_and_tabulates_finished_runs(run_experiment, tmp_path):
    assert list_trained(run_experiment("--seeds", 1)) == ["default/EN/seed-0", "default/XX/seed-0"]
    assert list_trained(run_experiment("--seeds", 2, "--lang", "en")) == ["default/EN/seed-1"]
    outside = f"oracle={tmp_path}/data/{{LANG}}/test.cupt"
    result = run_experiment("--no-train", "--system", outside, "--published", "Best=58.09")
    assert not list_trained(result) and "3 unfinished" in result.stderr

    table = read_table(tmp_path / "out/tables/test/mwe-based.csv")
    assert list(table) == ["baseline", "default", "oracle", "Best"]
    assert [table["default"][f"{x} seeds"] for x in ("EN", "XX", "Average")] == ["2", "1", "1"]
    predictions = sorted(tmp_path.glob("out/results/test/default/EN/*/predictions.cupt"))
    expected = mean(100 * evaluate(SAMPLE / "test.cupt", path).counts().f for path in predictions)
    assert 0 < float(table["default"]["EN"]) == pytest.approx(expected, abs=1e-3)
    assert (table["oracle"]["Average"], table["Best"]["Average"]) == ("100.0", "58.09")
    assert r"\pm" in (tmp_path / "out/tables/test/mwe-based.tex").read_text()
    assert "oracle" in (tmp_path / "out/tables/test/mwe-based.significance.md").read_text()

    assert not list_trained(run_experiment("--seeds", 1, "--split", "dev"))
    shutil.copy(SAMPLE / "dev.cupt", tmp_path / "data/XX/dev.cupt")
    assert list_trained(run_experiment("--seeds", 1)) == ["default/XX/seed-0"]


def test_failed_run_does_not_stop_the_others(run_experiment, tmp_path):
    config = (ROOT / "configs" / "default.cfg").read_text().replace('"coordinated"', '"other"')
    (tmp_path / "bad.cfg").write_text(config)
    configs = "--config", tmp_path / "bad.cfg", "--config", "default"
    result = run_experiment(*configs, "--lang", "EN", "--seeds", 2, "--ensemble", exit_code=1)
    assert "Error: models/bad/EN/seed-0/model-best" in result.stderr
    table = read_table(tmp_path / "out/tables/test/mwe-based.csv")
    assert list(table) == ["baseline", "default", "default-ensemble"]


def test_edited_output_is_not_replaced(run_experiment, tmp_path):
    run_experiment("--seeds", 0)
    (report := tmp_path / "out/results/test/baseline/EN/report.txt").write_text("my notes")
    assert "--force" in run_experiment("--seeds", 0, exit_code=1).stderr
    assert report.read_text() == "my notes"
    run_experiment("--seeds", 0, "--force")
    assert report.read_text().startswith("## Global")


def test_folds_score_every_training_sentence_with_unseen_models(run_experiment, tmp_path):
    run_experiment("--lang", "EN", "--seeds", 1, "--split", "folds", "--folds", 2)
    train = list(read_cupt(SAMPLE / "train.cupt"))
    predicted = tmp_path / "out/results/folds/default/EN/seed-0/predictions.cupt"
    assert 0.2 < evaluate(train, predicted).counts().f < 0.95
    fold = tmp_path / "out/corpus/folds/train/EN/folds/2-of-2"
    assert [s.name for s in read_cupt(fold / "dev/1.cupt")] == [s.name for s in train[1::2]]
    assert [s.name for s in read_cupt(fold / "train/1.cupt")] == [s.name for s in train[::2]]


def test_runs_on_a_dask_cluster(vmwe, tmp_path):
    distributed = pytest.importorskip("distributed")
    settings = {"processes": False, "dashboard_address": None, "n_workers": 1}
    with distributed.LocalCluster(**settings) as cluster:
        options = "--lang", "en", "--seeds", 1, "--scheduler", cluster.scheduler_address
        result = vmwe("experiment", SAMPLE, tmp_path, *options, "--", *SHORT)
    assert result.exit_code == 0 and "2 finished" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--lang", "FR"], "no corpus FR"),
        (["--config", "nope"], "neither a file"),
        (["--config", "../x=default"], "only letters"),
        (["--config", "baseline=default"], "used twice"),
        (["--folds", 1], "folds must be"),
        (["--measure", "nope", "--seeds", 0], "unknown measure"),
    ],
)
def test_invalid_options_are_named(run_experiment, options, message):
    assert message in run_experiment(*options, exit_code=1).stderr
