"""Parsed Docs as flat arrays with one row for each word."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Token

from ..errors import VmweError
from ..expression import Expression
from ..tree.forest import Forest
from ..util.batching import batch_by_size
from .words import ATTRIBUTES, convert_tokens_to_words

# The key in `doc.user_data` that gives the language of a Doc in a multilingual corpus.
LANGUAGE_KEY = "vmwe_language"
# The arrays for about this many words stay in the processor's cache.
BATCH_WORDS = 1500


def get_token_columns(docs: Sequence[Doc], attributes: Any) -> np.ndarray:
    """Return the values of two or more token `attributes`, with shape (attributes, tokens)."""
    return concatenate_arrays([doc.to_array(attributes) for doc in docs]).T


def get_tag_ids(pos: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Return `pos`, with `tags` where it is unset: `pos` accepts only universal tags."""
    return pos if np.count_nonzero(pos) == len(pos) else np.where(pos, pos, tags)


def concatenate_arrays(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Concatenate `arrays` on the first axis, without copying a single one."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def get_doc_language(doc: Doc) -> str:
    """Return the language code in `doc.user_data`, or else that of the Doc's vocabulary."""
    return doc.user_data.get(LANGUAGE_KEY) or doc.lang_


class Batch:
    """The words of Docs that share a vocabulary.

    A word is a token, except that whitespace tokens have no row and a merged noun phrase has one
    row for each of its words.

    forms, lower, lemmas, pos, tags, relations: string IDs, with shape (words,).
    offsets: the signed distance from each word to its head.
    starts: the first row of each Doc, and then the row count.
    token_indices: each row's token, counted across the Docs; None if rows and tokens coincide.
    """

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = list(docs)
        self.strings: Any = docs[0].vocab.strings
        self.starts = self.token_starts = [0, *accumulate(map(len, docs))]
        columns = get_token_columns(docs, ATTRIBUTES)
        self.token_indices: np.ndarray | None = None
        if words := convert_tokens_to_words(columns, self.strings, get_doc_language(docs[0])):
            columns, self.token_indices, self._token_rows = words
            self.starts = self.token_indices.searchsorted(self.token_starts).tolist()
        self._set_columns(columns)

    def _set_columns(self, columns: np.ndarray) -> None:
        self._columns = columns
        self.forms, self.lower, self.lemmas = columns[0], columns[1], columns[2]
        self.relations, self.offsets, self.pos = columns[3], columns[4].view(np.int64), columns[5]
        self.tags = get_tag_ids(self.pos, columns[6])
        self.forest = Forest(self.offsets + np.arange(len(self.offsets)))

    def __len__(self) -> int:
        return self.starts[-1]

    def slice_rows(self, start: int, end: int) -> Batch:
        """Return rows `start` to `end`, which no arc may leave, as a batch for the model alone.

        Its `docs` are those that the rows are from, so it cannot map rows to tokens.
        """
        if (start, end) == (0, len(self)):
            return self
        part = copy(self)
        first, last = bisect_right(self.starts, start) - 1, bisect_right(self.starts, end - 1)
        part.docs = self.docs[first:last]
        part.starts = [0, *(row - start for row in self.starts[first + 1 : last]), end - start]
        part._set_columns(self._columns[:, start:end])
        return part

    def find_sentence_starts(self) -> np.ndarray:
        """Return the rows that no arc crosses into from an earlier row, and then the row count."""
        rows = np.arange(len(self))
        heads = rows + self.offsets
        reach = np.maximum(rows, heads)
        np.maximum.at(reach, heads, rows)
        return np.append(0, np.flatnonzero(np.maximum.accumulate(reach) == rows) + 1)

    def iterate_chunks(self) -> Iterator[tuple[int, Batch]]:
        """Yield the first row and the batch of runs of sentences of about `BATCH_WORDS` words."""
        bounds = [0, len(self)]
        if len(self) > 2 * BATCH_WORDS:
            starts = self.find_sentence_starts()
            chosen = starts[starts.searchsorted(np.arange(0, len(self), BATCH_WORDS))]
            bounds = sorted({*chosen.tolist(), len(self)})
        return ((start, self.slice_rows(start, end)) for start, end in pairwise(bounds))

    def iterate_languages(self) -> Iterator[tuple[str, int, Batch]]:
        """Yield the language, the first row and the batch of each run of Docs in one language."""
        index = 0
        for language, run in groupby(map(get_doc_language, self.docs)):
            start, end = self.starts[index], self.starts[index := index + len(list(run))]
            if end > start:
                yield language, start, self.slice_rows(start, end)

    def require_parse(self, *, lemmas: bool) -> None:
        """Raise an error unless each Doc has a dependency parse and, if requested, `lemmas`."""
        if not self._is_mostly_set(self.relations):
            raise VmweError(
                "vmwe_tree needs a dependency parse. Add it after the parser of a trained "
                "pipeline, such as en_core_web_sm, or pass it Docs that have heads and deps."
            )
        if lemmas and not self._is_mostly_set(self.lemmas):
            raise VmweError(
                "these vmwe_tree weights need lemmas. Keep the pipeline's lemmatizer enabled and "
                "add vmwe_tree after it, or pass it Docs that have lemmas."
            )

    def _is_mostly_set(self, values: np.ndarray) -> bool:
        """Return whether half of each Doc's `values` are set. Tokenizer rules set a few lemmas."""
        return np.count_nonzero(values) == len(values) or all(
            2 * np.count_nonzero(values[start:end]) >= end - start
            for start, end in pairwise(self.starts)
        )

    def get_relation(self, word: int) -> str:
        """Return the label of the arc from row `word` to its head."""
        return self.strings[self.relations.item(word)]

    def get_token(self, word: int) -> Token:
        """Return the token that contains row `word`."""
        doc = bisect_right(self.starts, word) - 1
        token = word if self.token_indices is None else self.token_indices.item(word)
        return self.docs[doc][token - self.token_starts[doc]]

    def get_rows(self, doc: int, tokens: Iterable[int]) -> tuple[int, ...]:
        """Return the row of each of the `tokens` of Doc number `doc`; whitespace has none."""
        indices = [self.token_starts[doc] + token for token in tokens]
        if self.token_indices is None:
            return tuple(indices)
        return tuple(row for row in self._token_rows[indices].tolist() if row >= 0)

    def join(self, expressions: Sequence[Sequence[Expression]]) -> list[Expression]:
        """Convert each Doc's `expressions` to one list in which the members are rows."""
        return [
            expression._replace(members=members)
            for doc, in_doc in enumerate(expressions)
            for expression in in_doc
            if (members := self.get_rows(doc, expression.members))
        ]

    def split(self, expressions: Sequence[Expression]) -> list[list[Expression]]:
        """Convert `expressions` over rows to a list for each Doc, over its tokens."""
        by_doc: list[list[Expression]] = [[] for _ in self.docs]
        for members, category, score in expressions:
            doc = bisect_right(self.starts, members[0]) - 1
            if self.token_indices is not None:
                members = tuple(dict.fromkeys(map(self.token_indices.item, members)))
            members = tuple([token - self.token_starts[doc] for token in members])
            by_doc[doc].append(Expression(members, category, score))
        return by_doc


def make_batches(docs: Iterable[Doc]) -> Iterator[Batch]:
    """Group consecutive `docs` of one vocabulary and language into batches."""
    for _, run in groupby(docs, lambda doc: (id(doc.vocab), doc.user_data.get(LANGUAGE_KEY))):
        yield from map(Batch, batch_by_size(run, len, BATCH_WORDS))


class Listed(NamedTuple):
    """An entry of a lexicon file: its words, as lemmas or frozen forms, and its category."""

    words: tuple[str, ...]
    category: str
