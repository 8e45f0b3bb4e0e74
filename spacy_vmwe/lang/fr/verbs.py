"""The forms of French verbs. Lemmatizers trained on news miss most first and second persons."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..tables import read_table

_IMPERFECT = ("ais", "ait", "ions", "iez", "aient")
_FUTURE = ("ai", "as", "a", "ons", "ez", "ont", *_IMPERFECT)
_SILENT = ("e", "es", "ent")
_CIRCUMFLEX = {"i": "î", "u": "û", "in": "în"}


def generate_forms(verb: str) -> Iterator[str]:
    """Yield candidate inflections of `verb`. Overgeneration is harmless: they match no token."""
    yield verb
    if model := _find_model(verb):
        yield from _conjugate_model(*model)
    elif verb.endswith("er"):
        yield from _conjugate_first_group(verb[:-2])


def conjugate_third_person(verb: str) -> str:
    """Return the third person singular of the present tense of `verb`."""
    if not (model := _find_model(verb)):
        return verb.removesuffix("r")
    prefix, (singular, *_) = model
    return prefix + next(form for form in singular.split(",") if not form.endswith(("s", "x", "i")))


@cache
def index_forms() -> dict[str, list[str]]:
    """Return the listed verbs of each form, the most frequent first."""
    infinitives = defaultdict(list)
    for line in read_table(Path(__file__).with_name("verbs.txt")):
        for verb in line.split():
            for form in set(generate_forms(verb)):
                infinitives[form].append(verb)
    return dict(infinitives)


def _find_model(verb: str) -> tuple[str, list[str]] | None:
    """Return the part of `verb` before its model's suffix, and the model's fields."""
    models = _load_models()
    if f"={verb}" in models:
        return "", models[f"={verb}"]
    starts = (start for start in range(len(verb)) if verb[start:] in models)
    return next(((verb[:start], models[verb[start:]]) for start in starts), None)


def _conjugate_first_group(stem: str) -> Iterator[str]:
    back_stem = re.sub("g$", "ge", re.sub("c$", "ç", stem))  # Before a and o.
    yield from (back_stem + end for end in ("ons", "ais", "ait", "aient", "ant", "ai", "as", "a"))
    yield from (back_stem + end for end in ("âmes", "ât"))
    yield from (stem + end for end in ("ez", "ions", "iez", "èrent", "é", "ée", "és", "ées"))
    for stressed_stem in {
        stem,
        re.sub("[eé]([^aeiouyéx]|[bcgtv][hlnru])$", r"è\1", stem),
        re.sub("e([lt])$", r"e\1\1", stem),
        re.sub("y$", "i", stem),
    }:
        yield from (stressed_stem + end for end in _SILENT)
        yield from (f"{stressed_stem}er{end}" for end in _FUTURE)


def _conjugate_model(prefix: str, parts: list[str]) -> Iterator[str]:
    singular, plural, stressed, future, past, participle, *others = parts
    forms = [*singular.split(","), *others]
    forms += [plural + end for end in ("ons", "ez", "ant", *_IMPERFECT)]
    forms += [stressed + end for end in _SILENT] + [future + end for end in _FUTURE]
    forms += [past + end for end in ("s", "t", "rent")]
    forms += [re.sub("(in|i|u)$", lambda m: _CIRCUMFLEX[m[0]], past) + end for end in ("t", "mes")]
    forms += [participle + end for end in ("", "e", "s", "es")]
    return (prefix + form for form in forms if "-" not in form)


@cache
def _load_models() -> dict[str, list[str]]:
    lines = read_table(Path(__file__).with_name("conjugations.txt"))
    return {line.split()[0]: line.split()[1:] for line in lines}
