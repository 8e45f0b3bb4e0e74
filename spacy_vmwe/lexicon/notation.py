"""The parser of lexicon entries, in the notation of keys or of a dictionary."""

import os
import re
from collections.abc import Iterable
from itertools import product
from math import prod
from typing import NamedTuple

from ..errors import InputError, VmweError
from ..lang import LanguageRules
from ..lang.categories import CATEGORY_NAMES
from ..lang.normalization import normalize_text
from ..util.textio import read_lines
from .matcher import MAX_ENTRY_LENGTH

# The path of a file with an entry on each line, or strings such as "give up | VPC.full", or pairs
# of an expression and its category.
type Source = str | os.PathLike[str] | Iterable[str | tuple[str, str]]

_MAX_LINE_LENGTH = 500
_MAX_VARIANTS = 64
_COMMENT = re.compile(r"(?:^|\s)#.*", re.DOTALL)
# Optional words, a grammatical note such as `+ Akk`, and the dots that mark a gap.
_ANNOTATION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\+\s*\S+|\.{2,}|(?<!\S)[~*_]+(?!\S)")
_INVALID_CHARACTER = re.compile(r"""[,;:"“”„«»()\[\]{}<>=!?*~+\\\x00-\x1f]""")


class LexiconEntry(NamedTuple):
    """One parsed entry.

    text: the expression as it was written, without its category and comment.
    category: empty if none was given.
    variants: the normalized words that must occur, for each choice among `a/b` alternatives.
    has_possessive: whether a possessive such as *one's* was left out of `variants`.
    """

    text: str
    category: str
    variants: tuple[tuple[str, ...], ...]
    has_possessive: bool


def read_entries(source: Source, rules: LanguageRules) -> list[LexiconEntry]:
    """Parse a file or a list. An invalid entry raises an error that gives its line or index."""
    is_file = isinstance(source, str | os.PathLike)
    if isinstance(source, str | os.PathLike):
        if not os.path.exists(source):
            raise VmweError(f"no file {os.fspath(source)!r}; to give expressions, pass a list")
        lines: Iterable[tuple[int, str]] = read_lines(source)
    else:
        lines = enumerate((item if isinstance(item, str) else "|".join(item) for item in source), 1)
    entries = []
    for number, line in lines:
        try:
            if entry := parse_entry(line, rules):
                entries.append(entry)
        except VmweError as error:
            if is_file:
                raise InputError(str(source), number, str(error)) from None
            raise VmweError(f"entry {number}: {error}") from None
    return entries


def parse_entry(line: str, rules: LanguageRules) -> LexiconEntry | None:
    """Parse `expression | CATEGORY  # comment`. Return None for a blank line or a comment.

    Raises:
        VmweError: if the entry is malformed or can never match.
    """
    line = _COMMENT.sub("", line).strip()
    if not normalize_text(line).strip():
        return None
    if len(line) > _MAX_LINE_LENGTH:
        raise VmweError(f"an entry has at most {_MAX_LINE_LENGTH} characters, got {len(line)}")
    text, category = _split_category(line)
    bare = re.sub(r"\s*/\s*", "/", _ANNOTATION.sub(" ", normalize_text(text)))
    if character := _INVALID_CHARACTER.search(bare):
        raise VmweError(
            f"{line[:80]!r} is not like `give up` or `give up | VPC.full`: it has {character[0]!r}"
        )
    choices = [dict.fromkeys(word.split("/")) for word in bare.split()]
    if prod(map(len, choices)) > _MAX_VARIANTS:
        raise VmweError(f"{text[:80]!r} has more than {_MAX_VARIANTS} combinations of alternatives")
    parsed = [_parse_words(rules.split_words(" ".join(c)), rules) for c in product(*choices)]
    for words, _ in parsed:
        _validate_words(words, text, rules)
    variants = tuple(dict.fromkeys(words for words, _ in parsed))
    return LexiconEntry(text, category, variants, all(possessive for _, possessive in parsed))


def _split_category(line: str) -> tuple[str, str]:
    text, *fields = (" ".join(field.split()) for field in re.split(r"[|\t]", line))
    categories = [normalize_text(field) for field in fields if field]
    # A known category may also follow a space, or stand in brackets.
    start, _, last_word = text.rpartition(" ")
    if start and not categories and last_word.strip("()[]") in CATEGORY_NAMES.keys() - {"ID"}:
        text, categories = start, [last_word.strip("()[]")]
    if len(categories) > 1 or any(re.search(r'[\s,;:"]', category) for category in categories):
        raise VmweError(
            f"{line[:80]!r} is not like `give up` or `give up | VPC.full`: "
            "only a category may follow the expression"
        )
    return text, "".join(categories)


def _parse_words(words: list[str], rules: LanguageRules) -> tuple[tuple[str, ...], bool]:
    """Return the `words` that tokens must match, and whether one was a possessive slot."""
    if len(words) > 1 and words[0] == rules.citation_marker:
        words = words[1:]
    slots = [word in rules.possessives for word in words[:-1]] + [False]
    kept = [
        word if index + 1 == len(words) and word in rules.possessives else _standardize(word, rules)
        for index, (word, is_slot) in enumerate(zip(words, slots, strict=False))
        if not is_slot and word not in rules.placeholders
    ]
    return tuple(kept), any(slots)


def _standardize(word: str, rules: LanguageRules) -> str:
    return rules.standard_forms.get(word, word) if word.endswith("'") else word


def _validate_words(words: tuple[str, ...], text: str, rules: LanguageRules) -> None:
    if not 1 <= len(words) <= MAX_ENTRY_LENGTH:
        raise VmweError(
            f"an expression has 1 to {MAX_ENTRY_LENGTH} words besides its placeholders, "
            f"but {text[:80]!r} has {len(words)}"
        )
    for word in words:
        if not any(character.isalnum() for character in word) or word.endswith(".") or "_" in word:
            raise VmweError(
                f"{text[:80]!r} can never match: {word!r} is neither a word nor a known placeholder"
            )
