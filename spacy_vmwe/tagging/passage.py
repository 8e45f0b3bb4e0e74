"""The unit of input that all readers yield."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc

from ..corpus.jsonl import Record
from ..corpus.sentence import Sentence

MAX_TEXT_LENGTH = 5_000_000  # Characters of one record's text, or of one Doc that needs parsing.


class Cue(NamedTuple):
    """A subtitle's range of characters in a passage, and its times as `hh:mm:ss.mmm`."""

    start: int
    end: int
    start_time: str
    end_time: str


@dataclass(slots=True)
class Passage:
    """One text, sentence or Doc of the file `path`.

    `number` is its first line, or the 1-based index of a Doc. `fields` are the keys of its JSON
    record other than the text and the expressions. `columns` are the user's own values that a
    table of occurrences repeats. `json_line` is the source of a JSON record. See `group_lines`
    for `keep_breaks`.
    """

    content: str | Sentence | Doc
    path: str
    number: int | None
    fields: Record
    columns: Mapping[str, str] = field(default_factory=dict)
    keep_breaks: bool | None = None
    json_line: str = ""
    cues: Sequence[Cue] = ()
    has_source_lines: bool = False  # Whether each newline in `content` is one of the file.

    @property
    def location(self) -> str:
        """The file and position, for an error message."""
        if isinstance(self.content, Doc):
            return f"{self.path}: Doc {self.number}"
        return self.path if self.number is None else f"{self.path}:{self.number}"


def choose_unused_name(name: str, used_names: Mapping[str, object] | set[str]) -> str:
    """Return `name`, with the prefix `input_` repeated until it is not in `used_names`."""
    while name in used_names:
        name = f"input_{name}"
    return name
