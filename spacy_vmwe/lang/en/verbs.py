"""The forms of English verbs, for tokens that the host mistags and verbs that it does not know."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..tables import read_table

_PREFIX = re.compile(r"(re|un|de|pre|mis|out|over|under|up|down|with)(.{3,})")
_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")


def generate_forms(verb: str) -> Iterator[str]:
    """Yield candidate inflections of `verb`. Overgeneration is harmless: they match no token."""
    irregular = _load_verbs().get(verb, [])
    yield from (verb, *irregular)
    if verb == "be":
        return
    if prefixed := _PREFIX.fullmatch(verb):
        yield from (prefixed[1] + form for form in _load_verbs().get(prefixed[2], ()))
    if re.search("[^aeiou]y$", verb):
        yield from (verb[:-1] + "ies", verb[:-1] + "ied")
    yield from (verb + end for end in _get_present_endings(verb))
    stems = [re.sub("(?<![eo])e$", "", verb)]
    if _SHORT_SYLLABLE.search(verb):
        # A monosyllable always doubles its consonant: *hoping* is not a form of *hop*.
        stems = stems[len(re.findall("[aeiouy]+", verb)) == 1 :]
        stems.append(verb + ("k" if verb.endswith("c") else verb[-1]))
    for stem in stems:
        if not irregular:
            yield verb + "d" if verb.endswith("e") else stem + "ed"
        gerund_stem = verb[:-2] + "y" if verb.endswith("ie") else stem
        yield from (gerund_stem + end for end in ("ing", "in", "in'"))


@cache
def index_forms() -> dict[str, list[str]]:
    """Return the listed verbs of each form, with a verb that is spelled like the form first."""
    infinitives = defaultdict(list, {verb: [verb] for verb in _load_verbs()})
    for verb in _load_verbs():
        for form in set(generate_forms(verb)) - {verb}:
            infinitives[form].append(verb)
    return dict(infinitives)


def _get_present_endings(verb: str) -> tuple[str, ...]:
    if verb.endswith("o"):
        return ("s", "es")
    return ("es", verb[-1] + "es") if verb.endswith(("s", "x", "z", "ch", "sh")) else ("s",)


@cache
def _load_verbs() -> dict[str, list[str]]:
    """Return each listed verb's irregular forms."""
    verbs: dict[str, list[str]] = {}
    for line in read_table(Path(__file__).with_name("verbs.txt")):
        irregular, colon, forms = line.partition(":")
        verbs |= {irregular: forms.split()} if colon else {verb: [] for verb in line.split()}
    return verbs
