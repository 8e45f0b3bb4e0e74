"""spaCy's own commands on our configs and models."""

import json

import pytest
import spacy
from helpers import ROOT, SAMPLE
from spacy.cli import app
from typer.testing import CliRunner

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.corpus.docbin import write_docs
from spacy_vmwe.corpus.docs import parse_with_host

PATHS = ["--paths.train", SAMPLE / "train.cupt", "--paths.dev", SAMPLE / "dev.cupt"]
SCORING_COMMANDS = [
    "evaluate MODEL DATA --spans-key vmwe --output OUT",
    "benchmark accuracy MODEL DATA",
    "benchmark speed MODEL DATA --batches 30 --warmup 0 --batch-size 1",
    "find-threshold MODEL DATA vmwe_tree threshold spans_vmwe_f --n_trials 2",
]


def run_spacy(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def directory(tmp_path_factory, english_host):
    directory = tmp_path_factory.mktemp("commands")
    sentences = list(read_cupt(SAMPLE / "dev.cupt"))
    write_docs(parse_with_host(sentences, english_host), directory / "DATA.spacy")
    return directory


@pytest.fixture(scope="module")
def assembled_model(directory, english_host):
    names = [name for name in english_host.pipe_names if name != "ner"]
    lines = ["[nlp]", 'lang = "en"', f"pipeline = {json.dumps([*names, 'vmwe_tree'])}"]
    lines += ["[components]", *(f'[components.{x}]\nsource = "en_core_web_sm"' for x in names)]
    lines += ["[components.vmwe_tree]", 'factory = "vmwe_tree"']
    (directory / "assemble.cfg").write_text("\n".join(lines))
    result = run_spacy("assemble", directory / "assemble.cfg", directory / "assembled")
    assert result.exit_code == 0, result.output
    return directory / "assembled"


def run_scoring_command(command, model, directory):
    values = {"MODEL": model, "DATA": directory / "DATA.spacy", "OUT": directory / "scores.json"}
    return run_spacy(*(values.get(word, word) for word in command.split()))


@pytest.mark.parametrize("config", ["default", "global", "local", "joint"])
def test_debug_config(config):
    assert run_spacy("debug", "config", ROOT / "configs" / f"{config}.cfg").exit_code == 0


@pytest.mark.parametrize("command", [["data"], ["model", "vmwe_tree"]])
def test_debug_data_and_model(command):
    result = run_spacy("debug", command[0], ROOT / "configs" / "default.cfg", *command[1:], *PATHS)
    assert result.exit_code == 0, result.output


def test_assemble_keeps_the_bundled_weights(assembled_model):
    doc = spacy.load(assembled_model)("She gave the plan up.")
    assert [span._.vmwe_lemma for span in doc.spans["vmwe"]] == ["give up"]


@pytest.mark.parametrize("command", SCORING_COMMANDS)
def test_scoring_commands_work_behind_a_host(command, assembled_model, directory):
    result = run_scoring_command(command, assembled_model, directory)
    assert result.exit_code == 0, result.output
    if "OUT" in command:
        assert json.loads((directory / "scores.json").read_text())["spans_vmwe_f"] > 0.5


@pytest.mark.parametrize("command", SCORING_COMMANDS)
def test_scoring_commands_name_ours_without_a_parser(command, sample_model, directory):
    result = run_scoring_command(command, sample_model, directory)
    assert result.exit_code == 1 and "`spacy vmwe evaluate`" in result.stderr.splitlines()[-1]
