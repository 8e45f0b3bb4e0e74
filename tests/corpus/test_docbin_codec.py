"""The fast DocBin codec against spaCy's own."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.vocab import Vocab

from spacy_vmwe.corpus.docbin_codec import deserialize_docs, serialize_docs

NAMES = st.sampled_from(["", "VID", "é"])
SPANS = st.tuples(st.integers(0, 3), st.integers(0, 2), NAMES, NAMES, NAMES)
GROUPS = st.dictionaries(st.sampled_from(["vmwe", "a", "b"]), st.lists(SPANS, max_size=3))


def build_doc(vocab, groups, is_merged):
    doc = Doc(vocab, ["We", "gave", "it", "all", "up"])
    for key, spans in groups.items():
        spans = [Span(doc, i, i + n, label, kb_id, span_id=x) for i, n, label, kb_id, x in spans]
        doc.spans[key] = SpanGroup(doc, name="group", spans=spans, attrs={"scores": [0.5]})
    doc.user_data = {("._.", "x", None, None): [1, {"a": 2.5}], "array": np.float32(2)}
    if is_merged:
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[1:3])
    return doc


@given(st.lists(st.tuples(GROUPS, st.booleans()), max_size=3), st.booleans())
def test_codec_agrees_with_spacy(layouts, store_user_data):
    vocab = Vocab()
    docs = [build_doc(vocab, *layout) for layout in layouts]
    expected = DocBin(docs=docs, store_user_data=store_user_data).to_bytes()
    assert serialize_docs(docs, store_user_data=store_user_data) == expected
    assert [list(doc.spans) for doc in docs] == [list(groups) for groups, _ in layouts]
    expected_docs = DocBin().from_bytes(expected).get_docs(Vocab())
    for actual, reference in zip(deserialize_docs(expected, Vocab()), expected_docs, strict=True):
        assert actual.spans.to_bytes() == reference.spans.to_bytes()
        assert (actual.text, actual.user_data) == (reference.text, reference.user_data)


def test_large_user_data_survives():
    doc = Doc(Vocab(), ["a"], user_data={"text": "x" * 3_000_000, "list": tuple(range(300_000))})
    [actual] = deserialize_docs(serialize_docs([doc], store_user_data=True), Vocab())
    assert actual.user_data == doc.user_data
