"""Restoring the token indices of spans, which spaCy's retokenizer leaves stale."""

from spacy.tokens import Doc, Span, SpanGroup

from .storage import format_kb_id, parse_kb_id


def repair_spans(doc: Doc) -> Doc:
    """Realign all span groups of `doc` with its tokens after a merge or split, and return `doc`.

    A span that starts or ends inside a token grows to contain it. Labels, IDs, the order of the
    spans, the groups' attrs, and the members and scores of expressions are kept.
    """
    for key, group in list(doc.spans.items()):
        spans = [_realign_span(doc, span) for span in _read_stale_spans(doc, group)]
        doc.spans[key] = SpanGroup(doc, name=group.name, attrs=group.attrs, spans=spans)
    return doc


def _read_stale_spans(doc: Doc, group: SpanGroup) -> list[Span]:
    try:
        return list(group)
    except IndexError:
        # spaCy cannot create a span that ends past its Doc, so read them against a longer one.
        longer = Doc(doc.vocab, words=["_"] * len(doc.text))
        return list(SpanGroup(longer).from_bytes(group.to_bytes()))


def _realign_span(doc: Doc, span: Span) -> Span:
    aligned = doc.char_span(span.start_char, span.end_char, alignment_mode="expand")
    if aligned is None or span.start_char == span.end_char:
        index = aligned.start if aligned is not None else len(doc)
        aligned = doc[index:index]
    kb_id = span.kb_id_
    if record := parse_kb_id(kb_id):
        shift = span.start_char - aligned.start_char
        ranges = tuple((start + shift, end + shift) for start, end in record.ranges)
        kb_id = format_kb_id(record._replace(ranges=ranges))
    return Span(doc, aligned.start, aligned.end, span.label, kb_id=kb_id, span_id=span.id)
