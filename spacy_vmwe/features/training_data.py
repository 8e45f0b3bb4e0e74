"""The training corpus as the layers see it before their weights are initialized."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..expression import Expression
from .batch import LANGUAGE_KEY, Batch, Listed


class TrainingData(NamedTuple):
    """The argument of a layer's `fit` and `extend` attributes.

    expressions: the gold expressions, whose members are rows of `batch`.
    unknown: where the annotation is unknown, with shape (words, categories).
    listed: further lexicon entries, by language code.
    aliases: the lexicon word for each lower-case form, by language code.
    language: the pipeline's language code.
    """

    batch: Batch
    expressions: list[Expression]
    categories: list[str]
    unknown: np.ndarray
    listed: Mapping[str, Sequence[Listed]]
    aliases: Mapping[str, Mapping[str, str]]
    language: str

    @property
    def is_multilingual(self) -> bool:
        """Whether the Docs state their languages, which then get separate lexicons."""
        return LANGUAGE_KEY in self.batch.docs[0].user_data

    def split_languages(self) -> dict[str, TrainingData]:
        """Return the data of each language. Docs of one language must be consecutive."""
        if not self.is_multilingual:
            return {self.language: self}
        return {
            language: self._replace(
                batch=part,
                expressions=[
                    expression._replace(members=tuple(row - start for row in expression.members))
                    for expression in self.expressions
                    if start <= expression.members[0] < start + len(part)
                ],
                unknown=self.unknown[start : start + len(part)],
                language=language,
            )
            for language, start, part in self.batch.iterate_languages()
        }
