"""Transfer of the annotation of a cleaned copy to a Doc of the original text."""

import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..expression import CitedExpression
from ..spans import get_span_headword, get_span_lemma, read_expressions, write_spans
from .editing import EditedText

_ATTRIBUTES = ["LEMMA", "POS", "TAG", "MORPH", "NORM", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "DEP"]
_LEMMA, _POS, _ENT_IOB, _ENT_TYPE, _DEP = map(
    _ATTRIBUTES.index, ("LEMMA", "POS", "ENT_IOB", "ENT_TYPE", "DEP")
)
_INSIDE_ENTITY, _OUTSIDE_ENTITY = 1, 2  # Values of ENT_IOB.
_FILLER = re.compile(r"\s+|<[^<>\n]*>|<?[^\s<]*")


class _TokenList:
    """The words of a Doc under construction. A filler is a token that the host did not parse."""

    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0
        self.words: list[str] = []
        self.spaces: list[bool] = []
        self.filler_heads: dict[int, int] = {}

    def append(self, start: int, end: int) -> None:
        """Add the token `text[start:end]`, after fillers for the text since the previous one."""
        if start > self.position:
            self.fill(start, has_next=True)
        self.words.append(self.text[start:end])
        self.spaces.append(False)
        self.position = end

    def fill(self, end: int, *, has_next: bool) -> None:
        """Add fillers up to `end`. Each depends on the word that it touches or follows."""
        first_index = len(self.words)
        while self.position < end:
            if self.words and not self.spaces[-1] and self.text[self.position] == " ":
                self.spaces[-1] = True
                self.position += 1
            elif filler := _FILLER.prefixmatch(self.text, self.position, end):
                self.words.append(filler[0])
                self.spaces.append(False)
                self.position = filler.end()
        next_index = len(self.words)
        for index in range(first_index, next_index):
            is_prefix = index == next_index - 1 and not self.text[end - 1].isspace()
            is_forward = has_next and (is_prefix or not first_index)
            self.filler_heads[index] = next_index if is_forward else max(first_index - 1, 0)


def restore_doc(
    edited: EditedText, chunks: Sequence[tuple[int, Doc]], vocab: Vocab, keys: Sequence[str]
) -> Doc:
    """Return a Doc of `edited.original` with the annotation of `chunks`.

    `chunks` are the Docs of the parts of `edited.text`, each with its offset. The span groups
    `keys` contain expressions. Deleted markup and extra whitespace become tokens with the relation
    "dep". A token that was parsed in another spelling has that spelling in `token._.vmwe_form`.
    """
    if len(chunks) == 1 and (only := chunks[0][1]).text == edited.original:
        return only
    tokens = _TokenList(edited.original)
    indices: list[list[int]] = []  # For each chunk, the new index of each token.
    sources: dict[int, tuple[int, Token]] = {}  # New index -> chunk number and parsed token.
    for number, (offset, chunk) in enumerate(chunks):
        indices.append([])
        for token in chunk:
            start = offset + token.idx
            start, end = edited.get_original_range(start, start + len(token))
            if end > tokens.position:
                tokens.append(max(start, tokens.position), end)
            indices[-1].append(index := len(tokens.words) - 1)
            # A ligature can be several parsed tokens. Keeping the highest avoids a cycle.
            if index not in sources or _get_depth(token) < _get_depth(sources[index][1]):
                sources[index] = number, token
    tokens.fill(len(edited.original), has_next=False)
    doc = Doc(vocab, tokens.words, tokens.spaces)
    if len(doc):
        _copy_token_attributes(doc, [chunk for _, chunk in chunks], indices, sources, tokens)
    for index, (_, token) in sources.items():
        if token.text != tokens.words[index]:
            doc.user_data["._.", "vmwe_form", doc[index].idx, None] = token.text  # type: ignore[index]
    _copy_spans(doc, [chunk for _, chunk in chunks], indices, keys)
    return doc


def _get_depth(token: Token) -> int:
    return sum(1 for _ in token.ancestors)


def _copy_token_attributes(
    doc: Doc,
    chunks: list[Doc],
    indices: list[list[int]],
    sources: dict[int, tuple[int, Token]],
    tokens: _TokenList,
) -> None:
    is_parsed = all(chunk.has_annotation("DEP") for chunk in chunks)
    attributes = [*_ATTRIBUTES, "HEAD" if is_parsed else "SENT_START"]
    values = np.zeros((len(doc), len(attributes)), dtype="uint64")
    heads = np.arange(len(doc))
    if chunks:
        parsed = np.concatenate([chunk.to_array([*attributes]) for chunk in chunks])
        first_rows = [0, *accumulate(map(len, chunks))]
        values[list(sources)] = parsed[[first_rows[n] + token.i for n, token in sources.values()]]
        heads[list(sources)] = [indices[n][token.head.i] for n, token in sources.values()]
    strings = doc.vocab.strings
    has_entities = values[:, _ENT_IOB].any()
    for index, head in reversed(tokens.filler_heads.items()):
        word, row = tokens.words[index], values[index]
        row[_LEMMA], row[_POS] = strings.add(word), IDS["SPACE" if word.isspace() else "X"]
        row[_DEP] = strings.add("ROOT" if head == index else "dep") if is_parsed else 0
        heads[index] = head
        if index + 1 < len(doc) and values[index + 1, _ENT_IOB] == _INSIDE_ENTITY:
            row[[_ENT_IOB, _ENT_TYPE]] = values[index + 1, [_ENT_IOB, _ENT_TYPE]]
        elif has_entities:
            row[_ENT_IOB] = _OUTSIDE_ENTITY
    if is_parsed:
        values[:, -1] = (heads - np.arange(len(doc))).astype("uint64")
    doc.from_array(attributes, values)  # type: ignore[arg-type]


def _copy_spans(doc: Doc, chunks: list[Doc], indices: list[list[int]], keys: Sequence[str]) -> None:
    for key in keys:
        expressions = [
            expression._replace(members=tuple(sorted({index[i] for i in expression.members})))
            for chunk, index in zip(chunks, indices, strict=True)
            for expression in _read_cited_expressions(chunk, key)
        ]
        write_spans(doc, expressions, key)
    for key in {key for chunk in chunks for key in chunk.spans}.difference(keys):
        doc.spans[key] = [
            Span(doc, index[span.start], index[span.end - 1] + 1, span.label, span.kb_id)
            for chunk, index in zip(chunks, indices, strict=True)
            for span in chunk.spans.get(key, ())
            if len(span)
        ]


def _read_cited_expressions(chunk: Doc, key: str) -> list[CitedExpression]:
    """Return the expressions with their keys and headwords, which fillers would otherwise alter."""
    pairs = zip(read_expressions(chunk, key), chunk.spans.get(key, ()), strict=True)
    return [
        CitedExpression.create(expression, get_span_headword(span), get_span_lemma(span))
        for expression, span in pairs
    ]
