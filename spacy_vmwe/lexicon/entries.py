"""The entries of the lexicon: what the training expressions and any listed ones are made of."""

from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from ..features.training_data import TrainingData
from ..lang import get_language_rules
from .matcher import MAX_ENTRY_LENGTH, Matcher

type EntryKey = tuple[str, ...]
_MIN_STEM_LENGTH = 4


class Entries(NamedTuple):
    """For each row of the matcher, its expression's number and the categories it is listed in."""

    matcher: Matcher
    groups: np.ndarray
    listed: np.ndarray


def collect_entries(data: TrainingData, base: Entries | None = None) -> Entries:
    """Return the entries of `data`, added to those of `base`, which keep their group numbers."""
    batch, strings, rules = data.batch, data.batch.strings, get_language_rules(data.language)
    get_form = cache(lambda string_id: rules.normalize_word(strings[string_id]))
    get_lemma = cache(lambda string_id: rules.normalize_lemma(strings[string_id]))
    aliases = {
        rules.normalize_word(form): rules.normalize_word(word)
        for form, word in data.aliases.get(data.language, {}).items()
    }
    lemma_counts: Counter[str] = Counter()
    lemmas_by_form: defaultdict[str, Counter[str]] = defaultdict(Counter)
    pairs = Counter(zip(batch.lower.tolist(), batch.lemmas.tolist(), strict=True))
    for (form, lemma), count in pairs.items():
        lemma_counts[get_lemma(lemma or form)] += count
        lemmas_by_form[get_form(form)][get_lemma(lemma or form)] += count
    forms = {form: lemmas.most_common(1)[0][0] for form, lemmas in lemmas_by_form.items()}
    forms = {form: lemma for form, lemma in forms.items() if form != lemma}
    forms = {**forms, **(base.matcher.forms if base else {}), **aliases}

    def get_words(row: int, has_clitic_members: bool) -> tuple[str, ...]:
        form = get_form(batch.lower.item(row))
        stem, clitics = rules.split_enclitics(form)
        word = aliases.get(form) or get_lemma(batch.lemmas.item(row)) or form
        if not clitics:
            return (word,)
        word = aliases.get(stem) or rules.get_infinitive(form, word)
        return (word, *clitics) if has_clitic_members else (word,)

    categories: defaultdict[EntryKey, set[str]] = defaultdict(set)
    listed: defaultdict[EntryKey, set[str]] = defaultdict(set)
    for members, category, _ in data.expressions:
        entry_words = (*get_words(row, len(members) == 1) for row in members)
        categories[tuple(sorted(entry_words))].add(category)
    for words, category in data.listed.get(data.language, ()):
        normalized = map(rules.normalize_word, words)
        entry = tuple(sorted(w if w in lemma_counts else forms.get(w, w) for w in normalized))
        categories[entry].add(category)
        listed[entry].add(category)

    canonical = {entry: entry for entry in categories if 0 < len(entry) <= MAX_ENTRY_LENGTH}
    canonical.update(_find_particle_spellings(categories))
    groups: dict[EntryKey, int] = {}
    if base:
        keys = (tuple(sorted(words)) for words in base.matcher.list_entries())
        groups = dict(zip(keys, base.groups.tolist(), strict=True))
    numbers = {group: groups[entry] for entry, group in canonical.items() if entry in groups}
    group_count = max(groups.values(), default=-1) + 1
    flags = np.zeros((group_count + len(canonical), len(data.categories)), dtype=bool)
    if base:
        flags[base.groups] = base.listed
    for entry, group in canonical.items():
        if group not in numbers:
            numbers[group], group_count = group_count, group_count + 1
        number = groups.setdefault(entry, numbers[group])
        flags[number, [data.categories.index(category) for category in listed[entry]]] = True
    matcher, order = Matcher.build(
        list(groups), forms, lemma_counts, data.language, base.matcher if base else None
    )
    row_groups = np.array(list(groups.values()), dtype=np.int64)[order]
    return Entries(matcher, row_groups, flags[row_groups])


def _find_particle_spellings(categories: dict[EntryKey, set[str]]) -> dict[EntryKey, EntryKey]:
    """Both spellings of each verb that is one word or two, as *aufstehen* and *stehen auf*.

    The particles are found in the data: words of two-word entries with which one-word entries of
    the same category begin.
    """
    pairs = {
        (word, c)
        for entry, cs in categories.items()
        if len(entry) == 2
        for word in entry
        for c in cs
    }
    splits: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for entry, entry_categories in categories.items():
        for category in sorted(entry_categories) if len(entry) == 1 else ():
            word = entry[0]
            for end in range(len(word) - _MIN_STEM_LENGTH, 1, -1):
                if (word[:end], category) in pairs:
                    splits[word[:end], category].append(word[end:])
    particles = {particle: stems for particle, stems in splits.items() if len(stems) > 1}
    parts = [(particle, stem) for (particle, _), stems in particles.items() for stem in stems]
    for entry, entry_categories in categories.items():
        for particle, stem in (entry, entry[::-1]) if len(entry) == 2 else ():
            if any((particle, category) in particles for category in entry_categories):
                parts.append((particle, stem))
    spellings: dict[EntryKey, EntryKey] = {}
    for particle, stem in parts:
        spellings[(particle + stem,)] = spellings[tuple(sorted((particle, stem)))] = (
            particle + stem,
        )
    return spellings
