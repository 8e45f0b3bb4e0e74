"""The bundled headwords of a language, and the determiners that they cite nouns with."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from .rules import LanguageRules
from .tables import read_table

_LINE = re.compile(r"(?P<text>[^\[=]+?)(?: \[(?P<prepositions>.+)\])?(?: = (?P<key>.+))?")


class HeadwordEntry(NamedTuple):
    """A headword without its governed preposition, and the `prepositions` that it may take.

    `determiners` are its articles and possessives, as `classify_determiner` names them.
    """

    text: str
    prepositions: frozenset[str]
    determiners: frozenset[str]


@cache
def load_headwords(rules: LanguageRules) -> dict[tuple[str, ...], list[HeadwordEntry]]:
    """Return the entries in `headwords.txt` by signature, in the order of the file.

    A line is `headword [preposition preposition] = key`. The prepositions are optional, and so is
    the key if it has the headword's signature. `a/b` stands for a line with each alternative.
    Lines with the same headword add to its prepositions.
    """
    entries: defaultdict[tuple[str, ...], dict[str, HeadwordEntry]] = defaultdict(dict)
    for line in _read_language_table(rules, "headwords.txt"):
        match = _LINE.fullmatch(line)
        assert match, line
        prepositions = frozenset((match["prepositions"] or "").split())
        for choice in product(*(word.split("/") for word in match["text"].split())):
            text = rules.join_words(choice)
            determiners = frozenset(map(rules.classify_determiner, rules.split_words(text))) - {""}
            by_text = entries[rules.get_signature(match["key"] or text)]
            earlier = by_text[text].prepositions if text in by_text else frozenset()
            by_text[text] = HeadwordEntry(text, earlier | prepositions, determiners)
    return {signature: list(by_text.values()) for signature, by_text in entries.items()}


@cache
def load_noun_phrases(rules: LanguageRules) -> dict[str, str]:
    """Map the lemma of a light verb's noun to its cited phrase: *decision* to *a decision*.

    A line of `nouns.txt` is `determiner: noun noun ...`, with `-` for no determiner. `lemma/form`
    cites the noun in another form.
    """
    phrases = {}
    for line in _read_language_table(rules, "nouns.txt"):
        determiner, _, nouns = line.partition(": ")
        for noun in nouns.split():
            lemma, _, form = noun.partition("/")
            words = [*determiner.strip("-").split(), form or lemma]
            phrases[rules.normalize_word(lemma)] = rules.join_words(words)
    return phrases


def _read_language_table(rules: LanguageRules, name: str) -> Iterator[str]:
    if rules.data_directory and (path := Path(rules.data_directory, name)).exists():
        yield from read_table(path)
