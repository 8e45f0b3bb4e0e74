"""Training on Docs whose `vmwe_unknown` spans mark words with unknown annotation."""

import numpy as np
import pytest
import spacy
from helpers import build_parsed_doc
from spacy.tokens import Span
from spacy.training import Example

from spacy_vmwe.expression import Expression
from spacy_vmwe.features.batch import Batch
from spacy_vmwe.spans import write_spans
from spacy_vmwe.tree.crf import NODE

VOCAB = spacy.blank("en").vocab
GIVE_UP, TAKE_NAP = Expression((1, 2), "VPC.full"), Expression((4, 5), "LVC.full")
WORDS = (
    "{}/we/PRON/1/nsubj gave/give/VERB/1/ROOT up/up/ADP/1/prt and/and/CCONJ/4/cc "
    "took/take/VERB/1/conj naps/nap/NOUN/4/obj"
)


def make_example(expressions, unknown=(), subject="We"):
    reference = build_parsed_doc(VOCAB, WORDS.format(subject))
    predicted = reference.copy()
    if expressions is not None:
        write_spans(reference, expressions)
    reference.spans["vmwe_unknown"] = [Span(reference, *span) for span in unknown]
    return Example(predicted, reference)


def initialize_component(*examples, **config):
    component = spacy.blank("en", vocab=VOCAB).add_pipe("vmwe_tree", config=config)
    component.initialize(lambda: [make_example([GIVE_UP, TAKE_NAP], subject="They"), *examples])
    return component


def compute_loss(component, *examples):
    return component.get_loss(examples, component.predict([e.predicted for e in examples]))


@pytest.mark.parametrize("objective", ["likelihood", "marginal"])
def test_unknown_words_are_not_negative_examples(objective):
    component = initialize_component(objective=objective)
    complete, _ = compute_loss(component, make_example([GIVE_UP]))
    partial, _ = compute_loss(component, make_example([GIVE_UP], [(3, 6)]))
    unknown, gradient = compute_loss(component, make_example([], [(0, 6)]))
    assert complete > partial > unknown == 0 and not gradient.any()


def test_labelled_unknown_span_applies_to_its_category_only():
    component = initialize_component()
    _, gradient = compute_loss(component, make_example([], [(0, 6, "LVC.full"), (0, 6, "Other")]))
    has_gradient = dict(zip(component.labels, gradient.any(axis=(0, 2)), strict=True))
    assert has_gradient == {"LVC.full": False, "VPC.full": True}


def test_gold_expression_inside_an_unknown_span_is_learned():
    component = initialize_component()
    _, gradient = compute_loss(component, make_example([GIVE_UP], [(0, 6)]))
    assert (gradient[[1, 2], component.labels.index("VPC.full"), NODE] < -0.1).all()


def test_unannotated_example_adds_no_loss():
    component, example = initialize_component(), make_example([GIVE_UP])
    loss, gradient = compute_loss(component, example, make_example(None))
    assert loss == pytest.approx(compute_loss(component, example)[0], rel=1e-4)
    assert gradient[:6].any() and not gradient[6:].any()


@pytest.mark.parametrize(
    ("unknown", "is_skipped"),
    [
        ([(3, 6)], True),
        ([(4, 6, "LVC.full")], True),
        ([(4, 6, "VPC.full")], False),
        ([(5, 6)], False),
    ],
)
def test_lexicon_counts_skip_matches_on_unknown_words(unknown, is_skipped):
    def get_evidence(*examples):
        layer = initialize_component(*examples).model.get_ref("lexicon")
        lexicon, batch = layer.attrs["lexicon"].get_first(), Batch([make_example([]).predicted])
        matches = lexicon.entries.matcher(batch)
        return lexicon.compute_evidence(batch, matches, False)[matches.word == 5]

    expected = get_evidence() if is_skipped else get_evidence(make_example([GIVE_UP]))
    assert np.array_equal(get_evidence(make_example([GIVE_UP], unknown)), expected)
    assert not np.array_equal(get_evidence(), get_evidence(make_example([GIVE_UP])))
