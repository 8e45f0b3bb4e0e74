"""The lexicons of a model: one for all Docs, or one for each language of a multilingual corpus."""

from collections.abc import Iterator
from typing import Any

from thinc.api import Model, deserialize_attr, serialize_attr

from ..features.batch import Batch
from ..features.training_data import TrainingData
from .counts import Lexicon


class LexiconCollection:
    """Lexicons by language code."""

    def __init__(self) -> None:
        self.lexicons: dict[str, Lexicon] = {}
        self.is_multilingual = False

    def extend(self, data: TrainingData) -> None:
        """Add the entries and counts of `data`. Its categories begin with the current ones."""
        self.is_multilingual = self.is_multilingual or data.is_multilingual
        for lexicon in self.lexicons.values():
            lexicon.resize(len(data.categories))
        for language, part in data.split_languages().items():
            key = language if self.is_multilingual else next(iter(self.lexicons), language)
            self.lexicons[key] = Lexicon.build(part, self.lexicons.get(key))

    def get_first(self) -> Lexicon:
        """Return the lexicon of a monolingual model. All lexicons have the same dimensions."""
        return next(iter(self.lexicons.values()))

    def iterate_runs(self, batch: Batch) -> Iterator[tuple[Lexicon, int, Batch]]:
        """Yield the lexicon, the first row and the batch of each run of Docs that has a lexicon."""
        if not self.is_multilingual:
            yield self.get_first(), 0, batch
            return
        for language, start, part in batch.iterate_languages():
            if language in self.lexicons:
                yield self.lexicons[language], start, part


@serialize_attr.register(LexiconCollection)
def _serialize(_: Any, value: LexiconCollection, name: str, model: Model) -> bytes:
    lexicons = {language: lexicon.to_dict() for language, lexicon in value.lexicons.items()}
    fields = {"is_multilingual": value.is_multilingual, "lexicons": lexicons}
    return serialize_attr(None, fields, name, model)


@deserialize_attr.register(LexiconCollection)
def _deserialize(_: Any, value: bytes, name: str, model: Model) -> LexiconCollection:
    fields, collection = deserialize_attr(None, value, name, model), LexiconCollection()
    collection.is_multilingual = fields["is_multilingual"]
    for language, lexicon in fields["lexicons"].items():
        collection.lexicons[language] = Lexicon.from_dict(lexicon, language)
    return collection
