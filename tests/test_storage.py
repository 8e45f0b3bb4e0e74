import json
import shutil

import numpy as np
import pytest
import spacy
from helpers import ROOT, SAMPLE, build_parsed_doc, get_member_texts
from spacy.tokens import DocBin

from spacy_vmwe.errors import VmweError
from spacy_vmwe.spans import read_expressions
from spacy_vmwe.training.readers import read_docs

FIXTURES = ROOT / "tests" / "fixtures"
GAVE_UP = "We/we/PRON/1/nsubj gave/give/VERB/1/ROOT up/up/ADP/1/compound:prt"


def test_saving_before_first_use_keeps_the_bundled_weights(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("vmwe_tree")
    nlp.to_disk(tmp_path)
    assert get_member_texts(spacy.load(tmp_path)(build_parsed_doc(nlp.vocab, GAVE_UP))) == [
        "gave up"
    ]


def test_bytes_round_trip_and_settings_at_load(sample_model):
    nlp = spacy.load(sample_model)
    docs = list(read_docs(SAMPLE / "test.cupt", nlp))
    original = nlp.get_pipe("vmwe_tree")
    copy = spacy.blank("fi").create_pipe("vmwe_tree").from_bytes(original.to_bytes())
    assert copy.predict(docs) == original.predict(docs) and any(copy.predict(docs))
    strict = spacy.load(sample_model, config={"components.vmwe_tree.threshold": 1.0})
    assert not any(strict.get_pipe("vmwe_tree").predict(docs))


def test_weights_record_their_configuration_and_no_settings(sample_model):
    cfg = json.loads((sample_model / "vmwe_tree" / "cfg").read_text())
    assert (cfg["format"], cfg["language"], cfg["encoding"]) == (2, "en", "coordinated")
    assert cfg["architecture"]["@architectures"] == "spacy_vmwe.TreeScorer.v1"
    assert cfg.keys() >= {"novelty_cost", "relations", "host", "needs_lemmas"}
    assert cfg.keys().isdisjoint({"spans_key", "nested", "added", "blocked"})


def test_default_component_adopts_the_saved_architecture_and_encoding(train_on_sample):
    nlp = spacy.load(directory := train_on_sample("local", steps=1))
    docs = list(read_docs(SAMPLE / "test.cupt", nlp))
    component = spacy.blank("en").create_pipe("vmwe_tree").from_disk(directory / "vmwe_tree")
    assert component.encoding == "basic"
    assert np.array_equal(*(x.model.predict(docs) for x in (component, nlp.get_pipe("vmwe_tree"))))


def test_adopted_architecture_loads_after_the_default_changes(
    train_on_sample, tmp_path, monkeypatch
):
    nlp = spacy.blank("en")
    narrow = train_on_sample(steps=1, **{"components.vmwe_tree.model.context.width": 16})
    nlp.add_pipe("vmwe_tree").from_disk(narrow / "vmwe_tree")
    nlp.to_disk(tmp_path)
    monkeypatch.setattr("spacy_vmwe.pipeline.factory.DEFAULT_MODEL", {})
    assert spacy.load(tmp_path).get_pipe("vmwe_tree").model.get_ref("context").get_dim("nO") == 16


def test_incompatible_encoding_is_rejected(sample_model):
    with pytest.raises(VmweError, match="encoding='basic' cannot decode"):
        spacy.load(sample_model, config={"components.vmwe_tree.encoding": "basic"})


def test_loading_keeps_configured_training_settings(sample_model):
    prefix = "components.vmwe_tree.model"
    overrides = {f"{prefix}.lexicon.hide": 0.4, f"{prefix}.tok2vec.drop": 0.6}
    model = spacy.load(sample_model, config=overrides).get_pipe("vmwe_tree").model
    assert model.get_ref("lexicon").attrs["hide"] == 0.4
    assert model.get_ref("tok2vec").layers[0].attrs["drop"] == 0.6


def test_threshold_attribute_is_saved_and_can_be_overridden(sample_model, tmp_path):
    nlp = spacy.load(sample_model)
    nlp.get_pipe("vmwe_tree").threshold = 0.9
    for _ in range(2):
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
        assert nlp.get_pipe("vmwe_tree").threshold == 0.9
    overridden = spacy.load(tmp_path, config={"components.vmwe_tree.threshold": 0.2})
    assert overridden.get_pipe("vmwe_tree").threshold == 0.2


def test_exclude_omits_parts_in_saving_and_loading(sample_model, tmp_path):
    source = spacy.load(sample_model).get_pipe("vmwe_tree")
    source.add_expressions(["zorb up"])
    source.to_disk(tmp_path, exclude=iter(["settings"]))
    assert {path.name for path in tmp_path.iterdir()} == {"cfg", "model"}
    assert len(source.to_bytes(exclude=["model"])) < len(source.to_bytes()) / 10

    target = spacy.blank("en").create_pipe("vmwe_tree")
    target.from_bytes(source.to_bytes(), exclude=["model"])
    assert target.lexicon.added == source.lexicon.added and not target.cfg
    target.from_disk(tmp_path, exclude=["settings"])
    assert target.lexicon.added == source.lexicon.added and target.labels == source.labels
    with pytest.raises(VmweError, match="exclude both"):
        target.from_disk(tmp_path, exclude=["cfg"])
    with pytest.raises(VmweError, match="truncated"):
        target.from_bytes(source.to_bytes(exclude=["model"]))


def test_compact_weights_are_smaller_and_predict_the_same(sample_model, tmp_path):
    nlp = spacy.load(sample_model)
    original, docs = nlp.get_pipe("vmwe_tree"), list(read_docs(SAMPLE / "test.cupt", nlp))
    original.to_disk(tmp_path, compact=True)
    assert (tmp_path / "model").stat().st_size < len(original.to_bytes()) / 2
    compact = nlp.create_pipe("vmwe_tree").from_disk(tmp_path)
    expected, actual = ([*x for x in pipe.predict(docs)] for pipe in (original, compact))
    assert [e[:2] for e in actual] == [e[:2] for e in expected] != []
    assert [e.score for e in actual] == pytest.approx([e.score for e in expected], abs=0.01)


def test_trained_component_is_sourced_into_host(sample_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("vmwe_tree", source=spacy.load(sample_model))
    assert get_member_texts(nlp(build_parsed_doc(nlp.vocab, GAVE_UP))) == ["gave up"]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model", lambda data: data[:-100], "truncated or corrupted"),
        ("model", lambda data: b"\x80" + data[1:], "truncated or corrupted"),
        ("cfg", lambda data: data[:20], "not a saved vmwe_tree"),
        ("cfg", lambda data: b'{"labels": []}', "not a saved vmwe_tree"),
        ("cfg", lambda data: json.dumps(json.loads(data) | {"format": 99}).encode(), "upgrade"),
    ],
)
def test_corrupted_files_are_rejected(sample_model, tmp_path, name, damage, message):
    path = shutil.copytree(sample_model, tmp_path / "model") / "vmwe_tree" / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(VmweError, match=message):
        spacy.load(tmp_path / "model")


