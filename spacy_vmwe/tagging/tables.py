"""Tables for spreadsheets: the occurrences and the frequency list."""

import csv
import io
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from spacy.tokens import Span

from ..corpus.json_fields import iterate_fields
from ..corpus.sentence import Sentence
from ..errors import VmweError
from ..spans import get_span_headword, get_span_lemma, get_span_score, get_span_tokens
from ..util.terminal import escape_control_characters
from ..util.textio import StrPath, get_extension, write_chunks
from .counts import Frequencies
from .passage import Passage, choose_unused_name
from .stream import Tagged

OCCURRENCE_COLUMNS = (
    *("file", "location", "sentence", "members"),
    *("key", "headword", "category", "score"),
)
FREQUENCY_COLUMNS = ("count", "lemma", "categories", "per_million", "headword")
MAX_COLUMNS = 1_000

_MAX_CONTEXT = 100  # Tokens of the sentence on each side of an expression.
_FORMULA_PREFIXES = tuple("=+-@＝＋－＠")
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)*([eE][+-]?[0-9]+)?%?")


def write_occurrences(
    tagged: Iterable[Tagged], path: StrPath, format: str, text_field: str
) -> None:
    """Write a row for each expression in `tagged` to `path`. `format` is "csv" or "tsv".

    The input's own columns or JSON fields, other than `text_field`, follow `OCCURRENCE_COLUMNS`.
    """
    extra_names: dict[str, None] = {}
    # The header depends on all records, so the rows wait in a temporary file.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for item in tagged:
            for row, extra in _build_occurrence_rows(item, text_field):
                extra_names |= dict.fromkeys(extra)
                if len(extra_names) > MAX_COLUMNS:
                    message = f"over {MAX_COLUMNS:,} columns for one table; give --to jsonl"
                    raise VmweError(f"{item.passage.location}: {message}")
                spool.write(json.dumps([row, extra]) + "\n")
        spool.seek(0)
        header = dict.fromkeys(OCCURRENCE_COLUMNS)
        for name in extra_names:
            header[choose_unused_name(name, header)] = None
        rows = (
            [*row, *(extra.get(name, "") for name in extra_names)]
            for row, extra in map(json.loads, spool)
        )
        _write_table(chain([[*header]], rows), path, format)


def _build_occurrence_rows(
    item: Tagged, text_field: str
) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Yield the values of `OCCURRENCE_COLUMNS` and of the other columns, for each expression."""
    passage, spans = item.passage, item.doc.spans[item.key]
    if not spans:
        return
    extra = _get_input_columns(passage, text_field)
    for span in spans:
        times = {}
        if passage.cues:
            first = next(cue for cue in passage.cues if span.start_char < cue.end)
            last = next(cue for cue in passage.cues if span.end_char <= cue.end)
            location, times = first.start_time, {"start_time": first.start_time}
            times["end_time"] = last.end_time
        elif passage.has_source_lines and isinstance(passage.content, str) and passage.number:
            location = str(passage.number + passage.content.count("\n", 0, span.start_char))
        else:
            location = str(passage.number)
        members = " ".join(token.text for token in get_span_tokens(span))
        key = get_span_lemma(span)
        row = [passage.path, location, _get_sentence_text(span), " ".join(members.split()), key]
        row += [get_span_headword(span), span.label_, str(get_span_score(span))]
        yield row, extra | times


def _get_input_columns(passage: Passage, text_field: str) -> dict[str, str]:
    if isinstance(passage.content, Sentence):
        return {"id": passage.content.name}
    if not passage.json_line:
        return dict(passage.columns)
    return {
        name: value if isinstance(value, str) else "" if value is None else source
        for name, _, value, source in iterate_fields(passage.json_line)
        if name != text_field
    }


def _get_sentence_text(span: Span) -> str:
    doc, start, end = span.doc, span.start, span.end
    while start > max(span.start - _MAX_CONTEXT, 0) and not doc[start].is_sent_start:
        start -= 1
    while end < min(span.end + _MAX_CONTEXT, len(doc)) and not doc[end].is_sent_start:
        end += 1
    return " ".join(doc[start:end].text.split())


def write_frequencies(frequencies: Frequencies, path: StrPath) -> None:
    """Write a row for each key, the most frequent first: as CSV to a `.csv` `path`, else as TSV."""
    categories = _group_by_key(frequencies.categories)
    headwords = _group_by_key(frequencies.headwords)
    totals = {
        key: sum(frequencies.categories[key, c] for c in categories[key]) for key in categories
    }
    rows = (
        [
            str(total),
            key,
            " ".join(categories[key]),
            f"{total / frequencies.word_count * 1e6:.2f}",
            headwords[key][0],
        ]
        for key, total in sorted(totals.items(), key=lambda item: (-item[1], item[0]))
    )
    format = "csv" if get_extension(path) == ".csv" else "tsv"
    _write_table(chain([FREQUENCY_COLUMNS], rows), path, format)


def _group_by_key(counts: Counter[tuple[str, str]]) -> dict[str, list[str]]:
    """Return the second elements of the pairs in `counts` by the first, the most frequent first."""
    groups: dict[str, list[str]] = {}
    for key, value in sorted(counts, key=lambda pair: (-counts[pair], pair)):
        groups.setdefault(key, []).append(value)
    return groups


def _write_table(rows: Iterable[Sequence[str]], path: StrPath, format: str) -> None:
    def format_row(row: Sequence[str]) -> str:
        line = io.StringIO()
        dialect = "excel" if format == "csv" else "excel-tab"
        csv.writer(line, dialect, lineterminator="\n").writerow(map(_escape_cell, row))
        return line.getvalue()

    write_chunks(map(format_row, rows), path)


def _escape_cell(text: str) -> str:
    """Return `text` on one line, with an apostrophe if a spreadsheet would read it as a formula."""
    if not text.isprintable():
        # A file name that is not UTF-8 has surrogates.
        text = " ".join(text.encode(errors="backslashreplace").decode().split())
        text = escape_control_characters(text)
    is_formula = text.lstrip().startswith(_FORMULA_PREFIXES) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
