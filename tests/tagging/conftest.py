import json
from pathlib import Path

import pytest
from spacy.cli.train import train

from spacy_vmwe.tagging import pipeline

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def sample():
    return ROOT / "assets" / "sample"


@pytest.fixture(scope="session")
def tiny(sample, tmp_path_factory):
    """The directory of a model that has no parser."""
    directory = tmp_path_factory.mktemp("tiny")
    overrides = {
        "nlp.lang": "en",
        "paths.train": str(sample / "train.cupt"),
        "paths.dev": str(sample / "dev.cupt"),
        "training.max_steps": 100,
        "training.eval_frequency": 100,
    }
    train(ROOT / "configs" / "default.cfg", directory, overrides=overrides)
    return directory / "model-last"


@pytest.fixture
def tag(vmwe, tiny):
    """`spacy vmwe tag` with the tiny model, which must exit with `status`."""

    def run(*args, input=None, status=0):
        result = vmwe("tag", *args, "--model", tiny, input=input)
        assert result.exit_code == status, result.stderr
        return result

    return run


@pytest.fixture
def tag_text(tag, english_host, monkeypatch):
    """The same behind a host, which is loaded only once."""
    load = pipeline.load_pipeline
    monkeypatch.setattr(
        pipeline, "load_pipeline", lambda n: english_host if n == "host" else load(n)
    )
    return lambda *args, **kwargs: tag(*args, "--host", "host", **kwargs)


@pytest.fixture
def tag_bundled(vmwe, english, german, monkeypatch):
    """`spacy vmwe tag` with a host and its bundled weights, which are loaded only once."""
    monkeypatch.setattr(pipeline, "load_pipeline", {"en": english, "de": german}.get)

    def run(*args, input=None, status=0, lang="en"):
        result = vmwe("tag", *args, "--model", lang, input=input)
        assert result.exit_code == status, result.stderr
        return result

    return run


@pytest.fixture
def records():
    """Return the printed records, each with the words at the offsets of its expressions."""

    def read(result, field="text"):
        actual = [json.loads(line) for line in result.stdout.split("\n") if line]
        return [
            (record, [[record[field][a:b] for a, b in e["members"]] for e in record["vmwes"]])
            for record in actual
        ]

    return read
