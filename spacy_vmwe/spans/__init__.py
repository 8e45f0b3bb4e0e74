"""Expressions as spaCy spans, and the extensions that read them."""

from .extensions import (
    get_span_head,
    get_span_headword,
    get_span_lemma,
    get_span_preposition,
    get_token_lemmas,
)
from .repair import repair_spans
from .storage import DEFAULT_KEY, get_span_score, get_span_tokens, read_expressions, write_spans
from .token_index import get_token_spans

__all__ = [
    "DEFAULT_KEY",
    "get_span_head",
    "get_span_headword",
    "get_span_lemma",
    "get_span_preposition",
    "get_span_score",
    "get_span_tokens",
    "get_token_lemmas",
    "get_token_spans",
    "read_expressions",
    "repair_spans",
    "write_spans",
]
