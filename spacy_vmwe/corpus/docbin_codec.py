"""Fast serialization of Docs in spaCy's DocBin format.

spaCy encodes each Doc's span groups and user data with new msgpack objects, and srsly searches all
installed packages for codecs whenever one is created. That takes five times as long as the rest,
so those two fields are encoded here with reused objects. The bytes are the same as spaCy's.
"""

import struct
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.vocab import Vocab
from srsly.msgpack import Packer, Unpacker

# The hashes of id, kb_id and label; start and end in tokens; start and end in characters.
_SPAN = struct.Struct(">QQQllll")


def serialize_docs(docs: Iterable[Doc], *, store_user_data: bool = False) -> bytes:
    """Return the same bytes as `DocBin(docs=docs, store_user_data=...).to_bytes()`."""
    docbin, packer = DocBin(), Packer(use_bin_type=True)
    for doc in docs:
        groups = dict(doc.spans)
        doc.spans.clear()
        try:
            docbin.add(doc)
        finally:
            doc.spans.update(groups)
        if groups:
            docbin.span_groups[-1] = _encode_groups(doc, docbin.strings, packer)
        if store_user_data:
            docbin.user_data.append(packer.pack(doc.user_data))
    docbin.store_user_data = store_user_data
    return docbin.to_bytes()


def _encode_groups(doc: Doc, strings: set[str], packer: Any) -> bytes:
    """Encode `doc.spans`, and add the strings that its spans refer to to `strings`."""
    store = doc.vocab.strings
    keys_by_group: dict[bytes, list[str]] = {}
    for key, group in doc.spans.items():
        rows = [(s.id, s.kb_id, s.label, s.start, s.end, s.start_char, s.end_char) for s in group]
        strings.update(store[value] for row in rows for value in row[:3] if value in store)
        spans = [_SPAN.pack(*row) for row in rows]
        encoded = packer.pack({"name": group.name, "attrs": group.attrs, "spans": spans})
        keys_by_group.setdefault(encoded, []).append(key)
    return packer.pack(keys_by_group)


def deserialize_docs(content: bytes, vocab: Vocab) -> Iterator[Doc]:
    """Yield the same Docs as `DocBin().from_bytes(content).get_docs(vocab)`."""
    docbin = DocBin().from_bytes(content)
    span_groups, user_data = docbin.span_groups, docbin.user_data
    docbin.span_groups, docbin.user_data = [b""] * len(docbin), []
    max_size = max(len(field or b"") for field in [b"\0", *span_groups, *user_data])
    list_unpacker = Unpacker(raw=False, max_buffer_size=max_size)
    tuple_unpacker = Unpacker(raw=False, max_buffer_size=max_size, use_list=False)
    for doc, groups, data in zip_longest(docbin.get_docs(vocab), span_groups, user_data):
        if groups and not _decode_groups(groups, doc, list_unpacker):
            doc.spans.from_bytes(groups)
        if data is not None:
            doc.user_data.update(_unpack_bytes(data, tuple_unpacker))
        yield doc


def _decode_groups(content: bytes, doc: Doc, unpacker: Any) -> bool:
    """Set `doc.spans`. Return False for old formats, or spans that retokenizing made stale."""
    keys_by_group = _unpack_bytes(content, unpacker)
    if not isinstance(keys_by_group, dict):
        return not keys_by_group
    for encoded, keys in keys_by_group.items():
        group, spans = _unpack_bytes(encoded, unpacker), []
        for span_id, kb_id, label, start, end, *offsets in map(_SPAN.unpack, group["spans"]):
            if not 0 <= start <= end <= len(doc):
                return False
            spans.append(Span(doc, start, end, label=label, kb_id=kb_id, span_id=span_id))
            if offsets != [spans[-1].start_char, spans[-1].end_char]:
                return False
        for key in keys:
            doc.spans[key] = SpanGroup(doc, name=group["name"], attrs=group["attrs"], spans=spans)
    return True


def _unpack_bytes(content: bytes, unpacker: Any) -> Any:
    unpacker.feed(content)
    return unpacker.unpack()
