"""Training batches with simulated parser errors."""

import random
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from spacy.attrs import DEP, HEAD
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..errors import VmweError

type Batcher = Callable[[Iterable[Example]], Iterable[list[Example]]]


@registry.batchers("spacy_vmwe.corrupted_batches.v1")
def create_corrupting_batcher(batcher: Batcher, sentence_rate: float, word_rate: float) -> Batcher:
    """Corrupt the trees of the fraction `sentence_rate` of the examples that `batcher` yields.

    In those, each word gets another relation, and independently another head, with probability
    `word_rate`. The original examples are not modified.
    """
    if not (0 <= sentence_rate <= 1 and 0 <= word_rate <= 1):
        raise VmweError(f"rates must be from 0 to 1, got {sentence_rate=} and {word_rate=}")

    def corrupt_example(example: Example) -> Example:
        if len(example.predicted) < 2 or random.random() >= sentence_rate:
            return example
        return Example(corrupt_tree(example.predicted, word_rate), example.reference)

    def make_batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        return (list(map(corrupt_example, batch)) for batch in batcher(examples))

    return make_batches


def corrupt_tree(doc: Doc, word_rate: float) -> Doc:
    """Return a copy of `doc` in which some words are attached to a grandparent or a sibling."""
    values, indices = doc.to_array([HEAD, DEP]), np.arange(len(doc))
    heads = indices + values[:, 0].view(np.int64)
    dependents = np.flatnonzero(heads != indices).tolist()
    for word in dependents:
        if random.random() < word_rate:
            siblings = [x for x in dependents if heads[x] == heads[word] and x != word]
            nearest = sorted(siblings, key=lambda sibling: abs(sibling - word))[:1]
            heads[word] = random.choice([heads[heads[word]], *nearest])
        if random.random() < word_rate:
            values[word, 1] = values[random.choice(dependents), 1]
    values[:, 0] = (heads - indices).view(np.uint64)
    return doc.copy().from_array([HEAD, DEP], values)
