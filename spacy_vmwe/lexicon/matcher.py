"""Finds the words of lexicon entries close together in a tree, in any order."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..features.batch import Batch
from ..features.strings import StringCache
from ..lang import get_language_rules
from ..tree import ARC, HEAD, WORD
from ..util.jit import kernel

MAX_ENTRY_LENGTH = 12
_MAX_CLITICS = 2


class MatcherLimits(NamedTuple):
    """Bounds that keep matching linear, however often a word repeats.

    window: the maximum distance in words from a member to the entry's rarest word.
    max_path_length: the maximum number of arcs from a member to the nearest other member.
    """

    window: int = 40
    max_path_length: int = 5
    max_bridges: int = 2


DEFAULT_LIMITS = MatcherLimits()


class Matches(NamedTuple):
    """A column for each word that a match touches: first its members, then its bridges.

    A bridge is a non-member on a path between members. `match` counts the matches from 0, `entry`
    is the matcher's row, `key` the entry's word that a member matched, and `cell` the word's cell
    in the labelling that has this match as its only expression.
    """

    match: np.ndarray
    entry: np.ndarray
    word: np.ndarray
    key: np.ndarray
    cell: np.ndarray

    def members(self) -> list[tuple[int, ...]]:
        """Return the sorted rows of each match's members."""
        output: dict[int, list[int]] = {}
        is_member = self.key > 0
        matches, words = self.match[is_member].tolist(), self.word[is_member].tolist()
        for match, word in zip(matches, words, strict=True):
            output.setdefault(match, []).append(word)
        return [tuple(sorted(words)) for words in output.values()]


_NO_MATCHES = Matches(*np.zeros((len(Matches._fields), 0), dtype=np.int64))


class Matcher:
    """An entry's word matches a token by normalized lemma or form, or a member by an enclitic.

    `words` are numbered from 1. `slots` has a row of those numbers for each entry, padded with 0,
    the rarest word first; the rows are in order of that word. `forms` maps a form to the word that
    it stands for, which compensates for incorrect lemmas.
    """

    def __init__(
        self,
        words: Sequence[str],
        slots: np.ndarray,
        forms: Mapping[str, str],
        language: str = "",
        limits: MatcherLimits = DEFAULT_LIMITS,
    ) -> None:
        self.words, self.slots, self.forms = words, np.array(slots, dtype=np.int32), forms
        self.language, self.limits = language, limits
        self.numbers = dict(zip(words, range(1, len(words) + 1), strict=True))
        self.first_entry = self.slots[:, 0].searchsorted(np.arange(len(words) + 2))
        self.by_lemma = StringCache(1, self._get_lemma_key)
        self.by_form = StringCache(1 + _MAX_CLITICS, self._get_form_keys)

    @classmethod
    def build(
        cls,
        entries: Sequence[Sequence[str]],
        forms: Mapping[str, str],
        counts: Mapping[str, int],
        language: str = "",
        base: Matcher | None = None,
    ) -> tuple[Matcher, np.ndarray]:
        """Return a matcher and, for each of its rows, the index in `entries`.

        `counts` gives word frequencies. The words of `base` keep their numbers.
        """
        known = base.words if base else ()
        words = [*known, *sorted({*entry for entry in entries}.difference(known))]
        numbers = {word: number for number, word in enumerate(words, 1)}
        clitics = get_language_rules(language).clitic_words
        slots = np.zeros((len(entries), MAX_ENTRY_LENGTH), dtype=np.int32)
        for row, entry in zip(slots, entries, strict=True):
            rarest_first = sorted(entry, key=lambda w: (w in clitics, counts.get(w, 0), -len(w), w))
            row[: len(entry)] = [numbers[word] for word in rarest_first]
        order = slots[:, 0].argsort(kind="stable")
        forms = {form: word for form, word in forms.items() if word in numbers}
        limits = base.limits if base else DEFAULT_LIMITS
        return cls(words, slots[order], forms, language, limits), order

    def list_entries(self) -> list[tuple[str, ...]]:
        """Return the words of each row."""
        return [tuple(self.words[key - 1] for key in row if key) for row in self.slots.tolist()]

    def __call__(self, batch: Batch) -> Matches:
        lemmas = self.by_lemma(batch.lemmas, batch.strings).ravel()
        forms = self.by_form(batch.lower, batch.strings)
        inputs = batch.forest.parents, batch.forest.depths, lemmas, forms[:, 0].copy(), forms
        capacity, size = len(batch) + MAX_ENTRY_LENGTH * self.limits.max_path_length, -1
        while size < 0:
            capacity *= 2
            output = np.empty((len(Matches._fields), capacity), dtype=np.int64)
            last_ends = np.zeros(len(self.first_entry), dtype=np.int32)
            size = _find_matches(
                *inputs, self.first_entry, self.slots, *self.limits, last_ends, output
            )
        return Matches(*output[:, :size]) if size else _NO_MATCHES

    def _get_lemma_key(self, lemma: str) -> list[int]:
        return [self.numbers.get(get_language_rules(self.language).normalize_lemma(lemma), 0)]

    def _get_form_keys(self, form: str) -> list[int]:
        """Return the number of the form's word, and then those of its enclitics."""
        rules = get_language_rules(self.language)
        form = rules.normalize_word(form)
        key = self.numbers.get(self.forms.get(form, form), 0)
        # Unlike `split_enclitics`, this includes each reading of an ambiguous form.
        if not (clitics := rules.find_enclitics(form)):
            return [key] + [0] * _MAX_CLITICS
        if (stem := rules.split_enclitics(form)[0]) != form:
            verbs = [self.forms.get(stem, stem), *rules.find_infinitives(stem)]
            key = next(filter(None, map(self.numbers.get, verbs)), key)
        clitic_keys = filter(None, map(self.numbers.get, clitics))
        return [key, *clitic_keys, *[0] * _MAX_CLITICS][: 1 + _MAX_CLITICS]


