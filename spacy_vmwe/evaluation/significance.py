"""The paired bootstrap of Berg-Kirkpatrick et al. (2012), as Ramisch et al. (2023) apply it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import batched, combinations
from typing import Any, NamedTuple

import numpy as np

from ..errors import VmweError
from ..util.textio import StrPath
from .counts import compute_scores
from .pairing import Source
from .scores import DIMSUM, MWE_BASED, Evaluation, Line, SentenceCounts, evaluate_systems
from .tables import format_markdown_table

ALPHA = 0.05
DRAWS = 10_000
MAX_DRAWS = 10_000_000
# A system that wins on all of k sentences does so by chance once in 2**k times, which is under
# ALPHA only from 5. On fewer, as in a rare category, the bootstrap can still give p = 0.
MIN_DIFFERING = 5

_STATISTICS = {"P": "precision", "R": "recall", "F": "f"}
_DRAW_BATCH_SIZE = 10_000
_TOLERANCE = 1e-12  # Closer scores differ by rounding error alone.


class Comparison(NamedTuple):
    """Two systems on one measure. `low` and `high` bound the difference's 95% interval."""

    measure: str
    better: str
    worse: str
    better_score: float
    worse_score: float
    difference: float
    low: float
    high: float
    p_value: float
    differing_sentences: int
    significant: bool


def compare(
    gold: Source,
    systems: Mapping[str, Source],
    train: StrPath | Iterable[Source] = (),
    measures: Sequence[str] = (MWE_BASED,),
    *,
    draws: int = DRAWS,
    seed: int = 0,
    holm: bool = False,
) -> list[Comparison]:
    """Score the named `systems` against `gold`, and call `compare_evaluations` on them."""
    evaluations = evaluate_systems(gold, systems, train)
    return compare_evaluations(evaluations, measures, draws=draws, seed=seed, holm=holm)


def compare_evaluations(
    systems: Mapping[str, Evaluation],
    measures: Sequence[str] = (MWE_BASED,),
    *,
    draws: int = DRAWS,
    seed: int = 0,
    holm: bool = False,
) -> list[Comparison]:
    """Test every pair of evaluations on the same gold, the better of each pair first.

    A measure is named like a line of the report, with P, R or F after it: `VID: Tok-based R`.
    `MWE-based` and `F` may be left out. `all` means F on every line of the official report.
    With `holm`, the p-values of all returned comparisons are corrected together.
    """
    if len(systems) < 2:
        raise VmweError("a comparison needs two systems or more")
    if len({evaluation.size for evaluation in systems.values()}) > 1:
        raise VmweError("the systems were not evaluated on the same sentences")
    if not 1 <= draws <= MAX_DRAWS or seed < 0:
        raise VmweError(f"draws must be from 1 to {MAX_DRAWS:,}, and the seed 0 or more")
    first, *others = systems.values()
    lines = first.list_lines(category for other in others for category in other.categories)
    results = []
    for line, statistic in [*find_measures(name, lines) for name in measures]:
        scores = {x: getattr(systems[x].get_total(line), _STATISTICS[statistic]) for x in systems}
        for better, worse in combinations(sorted(scores, key=lambda name: -scores[name]), 2):
            counts = stack_counts([systems[better], systems[worse]], line)
            difference = scores[better] - scores[worse]
            sampled = compute_scores(sample_counts(counts, draws, np.random.default_rng(seed)))
            differences = sampled[statistic][:, 0] - sampled[statistic][:, 1]
            low, high, p_value = summarize_differences(differences, difference)
            differing = int((counts[:, 0] != counts[:, 1]).any(axis=1).sum())
            results.append(
                Comparison(
                    *(f"{line} {statistic}", better, worse, scores[better], scores[worse]),
                    *(difference, low, high, p_value, differing),
                    significant=p_value < ALPHA and differing >= MIN_DIFFERING,
                )
            )
    return adjust_holm(results, draws) if holm else results


