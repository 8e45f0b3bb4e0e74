"""The brace format of assets/lexicon and assets/everyday, which assets/README.md describes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_vmwe.expression import Expression
from spacy_vmwe.features.batch import Listed
from spacy_vmwe.spans import write_spans
from spacy_vmwe.training.lexicon_reader import read_lexicon

_MEMBER = re.compile(r"\{([^|}]+)(?:\|([^}]+))?\}")


class Marked(NamedTuple):
    """A text and, for each expression, its category and its members' character ranges."""

    text: str
    expressions: list[tuple[str, list[tuple[int, int]]]]


def read_entries(paths: Iterable[Path]) -> list[Listed]:
    """Return the entries of the files `paths`."""
    return [entry for path in paths for entry in read_lexicon(path)]


def read_examples(paths: Iterable[Path]) -> Iterator[Marked]:
    """Yield the example sentences of the files `paths`."""
    for path in paths:
        category = ""
        for line in _read_lines(path):
            if line.startswith("="):
                category = line.rpartition("|")[2].strip()
            else:
                yield parse_example(line, category)


def annotate_doc(doc: Doc, example: Marked) -> Doc:
    """Set the expressions of `example` on `doc`, which has its text, and return `doc`."""
    expressions = []
    for category, ranges in example.expressions:
        members = [t.i for t in doc if any(a < t.idx + len(t) and t.idx < b for a, b in ranges)]
        expressions.append(Expression(tuple(members), category))
    write_spans(doc, expressions)
    return doc


def _read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]


def parse_example(line: str, entry_category: str = "") -> Marked:
    """Parse one sentence. `entry_category` is the default category of expression 1."""
    categories = {"1": entry_category}
    ranges = defaultdict(list)
    for member in _MEMBER.finditer(line):
        start = len(_MEMBER.sub(r"\1", line[: member.start()]))
        for code in (member[2] or "1").split(";"):
            number, _, category = code.partition(":")
            categories[number] = category or categories.get(number, "")
            ranges[number].append((start, start + len(member[1])))
    if not all(categories[number] for number in ranges):
        raise ValueError(f"an expression has no category: {line}")
    return Marked(_MEMBER.sub(r"\1", line), [(categories[n], r) for n, r in ranges.items()])
