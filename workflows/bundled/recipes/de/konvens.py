"""The KONVENS 2021 uses of German idioms. They are non-commercial, so they are only measured on."""

import csv
import gzip
import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans

from ...deduplication import hash_text
from ...host import Host
from ...real_text.partial import FIGURATIVE, IDIOM_KEY, LITERAL, PartialAnnotation, find_tokens

_LABELS = {"figuratively": FIGURATIVE, "literally": LITERAL}
_MEMBER = re.compile(r"<b>(.*?)</b>")
_SENTENCE_BOUNDARY = re.compile(r"(?<= [.?!]) ")
_SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[,.;:?!)])|(?<=\() ")


def get_idiom_split(idiom: str) -> str:
    """Return "dev" or "test". All uses of an `idiom` are in the same part."""
    return "test" if hash_text(idiom) % 2 else "dev"


def read_idiom_uses(data_directory: Path, split: str, host: Host) -> Iterator[Doc]:
    """Yield the sentence of each use in `split`, with the use in `IDIOM_KEY` and no known words."""
    path = data_directory / "german" / "konvens-2021" / "dev.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    uses = [
        (_LABELS[label], *_extract_sentence(context))
        for _, idiom, label, context in rows
        if label in _LABELS and get_idiom_split(idiom) == split
    ]
    docs = host.parse_texts(text for _, text, _ in uses)
    for (label, _, ranges), doc in zip(uses, docs, strict=True):
        if members := tuple(token.i for token in find_tokens(doc, ranges)):
            write_spans(doc, [Expression(members, label)], IDIOM_KEY)
            yield PartialAnnotation(doc, ()).write()


def _extract_sentence(context: str) -> tuple[str, list[tuple[int, int]]]:
    """Return the sentences of `context` that have marked words, and those words' ranges."""
    sentences = (s for s in _SENTENCE_BOUNDARY.split(context) if _MEMBER.search(s))
    parts = _MEMBER.split(_SPACE_BEFORE_PUNCTUATION.sub("", " ".join(sentences)))
    text, ranges = parts[0], []
    for member, following in zip(parts[1::2], parts[2::2], strict=True):
        ranges.append((len(text), len(text) + len(member)))
        text += member + following
    return text, ranges
