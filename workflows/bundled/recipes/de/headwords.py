"""Filters and categorizes the headwords of the open German word lists."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang import get_language_rules
from spacy_vmwe.lang.tables import make_set

from ...real_text.headwords import Words, read_headwords, read_phrases, select_new_entries

_RULES = get_language_rules("de")
_LISTS = ("wiktionary-2015/de.tsv", "omw-wiktionary/de.tsv")
_FREE_WORDS = _RULES.articles | _RULES.placeholders | make_set("sein seine seinen seinem seiner")
# An instrument or a role makes a free phrase: *mit Sand bedecken*, *als Gott verehren*.
_FREE_OPENERS = make_set("mit als durch per")


def read_open_entries(data_directory: Path, assets: Path, own: Sequence[Listed]) -> list[Listed]:
    """Return entries from the open lists, without the `own` entries and the listed exclusions.

    The lists are translations of English verbs, and most are free phrases. So a phrase needs a noun
    and a verb that occurs in several of the `own` idioms or light-verb constructions.
    """
    verb_counts = Counter((e.words[-1], e.category) for e in own if len(e.words) > 1)
    candidates = (
        entry
        for words in read_headwords(data_directory, *_LISTS)
        if (entry := _categorize_headword(words, verb_counts))
    )
    excluded = read_phrases(assets / "lexicon/de/open-lists/excluded.txt")
    return select_new_entries(candidates, excluded + [e.words for e in own], _get_content_words)


def _get_content_words(words: Words) -> Words:
    others = sorted(_RULES.normalize_word(word) for word in words[:-1] if word not in _FREE_WORDS)
    return *others, words[-1]


def _categorize_headword(words: Words, verb_counts: Counter[tuple[str, str]]) -> Listed | None:
    if not re.fullmatch(r"[\w ]+ [a-zäöüß]+n", " ".join(words)):
        return None
    *others, verb = words
    if others == ["sich"]:
        return Listed(words, "IRV")
    if others[0] in _FREE_OPENERS or verb == "sein" or not any(map(str.istitle, others)):
        return None
    nouns = [word for word in others if word not in ("ein", "eine", "einen")]
    if len(nouns) == 1 and verb_counts[verb, "LVC.full"] > 1:
        return Listed((nouns[0], verb), "LVC.full")
    return Listed(words, "VID") if verb_counts[verb, "VID"] > 1 else None
