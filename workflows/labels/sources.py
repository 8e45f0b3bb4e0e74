"""The sentences of the corpora in the data directory, with their locations.

Stored offsets and hashes refer to the output of `split_line`. A change to that output invalidates
them, which `restore_sentences` reports.
"""

import gzip
import hashlib
import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_AMALGUM_GENRES = ("academic", "bio", "fiction", "interview", "news", "voyage")
_TOKENIZED = (
    *(f"raw/amalgum/{genre}.txt.gz" for genre in _AMALGUM_GENRES),
    "raw/masc/tokenized.txt.gz",
)
_PARAGRAPHS = ("raw/onestop/advanced.txt.gz", "raw/topical-chat/turns.txt.gz")

# Paths relative to the data directory, by language.
SOURCES = {
    "en": (
        *_TOKENIZED,
        *_PARAGRAPHS,
        "raw/ntrex/en.txt.gz",
        "raw/common-voice/en.txt.gz",
        "raw/tatoeba/en.txt.gz",
    ),
    "de": ("raw/ntrex/de.txt.gz", "raw/common-voice/de.txt.gz", "tatoeba/de.txt"),
    "nl": ("ud/Dutch-Alpino/train.conllu",),
}

_TEXT_COMMENT = "# text = "
_SENTENCE_BOUNDARY = re.compile(
    r"(?:(?<=[\w)]{2}[.?!])|(?<=[.?!][”\"]))(?<!\b(?:Mr|Ms|Dr|St|Jr|vs)\.)(?<!Mrs\.)"
    r"\s+(?=[“\"]?[A-Z])"
)
_EXTRA_SPACE = re.compile(
    r" (?=[,.;:?!%)\]”]|n['’]t\b|['’](?:s|m|d|re|ve|ll)\b)|(?<=[(\[“$£]) |(?<=\bgon) (?=na\b)"
)
_SPACED_QUOTATION = re.compile(r'" (.*?) "')


class Sentence(NamedTuple):
    """A sentence and its location: `line` counts from 1, and `segment` from 0 within the line."""

    source: str
    line: int
    segment: int
    text: str


def compute_hash(text: str) -> str:
    """Return the first 12 hexadecimal digits of the SHA-256 of `text`."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_source_lines(data_directory: Path, source: str) -> list[str]:
    """Return the lines of `source`, which `data_directory` may hold with the added suffix .xz."""
    path = data_directory / source
    if not path.exists() and (packed := data_directory / f"{source}.xz").exists():
        path = packed
    data = path.read_bytes()
    if decompress := {".gz": gzip.decompress, ".xz": lzma.decompress}.get(path.suffix):
        data = decompress(data)
    return data.decode("utf-8").split("\n")


def split_line(source: str, line: str) -> list[str]:
    """Return the sentences in one `line` of `source`, detokenized if the source is tokenized."""
    line = " ".join(line.split())
    if source.endswith(".conllu"):
        return [line.removeprefix(_TEXT_COMMENT)] if line.startswith(_TEXT_COMMENT) else []
    if source in _TOKENIZED:
        line = _EXTRA_SPACE.sub("", _SPACED_QUOTATION.sub(r'"\1"', line))
    if not line:
        return []
    return _SENTENCE_BOUNDARY.split(line) if source in _PARAGRAPHS else [line]


def iter_sentences(data_directory: Path, source: str) -> Iterator[Sentence]:
    """Yield every sentence of `source`, a path relative to `data_directory`."""
    for number, line in enumerate(read_source_lines(data_directory, source), 1):
        for segment, text in enumerate(split_line(source, line)):
            yield Sentence(source, number, segment, text)
