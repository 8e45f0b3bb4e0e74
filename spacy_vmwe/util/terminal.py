"""Escaping of user text that is printed to a terminal."""

import os
import re
import sys

from .files import StrPath, get_descriptor

# C0 and C1 controls except tab and newline, and the bidirectional overrides and isolates.
_CONTROL_CHARACTERS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def is_terminal(path: StrPath) -> bool:
    """Return whether the output `path`, which may be `-` or /dev/stdout, is a terminal."""
    if os.fspath(path) == "-":
        return sys.stdout.isatty()
    descriptor = get_descriptor(path)
    return os.fspath(path) == "/dev/tty" if descriptor is None else os.isatty(descriptor)


def escape_control_characters(text: str) -> str:
    """Replace each control character in `text` with its JSON escape sequence."""
    return _CONTROL_CHARACTERS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
