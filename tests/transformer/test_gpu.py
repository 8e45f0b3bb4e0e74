"""The GPU path. Choosing a GPU lasts for the process, so each command gets one of its own."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
import spacy
from helpers import ROOT, SAMPLE
from thinc.compat import has_cupy_gpu

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.training.readers import read_docs

pytestmark = pytest.mark.skipif(not has_cupy_gpu, reason="needs a GPU and CuPy")


def run_spacy(*arguments, cwd=None):
    command = [sys.executable, "-m", "spacy", *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def expressions(path):
    return {(i, e.members) for i, s in enumerate(read_cupt(path)) for e in s.expressions}


def assert_both_devices_agree(model, directory):
    predicted = []
    for gpu in (-1, 0):
        output = directory / f"{gpu}.cupt"
        run_spacy("vmwe", "tag", SAMPLE / "train.cupt", "-m", model, "-o", output, "--gpu-id", gpu)
        predicted.append(expressions(output))
    on_cpu, on_gpu = predicted
    gold = expressions(SAMPLE / "train.cupt")
    assert len(on_gpu & gold) > len(gold) / 2
    # Rounding differs, which can move a score across the threshold.
    assert len(on_cpu ^ on_gpu) <= len(gold) / 20


def train_on_gpu(project, config, workflow="all", overrides="", **variables):
    for directory in ("configs", "assets/sample"):
        shutil.copytree(ROOT / directory, project / directory)
    shutil.copy(ROOT / "project.yml", project)
    overrides += " --training.max_steps 100 --training.eval_frequency 100"
    variables |= {"config": config, "gpu": 0, "overrides": overrides}
    options = [x for key, value in variables.items() for x in (f"--vars.{key}", value)]
    assert "Using GPU" in run_spacy("project", "run", workflow, ".", *options, cwd=project)
    return project / "training" / f"en-{config}" / "model-best"


@pytest.mark.parametrize(
    "config, workflow",
    [("transformer", "all"), ("transformer", "ensemble"), ("default", "all"), ("joint", "all")],
)
def test_project_trains_on_gpu_and_model_runs_on_cpu(config, workflow, tiny_encoder, tmp_path):
    model = train_on_gpu(tmp_path, config, workflow, encoder=tiny_encoder, ensemble_size=2)
    assert_both_devices_agree(model, tmp_path)


def test_static_vectors_are_read_from_a_gpu(tmp_path):
    nlp, rng = spacy.blank("en"), np.random.default_rng(0)
    for doc in read_docs(SAMPLE / "train.cupt", nlp):
        for token in doc:
            nlp.vocab.set_vector(token.lower_, rng.normal(size=20).astype(np.float32))
    nlp.to_disk(tmp_path / "vectors")
    model = train_on_gpu(tmp_path, "global", overrides=" --paths.vectors vectors")
    assert_both_devices_agree(model, tmp_path)


def test_cpu_model_runs_on_gpu(trained, tmp_path):
    assert_both_devices_agree(trained[1], tmp_path)


def test_bundled_weights_run_on_gpu(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("vmwe_tree")
    nlp.to_disk(tmp_path / "bundled")
    assert_both_devices_agree(tmp_path / "bundled", tmp_path)
