"""`vmwe_tree_trf`, trained by configs/adapter.cfg over a tiny encoder."""

import pickle
import shutil

import numpy as np
import pytest
import spacy
from helpers import ROOT, SAMPLE, build_parsed_doc, get_member_texts
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_vmwe.errors import VmweError
from spacy_vmwe.features.batch import Batch
from spacy_vmwe.pipeline.factory import ADAPTER_MODEL
from spacy_vmwe.training.corruption import corrupt_tree
from spacy_vmwe.training.readers import create_parsed_corpus_reader, read_docs
from spacy_vmwe.tree.forest import Forest

CONFIG = ROOT / "configs" / "adapter.cfg"
GAVE_UP = "We/we/PRON/1/nsubj gave/give/VERB/1/root up/up/ADP/1/compound:prt"


@pytest.fixture(scope="module")
def adapter_path(tiny_encoder, run_training, tmp_path_factory):
    """A pipeline trained on the sample as two languages, of which only `en` lists *zorb up*."""
    corpus = tmp_path_factory.mktemp("corpus")
    for split in ("train", "dev"):
        for language in ("en", "nl"):
            (corpus / split / language).mkdir(parents=True)
            shutil.copy(SAMPLE / f"{split}.cupt", corpus / split / language)
    (corpus / "train" / "en" / "lexicon.txt").write_text("= zorb up | VPC.full\n")
    overrides = {f"paths.{split}": str(corpus / split) for split in ("train", "dev")}
    overrides |= {"paths.encoder": str(tiny_encoder), "training.max_steps": 80}
    return run_training(spacy.util.load_config(CONFIG, overrides))[1].with_name("model-last")


def load_component(adapter_path, language="en", **config):
    component = spacy.blank(language).add_pipe("vmwe_tree_trf", config=config)
    return component.from_disk(adapter_path / "vmwe_tree")


def read_test_docs(component):
    return list(read_docs(SAMPLE / "test.cupt", spacy.blank("en", vocab=component.vocab)))


def test_config_equals_factory_default():
    config = spacy.util.load_config(CONFIG, interpolate=True)
    assert config["components"]["vmwe_tree"]["model"] == ADAPTER_MODEL


def test_adapter_learns_sample_with_a_lexicon_for_each_language(adapter_path):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("vmwe_tree_trf").from_disk(adapter_path / "vmwe_tree")
    examples = list(create_parsed_corpus_reader(SAMPLE / "test.cupt")(nlp))
    assert nlp.evaluate(examples)["spans_vmwe_f"] > 0.7
    assert component.cfg["thresholds"].keys() == {"en", "nl"}
    lexicons = component.model.get_ref("lexicon").attrs["lexicon"].lexicons
    assert ["zorb" in lexicons[code].entries.matcher.words for code in ("en", "nl")] == [
        True,
        False,
    ]


def test_saved_pipeline_has_no_encoder_and_reloads_with_equal_results(adapter_path, tmp_path):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("vmwe_tree_trf").from_disk(adapter_path / "vmwe_tree")
    docs = read_test_docs(component)
    expected = component.predict(docs)
    nlp.to_disk(tmp_path)
    assert b"word_embeddings" not in (tmp_path / "vmwe_tree_trf" / "model").read_bytes()
    for copy in (
        spacy.load(tmp_path).get_pipe("vmwe_tree_trf"),
        pickle.loads(pickle.dumps(component)),
    ):
        assert copy.predict(docs) == expected and any(expected)


def test_merged_and_quantized_encoders_agree_with_the_trained_one(adapter_path):
    component = load_component(adapter_path, quantize=False)
    batch, encoder = Batch(read_test_docs(component)), component.model.get_ref("tok2vec")
    merged = encoder.predict(batch)
    encoder.begin_update(batch)  # Loads the encoder again, with a separate adapter.
    assert encoder.predict(batch) == pytest.approx(merged, abs=1e-4)
    quantized = load_component(adapter_path).model.get_ref("tok2vec").predict(batch)
    assert 0 < np.abs(quantized - merged).mean() < 0.05 * np.abs(merged).mean()


def test_every_word_past_the_encoder_limit_gets_its_own_vector(adapter_path):
    component = load_component(adapter_path, quantize=False)
    words, size = ["we", "gave", "up", "x" * 500] * 200, 800
    doc = Doc(component.vocab, words, lemmas=words, heads=[0] * size, deps=["dep"] * size)
    vectors = component.model.get_ref("tok2vec").predict(Batch([doc]))
    assert len(vectors) == size and np.isfinite(vectors).all()
    assert np.abs(np.diff(vectors, axis=0)).sum(axis=1).min() > 0


def test_long_doc_gives_the_expressions_of_its_sentences(adapter_path):
    component = load_component(adapter_path, quantize=False)
    sentence = build_parsed_doc(component.vocab, GAVE_UP)
    assert get_member_texts(component(Doc.from_docs([sentence] * 1200))) == ["gave up"] * 1200


def test_training_resumes_from_the_checkpoint(adapter_path, run_training):
    saved = spacy.load(adapter_path)
    overrides = {"paths.resume": str(adapter_path), "training.max_steps": 82}
    nlp, _ = run_training(spacy.util.load_config(adapter_path / "config.cfg", overrides))
    assert (saved.meta["vmwe_steps"], nlp.config["training"]["max_steps"]) == (80, 2)
    old, new = (x.get_pipe("vmwe_tree").model.get_ref("tok2vec") for x in (saved, nlp))
    assert 0 < np.abs(new.get_param("adapter") - old.get_param("adapter")).max() < 1e-3


def test_untrained_language_warns_once(adapter_path):
    component = load_component(adapter_path, "fi")
    doc = build_parsed_doc(component.vocab, GAVE_UP)
    with pytest.warns(UserWarning, match="not on the pipeline's language 'fi'") as warnings:
        component(doc), component(doc)
    assert sum("'fi'" in str(warning.message) for warning in warnings) == 1


def test_encoder_setting_names_a_directory(adapter_path, tiny_encoder, tmp_path):
    moved = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    component = load_component(adapter_path, encoder=str(moved))
    assert get_member_texts(component(build_parsed_doc(component.vocab, GAVE_UP))) == ["gave up"]
    (moved / "tokenizer.json").unlink()
    with pytest.raises(VmweError, match="has no tokenizer.json"):
        load_component(adapter_path, encoder=str(moved))(build_parsed_doc(component.vocab, GAVE_UP))


def test_uncached_encoder_gives_a_clear_error_offline(adapter_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    component = load_component(adapter_path, encoder="example/not-cached")
    with pytest.raises(VmweError, match="could not be downloaded.*`encoder`"):
        component(build_parsed_doc(component.vocab, GAVE_UP))


@given(st.data(), st.integers(2, 12))
def test_corrupted_tree_is_one_tree_with_the_same_root(data, size):
    heads = [0] + [data.draw(st.integers(0, word - 1)) for word in range(1, size)]
    doc = Doc(spacy.vocab.Vocab(), ["a"] * size, heads=heads, deps=["ROOT"] + ["dep"] * (size - 1))
    corrupted = corrupt_tree(doc, 0.5)
    assert not Forest([token.head.i for token in corrupted]).roots.any()
    assert [token.head.i for token in doc] == heads
