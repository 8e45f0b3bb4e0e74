"""A string that keeps the original offsets of its characters through edits."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex


class Edit(NamedTuple):
    """Replace `text[start:end]` with `replacement`. Only whitespace may replace an empty range."""

    start: int
    end: int
    replacement: str


class EditedText:
    """`text[i]` comes from `original[starts[i]:ends[i]]`."""

    def __init__(self, original: str) -> None:
        self.original = self.text = original
        self.starts: Sequence[int] = range(len(original))
        self.ends: Sequence[int] = range(1, len(original) + 1)

    def apply(self, edits: Iterable[Edit]) -> None:
        """Apply `edits`, which are sorted, do not overlap and refer to the current `text`."""
        if not (edits := list(edits)):
            return
        segments: list[str] = []
        starts, ends, position = array("i"), array("i"), 0
        for start, end, replacement in edits:
            # A replacement of equal length maps character by character, any other as a whole.
            is_aligned = len(replacement) == end - start
            copied = slice(position, end if is_aligned else start)
            starts.extend(self.starts[copied])
            ends.extend(self.ends[copied])
            if not is_aligned:
                starts.extend([self.starts[start] if start < end else 0] * len(replacement))
                ends.extend([self.ends[end - 1] if start < end else 0] * len(replacement))
            segments += self.text[position:start], replacement
            position = end
        starts.extend(self.starts[position:])
        ends.extend(self.ends[position:])
        self.text, self.starts, self.ends = "".join(segments) + self.text[position:], starts, ends

    def replace(self, pattern: regex.Pattern[str], replacement: str) -> None:
        """Replace each match of `pattern` with the literal `replacement`."""
        if pattern.search(self.text):
            self.apply(
                Edit(match.start(), match.end(), replacement)
                for match in pattern.finditer(self.text)
            )

    def get_original_range(self, start: int, end: int) -> tuple[int, int]:
        """Return the range in `original` of `text[start:end]`, which has no outer whitespace."""
        return self.starts[start], self.ends[end - 1]
