"""Reads the English corpora that are stored as JSON Lines of words and expressions."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, Token

from ...host import Host
from ...real_text.partial import find_tokens

type Record = dict[str, Any]

_SPELLINGS = {
    "``": '"',
    "''": '"',
    "`": "'",
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
}
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]}”’]+|n['’]t\W*|['’](s|m|d|re|ve|ll)\W*", re.IGNORECASE)
_NO_SPACE_AFTER = re.compile(r"[(\[{“‘$£#]")


class ParsedRecord(NamedTuple):
    """A record, the host's parse of its text, and the character range of each of its words."""

    record: Record
    doc: Doc
    ranges: list[tuple[int, int]]

    def get_tokens(self, indices: Iterable[int]) -> list[Token]:
        """Return the host's tokens for the record's words at `indices`."""
        return find_tokens(self.doc, (self.ranges[index] for index in indices))


def read_records(data_directory: Path, name: str) -> Iterator[Record]:
    """Yield the records of `english/name.jsonl.gz`."""
    with gzip.open(data_directory / "english" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def parse_records(records: Iterable[Record], host: Host) -> Iterator[ParsedRecord]:
    """Detokenize and parse each of `records`."""
    joined, copies = tee((record, *join_words(record["words"])) for record in records)
    docs = host.parse_texts(text for _, text, _ in copies)
    for (record, _, ranges), doc in zip(joined, docs, strict=True):
        yield ParsedRecord(record, doc, ranges)


def join_words(words: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """Return the text of the English `words` and the character range of each word in it."""
    text, ranges = "", []
    open_quotes: set[str] = set()
    is_attached = True
    for original in words:
        word = _SPELLINGS.get(original, original)
        is_opening = is_closing = False
        if word in ('"', "'"):
            is_possessive = word == "'" and text.endswith("s")
            is_closing = original == "''" or (
                not original.startswith("`") and (word in open_quotes or is_possessive)
            )
            is_opening = not is_closing
            (open_quotes.add if is_opening else open_quotes.discard)(word)
        if not (is_attached or is_closing or word == "-" or _NO_SPACE_BEFORE.fullmatch(word)):
            text += " "
        ranges.append((len(text), len(text) + len(word)))
        text += word
        is_attached = is_opening or word == "-" or bool(_NO_SPACE_AFTER.fullmatch(word))
    return text, ranges
