"""The `merge_vmwes` component, which merges continuous expressions into single tokens."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..spans import (
    DEFAULT_KEY,
    get_span_head,
    get_span_headword,
    get_span_lemma,
    get_span_tokens,
    repair_spans,
)
from ..spans.storage import format_kb_id, parse_kb_id


@Language.factory(
    "merge_vmwes",
    requires=["doc.spans"],
    assigns=["token.lemma"],
    retokenizes=True,
    default_config={"spans_key": DEFAULT_KEY},
)
def make_merge_vmwes(nlp: Language, name: str, spans_key: str) -> Callable[[Doc], Doc]:
    return partial(merge_vmwes, spans_key=spans_key)


def merge_vmwes(doc: Doc, spans_key: str = DEFAULT_KEY) -> Doc:
    """Merge each continuous expression in `doc.spans[spans_key]` into one token; return `doc`.

    The token has the key as its lemma, and the tags and morphology of the verb. Of overlapping
    expressions the longest is merged. All span groups are realigned with the new tokens.
    """
    if not doc.spans.get(spans_key):
        return doc
    repair_spans(doc)  # An earlier component may have retokenized.
    continuous = filter_spans(span for span in doc.spans[spans_key] if _is_continuous(span))
    merges = [(span, _get_merged_attributes(span)) for span in continuous]
    _store_citations(doc, {token.i for span in continuous for token in span})
    with doc.retokenize() as retokenizer:
        for span, attributes in merges:
            if len(span) > 1:
                retokenizer.merge(span, attrs=attributes)
            else:
                span[0].lemma_ = attributes["LEMMA"]
    return repair_spans(doc)


def _is_continuous(span: Span) -> bool:
    member_count = sum(not token.is_space for token in get_span_tokens(span))
    return 0 < member_count == sum(not token.is_space for token in span)


def _get_merged_attributes(span: Span) -> dict[str | int, Any]:
    verb = get_span_head(span) or span.root
    lemma = get_span_lemma(span)
    return {"LEMMA": lemma, "POS": verb.pos, "TAG": verb.tag, "MORPH": str(verb.morph)}


def _store_citations(doc: Doc, merged_indices: set[int]) -> None:
    """Store the key and headword of each expression that loses a member's lemma and arcs."""
    for group in doc.spans.values():
        for index, span in enumerate(group):
            record = parse_kb_id(span.kb_id_)
            if record and any(token.i in merged_indices for token in get_span_tokens(span)):
                record = record._replace(headword=get_span_headword(span), key=get_span_lemma(span))
                kb_id = format_kb_id(record)
                group[index] = Span(
                    doc, span.start, span.end, span.label, kb_id=kb_id, span_id=span.id
                )
