"""`spacy project run` and the built wheel, in processes of their own."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, SAMPLE

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.training.readers import read_docs


@pytest.fixture(scope="module")
def light_python(tmp_path_factory):
    """A Python with the built wheel and its requirements, but neither torch nor the checkout."""
    directory = tmp_path_factory.mktemp("installed")
    source = directory / "source"
    shutil.copytree(ROOT / "spacy_vmwe", source / "spacy_vmwe", ignore=lambda *_: ["__pycache__"])
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    run(sys.executable, "-m", "venv", "--without-pip", directory / "venv")
    (packages,) = (directory / "venv").glob("lib/*/site-packages")
    excluded = ("torch", "transformers", "spacy_transformers", "spacy_vmwe", "__editable__")
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not package.name.startswith(excluded):
            (packages / package.name).symlink_to(package)
    python = directory / "venv" / "bin" / "python"
    run(python, "-m", "pip", "install", "--no-deps", "--no-index", *source.glob("dist/*.whl"))
    return python


@pytest.fixture
def project(light_python, tmp_path):
    """Run a workflow in a copy of the project, whose directory is the result."""
    directory = tmp_path / "a project"
    shutil.copytree(ROOT / "configs", directory / "configs")
    shutil.copytree(SAMPLE, directory / "assets" / "sample")
    shutil.copy(ROOT / "project.yml", directory)

    def run_workflow(name, /, **variables):
        options = [x for key, value in variables.items() for x in (f"--vars.{key}", value)]
        run(light_python, "-m", "spacy", "project", "run", name, ".", *options, cwd=directory)
        return directory

    return run_workflow


def run(*command, cwd=None, **environment):
    command, environment = list(map(str, command)), os.environ | environment
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def read_f_score(report):
    return float(report.read_text().splitlines()[1].rpartition("F=")[2])


def test_wheel_tags_text_without_torch(light_python, tmp_path):
    code = """
import importlib.util, sys, spacy
spacy.blank("en")
assert "numba" not in sys.modules and not importlib.util.find_spec("torch")
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("vmwe_tree")
doc = nlp("She gave the whole plan up.")
print(doc.spans["vmwe"][0]._.vmwe_lemma)
"""
    assert run(light_python, "-c", code, cwd=tmp_path) == "give up\n"


def test_experiment_runs_from_the_wheel_in_worker_processes(light_python, tmp_path):
    options = "--lang en --seeds 1 --jobs 1 -- --training.max_steps 20 --training.eval_frequency 20"
    command = [light_python, "-m", "spacy", "vmwe", "experiment", SAMPLE, "out", *options.split()]
    assert re.search(r"\| default +\| [5-9]\d\.\d \(1\)", run(*command, cwd=tmp_path))


def test_other_commands_and_pipelines_do_not_load_the_component():
    code = """
import sys, spacy, spacy_vmwe.cli
spacy.blank("en")
print(sorted({"numba", "spacy_vmwe.pipeline.component", "spacy_vmwe.tagging"} & sys.modules.keys()))
"""
    assert run(sys.executable, "-c", code) == "[]\n"


def test_kernels_run_on_read_only_install(tmp_path):
    code = "from spacy_vmwe.tree.forest import Forest; print(Forest([1, 1]).order)"
    # This locator rejects every file outside a notebook, as the others do on a read-only disk.
    assert (
        run(sys.executable, "-c", code, NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator")
        == "[0 1]\n"
    )


def test_all_on_the_sample_then_package(project, light_python):
    # weasel cannot substitute a double quote by itself.
    directory = project("all", overrides=' --components.vmwe_tree.encoding "coordinated"')
    assert read_f_score(directory / "metrics" / "en-default.txt") > 0.7
    assert "baseline" in (directory / "metrics" / "en-default.card.md").read_text()
    assert (directory / "metrics" / "en-default.html").stat().st_size
    project("package")
    (wheel,) = directory.glob("packages/*/dist/*.whl")
    code = "import en_vmwe_default as package; print(package.load().pipe_labels)"
    shutil.unpack_archive(wheel, directory / "unpacked", "zip")
    assert "VPC.full" in run(light_python, "-c", code, cwd=directory / "unpacked")


def test_ensemble_on_host_trees_without_dev_or_test_file(project, tmp_path):
    (tmp_path / "my corpus").mkdir()
    shutil.copy(SAMPLE / "train.cupt", tmp_path / "my corpus")
    directory = project(
        "ensemble",
        corpus=tmp_path / "my corpus",
        name="hosted",
        split="dev",
        host="en_core_web_sm",
        ensemble_size=2,
        overrides=" --training.max_steps 60 --training.eval_frequency 60",
    )
    assert read_f_score(directory / "metrics" / "hosted.txt") > 0.5
    component = spacy.load(directory / "training" / "hosted" / "model-best").get_pipe("vmwe_tree")
    assert len(component.model.layers) == 2 and "dobj" in component.cfg["relations"]


def test_train_plus_dev_and_additional_corpora(vmwe, tmp_path):
    other = shutil.copytree(SAMPLE, tmp_path / "other")
    assert not vmwe(
        "prepare", f"{SAMPLE},{other}", tmp_path / "run", "--train-on", "train+dev"
    ).exit_code
    sizes = {
        name: len(list(read_docs(tmp_path / "run" / name, spacy.blank("en"))))
        for name in ("train", "dev", "seen.cupt")
    }
    train, dev = (len(list(read_cupt(SAMPLE / f"{x}.cupt"))) for x in ("train", "dev"))
    held_out = (train + dev) // 20
    assert sizes == {"train": 2 * train + dev - held_out, "dev": held_out, "seen.cupt": train + dev}
    assert json.loads((tmp_path / "run" / "corpus.json").read_text())["train_on_dev"]


def test_prepare_never_overwrites_a_corpus(vmwe, tmp_path):
    corpus = shutil.copytree(SAMPLE, tmp_path / "corpus")
    for source in (corpus, SAMPLE):
        result = vmwe("prepare", source, corpus)
        assert result.exit_code == 1 and "hoose another output" in result.output
    assert (corpus / "train.cupt").read_bytes() == (SAMPLE / "train.cupt").read_bytes()
