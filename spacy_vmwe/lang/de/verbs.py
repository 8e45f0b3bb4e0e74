"""The forms of German verbs, spelled with ss for ß.

Lemmatizers trained on news get one verb in ten wrong in everyday text.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from ..tables import make_set, read_table

PARTICLES = make_set(
    "ab acht an auf aufrecht aus auseinander bei bekannt bereit bevor bloss brach da dabei "
    "dahinter dar daran darauf davon dazu dazwischen dicht dran drauf durch ein empor "
    "entgegen fehl fern fertig fest fort frei fremd gegen gegenüber geheim gerade gleich "
    "gross gut halt heim her herab heran herauf heraus herbei herein herum herunter hervor "
    "herüber hin hinauf hinaus hinein hinter hinterher hinunter hinzu hinüber hoch inne "
    "kaputt kennen klar klein krank kund lahm leicht leid locker los mit nach nahe nieder "
    "offen preis ran rauf raus rein richtig rum runter rüber schief schlapp schwarz "
    "schwer sicher stand statt still teil tot um unter vor voran voraus vorbei wahr weg "
    "weh weiter wett wider wieder wohl zu zugute zurecht zurück zusammen über überein"
)
_PREFIX = re.compile(r"(be|ent|er|ge|ver|zer|über|unter|wider|voll)(.{3,})")
_PRESENT = ("", "e", "st", "est", "t", "et", "'s", "t's")
_SEIN = ["bin", "bist", "ist", "sind", "seid", "sei", "wäre", "wären"]
_HINZU_VERBS = make_set("fügen gewinnen kommen rechnen setzen treten verdienen zählen ziehen")
_THIRD_PERSONS = {"sein": "ist", "haben": "hat", "werden": "wird"}
_NEEDS_LINKING_E = re.compile("([dt]|[^aeiouäöülrhmn][mn]|chn)$")
_ENDING = re.compile(r"(?:e?test|e?tet|(?<![sz])e?st|et|(?<![aeiouäöüfhlrst])te|t|e)$")


def split_particle(verb: str) -> list[tuple[str, str]]:
    """Each way to read a word as a particle and a verb, the longest particle first."""
    return [(verb[:i], verb[i:]) for i in range(len(verb) - 3, 1, -1) if verb[:i] in PARTICLES]


def generate_forms(verb: str, augment: str = "ge") -> Iterator[str]:
    """Yield candidate inflections of `verb`. Overgeneration is harmless: they match no token."""
    parts = _load_verbs().get(verb)
    if not parts:
        for particle, rest in split_particle(verb):
            yield from (particle + form for form in [*generate_forms(rest), f"zu{rest}"])
        if (prefixed := _PREFIX.fullmatch(verb)) and _load_verbs().get(prefixed[2]):
            yield from (prefixed[1] + form for form in generate_forms(prefixed[2], augment=""))
    stem = re.sub(r"e?n$", "", verb)
    yield from (verb, re.sub(r"el$", "le", stem))
    yield from (stem + end for end in _PRESENT if verb != "sein")
    if parts:
        present, past, participle = parts
        yield from (present + end for end in ("", "st", "t", "d", "t's") if present != "-")
        yield from (past + end for end in ("", "e", "st", "t", "n" if past[-1] == "e" else "en"))
        yield re.sub(r"^ge", augment, participle)
        yield from _SEIN if verb == "sein" else ()
    else:
        weak = stem + ("et" if _NEEDS_LINKING_E.search(stem) else "t")
        yield from (weak + "e", weak + "en", weak + "est", weak + "et", augment + weak)


def conjugate_third_person(verb: str) -> list[str]:
    """Return the third person singular of the present of `verb`, and then its particle if any."""
    parts = _load_verbs().get(verb)
    for particle, rest in split_particle(verb) if parts is None else ():
        if rest in find_infinitives(rest):
            return [*conjugate_third_person(rest), particle]
    if verb in _THIRD_PERSONS:
        return [_THIRD_PERSONS[verb]]
    if parts and parts[0] != "-":
        return [parts[0].removesuffix("t") + "t"]
    stem = re.sub("e?n$", "", verb)
    return [stem + ("et" if _NEEDS_LINKING_E.search(stem) else "t")]


@lru_cache(maxsize=10_000)
def find_infinitives(form: str) -> list[str]:
    """The listed verbs, alone or after a prefix or particle, that have this lower-case form."""
    infinitives = [*_index_forms().get(form, ())]
    for particle, rest in split_particle(form):
        verbs = find_infinitives(rest)
        if rest.startswith("zu") and rest[2:] in find_infinitives(rest[2:]):
            verbs = [rest[2:]]
        # *aufgestanden* is from *stehen*, and not from *gestehen*.
        verbs = [verb for verb in verbs if not verb.startswith("ge")] or verbs
        infinitives += [particle + verb for verb in verbs]
    if not infinitives and (prefixed := _PREFIX.fullmatch(form)):
        prefix, rest = prefixed.groups()
        infinitives = [
            prefix + v for end in (rest, f"ge{rest}") for v in _index_forms().get(end, ())
        ]
    return infinitives


@lru_cache(maxsize=10_000)
def get_infinitive(form: str, lemma: str) -> str:
    """The lemma if it can be right, and else a better one."""
    form, lemma = re.sub(r"'s$", "", form), lemma.partition("|")[0]
    known = find_infinitives(form)
    # *hinzuweisen* is hin-zu-weisen, but *hinzufügen* is hinzu-fügen.
    if form.startswith("hinzu") and form[5:] in _load_verbs() and form[5:] not in _HINZU_VERBS:
        return "hin" + form[5:]
    # A participle that is inflected as an adjective: *durchgeführten*.
    if not known and (participle := re.fullmatch("(.*ge.{2,}(?:t|en))e[mnrs]?", form)):
        known = find_infinitives(participle[1])
    # Some treebanks put a separated particle in the lemma.
    separated = (rest for particle, rest in split_particle(lemma) if not form.startswith(particle))
    if lemma in known or any(rest in known for rest in separated):
        return lemma
    if known:
        return known[0]
    for particle, rest in split_particle(form):
        if rest.startswith("ge") and rest.endswith("t") and len(rest) > 5:
            return particle + get_infinitive(rest[2:], "")
        if rest.startswith("zu") and rest.endswith("n") and len(rest) > 5:
            return particle + rest[2:]
    if lemma.endswith(("en", "ern", "eln")) and not (form.endswith("st") and "sen" in lemma):
        return lemma
    stem = _ENDING.sub("", form.removesuffix("en"))
    is_unstressed = stem.endswith(("el", "er")) and not stem.endswith(("iel", "ier", "eer"))
    return form if form.endswith(("ern", "eln")) else stem + ("n" if is_unstressed else "en")


@cache
def _load_verbs() -> dict[str, list[str]]:
    """For each listed verb, its principal parts if it is irregular."""
    verbs: dict[str, list[str]] = {}
    for line in read_table(Path(__file__).with_name("verbs.txt")):
        strong, colon, parts = line.replace("ß", "ss").partition(":")
        verbs |= {strong: parts.split()} if colon else {verb: [] for verb in strong.split()}
    return verbs


@cache
def _index_forms() -> dict[str, list[str]]:
    by_form = defaultdict(list)
    for verb in _load_verbs():
        for form in set(generate_forms(verb)):
            by_form[form].append(verb)
    return dict(by_form)
