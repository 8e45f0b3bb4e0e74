"""An evaluation as the official script's report, or as JSON."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from .counts import Counts
from .diversity import DIVERSITY, measure_diversity
from .scores import (
    CATEGORY,
    CONTINUITY,
    DIMSUM,
    GLOBAL,
    LENGTH,
    MWE_BASED,
    SEEN,
    VARIATION,
    Evaluation,
    Line,
)

_KEYS = {
    GLOBAL: "global",
    CATEGORY: "category",
    CONTINUITY: "continuity",
    LENGTH: "length",
    SEEN: "seen",
    VARIATION: "variation",
    DIMSUM: "dimsum",
}


def format_report(evaluation: Evaluation, *, diversity: bool = False, dimsum: bool = False) -> str:
    """The text that `evaluate.py` prints, byte for byte. Further measures follow it."""
    blocks: dict[str, list[str]] = {title: [] for title in evaluation.blocks}
    for line in evaluation.list_lines():
        counts = evaluation.get_total(line)
        if line.subset and line.measure == MWE_BASED:
            whole = evaluation.get_total(_get_parent_line(line))
            gold, predicted = (
                _format_fraction(counts.gold, whole.gold),
                _format_fraction(counts.predicted, whole.predicted),
            )
            blocks[line.block].append(
                f"{line.subset}: MWE-proportion: gold={gold} pred={predicted}"
            )
        precision, recall, f = _compute_scores(line, counts)
        blocks[line.block].append(
            f"{line}: P={counts.correct}/{counts.predicted}={precision:.4f} "
            f"R={counts.found}/{counts.gold}={recall:.4f} "
            f"F={format(f, '.2%' if line.block == DIMSUM else '.4f')}"
        )
    if not dimsum:
        del blocks[DIMSUM]
    if diversity:
        measures = measure_diversity(evaluation).items()
        blocks[DIVERSITY] = [f"{name}: {format_number(value)}" for name, value in measures]
    return format_blocks(blocks)


def format_blocks(blocks: Mapping[str, Iterable[str]]) -> str:
    return "".join("\n* ".join([f"## {title}", *lines]) + "\n\n" for title, lines in blocks.items())


def format_number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:{'d' if isinstance(value, int) else '.4f'}}"


def report_data(
    evaluation: Evaluation, *, diversity: bool = False, dimsum: bool = False
) -> dict[str, Any]:
    """The report's figures, unrounded, as plain data for JSON. An undefined score is None."""
    data: dict[str, Any] = {"sentences": evaluation.size}
    data.update({_KEYS[title]: {} for title in evaluation.blocks})
    for line in evaluation.list_lines():
        counts, entry = evaluation.get_total(line), data[_KEYS[line.block]]
        if line.subset:
            entry = entry.setdefault(line.subset, {})
        scores = [None if math.isnan(score) else score for score in _compute_scores(line, counts)]
        entry[line.measure] = dict(zip("prf", scores, strict=True)) | counts._asdict()
    if not dimsum:
        del data["dimsum"]
    if diversity:
        data["diversity"] = measure_diversity(evaluation)
    return data


def _compute_scores(line: Line, counts: Counts) -> tuple[float, float, float]:
    """Where PARSEME's script gives 0 for want of a denominator, DiMSUM's gives NaN."""
    if line.block != DIMSUM:
        return counts.precision, counts.recall, counts.f
    defined = counts.predicted and counts.gold and counts.correct + counts.found
    return (
        counts.precision if counts.predicted else math.nan,
        counts.recall if counts.gold else math.nan,
        counts.f if defined else math.nan,
    )


def _get_parent_line(line: Line) -> Line:
    if line.block == VARIATION:
        return Line(SEEN, "Seen-in-train", MWE_BASED)
    return Line(GLOBAL, "", MWE_BASED)


def _format_fraction(part: int, whole: int) -> str:
    return f"{part}/{whole}={part / (whole or 1):.0%}"
