"""Splits of the training data that all copies and parses of a sentence follow."""

import zlib

from spacy_vmwe.corpus.deduplication import normalize_for_deduplication


def hash_text(text: str, salt: str = "") -> int:
    """Return a stable hash of the normalized `text`. Each `salt` gives an independent hash."""
    return zlib.crc32((salt + normalize_for_deduplication(text)).encode()) * 0x9E3779B1 >> 24


def is_held_out(text: str, modulus: int = 5) -> bool:
    """Select one in `modulus` texts, for a dev set that is split from training data."""
    return hash_text(text) % modulus == 0


def is_sampled(text: str, fraction: float, salt: str) -> bool:
    """Select `fraction` of all texts, independently for each `salt`."""
    return hash_text(text, salt) % 100 < 100 * fraction
