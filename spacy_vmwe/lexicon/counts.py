"""What the training data says about a match: how often such a match was an expression.

The counts are kept for three signatures of a match: its entry alone, with its relations, and with
its forms and gap. In training, a text's own counts are left out. Otherwise every gold expression
would be in the lexicon, and the model would learn to copy it and find nothing new.
"""

from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ..features.batch import Batch
from ..features.strings import StringCache
from ..features.training_data import TrainingData
from ..lang import get_language_rules
from ..tree import ARC, CELLS, WORD
from .entries import Entries, collect_entries
from .matcher import Matcher, MatcherLimits, Matches

_SIGNATURES = 3
_SEEN, _CORRECT, _CATEGORIES = range(3)
_ODD, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)
_MAX_GAP = 3
# For each cell, whether the word is a member, a bridge, below the top and the top.
_ROLES = np.array([[c & WORD, not c & WORD, c >= ARC, c < ARC] for c in range(CELLS)], np.float32)
_SHAPES = 5


def _mix_bits(values: np.ndarray) -> np.ndarray:
    """Scatter 64-bit values, so that sums of them can serve as hashes of sets."""
    scaled = values.view(np.uint64) * _ODD
    return (scaled ^ scaled >> _SHIFT) * _ODD


class CountTable(NamedTuple):
    """For sorted keys, how many matches had the key, how many were expressions, and of what."""

    keys: np.ndarray
    counts: np.ndarray

    @classmethod
    def from_outcomes(cls, keys: np.ndarray, outcomes: np.ndarray) -> CountTable:
        # The largest possible key ends every search, and counts nothing.
        unique, rows = np.unique(np.append(keys, ~np.uint64(0)), return_inverse=True)
        counts = np.zeros((len(unique), outcomes.shape[1]), dtype=np.float32)
        np.add.at(counts, rows[:-1].reshape(keys.shape), outcomes[:, None])
        return cls(unique, counts)

    def merge(self, other: CountTable) -> CountTable:
        """Return the sum of two tables."""
        keys = np.concatenate([self.keys[:-1], other.keys[:-1]])
        counts = np.concatenate([self.counts[:-1], other.counts[:-1]])
        return CountTable.from_outcomes(keys[:, None], counts)

    def __call__(self, keys: np.ndarray) -> np.ndarray:
        rows = self.keys.searchsorted(keys)
        rows[self.keys.take(rows) != keys] = -1
        return self.counts.take(rows, axis=0)


