"""The scores of systems by languages and seeds, and the bootstrap over seeds and sentences."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..errors import VmweError
from .counts import compute_f_scores, compute_scores
from .scores import MWE_BASED, Line, SentenceCounts
from .significance import (
    ALPHA,
    DRAWS,
    MIN_DIFFERING,
    adjust_holm,
    find_measures,
    format_p_value,
    sample_counts,
    stack_counts,
    summarize_differences,
)
from .tables import Scores

AVERAGE = "Average"

# The seed of a system that has no randomness, such as a baseline, is None.
type RunsBySeed = dict[int | None, SentenceCounts]
type Table = tuple[list[str], list[list[object]]]


class Difference(NamedTuple):
    """The score of the system `first` minus that of `second`, in percent, on the set `scope`.

    `low` and `high` bound its 95% interval. `p_value` is one-sided, in the observed direction.
    """

    scope: str
    first: str
    second: str
    difference: float
    low: float
    high: float
    p_value: float
    significant: bool


class Results:
    """`runs[system][language][seed]` holds the counts of each finished run.

    A `measure` names a line of the report and P, R or F, as in `compare_evaluations`. Over several
    `languages` a score is PARSEME's macro average: F is the harmonic mean of mean P and mean R.
    """

    def __init__(self, systems: Iterable[str], languages: Iterable[str]) -> None:
        self.languages = list(languages)
        self.runs: dict[str, dict[str, RunsBySeed]] = {
            system: {language: {} for language in self.languages} for system in systems
        }

    @property
    def systems(self) -> list[str]:
        """The systems that have a finished run."""
        return [system for system, runs in self.runs.items() if any(runs.values())]

    def list_seeds(self, system: str, languages: Sequence[str]) -> list[int | None]:
        """Return the seeds of `system` that are finished for all `languages`."""
        first, *others = (self.runs.get(system, {}).get(language, {}) for language in languages)
        return [seed for seed in first if all(seed in runs for runs in others)]

    def get_scores(self, system: str, languages: Sequence[str], measure: str = MWE_BASED) -> Scores:
        """Return the score of each seed. Languages without such gold expressions are left out."""
        seeds = self.list_seeds(system, languages)
        if not seeds or not (resolved := self._resolve_measure(system, languages, measure)):
            return Scores([])
        line, statistic, languages = resolved
        counts = [[self.runs[system][x][seed].get_total(line) for seed in seeds] for x in languages]
        scores = 100 * _compute_macro_scores(np.array(counts))[statistic]
        return Scores(scores.tolist(), is_seeded=seeds != [None])

    def build_table(self, measure: str = MWE_BASED) -> Table:
        """Return the header and the rows of systems by languages, with the macro average."""
        scopes = self._list_scopes()
        return ["System", *scopes], [
            [system, *(self.get_scores(system, group, measure) for group in scopes.values())]
            for system in self.systems
        ]

    def compare(
        self,
        pairs: Iterable[tuple[str, str]] | None = None,
        scopes: Mapping[str, Sequence[str]] | None = None,
        measure: str = MWE_BASED,
        *,
        draws: int = DRAWS,
        seed: int = 0,
        holm: bool = False,
    ) -> list[Difference]:
        """Test each of `pairs` on each of `scopes`, where both systems have runs.

        The defaults are all pairs, on each language and on their average. A draw resamples each
        language's sentences, the same for all systems, and each system's seeds. With `holm`, the
        p-values are corrected in two families: the single languages, and the averages.
        """
        pairs = list(combinations(self.systems, 2) if pairs is None else pairs)
        bootstrap = _Bootstrap(self, draws, seed)
        families: dict[bool, list[Difference]] = {False: [], True: []}
        for scope, languages in (scopes or self._list_scopes()).items():
            for pair in pairs:
                if all(self.get_scores(system, languages, measure).values for system in pair):
                    resolved = self._resolve_measure(pair[0], languages, measure)
                    assert resolved
                    seeds = [self.list_seeds(system, languages) for system in pair]
                    difference = bootstrap.compare_pair(scope, pair, seeds, *resolved)
                    families[len(languages) > 1].append(difference)
        return [*(adjust_holm(rows, draws) if holm else rows) for rows in families.values()]

    def _list_scopes(self) -> dict[str, list[str]]:
        scopes = {language: [language] for language in self.languages}
        return scopes | {AVERAGE: self.languages} if len(scopes) > 1 else scopes

    def _resolve_measure(
        self, system: str, languages: Sequence[str], measure: str
    ) -> tuple[Line, str, list[str]] | None:
        """Return the line, the statistic and those of `languages` whose gold has that line."""
        categories = {
            *run.categories
            for by_language in self.runs.values()
            for runs in by_language.values()
            for run in runs.values()
        }
        runs = {
            language: next(iter(self.runs[system][language].values())) for language in languages
        }
        (line, statistic), *others = find_measures(
            measure, runs[languages[0]].list_lines(categories)
        )
        if others:
            raise VmweError(f"measure must name one line of the report, got {measure!r}")
        scored = [language for language, run in runs.items() if run.get_total(line).gold]
        return (line, statistic, scored) if scored else None


class _Bootstrap:
    """Resamples each language once for all runs, so that the draws of any two are paired."""

    def __init__(self, results: Results, draws: int, seed: int) -> None:
        self.results, self.draws = results, draws
        self.random = np.random.default_rng(seed)
        self.samples: dict[str, dict[tuple[str, int | None], np.ndarray]] = {}

    def compare_pair(
        self,
        scope: str,
        pair: tuple[str, str],
        seeds: list[list[int | None]],
        line: Line,
        statistic: str,
        languages: list[str],
    ) -> Difference:
        observed, sampled = zip(
            *(self._sample_scores(pair[i], seeds[i], line, statistic, languages) for i in (0, 1)),
            strict=True,
        )
        difference = observed[0] - observed[1]
        low, high, p_value = summarize_differences(sampled[0] - sampled[1], difference)
        differing = sum(self._count_differing(pair, language, line) for language in languages)
        is_significant = p_value < ALPHA and differing >= MIN_DIFFERING
        return Difference(
            scope, *pair, 100 * difference, 100 * low, 100 * high, p_value, is_significant
        )

    def _sample_scores(
        self, system: str, seeds: list[int | None], line: Line, statistic: str, languages: list[str]
    ) -> tuple[float, np.ndarray]:
        """Return the mean score over the seeds, and that of each draw."""
        counts = [[self._sample_language(x, line)[system, s] for s in seeds] for x in languages]
        scores = _compute_macro_scores(np.array(counts))[statistic]  # (seeds, 1 + draws)
        # The mean of n seeds drawn from n has a variance that is too small by (n - 1) / n.
        indices = self.random.integers(len(seeds), size=(max(len(seeds) - 1, 1), self.draws))
        sampled = np.take_along_axis(scores[:, 1:], indices, axis=0).mean(axis=0)
        return float(scores[:, 0].mean()), sampled

    def _sample_language(
        self, language: str, line: Line
    ) -> dict[tuple[str, int | None], np.ndarray]:
        """Return the observed and the resampled counts of each run: (1 + draws, 4)."""
        if language not in self.samples:
            runs = {
                (system, seed): run
                for system, by_language in self.results.runs.items()
                for seed, run in by_language[language].items()
            }
            counts = stack_counts(list(runs.values()), line)
            sampled = sample_counts(counts, self.draws, self.random)
            stacked = np.concatenate([counts.sum(axis=0, keepdims=True), sampled])
            self.samples[language] = dict(zip(runs, stacked.swapaxes(0, 1), strict=True))
        return self.samples[language]

    def _count_differing(self, pair: tuple[str, str], language: str, line: Line) -> int:
        """Return in how many sentences the mean counts of the two systems differ."""
        first, second = (
            stack_counts(list(self.results.runs[system][language].values()), line).mean(axis=1)
            for system in pair
        )
        return int((first != second).any(axis=1).sum())


def build_difference_table(differences: Iterable[Difference], draws: int = DRAWS) -> Table:
    """Return the header and the rows for the result of `Results.compare`."""
    return ["Set", "A", "B", "A - B", "Low", "High", "p", "Significant"], [
        [
            *(row.scope, row.first, row.second),
            *(round(value, 1) + 0.0 for value in (row.difference, row.low, row.high)),
            format_p_value(row.p_value, draws),
            "yes" if row.significant else "no",
        ]
        for row in differences
    ]


def _compute_macro_scores(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Return P, R and F with shape (...) for `counts` with shape (languages, ..., 4)."""
    scores = compute_scores(counts)
    precision, recall = scores["P"].mean(axis=0), scores["R"].mean(axis=0)
    return {"P": precision, "R": recall, "F": compute_f_scores(precision, recall)}
