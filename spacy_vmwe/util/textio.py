"""Text streams: UTF-8, with gzip for a name that ends in `.gz` and standard streams for `-`."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import PurePath
from typing import Any, TextIO

from ..errors import InputError, VmweError
from .files import StrPath, open_output
from .terminal import escape_control_characters, is_terminal

__all__ = [
    "StrPath",
    "get_extension",
    "resolve_format",
    "is_gzip",
    "open_output",
    "open_text",
    "read_lines",
    "write_chunks",
]

MAX_LINE_LENGTH = 100_000_000  # A JSON line holds a whole Doc.


def get_extension(path: StrPath) -> str:
    """Return the lower-case extension of `path` with its dot, ignoring a final `.gz`."""
    return PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix


def resolve_format(path: StrPath, name: str | None, formats: Mapping[str, str], option: str) -> str:
    """Return the format `name`, or if that is None the format of the extension of `path`.

    `formats` maps extensions to format names. `option` is the flag that the error suggests.
    """
    format = name.lower() if name else formats.get(get_extension(path))
    if format is None or format not in formats.values():
        message = f"no format is called {name!r}" if name else f"cannot tell the format of {path}"
        choices = ", ".join(dict.fromkeys(formats.values()))
        raise VmweError(f"{message}; give {option} one of {choices}")
    if format == "docbin" and is_gzip(path):
        raise VmweError(f"{path}: a DocBin is compressed already; leave out .gz")
    return format


def is_gzip(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".gz")


@contextmanager
def open_text(path: StrPath) -> Iterator[TextIO]:
    """Open `path` for reading, without a leading BOM and with universal newlines."""
    if os.fspath(path) == "-":
        stream = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")
        try:
            yield stream
        finally:
            stream.detach()  # Standard input stays open.
    else:
        opener: Any = gzip.open if is_gzip(path) else open
        with opener(path, "rt", encoding="utf-8-sig") as stream:
            yield stream


def read_lines(path: StrPath) -> Generator[tuple[int, str]]:
    """Yield the 1-based number of each line of `path`, and its text without the newline."""
    number = 0
    with open_text(path) as stream:
        try:
            for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_LENGTH), ""), 1):
                if len(line) == MAX_LINE_LENGTH:
                    raise InputError(path, number, f"{MAX_LINE_LENGTH:,} characters in one line")
                if number == 1 and "\0" in line:
                    message = "NUL bytes, as in UTF-16 or a binary file; save the file as UTF-8"
                    raise InputError(path, number, message)
                yield number, line.rstrip("\n")
        except UnicodeDecodeError as error:
            number += error.object.count(b"\n", 0, error.start) + 1
            raise InputError(path, number, "not UTF-8 text; save the file as UTF-8") from None
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(path, None, f"truncated or invalid gzip file ({error})") from None


def write_chunks(chunks: Iterable[str], path: StrPath, *, styled: bool = False) -> None:
    """Write the concatenation of `chunks` to `path` as UTF-8, atomically.

    On a terminal, control characters are escaped. `styled` turns that off, for a caller that has
    escaped the user's text itself and added colour codes.
    """
    if is_terminal(path) and not styled:
        chunks = map(escape_control_characters, chunks)
    with open_output(path) as output:
        # With no name or time in gzip's header, the same text gives the same bytes.
        encoder = gzip.GzipFile("", "wb", 6, output, 0) if is_gzip(path) else nullcontext(output)
        with encoder as stream:
            stream.writelines(chunk.encode() for chunk in chunks)
