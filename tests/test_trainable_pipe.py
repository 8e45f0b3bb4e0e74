"""The component's settings, filters and `TrainablePipe` methods."""

import pickle

import numpy as np
import pytest
import spacy
from helpers import SAMPLE, build_parsed_doc, get_member_texts
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_vmwe.errors import VmweError
from spacy_vmwe.expression import Expression
from spacy_vmwe.features.batch import Batch, Listed
from spacy_vmwe.spans import write_spans
from spacy_vmwe.training.readers import create_parsed_corpus_reader, read_docs

ZORB = "We/we/PRON/1/nsubj zorbed/zorb/VERB/1/root quuxes/quux/NOUN/1/obj"
GAVE_UP = "We/we/PRON/1/nsubj gave/give/VERB/1/root up/up/ADP/1/compound:prt"


def make_example(vocab, words, *expressions):
    reference = build_parsed_doc(vocab, words)
    write_spans(reference, [Expression(*expression) for expression in expressions])
    return Example(build_parsed_doc(vocab, words), reference)


def train_component(component, examples, steps=40):
    fix_random_seed(0)
    optimizer = Adam(0.01)
    for _ in range(steps):
        component.update(examples, sgd=optimizer)


def predict_members(component, words):
    [expressions] = component.predict([build_parsed_doc(component.vocab, words)])
    return [expression[:2] for expression in expressions]


@pytest.fixture
def component(sample_model):
    return spacy.load(sample_model).get_pipe("vmwe_tree")


@pytest.mark.parametrize("members", [(1, 2), (1,)])
def test_added_label_is_learned_and_saved(component, members):
    example = make_example(component.vocab, ZORB, (members, "NEW"))
    with pytest.raises(VmweError, match="no category 'NEW': call add_label"):
        component.update([example])
    assert [component.add_label("NEW"), component.add_label("NEW")] == [1, 0]
    assert predict_members(component, GAVE_UP) == [((1, 2), "VPC.full")]
    train_component(component, [example])
    loaded = spacy.blank("en").create_pipe("vmwe_tree").from_bytes(component.to_bytes())
    assert predict_members(loaded, ZORB) == [(members, "NEW")]


def test_label_added_before_first_use_extends_the_bundled_weights():
    component = spacy.blank("en").add_pipe("vmwe_tree")
    labels = component.labels
    assert component.add_label("NEW") == 1 and component.add_label(labels[0]) == 0
    assert predict_members(component, GAVE_UP) == [((1, 2), "VPC.full")]
    assert component.labels == (*labels, "NEW")


def test_extend_adds_entries_and_categories_and_keeps_predictions(component):
    docs = list(read_docs(SAMPLE / "test.cupt", spacy.blank("en")))
    labels, before = component.labels, component.predict(docs)
    example = make_example(component.vocab, ZORB, ((1, 2), "A-NEW"))
    component.extend(lambda: [example], listed=[Listed(("frob", "up"), "VPC.full")])
    assert component.labels == (*labels, "A-NEW")
    assert [[e[:2] for e in x] for x in component.predict(docs)] == [
        [e[:2] for e in x] for x in before
    ]
    matcher = component.model.get_ref("lexicon").attrs["lexicon"].get_first().entries.matcher
    for words in (ZORB, GAVE_UP, GAVE_UP.replace("gave/give", "frobs/frob")):
        assert matcher(Batch([build_parsed_doc(component.vocab, words)])).members() == [(1, 2)]
    train_component(component, [example])
    assert predict_members(component, ZORB) == [((1, 2), "A-NEW")]


def test_get_loss_accepts_scores_or_predictions(component):
    examples = list(create_parsed_corpus_reader(SAMPLE / "test.cupt")(spacy.blank("en")))
    docs = [example.predicted for example in examples]
    loss, gradient = component.get_loss(examples, component.predict(docs))
    assert loss > 0 and gradient.shape == (sum(map(len, docs)), len(component.labels), 9)
    assert component.get_loss(examples, component.model.predict(docs))[0] == loss
    empty = Doc(component.vocab)
    assert component.get_loss([Example(empty, empty)], [[]])[0] == 0


@pytest.mark.parametrize(
    ("trained_members", "fine_tuned_members", "is_kept"),
    [((1, 2), (1,), False), ((1,), (1,), True), ((1, 2), (0, 2), False), ((0, 2), (0, 2), True)],
    ids=["single word", "attested single word", "no verb", "attested without a verb"],
)
def test_unattested_shapes_are_filtered(trained_members, fine_tuned_members, is_kept):
    component = spacy.blank("en").add_pipe("vmwe_tree")
    component.initialize(lambda: [make_example(component.vocab, GAVE_UP, (trained_members, "X"))])
    example = make_example(component.vocab, ZORB, (fine_tuned_members, "X"))
    train_component(component, [example])
    expected = [(fine_tuned_members, "X")]
    assert predict_members(component, ZORB) == (expected if is_kept else [])
    component.extend(lambda: [example])
    train_component(component, [example], steps=10)
    assert predict_members(component, ZORB) == expected


def test_lexicon_match_with_a_mistagged_verb_is_kept(component):
    assert predict_members(component, GAVE_UP.replace("VERB", "NOUN")) == [((1, 2), "VPC.full")]


@pytest.mark.parametrize(
    ("nested", "expected"), [(True, ["gave up", "gave up ghost"]), (False, ["gave up ghost"])]
)
def test_nested_setting(nested, expected):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("vmwe_tree", config={"lexicon_only": True, "nested": nested})
    component.add_expressions(["give up", "give up ghost | VID"])
    doc = build_parsed_doc(nlp.vocab, GAVE_UP + " ghost/ghost/NOUN/1/obj")
    assert get_member_texts(nlp(doc)) == expected


def test_lexicon_only_needs_no_weights_to_run_save_or_train(tmp_path):
    nlp = spacy.blank("fi")
    nlp.add_pipe("vmwe_tree", config={"lexicon_only": True}).add_expressions(["ottaa osaa | VID"])
    nlp.initialize()
    assert nlp.update([make_example(nlp.vocab, ZORB)]) == {"vmwe_tree": 0}
    nlp.to_disk(tmp_path)
    assert [path.name for path in (tmp_path / "vmwe_tree").iterdir()] == ["settings"]
    for loaded in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert get_member_texts(loaded("Haluan ottaa osaa.")) == ["ottaa osaa"]


def test_lexicon_only_ignores_the_bundled_weights():
    component = spacy.blank("en").add_pipe("vmwe_tree", config={"lexicon_only": True})
    assert predict_members(component, GAVE_UP) == []


def test_one_forward_pass_serves_several_novelty_costs(component):
    docs = list(read_docs(SAMPLE / "test.cupt", spacy.blank("en")))
    for cost, actual in zip((0, 3), component.predict_at_costs(docs, (0, 3), 0.05), strict=True):
        component.novelty_cost = cost
        expected = component.predict(docs, 0.05)
        assert [[e[:2] for e in x] for x in actual] == [[e[:2] for e in x] for x in expected]
        assert np.allclose(
            *([e.score for x in y for e in x] for y in (actual, expected)), atol=1e-4
        )
