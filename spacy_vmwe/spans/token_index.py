"""Constant-time lookup of the expressions that a token is a member of."""

from collections import defaultdict
from typing import NamedTuple
from weakref import finalize

from spacy.tokens import Doc, Span, SpanGroup, Token

from .storage import get_span_tokens, parse_kb_id


class _Index(NamedTuple):
    """`locations` maps a token index to the group, index in it, and `kb_id` of each of its spans.

    The other fields show whether it is current. It holds no Span or Token, since they would keep
    the Doc alive.
    """

    token_count: int
    groups: dict[str, SpanGroup]
    span_counts: list[tuple[SpanGroup, int]]
    locations: dict[int, list[tuple[SpanGroup, int, int]]]


# By `id(doc)`, and outside the Doc, so that nothing is added to what it serializes. This is read
# for every token, and a WeakKeyDictionary takes several times as long.
_INDEXES: dict[int, _Index] = {}


def get_token_spans(token: Token) -> list[Span]:
    """Return the expressions, under any span key, of which `token` is a member."""
    doc = token.doc
    index = _INDEXES.get(id(doc)) or _build_index(doc)
    token_count, groups, span_counts, _ = index
    is_current = groups == doc.spans.data and token_count == len(doc)
    for group, span_count in span_counts:
        is_current = is_current and len(group) == span_count
    if not is_current:
        index = _build_index(doc)
    if not (locations := index.locations.get(token.i)):
        return []
    spans = [group[span_index] for group, span_index, _ in locations]
    if any(span.kb_id != kb_id for span, (_, _, kb_id) in zip(spans, locations, strict=True)):
        _build_index(doc)  # A span was replaced in place.
        return get_token_spans(token)
    return spans


def _build_index(doc: Doc) -> _Index:
    locations = defaultdict(list)
    for group in doc.spans.values():
        for span_index, span in enumerate(group):
            if span.kb_id and parse_kb_id(span.kb_id_):
                for token in get_span_tokens(span):
                    locations[token.i].append((group, span_index, span.kb_id))
    if id(doc) not in _INDEXES:
        finalize(doc, _INDEXES.pop, id(doc))
    span_counts = [(group, len(group)) for group in doc.spans.values()]
    index = _INDEXES[id(doc)] = _Index(len(doc), dict(doc.spans), span_counts, locations)
    return index