def adjust_holm(comparisons: Sequence[Any], draws: int) -> list[Any]:
    """Return the named tuples `comparisons` with Holm's `p_value`, and `significant` updated.

    A p-value of 0 counts as 1 / `draws`, the resolution of the bootstrap.
    """
    adjusted, p_value = list(comparisons), 0.0
    for rank, index in enumerate(sorted(range(len(adjusted)), key=lambda i: adjusted[i].p_value)):
        row = adjusted[index]
        p_value = min(max(p_value, (len(adjusted) - rank) * max(row.p_value, 1 / draws)), 1.0)
        is_significant = row.significant and p_value < ALPHA
        adjusted[index] = row._replace(p_value=p_value, significant=is_significant)
    return adjusted


def format_p_value(p_value: float, draws: int = DRAWS) -> str:
    """Return `p_value` to four decimals, or the resolution of `draws` draws as an upper bound."""
    return f"{p_value:.4f}" if p_value >= 1e-4 else f"< {max(1 / draws, 1e-4):.4f}"


def format_comparisons(comparisons: Iterable[Comparison], draws: int = DRAWS) -> str:
    """Return `comparisons`, which were computed from `draws` draws, as a Markdown table."""
    header = [
        "Measure",
        "A",
        "B",
        "Score A",
        "Score B",
        "A - B",
        "95% interval",
        "p",
        "Significant",
    ]
    rows = [
        [
            *(row.measure, row.better, row.worse),
            *(f"{score:.4f}" for score in (row.better_score, row.worse_score, row.difference)),
            f"{row.low:+.4f} to {row.high:+.4f}",
            format_p_value(row.p_value, draws),
            "yes" if row.significant else "no (too few cases)" if row.p_value < ALPHA else "no",
        ]
        for row in comparisons
    ]
    return format_markdown_table(header, rows)


def find_measures(name: str, lines: list[Line]) -> list[tuple[Line, str]]:
    """Return those of `lines` that the measure `name` selects, each with its statistic."""
    if name == "all":
        return [(line, "F") for line in lines if line.block != DIMSUM]
    # Exact spellings first, since two categories may differ only in case or punctuation.
    for simplify in (str, lambda text: re.sub(r"[\W_]", "", text).lower()):
        for statistic, suffix in [("F", ""), *((x, f" {x}") for x in _STATISTICS)]:
            for line in lines:
                titles = [str(line), line.subset] if line.measure == MWE_BASED else [str(line)]
                if any(simplify(title + suffix) == simplify(name) for title in titles):
                    return [(line, statistic)]
    known = ", ".join(dict.fromkeys(line.subset or line.measure for line in lines))
    hint = " (seen and unseen need training files)" if "train" in name or "seen" in name else ""
    raise VmweError(f"unknown measure {name!r}{hint}; use all, or one of {known}")


def stack_counts(runs: Sequence[SentenceCounts], line: Line) -> np.ndarray:
    """Return the fields of `Counts` on `line`, with shape (sentences, runs, 4)."""
    counts = np.zeros((runs[0].size, len(runs), 4), dtype=np.int32)
    for index, run in enumerate(runs):
        if by_sentence := run.by_sentence.get(line):
            counts[list(by_sentence), index] = list(by_sentence.values())
    return counts


def sample_counts(counts: np.ndarray, draws: int, random: np.random.Generator) -> np.ndarray:
    """Resample the sentences of `counts`, (sentences, runs, 4), and sum them: (draws, runs, 4).

    Sentences with equal counts are interchangeable, so the multiplicity of each distinct row is
    drawn from a multinomial distribution. The cost then hardly grows with the corpus.
    """
    if not len(counts):
        return np.zeros((draws, *counts.shape[1:]))
    rows, frequencies = np.unique(counts.reshape(len(counts), -1), axis=0, return_counts=True)
    sums = [
        random.multinomial(len(counts), frequencies / len(counts), len(batch)) @ rows.astype(float)
        for batch in batched(range(draws), _DRAW_BATCH_SIZE, strict=False)
    ]
    return np.concatenate(sums).reshape(draws, *counts.shape[1:])


def summarize_differences(sampled: np.ndarray, observed: float) -> tuple[float, float, float]:
    """Return the bounds of the 95% interval of `sampled`, and the p-value of `observed`."""
    low, high = np.quantile(sampled, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    if abs(observed) <= _TOLERANCE:
        return low, high, 1.0  # No draw exceeds twice zero, so the formula would give p = 0.
    return low, high, float(np.mean(np.sign(observed) * sampled > 2 * abs(observed) + _TOLERANCE))
