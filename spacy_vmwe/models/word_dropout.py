"""Word dropout that the annotating components see too."""

from collections import Counter
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, chain

# Each stays in the vocabulary, so their number is bounded.
_REPLACEMENT_COUNT = 10_000


@registry.architectures("spacy_vmwe.DisguiseWords.v1")
def build_word_dropout(embed: Model, rate: float) -> Model:
    """Wrap `embed` so that training replaces the fraction `rate` of a batch's singleton words.

    The replacement is a random NORM, which hashes to an arbitrary vector as an unseen word does. It
    stays on the Docs, which `nlp.update` has copied, so the annotating components predict the trees
    for `vmwe_tree` from the same input.
    """
    return chain(Model("disguise_words", _forward, attrs={"rate": rate}), embed)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Doc], Any]:
    if is_train:
        tokens = [*doc for doc in docs]
        counts = Counter(token.norm for token in tokens)
        for token in tokens:
            if counts[token.norm] == 1 and np.random.random() < model.attrs["rate"]:
                token.norm_ = f"?{np.random.randint(_REPLACEMENT_COUNT)}"
    return docs, lambda _: []
