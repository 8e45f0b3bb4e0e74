"""Unlabelled sentences for the teacher, sampled by genre."""

from collections.abc import Iterator
from pathlib import Path

from spacy_vmwe.corpus.deduplication import normalize_for_deduplication

from ...labels.sources import compute_hash, iter_sentences

_MIN_WORDS, _MAX_WORDS = 3, 45
ALL_WORDS = 10**9


def sample_texts(data_directory: Path, source: str, word_count: int) -> Iterator[str]:
    """Yield distinct sentences of `source` in hash order, until they have `word_count` words."""
    texts = {
        normalize_for_deduplication(s.text): s.text for s in iter_sentences(data_directory, source)
    }
    for text in sorted(texts.values(), key=compute_hash):
        if word_count <= 0:
            return
        if _MIN_WORDS <= (length := len(text.split())) <= _MAX_WORDS:
            word_count -= length
            yield text
