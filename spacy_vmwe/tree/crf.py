"""The tree CRF: partition function and marginals, in time linear in the number of words.

Each category has a CRF of its own. Under the border constraint, no non-member touches exactly one
1-arc. To enforce it, a word is in one of four states while its children are folded in one by one:
it is a member, or a non-member with no, one or several 1-arcs to children.
"""

from functools import cached_property

import numpy as np

from ..util.jit import kernel
from . import ARC, CELLS, HEAD, WORD
from .forest import Forest

MEMBER, NONE, ONE, SEVERAL = range(4)
NODE = CELLS  # The index of a word's node score, after its compound scores.

# The recursions multiply weights, which is several times faster than adding logarithms. They stay
# finite because weights are bounded, and states are rescaled at each step and never reach 0.
SCORE_LIMIT = 50.0
_FLOOR = 1e-150

# A cell's score is the compound score, plus the node score if the word is a member.
_FOLD = np.vstack([np.eye(CELLS), np.arange(CELLS) & WORD]).astype(np.float32)


class TreeCRF:
    """The distribution over labellings given `scores`, of shape (words, categories, 9).

    A word has the 8 compound scores of the arc to its head, ignored for a root, and its node score.
    Complex scores carry a derivative through all results. `allowed`, of shape (words, categories,
    8), restricts the distribution to labellings of those cells.
    """

    def __init__(
        self,
        forest: Forest,
        scores: np.ndarray,
        *,
        constrained: bool = True,
        allowed: np.ndarray | None = None,
    ) -> None:
        self.forest, self.scores = forest, scores
        self.violation_weight = 0.0 if constrained else 1.0
        words, categories, _ = scores.shape
        cells = np.empty((words, categories, CELLS), scores.dtype)
        _compute_cell_scores(forest.parents, np.ascontiguousarray(scores), cells)
        self.weights = np.exp(cells, out=cells)
        if allowed is not None:
            self.weights *= allowed

        dtype = np.promote_types(scores.dtype, np.float64)
        # inside: the weight of each state of a word, summed over the labellings below it.
        # context: the outside weight, for each value `2a + h` of the arc and head bits.
        # scale: what the head's states were divided by when the word was folded in.
        states, totals = (
            np.empty((3, words, categories, 4), dtype),
            np.empty((2, words, categories), dtype),
        )
        self.inside, self.context, outside = states[0], states[1], states[2]
        self.scale, self.membership = totals[0], totals[1]
        _run_sum_product(
            forest.parents, forest.order, self.weights, self.violation_weight,
            self.inside, self.context, outside, self.scale, self.membership,
        )  # fmt: skip

    @property
    def log_partition(self) -> np.ndarray:
        """log Z of the whole forest, with shape (categories,)."""
        return np.log(self.scale).sum(axis=0)

    @cached_property
    def inside_messages(self) -> np.ndarray:
        """Each cell's weight times the inside weight of its word: (words, categories, 8)."""
        member, none, one, several = np.moveaxis(self.inside, -1, 0)
        detached = none + several + self.violation_weight * one
        attached = one + several + self.violation_weight * none
        return self.weights * np.stack([detached, member] * 2 + [attached, member] * 2, axis=-1)

    @cached_property
    def marginals(self) -> np.ndarray:
        """The probability of each cell: (words, categories, 8)."""
        return self.inside_messages * self.context.repeat(2, axis=-1)

    def compute_log_probability(self, cells: np.ndarray) -> float:
        """Return the log probability of the labelling `cells`, of shape (words, categories)."""
        return float(
            np.log(gather_cells(self.weights, cells)).sum(dtype=float) - self.log_partition.sum()
        )

    def compute_component_probabilities(self, cells: np.ndarray, tops: np.ndarray) -> np.ndarray:
        """Return the probability of each connected component of `cells`, at its top word.

        `tops` is the top of each word's component. All shapes are (words, categories).
        """
        joined = (cells & ARC) > 0
        head_bit = cells & HEAD
        inside_weights = gather_cells(self.inside_messages, head_bit) + gather_cells(
            self.inside_messages, head_bit | WORD
        )
        factors = np.log(
            np.where(joined, gather_cells(self.weights, cells), inside_weights) / self.scale
        )
        outside_weights = sum(
            gather_cells(self.weights, head | cells & WORD) * self.context[..., head // HEAD]
            for head in (0, HEAD)
        )
        total = np.log(outside_weights + _FLOOR)
        children = np.flatnonzero(self.forest.parents >= 0)
        top_cells = tops[self.forest.parents[children]], np.arange(cells.shape[1])
        np.add.at(total, top_cells, factors[children])
        return np.exp(total)

    def compute_score_gradient(self, d_cells: np.ndarray) -> np.ndarray:
        """Convert `d_cells`, of shape (words, categories, 8), to the gradient of `scores`."""
        gradient = (d_cells @ _FOLD.T).astype(self.scores.dtype)
        gradient[self.forest.parents < 0, :, :NODE] = 0
        return gradient


def gather_cells(values: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Index the last axis of `values` with `cells`, of shape (words, categories)."""
    return np.take_along_axis(values, cells[..., None], axis=-1)[..., 0]


@kernel
def _compute_cell_scores(parents: np.ndarray, scores: np.ndarray, cells: np.ndarray) -> None:
    for k in range(cells.shape[0]):
        for c in range(cells.shape[1]):
            for cell in range(CELLS):
                score = scores[k, c, cell] * (parents[k] >= 0) + scores[k, c, NODE] * (cell & WORD)
                if abs(score.real) > SCORE_LIMIT:
                    score *= SCORE_LIMIT / abs(score.real)
                cells[k, c, cell] = score


@kernel
def _run_sum_product(
    parents: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    violation_weight: float,
    inside: np.ndarray,
    context: np.ndarray,
    outside: np.ndarray,
    scale: np.ndarray,
    membership: np.ndarray,
) -> None:
    """Fold every word into its head, then undo the folds in reverse to get the outside weights."""
    words, categories = scale.shape
    for k in range(words):
        for c in range(categories):
            inside[k, c, MEMBER] = inside[k, c, NONE] = 1
            inside[k, c, ONE] = inside[k, c, SEVERAL] = 0
    for step in range(2 * words):
        upward = step < words
        k = order[step if upward else 2 * words - 1 - step]
        head = parents[k]
        for c in range(categories):
            w, below, word_context = weights[k, c], inside[k, c], context[k, c]
            detached = below[NONE] + below[SEVERAL] + violation_weight * below[ONE]
            attached = below[ONE] + below[SEVERAL] + violation_weight * below[NONE]
            # The messages to a non-member head over a 0-arc and a 1-arc, and to a member head.
            zero_arc = w[0] * detached + w[1] * below[MEMBER]
            one_arc = w[4] * attached + w[5] * below[MEMBER]
            to_member = w[2] * detached + w[6] * attached + (w[3] + w[7]) * below[MEMBER]
            if upward and head < 0:
                scale[k, c] = zero_arc
            elif upward:
                above = inside[head, c]
                # Until the downward pass, `context` stores the head's previous states.
                for state in range(4):
                    word_context[state] = above[state]
                member = word_context[MEMBER] * to_member
                none = word_context[NONE] * zero_arc
                one = word_context[ONE] * zero_arc + word_context[NONE] * one_arc
                several = word_context[SEVERAL] * (zero_arc + one_arc) + word_context[ONE] * one_arc
                scale[k, c] = member + none + one + several
                inverse_scale = 1 / scale[k, c]
                above[MEMBER], above[NONE] = (
                    member * inverse_scale + _FLOOR,
                    none * inverse_scale + _FLOOR,
                )
                above[ONE], above[SEVERAL] = (
                    one * inverse_scale + _FLOOR,
                    several * inverse_scale + _FLOOR,
                )
            else:
                inverse_scale = 1 / scale[k, c]
                if head < 0:
                    d_zero_arc, d_to_member, d_one_arc = (
                        inverse_scale,
                        0 * inverse_scale,
                        0 * inverse_scale,
                    )
                else:
                    above = outside[head, c]
                    member, none = above[MEMBER] * inverse_scale, above[NONE] * inverse_scale
                    one, several = above[ONE] * inverse_scale, above[SEVERAL] * inverse_scale
                    d_to_member = member * word_context[MEMBER]
                    d_zero_arc = (
                        none * word_context[NONE]
                        + one * word_context[ONE]
                        + several * word_context[SEVERAL]
                    )
                    d_one_arc = one * word_context[NONE] + several * (
                        word_context[ONE] + word_context[SEVERAL]
                    )
                    above[MEMBER], above[NONE] = member * to_member, none * zero_arc + one * one_arc
                    above[ONE] = one * zero_arc + several * one_arc
                    above[SEVERAL] = several * (zero_arc + one_arc)
                word_context[0], word_context[1] = d_zero_arc, d_to_member
                word_context[2], word_context[3] = d_one_arc, d_to_member
                d_detached = w[0] * d_zero_arc + w[2] * d_to_member
                d_attached = w[4] * d_one_arc + w[6] * d_to_member
                own = outside[k, c]
                own[MEMBER] = w[1] * d_zero_arc + w[5] * d_one_arc + (w[3] + w[7]) * d_to_member
                own[NONE] = d_detached + violation_weight * d_attached
                own[ONE] = d_attached + violation_weight * d_detached
                own[SEVERAL] = d_detached + d_attached
                membership[k, c] = own[MEMBER] * below[MEMBER]
