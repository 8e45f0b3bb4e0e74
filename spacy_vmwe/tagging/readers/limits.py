"""The size limit of the formats whose parsers need the whole file."""

from ...errors import InputError
from ...util.textio import read_lines

MAX_FILE_LENGTH = 10_000_000  # Characters.


def read_all_lines(path: str, format_name: str) -> list[str]:
    """Return the lines of `path`. Raise `InputError` once they exceed `MAX_FILE_LENGTH`."""
    lines, length = [], 0
    for number, line in read_lines(path):
        if (length := length + len(line) + 1) > MAX_FILE_LENGTH:
            message = f"a {format_name} file may have {MAX_FILE_LENGTH:,} characters; split it"
            raise InputError(path, number, message)
        lines.append(line)
    return lines
