"""Seeded random samples of sentences, and their division into splits."""

import random
from collections.abc import Iterable, Mapping
from pathlib import Path

from spacy_vmwe.corpus.deduplication import SentenceSet
from spacy_vmwe.errors import VmweError

from .sources import Sentence, compute_hash, iter_sentences

MIN_WORD_COUNT = 4
MAX_WORD_COUNT = 50


def has_valid_length(text: str) -> bool:
    """Return whether `text` has `MIN_WORD_COUNT` to `MAX_WORD_COUNT` space-separated words."""
    return MIN_WORD_COUNT <= len(text.split()) <= MAX_WORD_COUNT


def sample_sentences(
    data_directory: Path, counts: Mapping[str, int], seed: int, excluded_texts: Iterable[str] = ()
) -> list[Sentence]:
    """Return `counts[source]` distinct sentences of each source, sampled uniformly.

    Sentences are compared with each other and with `excluded_texts` by their normalized text.
    """
    seen = SentenceSet(excluded_texts)
    sample: list[Sentence] = []
    for source, count in counts.items():
        sentences = list(iter_sentences(data_directory, source))
        random.Random(f"{seed} {source}").shuffle(sentences)
        target_size = len(sample) + count
        for sentence in sentences:
            if len(sample) == target_size:
                break
            if sentence.text not in seen and has_valid_length(sentence.text):
                seen.update([sentence.text])
                sample.append(sentence)
        if len(sample) < target_size:
            raise VmweError(f"{source} has fewer than count={count} eligible sentences")
    return sample


def split_by_hash(
    sentences: Iterable[Sentence], dev_fraction: float
) -> tuple[list[Sentence], list[Sentence]]:
    """Return (dev, rest), where dev is the `dev_fraction` of `sentences` with the lowest hashes."""
    ordered = sorted(sentences, key=lambda sentence: compute_hash(sentence.text))
    dev_count = round(dev_fraction * len(ordered))
    return sorted(ordered[:dev_count]), sorted(ordered[dev_count:])
