"""CUPT (CoNLL-U Plus with a PARSEME:MWE column) and plain CoNLL-U."""

import re
from collections.abc import Iterable, Iterator

from ..errors import InputError
from ..util.textio import StrPath, write_chunks
from .blocks import is_row, read_blocks
from .sentence import CONLLU_COLUMNS, CUPT_COLUMNS, MWE, Report, Sentence, raise_error

_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")


def read_cupt(
    path: StrPath, report: Report = raise_error, *, require_header: bool = False
) -> Iterator[Sentence]:
    """Yield the sentences of the CUPT or CoNLL-U file `path`.

    Columns are named by `# global.columns`. Without it they are the ten of CoNLL-U, and the MWE
    codes if there is an eleventh. `require_header` makes it an error if line 1 does not name
    them. See `Sentence` for `report`.
    """
    columns: tuple[str, ...] = ()
    for start, lines in read_blocks(path):
        if require_header and (start > 1 or not _HEADER.prefixmatch(lines[0])):
            report(InputError(path, 1, "the first line must be # global.columns = ..."))
        require_header = False
        first_row = next((i for i, line in enumerate(lines) if is_row(line)), len(lines))
        for i, comment in enumerate(lines[:first_row]):
            if header := _HEADER.prefixmatch(comment):
                named = _parse_header(header[1], path, start + i)
                if i == 0 and named != columns:
                    lines, start, first_row = lines[1:], start + 1, first_row - 1
                columns = named
        if first_row == len(lines):
            continue
        if not columns:
            tab_counts = lines[first_row].count("\t"), lines[first_row].rstrip().count("\t")
            columns = CONLLU_COLUMNS if len(CONLLU_COLUMNS) - 1 in tab_counts else CUPT_COLUMNS
        sentence = Sentence(columns, lines, path, start, report)
        if len(sentence):
            yield sentence
        else:
            report(sentence.make_error(first_row, "a sentence without a word"))


def _parse_header(names: str, path: StrPath, line: int) -> tuple[str, ...]:
    columns = tuple(names.split())
    if not {"ID", "FORM"} <= set(columns) or len(set(columns)) < len(columns):
        raise InputError(path, line, "global.columns must name ID and FORM, and no column twice")
    return columns


def format_cupt(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Yield the text of a CUPT file in chunks.

    A sentence from another format gets the comments that CUPT requires and, if it has no MWE
    column, a blind one.
    """
    columns: tuple[str, ...] = ()
    for sentence in sentences:
        if MWE not in sentence.columns:
            sentence = sentence.with_columns((*sentence.columns, MWE))
        if sentence.columns != columns:
            columns = sentence.columns
            yield _format_header(columns)
        lines = sentence.lines if sentence.is_cupt_source else sentence.complete_comments()
        text = "\n".join(lines) + "\n"
        if "global.columns" in text:  # Repeated in mid-file, it must name the columns written.
            text = "".join(
                _format_header(columns) if _HEADER.prefixmatch(line) else line + "\n"
                for line in lines
            )
        yield text
    if not columns:
        yield _format_header(CUPT_COLUMNS)


def _format_header(columns: tuple[str, ...]) -> str:
    return f"# global.columns = {' '.join(columns)}\n"


def write_cupt(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Write `sentences` to the CUPT file `path`, atomically."""
    write_chunks(format_cupt(sentences), path)


def format_conllu(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Yield the text of a CoNLL-U file in chunks. Its ten columns omit the expressions."""
    for sentence in sentences:
        yield "\n".join(strip_header(sentence.with_columns(CONLLU_COLUMNS))) + "\n"


def strip_header(sentence: Sentence) -> list[str]:
    """Return `sentence.lines` without `# global.columns`, which some corpora repeat."""
    return [line for line in sentence.lines if not _HEADER.prefixmatch(line)]