@pytest.mark.parametrize("change", [{"context": {"width": 32}}, {"lexicon": None}])
def test_bundled_weights_reject_other_architecture(change):
    component = spacy.blank("en").create_pipe("vmwe_tree", config={"model": change})
    with pytest.raises(VmweError, match="do not fit"):
        component.predict([])


@pytest.mark.parametrize("directory", sorted(FIXTURES.glob("format-*")), ids=lambda path: path.name)
def test_models_and_docs_of_every_released_format_load(directory):
    nlp = spacy.blank("en")
    config = spacy.util.load_config(directory / "component.cfg")["vmwe_tree"]
    component = nlp.add_pipe("vmwe_tree", config=config).from_disk(directory / "vmwe_tree")
    docs = list(DocBin().from_disk(directory / "docs.spacy").get_docs(nlp.vocab))
    recorded = json.loads((directory / "expressions.json").read_text())
    assert any(recorded) and component.lexicon.added
    for doc, expected, predicted in zip(docs, recorded, component.predict(docs), strict=True):
        assert [[list(e.members), *e[1:]] for e in read_expressions(doc)] == expected
        assert [[list(e.members), e.category] for e in sorted(predicted)] == [
            e[:2] for e in expected
        ]
        assert [e.score for e in sorted(predicted)] == pytest.approx(
            [e[2] for e in expected], abs=0.002
        )


@pytest.mark.parametrize(
    "archive", sorted(FIXTURES.glob("pipelines/*")), ids=lambda path: path.name
)
def test_saved_pipelines_predict_as_when_they_were_saved(archive, tmp_path):
    if "transformer" in archive.name:
        pytest.importorskip("spacy_transformers", reason="needs the extra `transformers`")
    shutil.unpack_archive(archive, tmp_path)
    nlp = spacy.load(tmp_path / "pipeline")
    docs = nlp.pipe(DocBin().from_disk(tmp_path / "inputs.spacy").get_docs(nlp.vocab))
    actual = [[[list(e.members), *e[1:]] for e in read_expressions(doc)] for doc in docs]
    recorded = json.loads((tmp_path / "expressions.json").read_text())
    assert any(recorded)
    assert actual == [[[*e[:2], pytest.approx(e[2], abs=0.002)] for e in x] for x in recorded]