class Lexicon:
    """The entries of one language, with the counts of their matches in the training data."""

    def __init__(self, entries: Entries, counts_table: CountTable) -> None:
        self.entries, self.counts_table = entries, counts_table
        self.by_text: CountTable | None = None  # Only training needs it, so it is not saved.
        self._form_hashes = StringCache(2, self._hash_form)

    @classmethod
    def build(cls, data: TrainingData, base: Lexicon | None = None) -> Lexicon:
        """Return the lexicon of `data`, added to `base`."""
        entries = collect_entries(data, base.entries if base else None)
        matches = entries.matcher(data.batch)
        outcomes = _compute_outcomes(data, entries, matches)
        lexicon = cls(entries, CountTable.from_outcomes(np.zeros((0, 1), np.uint64), outcomes[:0]))
        if len(outcomes):
            signatures, _ = lexicon._describe_matches(data.batch, matches)
            lexicon.counts_table = CountTable.from_outcomes(signatures, outcomes)
            texts = lexicon._hash_texts(data.batch, matches)
            lexicon.by_text = CountTable.from_outcomes(signatures ^ texts, outcomes)
        if base:
            lexicon.counts_table = lexicon.counts_table.merge(base.counts_table)
        return lexicon

    def resize(self, category_count: int) -> None:
        """Append empty categories until there are `category_count`."""
        padding = (0, 0), (0, category_count - self.categories)
        self.entries = self.entries._replace(listed=np.pad(self.entries.listed, padding))
        keys, counts = self.counts_table
        self.counts_table = CountTable(keys, np.pad(counts, padding))
        if self.by_text is not None:
            self.by_text = CountTable(self.by_text.keys, np.pad(self.by_text.counts, padding))
        vars(self).pop("has_category", None)

    def to_dict(self) -> dict[str, Any]:
        matcher, groups, listed = self.entries
        return {
            "words": matcher.words,
            "slots": matcher.slots,
            "forms": matcher.forms,
            "limits": matcher.limits._asdict(),
            "groups": groups.astype(np.int32),
            "listed": listed,
            "count_keys": self.counts_table.keys,
            "counts": self.counts_table.counts,
        }

    @classmethod
    def from_dict(cls, fields: dict[str, Any], language: str) -> Lexicon:
        limits = MatcherLimits(**fields["limits"])
        matcher = Matcher(fields["words"], fields["slots"], fields["forms"], language, limits)
        entries = Entries(matcher, fields["groups"].astype(np.int64), fields["listed"])
        return cls(entries, CountTable(fields["count_keys"], fields["counts"]))

    @cached_property
    def has_category(self) -> np.ndarray:
        """Whether any entry has each category, with shape (categories,)."""
        counts = self.counts_table.counts[:, _CATEGORIES:]
        return counts.any(axis=0) | self.entries.listed.any(axis=0)

    @property
    def categories(self) -> int:
        return self.entries.listed.shape[1]

    @property
    def width(self) -> int:
        return 3 * _SIGNATURES + self.categories + 1 + _SHAPES + _ROLES.shape[1]

    def compute_evidence(self, batch: Batch, matches: Matches, is_train: bool) -> np.ndarray:
        """Return features of shape (words that `matches` touch, `width`).

        The first `categories` columns are the match's category distribution, all 0 if it has none.
        """
        signatures, shapes = self._describe_matches(batch, matches)
        counts = self.counts_table(signatures)
        if is_train and self.by_text is not None:
            counts -= self.by_text(signatures ^ self._hash_texts(batch, matches))
        listed = self.entries.listed.take(matches.entry[matches.cell < ARC], axis=0)
        category_distribution = counts[:, 0, _CATEGORIES:] + listed
        category_distribution /= np.maximum(category_distribution.sum(axis=1, keepdims=True), 1)
        seen, correct = counts[..., _SEEN], counts[..., _CORRECT]
        logs = np.log1p(np.concatenate([correct, seen - correct], axis=1)) / 2
        parts = [
            category_distribution,
            logs,
            correct / (seen + 0.5),
            listed.any(axis=1, keepdims=True),
            shapes,
        ]
        by_word = np.concatenate(parts, axis=1, dtype=np.float32).take(matches.match, axis=0)
        return np.concatenate([by_word, _ROLES.take(matches.cell, axis=0)], axis=1)

    def _describe_matches(self, batch: Batch, matches: Matches) -> tuple[np.ndarray, np.ndarray]:
        """Each match's signatures, and its size, bridges and gap as features."""
        is_member, below = matches.key > 0, matches.cell >= ARC
        starts = matches.match.searchsorted(matches.match[~below])
        size = np.add.reduceat(matches.cell & WORD, starts)
        bridges = np.bincount(matches.match) - size
        first = np.minimum.reduceat(np.where(is_member, matches.word, len(batch)), starts)
        gap = np.maximum.reduceat(matches.word * is_member, starts) - first + 1 - size
        parts = np.zeros((len(below), _SIGNATURES), dtype=np.uint64)
        parts[:, 1] = batch.relations[matches.word] * below + matches.key.view(np.uint64) + _ODD
        parts[:, 2] = self._hash_forms(batch, matches.word) * (below & is_member)
        signatures = np.add.reduceat(_mix_bits(parts), starts)
        signatures[:, 2] += np.minimum(gap, _MAX_GAP).view(np.uint64) + _ODD
        signatures += _mix_bits(self.entries.groups.take(matches.entry.take(starts)))[:, None]
        return signatures, np.array([size == 1, size > 2, size > 3, bridges, np.log1p(gap) / 2]).T

    def _hash_form(self, form: str) -> list[int]:
        """Return the string ID of the normalized `form`, as two 32-bit halves."""
        word = get_language_rules(self.entries.matcher.language).normalize_word(form)
        return np.array([hash_string(word)], dtype=np.uint64).view(np.int32).tolist()

    def _hash_forms(self, batch: Batch, rows: Any) -> np.ndarray:
        return self._form_hashes(batch.lower[rows], batch.strings).view(np.uint64).ravel()

    def _hash_texts(self, batch: Batch, matches: Matches) -> np.ndarray:
        """Return a hash of each match's Doc, which all copies and parses of a text share."""
        running = np.append(np.uint64(0), _mix_bits(self._hash_forms(batch, slice(None))).cumsum())
        docs = np.searchsorted(batch.starts, matches.word[matches.cell < ARC], "right") - 1
        return np.diff(running[batch.starts])[docs, None]


def _compute_outcomes(data: TrainingData, entries: Entries, matches: Matches) -> np.ndarray:
    """Return what each match adds to the counts, with shape (matches, 2 + categories).

    A match that is not gold adds nothing if its members are unknown in a category of its entry.
    """
    gold: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for members, category, _ in data.expressions:
        gold[members] += [_CORRECT, _CATEGORIES + data.categories.index(category)]
    all_members = matches.members()
    outcomes = np.zeros((len(all_members), _CATEGORIES + len(data.categories)), np.float32)
    outcomes[:, _SEEN] = 1
    for index, members in enumerate(all_members):
        if members in gold:
            outcomes[index, gold[members]] = 1
    if len(outcomes) and data.unknown.any():
        groups = entries.groups[matches.entry[matches.cell < ARC]]
        in_category = np.zeros((entries.groups.max() + 1, len(data.categories)), dtype=bool)
        in_category[entries.groups] = entries.listed
        np.logical_or.at(in_category, groups, outcomes[:, _CATEGORIES:] > 0)
        starts = matches.match.searchsorted(np.arange(len(outcomes)))
        is_unknown = data.unknown[matches.word] | (matches.key == 0)[:, None]
        is_skipped = (np.logical_and.reduceat(is_unknown, starts) & in_category[groups]).any(axis=1)
        outcomes[is_skipped & (outcomes[:, _CORRECT] == 0)] = 0
    return outcomes
