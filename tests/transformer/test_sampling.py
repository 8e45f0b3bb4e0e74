import random
from collections import Counter

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_vmwe.errors import VmweError
from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans
from spacy_vmwe.training.sampling import create_corpora_reader, create_sampled_batcher

NLP = spacy.blank("en")


def sentence(text, positive=False):
    doc = Doc(NLP.vocab, words=text.split(), lemmas=text.split())
    write_spans(doc, [Expression((0, 1), "VID")] if positive else [])
    return Example(doc.copy(), doc)


def epoch(examples, size=50, negatives=1.0, balance=0.5):
    return [
        eg for batch in create_sampled_batcher(size, negatives, balance)(examples) for eg in batch
    ]


@given(
    st.lists(st.integers(2, 30), min_size=1, max_size=20),
    st.lists(st.integers(1, 30), max_size=40),
    st.integers(0, 3),
    st.integers(1, 100),
)
def test_epoch_has_all_positives_and_configured_negatives(positive, negative, ratio, size):
    positives = [sentence("a " * length, True) for length in positive]
    examples = positives + [sentence("b " * length) for length in negative]
    batches = create_sampled_batcher(size, ratio, 0.5)(examples)
    drawn = Counter(id(example) for batch in batches for example in batch)
    assert set(drawn.values()) == {1} and all(id(example) in drawn for example in positives)
    assert len(drawn) == len(positive) + min(len(negative), ratio * len(positive))
    assert all(sum(map(len, batch[:-1])) < size for batch in batches)


def test_batches_contain_sentences_of_similar_length():
    random.seed(0)
    examples = [sentence("a " * random.randint(5, 40), True) for _ in range(300)]
    batches = create_sampled_batcher(200, 0, 0)(examples)
    padded = sum(len(batch) * max(map(len, batch)) for batch in batches)
    assert padded < 1.1 * sum(map(len, examples))


def test_negatives_are_resampled_and_favour_lexicon_matches():
    random.seed(0)
    examples = [sentence("give up", True) for _ in range(20)]
    examples += [sentence(text) for text in ("up we give", "we give in") for _ in range(200)]
    epochs = [epoch(examples) for _ in range(10)]
    assert len({id(example) for drawn in epochs for example in drawn}) > 120
    texts = Counter(example.text.strip() for drawn in epochs for example in drawn)
    assert texts["up we give"] > 2 * texts["we give in"] > 0


@pytest.mark.parametrize("balance, repeats", [(0, 1), (0.5, 4), (1, 16)])
def test_small_corpus_is_oversampled(tmp_path, balance, repeats):
    for name, count in (("large", 32), ("small", 2)):
        docs = [sentence(f"{name} one", True).reference for _ in range(count)]
        DocBin(docs=docs).to_disk(tmp_path / f"{name}.spacy")
    examples = list(create_corpora_reader(tmp_path)(NLP))
    assert len(examples) == 34
    drawn = Counter(example.text.split()[0] for example in epoch(examples, balance=balance))
    assert drawn == {"large": 32, "small": 2 * repeats}


def test_corpus_without_expressions_is_kept():
    assert len(epoch([sentence("a b"), sentence("c d")])) == 2


@pytest.mark.parametrize("settings", [(0, 1, 0.5), (10, -1, 0.5), (10, 1, 2)])
def test_invalid_settings_are_rejected(settings):
    with pytest.raises(VmweError, match="the batcher needs"):
        create_sampled_batcher(*settings)
