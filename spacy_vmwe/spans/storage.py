"""How a span stores its expression.

A span covers its expression from the first member to the last. Its `kb_id` holds the members'
character ranges, relative to the span, and the score: `0:4,20:22@0.93`. A given headword and key
follow, each after `|`. That field is the only one that survives DocBin, JSON, `Doc.from_docs` and
retokenizing alike.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..expression import CitedExpression, Expression

DEFAULT_KEY = "vmwe"
_KB_ID = re.compile(r"(\d+:\d+(?:,\d+:\d+)*)@(\d+(?:\.\d+)?)(?:\|([^|]*)(?:\|(.*))?)?", re.DOTALL)


class SpanRecord(NamedTuple):
    """The content of a `kb_id`."""

    ranges: tuple[tuple[int, int], ...]
    score: float
    headword: str = ""
    key: str = ""


@lru_cache(maxsize=4096)
def parse_kb_id(kb_id: str) -> SpanRecord | None:
    """Return the record in `kb_id`, or None if something else wrote it."""
    if not (match := _KB_ID.fullmatch(kb_id)):
        return None
    pairs = (offsets.split(":") for offsets in match[1].split(","))
    ranges = tuple((int(start), int(end)) for start, end in pairs)
    return SpanRecord(ranges, float(match[2]), match[3] or "", match[4] or "")


def format_kb_id(record: SpanRecord) -> str:
    """The inverse of `parse_kb_id`."""
    ranges = ",".join([f"{start}:{end}" for start, end in record.ranges])
    return f"{ranges}@{record.score}|{record.headword.replace('|', '/')}|{record.key}".rstrip("|")


def write_spans(doc: Doc, expressions: Iterable[Expression], key: str = DEFAULT_KEY) -> None:
    """Replace `doc.spans[key]` with `expressions`, in order of their members."""
    spans, scores = [], []
    for expression in sorted(expressions):
        members, category, score = expression
        tokens = [doc[i] for i in members]
        start = tokens[0].idx
        ranges = tuple([(t.idx - start, t.idx - start + len(t)) for t in tokens])
        # Rounding bounds the number of strings that the vocabulary has to keep.
        scores.append(round(score, 3))
        record = SpanRecord(ranges, scores[-1])
        if isinstance(expression, CitedExpression):
            record = record._replace(headword=expression.headword, key=expression.key)
        kb_id = format_kb_id(record)
        spans.append(Span(doc, members[0], members[-1] + 1, category, kb_id=kb_id))
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"scores": scores})


def read_expressions(doc: Doc, key: str = DEFAULT_KEY) -> list[Expression]:
    """Return the expressions in `doc.spans[key]`, or none if the Doc has no such group."""
    expressions = []
    for span in doc.spans.get(key, ()):
        members = tuple([token.i for token in get_span_tokens(span)])
        expression = Expression(members, span.label_, get_span_score(span))
        if (record := parse_kb_id(span.kb_id_)) and (record.headword or record.key):
            expression = CitedExpression.create(expression, record.headword, record.key)
        expressions.append(expression)
    return expressions


def locate_members(span: Span, record: SpanRecord) -> Iterator[tuple[Token, int, int]]:
    """Yield each member's token and its character range in that token.

    The range is the whole token, unless the Doc was retokenized after `span` was written.
    """
    doc, offset = span.doc, span.start_char
    for start, end in record.ranges:
        start, end = start + offset, end + offset
        # By characters, because retokenizing leaves a span's token indices stale.
        if tokens := doc.char_span(start, end, alignment_mode="expand"):
            for index in range(tokens.start, tokens.end):
                token = doc[index]
                yield token, max(start - token.idx, 0), min(end - token.idx, len(token))


def get_span_tokens(span: Span) -> list[Token]:
    """Return the members of `span`. Every token of a span that something else made is one."""
    if not (record := parse_kb_id(span.kb_id_)):
        return list(span)
    return list({token.i: token for token, _, _ in locate_members(span, record)}.values())


def get_span_score(span: Span) -> float:
    """Return the score of `span`, which is 1 if something else made it."""
    record = parse_kb_id(span.kb_id_)
    return record.score if record else 1.0
