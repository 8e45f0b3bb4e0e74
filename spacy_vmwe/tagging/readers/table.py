"""CSV and TSV, through the standard library's `csv`."""

import csv
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from ...corpus.sentence import Report, quote_value
from ...errors import InputError
from ...util.textio import read_lines
from ..passage import MAX_TEXT_LENGTH, Passage, choose_unused_name
from ..settings import Settings

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"  # For a table of one column, whose cells may contain any of the others.
_MAX_HEADER_LINE = 20  # Spreadsheets often have a title and notes above the header.
_MAX_HEADER_LENGTH = 1_000_000  # Characters. Under the field size limit, past which `csv` raises.


class _Header(NamedTuple):
    delimiter: str
    names: list[str]
    text_index: int


def read_table(path: str, settings: Settings, report: Report) -> Iterator[Passage]:
    """Yield a passage for the column `settings.text_field` of each row of `path`."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_LENGTH))
    with closing(read_lines(path)) as lines:
        if header := _find_header(lines, path, settings.text_field):
            yield from _read_passages(lines, header, path, settings, report)


def _read_passages(
    lines: Iterator[tuple[int, str]], header: _Header, path: str, settings: Settings, report: Report
) -> Iterator[Passage]:
    delimiter, names, text_index = header
    for number, row in _read_rows(lines, delimiter, path, report):
        if not any(cell.strip() for cell in row):
            continue
        if len(row) <= text_index or any(cell.strip() for cell in row[len(names) :]):
            message = (
                f"expected {len(names)} cells, found {len(row)}; quote each cell that contains "
                f"{delimiter!r} or a line break"
            )
            report(InputError(path, number, message))
            continue
        cells = dict(zip(names, row + [""] * (len(names) - len(row)), strict=False))
        # A delimiter at the end of the header adds a column without a name or values.
        columns = {name: value for name, value in cells.items() if name or value}
        text = columns.pop(settings.text_field)
        fields: dict[str, object] = {"line": number}
        fields |= {choose_unused_name(name, {"vmwes"}): value for name, value in columns.items()}
        yield Passage(text, path, number, fields, columns, settings.lines)


def _find_header(lines: Iterator[tuple[int, str]], path: str, text_field: str) -> _Header | None:
    """Consume `lines` up to the header, and return it, or None for a file without content.

    The header is the first line in which some delimiter yields a cell equal to `text_field`,
    unless a row of equal width precedes it.
    """
    preamble: list[tuple[int, str]] = []
    for number, line in islice(lines, _MAX_HEADER_LINE):
        for delimiter in _NO_DELIMITER + _DELIMITERS:
            names = _split_line(line, delimiter)
            indices = [i for i, name in enumerate(names) if name == text_field] or [
                i for i, name in enumerate(names) if name.casefold() == text_field.casefold()
            ]
            # Below such a row, "text" is a value, as in a column of message types.
            if not indices or any(_is_row(x, delimiter, len(names)) for _, x in preamble):
                continue
            if len(indices) > 1:
                raise InputError(path, number, f"{len(indices)} columns are named {text_field!r}")
            names[indices[0]] = text_field
            return _Header(delimiter, _make_names_unique(names), indices[0])
        if line.strip():
            preamble.append((number, line))
    for number, line in preamble[:1]:
        message = f"no column {text_field!r} in {quote_value(line)}; --text-field names one"
        raise InputError(path, number, message)
    return None


def _split_line(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line[:_MAX_HEADER_LENGTH]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _is_row(line: str, delimiter: str, width: int) -> bool:
    """Return whether `line` has `width` cells, most of them filled, unlike a padded title."""
    cells = _split_line(line, delimiter)
    return len(cells) == width > 1 and sum(map(bool, cells)) > width / 2


def _make_names_unique(names: list[str]) -> list[str]:
    """Append its 1-based position to each name that an earlier column has."""
    unique: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        unique[choose_unused_name(f"{name}_{position}" if name in unique else name, unique)] = None
    return list(unique)


def _read_rows(
    lines: Iterator[tuple[int, str]], delimiter: str, path: str, report: Report
) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line number and the cells of each row in `lines`."""
    consumed: list[tuple[int, str]] = []

    def record_lines() -> Iterator[str]:
        for item in lines:
            consumed.append(item)
            yield item[1] + "\n"

    is_quoting_optional = delimiter in ("\t", _NO_DELIMITER)
    reader = csv.reader(
        record_lines(), delimiter=delimiter, strict=True, skipinitialspace=not is_quoting_optional
    )
    while True:
        consumed.clear()
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(consumed) > 1 or not is_quoting_optional:
                message = f"invalid quoting up to line {consumed[-1][0]} ({error})"
                report(InputError(path, consumed[0][0], message))
                continue
            row = consumed[0][1].split(delimiter)  # Unquoted text that starts with a quotation.
        yield consumed[0][0], row
