"""Writes the tables of an experiment in every format."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import VmweError
from ..evaluation.results import Results, Table, build_difference_table
from ..evaluation.tables import TABLE_FORMATS, Scores
from ..util.files import write_text
from ..util.output_policy import OutputDirectory


def check_table_outputs(directory: Path, measures: Sequence[str], force: bool = False) -> None:
    """Raise `VmweError` if `write_tables` would replace a file against the output policy."""
    stems = [*_get_stems(measure) for measure in measures]
    if len(set(stems)) < len(stems):
        raise VmweError("a measure is given twice")
    names = [f"{stem}.{extension}" for stem in stems for extension in TABLE_FORMATS]
    OutputDirectory(directory, force=force).check(names)


def write_tables(
    directory: Path,
    results: Results,
    measures: Sequence[str],
    published: Mapping[str, float],
    *,
    draws: int,
    holm: bool = False,
    force: bool = False,
) -> list[Table]:
    """Write the scores and the significance tests of `measures`, and return the score tables.

    `published` adds rows that have only an average to the first table. A table without rows is
    not written, and its previous files are deleted.
    """
    output, score_tables = OutputDirectory(directory, force=force), []
    for index, measure in enumerate(measures):
        header, rows = results.build_table(measure)
        for name, score in published.items() if rows and not index else ():
            rows.append([name, *[Scores([], False)] * (len(header) - 2), Scores([score], False)])
        differences = results.compare(measure=measure, draws=draws, holm=holm)
        tables = (header, rows), build_difference_table(differences, draws)
        for stem, table in zip(_get_stems(measure), tables, strict=True):
            for extension, format_table in TABLE_FORMATS.items():
                if not table[1]:
                    output.remove(f"{stem}.{extension}")
                    continue
                with output.write(f"{stem}.{extension}") as path:
                    write_text(path, format_table(*table))
        score_tables += [tables[0]] if rows else []
    return score_tables


def _get_stems(measure: str) -> tuple[str, str]:
    stem = re.sub(r"\W+", "-", measure).strip("-").lower()
    return stem, f"{stem}.significance"
