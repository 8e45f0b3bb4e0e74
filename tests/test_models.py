import numpy as np
import pytest
import spacy
from helpers import ROOT, SAMPLE, build_parsed_doc
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.init_pipeline import init_vectors_cli
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config, load_model_from_config
from thinc.api import fix_random_seed

from spacy_vmwe.expression import Expression
from spacy_vmwe.features.batch import Batch
from spacy_vmwe.lexicon.matcher import Matcher
from spacy_vmwe.spans import write_spans
from spacy_vmwe.training.readers import create_parsed_corpus_reader, read_docs
from spacy_vmwe.tree.crf import TreeCRF
from spacy_vmwe.tree.paths import find_spanning_words

ENGLISH = spacy.blank("en")


def build_untrained(config):
    fix_random_seed(0)
    settings = load_config(ROOT / "configs" / f"{config}.cfg")
    nlp = load_model_from_config(settings, auto_fill=True)
    examples = list(create_parsed_corpus_reader(SAMPLE / "train.cupt")(nlp))
    nlp.initialize(lambda: examples)
    return nlp.get_pipe("vmwe_tree"), examples


@pytest.mark.parametrize("config", ["default", "global", "local"])
def test_gradients_agree_with_finite_differences(config):
    component, examples = build_untrained(config)
    examples = examples[:12]
    batch = Batch([example.predicted for example in examples])
    parameters = [(x, name) for x in component.model.walk() for name in x.param_names]
    rng = np.random.default_rng(0)
    for layer, name in parameters:
        value = layer.get_param(name)
        layer.set_param(name, value + rng.normal(0, 0.01, value.shape))  # In double precision.

    def run_forward():
        fix_random_seed(1)
        scores, backward = component.model.begin_update(batch)
        return *component.get_loss(examples, scores), backward

    _, d_scores, backward = run_forward()
    backward(d_scores)
    for layer, name in parameters:
        value, losses = layer.get_param(name), []
        direction = rng.normal(size=value.shape)
        for step in (1e-7, -1e-7, 0):
            layer.set_param(name, value + step * direction)
            losses += [run_forward()[0]] if step else []
        expected = pytest.approx((losses[0] - losses[1]) / 2e-7, rel=1e-3, abs=1e-3)
        assert (layer.get_grad(name) * direction).sum() == expected, (layer.name, name)


def test_lexicon_counts_exclude_current_training_text():
    component, examples = build_untrained("default")
    doc = build_parsed_doc(component.vocab, "Hold/hold/VERB/0/root sway/sway/NOUN/0/obj")
    write_spans(doc, [Expression((0, 1), "VID")])
    component.initialize(lambda: [*examples, Example(doc, doc), Example(doc, doc)])
    layer = component.model.get_ref("lexicon")
    in_training, in_use = (layer(Batch([doc]), is_train)[0].known[0] for is_train in (True, False))
    assert (list(in_training), sorted(in_use)) == ([], [0, 1])


@given(st.data(), st.integers(2, 14))
def test_match_contains_entry_and_connecting_paths(data, size):
    words = data.draw(st.lists(st.sampled_from("abcd"), min_size=size, max_size=size))
    heads = [0] + [data.draw(st.integers(0, word - 1)) for word in range(1, size)]
    entries = [("a", "b"), ("a", "a", "c"), ("d",)]
    matcher, order = Matcher.build(entries, {}, {})
    batch = Batch([Doc(ENGLISH.vocab, words, heads=heads, deps=["dep"] * size)])
    matches = matcher(batch)
    for number, members in enumerate(matches.members()):
        rows = matches.match == number
        assert tuple(sorted(words[i] for i in members)) == entries[order[matches.entry[rows][0]]]
        assert sorted(matches.word[rows]) == sorted(
            find_spanning_words(batch.forest.parents, members)
        )
    has_pair = any({words[k], words[heads[k]]} == {"a", "b"} for k in range(size))
    assert not has_pair or any(len(members) == 2 for members in matches.members())


def test_paper_model_scores_zero_without_arc():
    component, examples = build_untrained("global")
    scores = component.model.predict(Batch([examples[0].predicted]))
    assert not scores[..., :4].any() and scores[..., 4:].all()


