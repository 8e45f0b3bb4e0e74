"""The counts of one sentence, from which every score is derived."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

# Most files never need scipy, and importing it takes longer than scoring them.
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from ..expression import Expression

type Members = tuple[int, ...]


class Counts(NamedTuple):
    """Precision is `correct / predicted` and recall `found / gold`.

    The two numerators differ only in DiMSUM's link-based measure.
    """

    correct: int = 0
    predicted: int = 0
    found: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return self.correct / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.found / (self.gold or 1)

    @property
    def f(self) -> float:
        return compute_harmonic_mean(self.precision, self.recall)


type Measure = Callable[[set[Members], set[Members]], Counts]


def compute_harmonic_mean(precision: float, recall: float) -> float:
    # The official order of operations, on which the last printed digit can depend.
    return 2 * precision * recall / (precision + recall) if precision else 0.0


def compute_scores(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Return P, R and F with shape (...) for the fields of `Counts` with shape (..., 4)."""
    precision = counts[..., 0] / np.maximum(counts[..., 1], 1)
    recall = counts[..., 2] / np.maximum(counts[..., 3], 1)
    return {"P": precision, "R": recall, "F": compute_f_scores(precision, recall)}


def compute_f_scores(precision: np.ndarray, recall: np.ndarray) -> np.ndarray:
    """Return the elementwise harmonic mean, which is 0 where `precision` is."""
    return 2 * precision * recall / np.where(precision > 0, precision + recall, 1)


def remove_unscorable(
    predicted: Iterable[Expression], gold: Sequence[Expression], unknown: Sequence[Expression]
) -> list[Expression]:
    """Return `predicted` without the expressions that partial annotation cannot judge.

    The members of each item of `unknown` are unannotated for its category, or for all categories
    if that is empty. A prediction is removed if it matches nothing in `gold` and all its members
    are unannotated. Members of a `gold` expression are annotated for its category.
    """
    if not unknown:
        return list(predicted)
    gold_members = get_member_sets(gold)

    def is_scorable(expression: Expression) -> bool:
        words = {*e.members for e in unknown if e.category in ("", expression.category)}
        words -= {*e.members for e in gold if e.category == expression.category}
        return expression.members in gold_members or not words.issuperset(expression.members)

    return list(filter(is_scorable, predicted))


def sum_counts(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def get_member_sets(expressions: Iterable[Expression]) -> set[Members]:
    """Words that are annotated twice, perhaps under two categories, count once."""
    return {expression.members for expression in expressions}


def count_exact_matches(gold: set[Members], predicted: set[Members]) -> Counts:
    """The MWE-based measure: an expression is correct if its members are the gold ones."""
    correct = len(gold & predicted)
    return Counts(correct, len(predicted), correct, len(gold))


def count_token_matches(gold: set[Members], predicted: set[Members]) -> Counts:
    """The token-based measure: the words shared under the best one-to-one matching."""
    shared = _compute_best_matching(_count_overlaps(gold, predicted))
    return Counts(shared, sum(map(len, predicted)), shared, sum(map(len, gold)))


def count_link_matches(gold: set[Members], predicted: set[Members]) -> Counts:
    """DiMSUM's measure: links of consecutive members that one opposite expression contains."""

    def count_contained(expressions: set[Members], others: set[Members]) -> tuple[int, int]:
        by_word = _index_by_word(others)
        links = [*pairwise(members) for members in expressions]
        return sum(not by_word[a].isdisjoint(by_word[b]) for a, b in links), len(links)

    return Counts(*count_contained(predicted, gold), *count_contained(gold, predicted))


def score_expressions(
    gold: Iterable[Iterable[Expression]],
    predicted: Iterable[Iterable[Expression]],
    measure: Measure = count_exact_matches,
) -> Counts:
    """Sum `measure` over `gold` and `predicted`, which hold the expressions of each sentence.

    The result has `precision`, `recall` and `f`.
    """
    return sum_counts(
        measure(get_member_sets(expected), get_member_sets(actual))
        for expected, actual in zip(gold, predicted, strict=True)
        if expected or actual
    )


def _index_by_word(expressions: Iterable[Members]) -> defaultdict[int, set[int]]:
    """For each word, the indices of the expressions that contain it."""
    by_word = defaultdict(set)
    for number, members in enumerate(expressions):
        for word in members:
            by_word[word].add(number)
    return by_word


def _count_overlaps(gold: Collection[Members], predicted: set[Members]) -> Counter[tuple[int, int]]:
    """How many words each (gold, predicted) pair shares, for pairs that share any."""
    by_word = _index_by_word(predicted)
    return Counter(
        (number, other)
        for number, members in enumerate(gold)
        for word in members
        for other in by_word.get(word, ())
    )


def _compute_best_matching(overlaps: Counter[tuple[int, int]]) -> int:
    """Return the weight of the maximum-weight one-to-one matching."""
    ranked = overlaps.most_common()
    for side in (0, 1):
        # If the greedy choices of one side do not conflict, they are optimal.
        best_edges: dict[int, tuple[int, int]] = {}
        for pair, weight in ranked:
            best_edges.setdefault(pair[side], (pair[1 - side], weight))
        if len({partner for partner, _ in best_edges.values()}) == len(best_edges):
            return sum(weight for _, weight in best_edges.values())
    return _solve_assignment(ranked)


def _solve_assignment(edges: Sequence[tuple[tuple[int, int], int]]) -> int:
    rows, columns = zip(*(pair for pair, _ in edges), strict=True)
    height, width = max(rows) + 1, max(columns) + 1
    # A dummy column for each row lets it stay unmatched. Weights are raised by 1, as 0 is no edge.
    weights = [weight + 1 for _, weight in edges] + [1] * height
    graph = csr_array(
        (weights, ([*rows, *range(height)], [*columns, *range(width, width + height)]))
    )
    return int(graph[min_weight_full_bipartite_matching(graph, maximize=True)].sum()) - height
