"""Plain text."""

import re
from collections.abc import Iterator

from ...corpus.sentence import Report
from ...errors import InputError
from ...util.textio import read_lines
from ..passage import Passage
from ..settings import Settings
from ..splitting import split_text
from ..wrapping import MAX_RUN_LENGTH, group_lines

_FORMAT_PATTERNS = {
    "cupt": re.compile(r"# (global\.columns|(source_)?sent_id|text) =|# newdoc\b|1(-\d)?\t.*\t"),
    "jsonl": re.compile(r'\{\s*".*\}\s*$'),
    "vtt": re.compile(r"WEBVTT\b"),
    "html": re.compile(r"<!doctype html|<html[\s>]", re.IGNORECASE),
}


def read_text(path: str, settings: Settings, report: Report) -> Iterator[Passage]:
    """Yield a passage for each line of `path`, or for each run of wrapped lines."""
    needs_format_check = not settings.source_format
    for run in group_lines(read_lines(path), settings.lines):
        number, first_line = run[0]
        if needs_format_check:
            _check_format(path, number, first_line)
        needs_format_check, offset, line_number = False, 0, number
        for text in split_text("\n".join(line for _, line in run), MAX_RUN_LENGTH):
            fields = {"line": number, "offset": offset} if offset else {"line": number}
            yield Passage(text, path, line_number, fields, keep_breaks=False, has_source_lines=True)
            offset += len(text)
            line_number += text.count("\n")


def _check_format(path: str, number: int, line: str) -> None:
    for format, pattern in _FORMAT_PATTERNS.items():
        if pattern.prefixmatch(line):
            message = f"this looks like {format}: give --from {format} or text"
            raise InputError(path, number, message)
