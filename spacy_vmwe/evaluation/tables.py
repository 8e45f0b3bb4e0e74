"""Formats tables as Markdown, CSV and LaTeX. Text in a cell is never interpreted as markup."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from statistics import mean, stdev
from typing import NamedTuple

# An underscore inside a word and a `<` before a space mean nothing in Markdown.
_MARKDOWN_MARKUP = re.compile(r"[\\`*|\[\]&~$]|<(?! )|(?<![^\W_])_|_(?![^\W_])")
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$", "–": "--", "[": "{[}", "*": "{*}"}
)
_FORMULA_PREFIXES = ("=", "+", "-", "@")
MISSING = "–"


class Scores(NamedTuple):
    """A cell with one score for each seed, in percent. Without `is_seeded` there is at most one."""

    values: Sequence[float]
    is_seeded: bool = True

    def __str__(self) -> str:
        """The mean, the sample standard deviation and, in parentheses, the number of seeds."""
        if not self.values:
            return MISSING
        deviation = f" ± {stdev(self.values):.1f}" if len(self.values) > 1 else ""
        return f"{mean(self.values):.1f}{deviation}" + f" ({len(self.values)})" * self.is_seeded


def escape_markdown(value: object) -> str:
    """Return `value` as one line of Markdown that renders as its text."""
    return _MARKDOWN_MARKUP.sub(r"\\\g<0>", _replace_unprintable(value))


def escape_spreadsheet_cell(text: str) -> str:
    """Return `text` on one line, with an apostrophe first if it would be read as a formula."""
    text = _replace_unprintable(text).strip()
    return f"'{text}" if text.startswith(_FORMULA_PREFIXES) else text


def format_markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table whose columns also line up in a terminal."""
    cells = [[escape_markdown(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |\n" for row in cells)


def format_latex_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a `tabular` environment, which needs the booktabs package."""
    first, *lines = (
        " & ".join(_replace_unprintable(cell).translate(_LATEX_ESCAPES) for cell in row) + r" \\"
        for row in (header, *rows)
    )
    begin = rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}"
    parts = [begin, r"\toprule", first, r"\midrule", *lines, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(parts) + "\n"


def format_csv_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ","
) -> str:
    """Return CSV. A column of `Scores` becomes three: the mean, `std` and `seeds`."""
    rows = list(rows)
    names: list[object] = []
    for index, name in enumerate(header):
        has_scores = bool(rows) and isinstance(rows[0][index], Scores)
        names += [name, f"{name} std", f"{name} seeds"] if has_scores else [name]
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(
        [*_get_csv_fields(cell) for cell in row] for row in (names, *rows)
    )
    return stream.getvalue()


TABLE_FORMATS: dict[str, Callable[[Sequence[str], Iterable[Sequence[object]]], str]] = {
    "md": format_markdown_table,
    "csv": format_csv_table,
    "tex": format_latex_table,
}


def _get_csv_fields(cell: object) -> list[object]:
    if not isinstance(cell, Scores):
        return [escape_spreadsheet_cell(cell) if isinstance(cell, str) else cell]
    count = len(cell.values)
    return [
        round(mean(cell.values), 4) if count else "",
        round(stdev(cell.values), 4) if count > 1 else "",
        count if cell.is_seeded else "",
    ]


def _replace_unprintable(value: object) -> str:
    # The zero-width joiners are part of the spelling in Persian and other scripts.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in str(value))