def test_local_model_scores_arcs_independently(train_on_sample):
    nlp = spacy.load(train_on_sample("local", steps=60))
    component, docs = nlp.get_pipe("vmwe_tree"), list(read_docs(SAMPLE / "train.cupt", nlp))
    batch = Batch(docs)
    scores = component.model.predict(batch)
    arcs = TreeCRF(batch.forest, scores).marginals[..., 4:].sum(axis=-1)
    independent = 1 / (1 + np.exp(scores[..., 3] - scores[..., 7]))
    has_head = batch.forest.parents >= 0
    assert arcs[has_head] == pytest.approx(independent[has_head], abs=1e-4)
    assert min(len(e.members) for doc in component.predict(docs) for e in doc) == 2


def test_paper_model_on_frozen_static_vectors(train_on_sample, tmp_path):
    rng = np.random.default_rng(0)
    words = sorted({t.lower_ for doc in read_docs(SAMPLE / "train.cupt", ENGLISH) for t in doc})
    rows = [" ".join([word, *map(str, rng.normal(size=20).round(3))]) for word in words]
    (tmp_path / "small.vec").write_text("\n".join([f"{len(words)} 20", *rows]))
    vectors = tmp_path / "vectors"
    init_vectors_cli(
        "en", tmp_path / "small.vec", vectors, -1, 0, "default", None, False, None, "ORTH"
    )
    nlp = spacy.load(train_on_sample("global", steps=80, **{"paths.vectors": str(vectors)}))
    encoder = nlp.get_pipe("vmwe_tree").model.get_ref("tok2vec")
    (encoded,) = encoder.predict([build_parsed_doc(nlp.vocab, "Up/up/ADP/0/ROOT")])
    assert encoded.shape == (1, 70)
    assert encoded[0, :20] == pytest.approx(spacy.load(vectors).vocab["up"].vector)
    assert (
        nlp.evaluate(list(create_parsed_corpus_reader(SAMPLE / "train.cupt")(nlp)))["spans_vmwe_f"]
        > 0.5
    )


def test_ensemble_averages_member_scores(vmwe, sample_model, train_on_sample, tmp_path):
    narrow = {"components.vmwe_tree.model.context.width": 16}
    members = [sample_model, train_on_sample(steps=30, **narrow)]
    assert vmwe("merge", *members, "--output", tmp_path / "joined").exit_code == 0
    batch = Batch(list(read_docs(SAMPLE / "test.cupt", ENGLISH)))
    joined, *single = (
        spacy.load(path).get_pipe("vmwe_tree").model.predict(batch)[..., :8]
        for path in [tmp_path / "joined", *members]
    )
    assert joined == pytest.approx(np.mean(single, axis=0), abs=1e-5)


def test_merge_rejects_incompatible_models_and_existing_directory(
    vmwe, sample_model, train_on_sample, tmp_path
):
    spacy.blank("en").to_disk(tmp_path / "blank")
    for other, output, message in [
        (train_on_sample("local", steps=1), tmp_path / "new", "same categories and encoding"),
        (tmp_path / "blank", tmp_path / "new", "no component named vmwe_tree"),
        (sample_model, sample_model, "is also an input"),
    ]:
        result = vmwe("merge", sample_model, other, "--output", output)
        assert result.exit_code == 1 and message in result.output
    assert not (tmp_path / "new").exists()


def test_encoder_is_replaceable():
    nlp = spacy.blank("en")
    encoder = {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "width": 64,
        "depth": 1,
        "embed_size": 500,
    }
    encoder |= {"window_size": 1, "maxout_pieces": 2, "subword_features": True}
    nlp.add_pipe("vmwe_tree", config={"model": {"tok2vec": encoder | {"pretrained_vectors": None}}})
    examples = list(create_parsed_corpus_reader(SAMPLE / "train.cupt")(nlp))
    optimizer = nlp.initialize(lambda: examples)
    losses = [nlp.update(examples, sgd=optimizer)["vmwe_tree"] for _ in range(10)]
    assert losses[-1] < losses[0] / 2
