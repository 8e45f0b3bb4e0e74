"""Tokens as words: whitespace tokens are removed, and merged noun phrases are split."""

from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, HEAD, IS_ALPHA, LEMMA, LOWER, ORTH, POS, TAG
from spacy.strings import StringStore
from spacy.symbols import ADJ, DET, NOUN, PRON, PROPN, VERB

from ..lang import get_language_rules
from ..lang.normalization import normalize_text
from .strings import StringCache

ATTRIBUTES = (ORTH, LOWER, LEMMA, DEP, HEAD, POS, TAG, IS_ALPHA)
_FORM, _LOWER, _LEMMA, _RELATION, _HEAD, _POS, _TAG, _IS_ALPHA = range(len(ATTRIBUTES))


class Words(NamedTuple):
    """`columns` has shape (attributes, words) and `token_indices` shape (words,).

    `token_rows` has shape (tokens,) and gives each token's head word, or -1 for whitespace.
    """

    columns: np.ndarray
    token_indices: np.ndarray
    token_rows: np.ndarray


def _count_extra_words(form: str) -> list[int]:
    """Return -1 for a form with no visible character, and 0 for one word or a number."""
    words = normalize_text(form).split()
    return [len(words) - 1 if not words or any(map(str.isalpha, form)) else 0]


_EXTRA_WORD_COUNTS = StringCache(1, _count_extra_words)


def convert_tokens_to_words(
    columns: np.ndarray, strings: StringStore, language: str
) -> Words | None:
    """Convert `columns` of `ATTRIBUTES` from tokens to words; None if every token is one word."""
    (candidates,) = (columns[_IS_ALPHA] == 0).nonzero()
    extra_counts = _EXTRA_WORD_COUNTS(columns[_FORM].take(candidates), strings).ravel()
    if not np.count_nonzero(extra_counts):
        return None
    extra = np.zeros(columns.shape[1], dtype=np.int64)
    extra[candidates] = extra_counts
    pos = columns[_POS]
    is_nominal = (pos == NOUN) | (pos == PROPN) | (pos == PRON)
    counts = 1 + np.where(is_nominal | (extra < 0), extra, 0)
    heads = np.arange(len(counts)) + columns[_HEAD].view(np.int64)
    heads = _bypass_whitespace(heads, counts == 0, pos == VERB)
    token_indices = np.repeat(np.arange(len(counts)), counts)
    token_rows = np.where(counts, counts.cumsum() - counts, -1)
    word_columns = columns.take(token_indices, axis=1)
    for token in np.flatnonzero(counts > 1).tolist():
        start = token_rows[token]
        phrase = word_columns[:, start : start + counts[token]]
        token_rows[token] += _split_phrase(phrase, strings, language)
    rows = np.arange(len(token_indices))
    is_head_word = token_rows[token_indices] == rows
    head_rows = token_rows[np.where(is_head_word, heads[token_indices], token_indices)]
    word_columns[_HEAD] = (head_rows - rows).view(np.uint64)
    return Words(word_columns, token_indices, token_rows)


def _bypass_whitespace(heads: np.ndarray, is_space: np.ndarray, is_verb: np.ndarray) -> np.ndarray:
    """Attach each token to its nearest ancestor that is a word.

    A whitespace root is replaced by its first verb dependent, or else by its first dependent.
    """
    if not np.count_nonzero(is_space[heads] & ~is_space):
        return heads
    for _ in range(len(heads).bit_length()):  # Pointer doubling.
        heads = np.where(is_space[heads], heads[heads], heads)
    orphans = np.flatnonzero(is_space[heads] & ~is_space).tolist()
    roots: dict[int, int] = {}
    for token in sorted(orphans, key=lambda token: not is_verb[token]):
        heads[token] = roots.setdefault(int(heads[token]), token)
    return heads


def _split_phrase(columns: np.ndarray, strings: StringStore, language: str) -> int:
    """Overwrite copies of one merged token with its words, and return the head word's index."""
    rules = get_language_rules(language)
    forms = normalize_text(strings[columns.item(_FORM, 0)]).split()
    lemmas = strings[columns.item(_LEMMA, 0)].split()
    head = rules.find_head_word(list(map(rules.normalize_word, forms)))
    if len(lemmas) != len(forms):
        lemmas = [lemmas[0] if len(lemmas) == 1 and i == head else f for i, f in enumerate(forms)]
    for index, (form, lemma) in enumerate(zip(forms, lemmas, strict=True)):
        columns[:_RELATION, index] = [strings.add(text) for text in (form, form.lower(), lemma)]
        if index != head:
            word = rules.normalize_word(form)
            is_determiner = word in rules.articles or word in rules.standard_forms
            columns[_RELATION, index] = strings.add("det" if is_determiner else "amod")
            columns[_POS, index] = DET if is_determiner else ADJ
    return head
