"""Filters and categorizes the headwords of the open English word lists."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang import get_language_rules
from spacy_vmwe.lang.tables import make_set

from ...real_text.headwords import (
    Words,
    parse_members,
    read_headword_rows,
    read_headwords,
    read_phrases,
    select_new_entries,
)

_RULES = get_language_rules("en")
PARTICLES = make_set("ahead apart aside away back down forth forward off out together up")
# After a verb, these are a particle or a preposition, and most lists do not say which.
AMBIGUOUS_PARTICLES = make_set("about across along around by in on over round through")
PREPOSITIONS = make_set("about after against as at for from in into of on onto over to upon with")
_FUNCTION_WORDS = (
    PARTICLES
    | AMBIGUOUS_PARTICLES
    | PREPOSITIONS
    | make_set("under without behind past toward towards between before like than")
)
_LIGHT_VERBS = make_set("do give have make take")
_MAX_WORDS = 9

_WIKTIONARY_VERBS = (
    "wiktionary-en-phrasal-verbs/en.tsv",
    "wiktionary-en-idioms/en.tsv",
    "wiktionary-2015/en.tsv",
)
# It also has compounds that do not start with a verb, such as *roller skate*.
_WORDNET = "open-english-wordnet/en.tsv"
# Page titles, which have no part of speech.
_TITLES = "wiktionary-en-titles/en.tsv"


def read_open_entries(data_directory: Path, assets: Path, own: Sequence[Listed]) -> list[Listed]:
    """Return entries from the open lists, without the `own` entries and the listed exclusions."""
    excluded = [*read_phrases(assets / "lexicon/en/open-lists/excluded.txt")]
    candidates = _generate_candidates(data_directory, {entry.words[0] for entry in own})
    return select_new_entries(candidates, excluded + [e.words for e in own], _get_content_words)


def remove_open_slots(words: Words) -> Words:
    """Remove the placeholders of `words`, and a final preposition that is not the second word."""
    members = parse_members(words, _RULES)
    return members[:-1] if len(members) > 2 and members[-1] in PREPOSITIONS else members


def _get_content_words(words: Words) -> Words:
    """Variants that differ in articles or number, such as *make a move*, share this key."""
    members = remove_open_slots(words)
    return tuple(sorted(w.removesuffix("s") for w in members if w not in _RULES.articles))


def _generate_candidates(data_directory: Path, own_verbs: set[str]) -> Iterator[Listed]:
    attested = set(read_headwords(data_directory, "cmu-mwe/verb_particles.tsv"))
    headwords = list(read_headwords(data_directory, *_WIKTIONARY_VERBS))
    verbs = own_verbs | {words[0] for words in headwords}
    headwords += read_headwords(data_directory, _WORDNET)
    for row in read_headword_rows(data_directory, "propbank-frames/en.tsv"):
        words = tuple(row["expression"].split())
        if row["alias_pos"] == "v":
            headwords.append(words)
            attested.add(words)
        elif row["alias_pos"] == "l" and len(words) == 2 and words[0] in _LIGHT_VERBS:
            yield Listed(words, "LVC.full")
    units = read_headwords(data_directory, "framenet/en.tsv")
    headwords += [(*w[:-1], w[-1].removesuffix(".v")) for w in units if w[-1].endswith(".v")]
    headwords += [w for w in read_headwords(data_directory, _TITLES) if len(w) > 2]
    for words in headwords:
        if category := _categorize_headword(words, verbs, attested):
            members = remove_open_slots(words)
            if category == "VID":
                yield Listed(words, category)
            else:
                yield Listed(tuple(w for w in members if w not in _RULES.articles), category)


def _categorize_headword(words: Words, verbs: set[str], attested: set[Words]) -> str | None:
    """Return the category of `words`, or None. `attested` has verbs with known particles."""
    is_plain = all(re.fullmatch(r"[a-z]+('s)?", word) for word in words)
    if not is_plain or not 2 <= len(words) <= _MAX_WORDS or words[0] in _RULES.placeholders:
        return None
    if len(members := remove_open_slots(words)) < 2:
        return None
    verb, *rest = members
    if verb == "be" or any("'" in word for word in members):
        return None
    if len(rest) == 1 and rest[0] in PARTICLES | AMBIGUOUS_PARTICLES:
        return "VPC.full" if rest[0] in PARTICLES or members in attested else None
    if verb not in verbs or _FUNCTION_WORDS.issuperset(rest) or rest == ["oneself"]:
        return None
    is_light = verb in _LIGHT_VERBS and len(rest) == 2 and rest[0] in ("a", "an")
    return "LVC.full" if is_light else "VID"
