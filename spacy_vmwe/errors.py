"""Exceptions for invalid user input. The CLI prints them without a traceback."""

from collections.abc import Sequence
from os import PathLike


class VmweError(ValueError):
    """Invalid input or options. The message states the cause and the remedy."""


class InputError(VmweError):
    """An error in the file `path`, at the 1-based `line` if that is not None."""

    def __init__(self, path: str | PathLike[str], line: int | None, message: str) -> None:
        # All three go to the base class so that the error can be pickled between processes.
        super().__init__(path, line, message)
        self.path, self.line, self.message = path, line, message

    def __str__(self) -> str:
        location = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{location}: {self.message}"


def format_names(names: Sequence[object], max_count: int = 5) -> str:
    """Join the first `max_count` of `names` for a message, and count the rest."""
    suffix = f" and {len(names) - max_count:,} more" if len(names) > max_count else ""
    return ", ".join(map(str, names[:max_count])) + suffix
