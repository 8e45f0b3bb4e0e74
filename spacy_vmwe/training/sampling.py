"""Epochs for an encoder that is slow to train: fewer sentences, and little padding."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..errors import VmweError
from ..features.batch import get_doc_language
from ..spans import DEFAULT_KEY, read_expressions
from ..util.batching import batch_by_size
from .readers import SOURCE_FILE_KEY, create_parsed_corpus_reader

# How much likelier a sentence without an expression is drawn if it has the lemmas of one.
_LOOKALIKE_WEIGHT = 4
# Sentences are sorted by their characters, which tell the number of word pieces better than words
# do. Noise is added to the length, so that batches differ between epochs.
_LENGTH_NOISE = 0.02


@registry.readers("spacy_vmwe.Corpora.v1")
def create_corpora_reader(
    path: Path | None, spans_key: str = DEFAULT_KEY
) -> Callable[[Language], Iterator[Example]]:
    """Create a reader for `path`. `sampled_batches` treats each of its files as a corpus."""

    return create_parsed_corpus_reader(path, spans_key)


@registry.batchers("spacy_vmwe.sampled_batches.v1")
def create_sampled_batcher(
    size: int, negatives: float, balance: float, spans_key: str = DEFAULT_KEY
) -> Callable[[Iterable[Example]], list[list[Example]]]:
    """Batches of about `size` words, each of sentences of similar length.

    An epoch has every sentence with an expression and, for each, `negatives` without. A corpus
    with n times fewer of them than the largest is repeated n ** `balance` times. Sampling here
    and not in the reader lets `initialize` count the lexicon on all sentences.
    """
    if size < 1 or negatives < 0 or not 0 <= balance <= 1:
        raise VmweError("the batcher needs size >= 1, negatives >= 0 and balance from 0 to 1")

    def make_epoch(examples: Iterable[Example]) -> list[list[Example]]:
        by_corpus = defaultdict(list)
        for example in examples:
            doc = example.reference
            by_corpus[get_doc_language(doc), doc.user_data.get(SOURCE_FILE_KEY)].append(example)
        pools = [_Pool(corpus, spans_key) for corpus in by_corpus.values()]
        largest = max(pool.size for pool in pools)
        epoch = [
            example
            for pool in pools
            for _ in range(round((largest / pool.size) ** balance))
            for example in pool.sample_examples(negatives)
        ]
        return _batch_by_length(epoch, size)

    return make_epoch


class _Pool:
    """The sentences of one corpus, with and without expressions."""

    def __init__(self, examples: list[Example], spans_key: str) -> None:
        self.positive = [eg for eg in examples if eg.reference.spans.get(spans_key)]
        self.negative = [eg for eg in examples if not eg.reference.spans.get(spans_key)]
        self.size = len(self.positive or self.negative)
        known = defaultdict(set)
        for example in self.positive:
            for expression in read_expressions(example.reference, spans_key):
                lemmas = frozenset(example.reference[i].lemma for i in expression.members)
                known[max(lemmas, default=0)].add(lemmas)
        self.weights = []
        for example in self.negative:
            present = set(example.reference.to_array("LEMMA").tolist())
            alike = any(entry <= present for lemma in present for entry in known.get(lemma, ()))
            self.weights.append(_LOOKALIKE_WEIGHT if alike else 1)

    def sample_examples(self, negatives: float) -> list[Example]:
        if not self.positive:
            return self.negative
        # The earliest of exponential waiting times are a weighted sample without replacement.
        waits = [random.expovariate(weight) for weight in self.weights]
        order = sorted(range(len(waits)), key=waits.__getitem__)
        return self.positive + [self.negative[i] for i in order[: round(negatives * self.size)]]


def _batch_by_length(examples: list[Example], size: int) -> list[list[Example]]:
    in_order = sorted(examples, key=lambda eg: len(eg.text) * random.gauss(1, _LENGTH_NOISE))
    batches = list(batch_by_size(in_order, len, size))
    random.shuffle(batches)
    return batches
