import unicodedata

import pytest
from corpus_samples import WIND, parse_text
from hypothesis import given
from hypothesis import strategies as st

from spacy_vmwe.corpus.deduplication import (
    SentenceSet,
    deduplicate_sentences,
    normalize_for_deduplication,
)


@pytest.mark.parametrize(
    "variant",
    [
        "it is n't ( really ) ﬁne at the CAFÉ .",
        "It isn’t -LRB- really -RRB- fine at the cafe\u0301",
        "It isn&apos;t (real\xadly) fine at the café!",
    ],
)
def test_tokenization_and_typography_are_ignored(variant):
    sentences = SentenceSet(["It isn't (really) fine at the café."])
    assert variant in sentences and "It is really fine at the café." not in sentences


def test_sentence_matches_by_text_and_by_words(tmp_path):
    sentences = SentenceSet(parse_text(tmp_path, WIND))
    assert "Il fait face au vent." in sentences and "il fait face à le vent" in sentences


def test_first_occurrence_is_kept_unless_excluded():
    texts = ["Go on.", "Give in.", "go on", "?", "!"]
    assert list(deduplicate_sentences(texts, SentenceSet(["give in"]))) == ["Go on.", "?", "!"]


@given(st.text(st.characters(max_codepoint=0x4FF)))
def test_key_is_independent_of_unicode_normal_form(text):
    composed, decomposed = (unicodedata.normalize(form, f"a{text}") for form in ("NFC", "NFD"))
    assert normalize_for_deduplication(composed) == normalize_for_deduplication(decomposed)
