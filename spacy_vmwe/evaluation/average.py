"""The macro average over languages, as `average_of_evaluations.py` computes it.

That script reads printed reports, so it averages rounded values. Published figures depend on it.
"""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable

from ..corpus.sentence import quote_value
from ..errors import InputError, VmweError
from ..util.textio import StrPath, read_lines
from .counts import compute_harmonic_mean
from .diversity import DIVERSITY
from .official import format_blocks
from .scores import DIMSUM

OPERATIONS = ("avg", "avg+stddev", "list")

_SCORES = re.compile(r"\* (.+): P=\d+/\d+=(\d\.\d+) R=\d+/\d+=(\d\.\d+) F=(\d\.\d+)")
_PROPORTIONS = re.compile(r"\* (.+: MWE-proportion): gold=\d+/\d+=(\d+)% pred=\d+/\d+=(\d+)%")
_NO_SINGLE_TOKENS = "* Single-token: MWE-proportion: gold=0/"

type Report = dict[str, dict[str, tuple[float, ...]]]


def average_reports(
    paths: Iterable[StrPath], operation: str = "avg", *, published: bool = False
) -> str:
    """Average the reports of `evaluate` at `paths`, line by line, with one of `OPERATIONS`.

    With `published`, a language without gold single-token expressions stays out of the lines on
    them, as in the shared tasks' result tables.
    """
    if operation not in OPERATIONS:
        raise VmweError(f"unknown operation {operation!r}; use one of {', '.join(OPERATIONS)}")
    with_block: Counter[str] = Counter()
    blocks: dict[str, dict[str, list[tuple[float, ...]]]] = defaultdict(lambda: defaultdict(list))
    reports = [_read_report(path, published) for path in paths]
    # The published reports of edition 1.2 say `traindev` where the script prints `train`.
    is_mixed = len({"-traindev" in "".join(report) for report in reports}) > 1
    suffix = "-train" if is_mixed else "-traindev"
    for report in reports:
        for original_title, lines in report.items():
            with_block[title := original_title.replace("-traindev", suffix)] += 1
            for name, values in lines.items():
                blocks[title][name.replace("-traindev", suffix)].append(values)
    return format_blocks(
        {
            title: [
                f"{name}: {_summarize_rows(rows, operation)}  @({len(rows)}/{report_count})"
                for name, rows in blocks[title].items()
            ]
            for title, report_count in with_block.items()
        }
    )


def _read_report(path: StrPath, published: bool) -> Report:
    report: Report = {}
    title, skip_single = "", False
    for number, text in read_lines(path):
        text = text.rstrip()
        skip_single |= published and text.startswith(_NO_SINGLE_TOKENS)
        if text.startswith("## "):
            title = text[3:]
            if title in report:
                raise InputError(path, number, "a second report begins; give each its own file")
            report[title] = {}
        elif not text or title in (DIMSUM, DIVERSITY):
            continue
        elif not title or not (parts := _SCORES.fullmatch(text) or _PROPORTIONS.fullmatch(text)):
            raise InputError(
                path, number, f"not a line of an evaluation report: {quote_value(text)}"
            )
        elif not (skip_single and text.startswith("* Single-token: ")):
            report[title][parts[1]] = tuple(map(float, parts.groups()[1:]))
    if not any(report.values()):
        raise InputError(path, None, "no scores in this file")
    return {title: lines for title, lines in report.items() if title not in (DIMSUM, DIVERSITY)}


def _summarize_rows(rows: list[tuple[float, ...]], operation: str) -> str:
    columns = list(zip(*rows, strict=True))
    texts = [_combine_values(column, operation) for column in columns]
    if len(columns) == 2:
        return "gold={}% pred={}%".format(*texts)
    if operation != "list":
        precision, recall = (float(_combine_values(column, "avg")) for column in columns[:2])
        texts[2] = f"{compute_harmonic_mean(precision, recall):.4f}"
    return "P={} R={} F={}".format(*texts)


def _combine_values(values: tuple[float, ...], operation: str) -> str:
    if operation == "list":
        return "[" + ",".join(f"{value:.4f}" for value in values) + "]"
    mean = f"{sum(values) / len(values):.4f}"
    if operation == "avg":
        return mean
    return f"{mean}(±{statistics.stdev(values) if len(values) > 1 else math.inf:.4f})"
