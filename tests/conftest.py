import os
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, SAMPLE
from hypothesis import settings
from spacy.cli import app
from spacy.cli.train import train
from typer.testing import CliRunner

import spacy_vmwe.cli  # noqa: F401  (adds `vmwe` to spaCy's commands)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The directory of public corpora, which are not part of the project."""
    directory = Path(os.environ.get("VMWE_DATA", ROOT.parent / "shared" / "data"))
    if not directory.is_dir():
        pytest.skip(f"no corpora in {directory}: set VMWE_DATA")
    return directory


@pytest.fixture(scope="session")
def vmwe():
    """Run `spacy vmwe ARGS` in this process."""

    def run(*args, input=None):
        arguments = ["vmwe", *map(str, args)]
        return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def english_host():
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def german_host():
    return spacy.load("de_core_news_sm")


@pytest.fixture(scope="session")
def train_on_sample(tmp_path_factory):
    """Train a config briefly on the sample corpus, and return the pipeline's directory."""

    def run(config="default", steps=100, **overrides):
        output = tmp_path_factory.mktemp(config)
        settings = {f"paths.{split}": str(SAMPLE / f"{split}.cupt") for split in ("train", "dev")}
        settings |= {"nlp.lang": "en", "training.max_steps": steps}
        settings |= {"training.eval_frequency": steps, **overrides}
        train(ROOT / "configs" / f"{config}.cfg", output, overrides=settings)
        return output / "model-last"

    return run


@pytest.fixture(scope="session")
def sample_model(train_on_sample):
    return train_on_sample()


@pytest.fixture(scope="session")
def english():
    """The README's pipeline. A test that changes settings makes its own component."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("vmwe_tree")
    return nlp


@pytest.fixture(scope="session")
def german():
    nlp = spacy.load("de_core_news_sm")
    nlp.add_pipe("vmwe_tree")
    return nlp