_MATCH, _ENTRY, _TOUCHED, _KEY, _CELL = range(5)


@kernel
def _find_matches(
    parents: np.ndarray,
    depths: np.ndarray,
    lemmas: np.ndarray,
    forms: np.ndarray,
    form_keys: np.ndarray,
    first_entry: np.ndarray,
    slots: np.ndarray,
    window: int,
    max_path_length: int,
    max_bridges: int,
    last_ends: np.ndarray,
    output: np.ndarray,
) -> int:
    """Grow each match from its rarest word, taking for each further word the nearest in the tree.

    `last_ends` starts as zeros, and tracks the index after each key's last word up to the window's
    end. Returns the number of columns of `output` that were filled, or -1 if it has too few.
    """
    start = matches = indexed = 0
    for step in range(2 * len(parents)):
        anchor = step // 2
        anchor_key = forms[anchor] if step % 2 else lemmas[anchor]
        if step % 2 and anchor_key == lemmas[anchor]:
            continue
        left = anchor - window if anchor > window else 0
        right = anchor + window if anchor + window < len(parents) else len(parents)
        while indexed < right:
            last_ends[lemmas[indexed]] = last_ends[forms[indexed]] = indexed + 1
            indexed += 1
        for entry in range(first_entry[anchor_key], first_entry[anchor_key + 1]):
            if start + MAX_ENTRY_LENGTH * max_path_length > output.shape[1]:
                return -1
            output[_TOUCHED, start] = top = anchor
            output[_KEY, start] = anchor_key
            end = start + 1
            for slot in range(1, MAX_ENTRY_LENGTH):
                key = slots[entry, slot]
                if key == 0:
                    break
                is_enclitic = False
                for member in range(start, end):
                    for clitic in range(1, 1 + _MAX_CLITICS):
                        is_enclitic |= form_keys[output[_TOUCHED, member], clitic] == key
                if is_enclitic:
                    continue
                nearest, min_cost, common_ancestor = -1, (max_path_length + 1) * window * 2, top
                for word in range(left, last_ends[key]):
                    if lemmas[word] != key and forms[word] != key:
                        continue
                    cost, ancestor = min_cost, top
                    for member in range(start, end):
                        one, other, path = word, output[_TOUCHED, member], 0
                        if one == other:
                            cost = min_cost
                            break
                        while one != other and one >= 0 and other >= 0 and path <= max_path_length:
                            if depths[one] > depths[other]:
                                one = parents[one]
                            else:
                                other = parents[other]
                            path += 1
                        path_cost = path * window * 2 + abs(word - anchor)
                        if one == other and path_cost < cost:
                            cost, ancestor = path_cost, one
                    if cost < min_cost:
                        nearest, min_cost, common_ancestor = word, cost, ancestor
                if nearest < 0:
                    end = start
                    break
                output[_TOUCHED, end], output[_KEY, end] = nearest, key
                top = common_ancestor if depths[common_ancestor] < depths[top] else top
                end += 1
            bridges = end
            at = start
            while at < end:  # Add the bridges: the head of every word but the top belongs too.
                cell = WORD * (at < bridges)
                if output[_TOUCHED, at] != top:
                    output[_TOUCHED, end] = parents[output[_TOUCHED, at]]
                    head = start
                    while output[_TOUCHED, head] != output[_TOUCHED, end]:
                        head += 1
                    end += head == end
                    cell += ARC + HEAD * (head < bridges)
                output[_MATCH, at], output[_ENTRY, at], output[_CELL, at] = matches, entry, cell
                output[_KEY, at] *= at < bridges
                at += 1
            if end > start and end - bridges <= max_bridges:
                start = end
                matches += 1
    return start
