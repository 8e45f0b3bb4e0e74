"""Headwords of the open word lists in the data directory, and this project's corrections."""

import csv
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path

from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang import LanguageRules
from spacy_vmwe.lexicon.notation import parse_entry

type Words = tuple[str, ...]


def read_headword_rows(data_directory: Path, name: str) -> Iterator[dict[str, str]]:
    """Yield the rows of the word list `lexicons/name`. Recipes use no gloss and no example."""
    with (data_directory / "lexicons" / name).open(encoding="utf-8", newline="") as stream:
        yield from csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)


def read_headwords(data_directory: Path, *names: str) -> Iterator[Words]:
    """Yield the first column of each of the word lists `names`, split into words."""
    for name in names:
        for row in read_headword_rows(data_directory, name):
            yield tuple(next(iter(row.values())).split())


def read_phrases(path: Path) -> list[Words]:
    """Read a file of one phrase a line, with `#` comments."""
    lines = path.read_text("utf-8").splitlines()
    return [tuple(line.split()) for line in lines if line and not line.startswith("#")]


def parse_members(words: Words, rules: LanguageRules) -> Words:
    """Return the normalized `words` of dictionary notation without placeholders and possessives."""
    entry = parse_entry(" ".join(words), rules)
    return entry.variants[0] if entry else ()


def select_new_entries(
    candidates: Iterable[Listed], excluded: Iterable[Words], get_key: Callable[[Words], Hashable]
) -> list[Listed]:
    """Return the first of `candidates` with each key, unless one of `excluded` has that key."""
    entries: dict[Hashable, Listed | None] = dict.fromkeys(map(get_key, excluded))
    for entry in candidates:
        entries.setdefault(get_key(entry.words), entry)
    return [entry for entry in entries.values() if entry]
