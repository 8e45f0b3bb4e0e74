"""Files of one word a line, in which an empty line ends a sentence."""

from collections.abc import Callable, Iterator, Sequence

from ..errors import InputError
from ..util.textio import StrPath, read_lines
from .sentence import Report, Sentence, describe_wrong_width, trim_row

MAX_SENTENCE_LINES = 1_000_000

type Block = tuple[int, list[str]]


def is_row(line: str) -> bool:
    """Return whether `line` is neither empty nor a comment."""
    return line[:1] not in ("", "#")


def read_blocks(path: StrPath, is_row: Callable[[str], bool] = is_row) -> Iterator[Block]:
    """Yield each sentence's first line number and its lines, including the closing empty ones.

    Comments without rows join the next sentence or, at the end of the file, the last.
    """
    closed: Block | None = None
    start, lines, has_rows = 1, list[str](), False
    for number, line in read_lines(path):
        line = line.removeprefix("\ufeff")  # Concatenated files have a BOM on a later line.
        if not line or line.isspace():
            line = ""
            if not lines:
                start += 1
                continue
        elif has_rows and not lines[-1]:
            closed, start, lines, has_rows = (start, lines), number, [], False
        if not has_rows and is_row(line):
            has_rows = True
            if closed:
                yield closed
                closed = None
        lines.append(line)
        if number - start >= MAX_SENTENCE_LINES:
            raise InputError(path, start, f"a sentence of over {MAX_SENTENCE_LINES:,} lines")
    if closed:
        start, lines = closed[0], closed[1] + lines
    if lines:
        yield start, [*lines, ""] if lines[-1] else lines


def read_table(
    path: StrPath,
    columns: Sequence[str],
    parse: Callable[[int, list[list[str]]], Sentence],
    report: Report,
) -> Iterator[Sentence]:
    """Read a format without comments. `parse` gets a sentence's first line number and its rows."""
    width, form_index = len(columns), columns.index("FORM")
    for start, lines in read_blocks(path, is_row=bool):
        rows = [trim_row(line, width).split("\t") for line in lines if line]
        try:
            for number, row in enumerate(rows, start):
                if len(row) != width:
                    raise InputError(path, number, describe_wrong_width(width, row))
                if not row[form_index]:
                    raise InputError(path, number, "FORM is empty")
            sentence = parse(start, rows)
        except InputError as error:
            report(error)
        else:
            yield sentence
