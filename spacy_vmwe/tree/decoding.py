"""Decoders: the connected components, sets of words joined by 1-arcs, that a CRF predicts."""

from typing import NamedTuple

import numpy as np

from ..util.jit import kernel
from . import ARC, HEAD, WORD
from .crf import MEMBER, NONE, ONE, SEVERAL, TreeCRF

# At most 1/p components of probability p share a word, so this bounds the work of decoding.
MIN_PROBABILITY = 0.01


class Component(NamedTuple):
    """A connected component: its members' rows, its category's index and its probability."""

    members: tuple[int, ...]
    category: int
    probability: float


def decode_probable_components(crf: TreeCRF, threshold: float) -> list[Component]:
    """Return each top word's most probable component, if that reaches `threshold`.

    Of two that share a member, the less probable is dropped, whatever their categories when the
    members are the same, and otherwise only within a category.
    """
    threshold = max(threshold, MIN_PROBABILITY)
    likely = crf.membership >= threshold
    if not np.count_nonzero(likely):
        return []
    words, categories = likely.nonzero()
    # No component is more probable than its members, so most trees need no search.
    active = np.zeros(crf.scale.shape, dtype=bool)
    active[crf.forest.roots[words], categories] = True
    search = _MaxProductSearch(crf, active, sum_detached=True)
    tops, categories = (search.top_weights >= threshold).nonzero()
    probabilities = search.top_weights[tops, categories].tolist()
    candidates = zip(probabilities, tops.tolist(), categories.tolist(), strict=True)
    chosen: dict[tuple[int, ...], Component] = {}
    used_cells: set[tuple[int, int]] = set()
    for probability, top, category in sorted(candidates, reverse=True):
        members = search.collect_members(top, category)
        cells = [(word, category) for word in members]
        if members not in chosen and used_cells.isdisjoint(cells):
            chosen[members] = Component(members, category, min(probability, 1.0))
            used_cells.update(cells)
    return list(chosen.values())


def decode_best_labelling(crf: TreeCRF) -> np.ndarray:
    """Return the cells of the most probable labelling, with shape (words, categories)."""
    search = _MaxProductSearch(crf, np.ones(crf.scale.shape, dtype=bool), sum_detached=False)
    cells, states = np.zeros((2, *crf.scale.shape), dtype=np.int64)
    _backtrack_labels(crf.forest.parents, crf.forest.order, search.choices, states, cells)
    return cells


def decode_best_components(crf: TreeCRF, threshold: float) -> list[Component]:
    """Return the components of the most probable labelling that reach `threshold`."""
    cells = decode_best_labelling(crf)
    tops = find_component_tops(crf.forest.parents, cells)
    probabilities = crf.compute_component_probabilities(cells, tops).clip(max=1)
    return [
        Component(members, category, float(probabilities[top, category]))
        for (top, category), members in group_members(cells, tops).items()
        if probabilities[top, category] >= threshold
    ]


DECODERS = {"probable": decode_probable_components, "best": decode_best_components}


def find_component_tops(parents: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Return the top of each word's component in `cells`, with shape (words, categories)."""
    tops = np.where(cells & ARC, parents[:, None], np.arange(len(parents))[:, None])
    while not np.array_equal(higher := np.take_along_axis(tops, tops, axis=0), tops):
        tops = higher
    return tops


def group_members(cells: np.ndarray, tops: np.ndarray) -> dict[tuple[int, int], tuple[int, ...]]:
    """Return the members of each component in `cells`, by its top word and category."""
    groups: dict[tuple[int, int], list[int]] = {}
    for word, category in np.argwhere(cells & WORD).tolist():
        groups.setdefault((int(tops[word, category]), category), []).append(word)
    return {key: tuple(members) for key, members in groups.items()}


class _MaxProductSearch:
    """The CRF's recursion with max for sum, in the trees and categories marked at their roots.

    With `sum_detached`, each subtree below a 0-arc is still summed over. The best weight of a
    word is then the probability of the best component that has it as top.
    """

    def __init__(self, crf: TreeCRF, active: np.ndarray, *, sum_detached: bool) -> None:
        forest, shape = crf.forest, crf.scale.shape
        self.top_weights = np.zeros(shape)
        # For each state of the head after a word's fold: 8 * state before + 4 * arc + word's state.
        self.choices = np.zeros((*shape, 4), dtype=np.int8)
        self.top_states = np.zeros(shape, dtype=np.int8)
        self.last_child, self.previous_sibling = np.full((2, len(forest)), -1)
        best = np.empty((*shape, 4))
        _run_max_product(
            forest.parents, forest.order, forest.roots, active, sum_detached,
            crf.weights, crf.violation_weight, crf.inside, crf.context, crf.scale,
            best, np.empty(4), self.choices, self.top_weights, self.top_states,
            self.last_child, self.previous_sibling,
        )  # fmt: skip

    def collect_members(self, top: int, category: int) -> tuple[int, ...]:
        """Return the members of the best component of `category` whose top is `top`."""
        members = []
        pending = [(top, self.top_states.item(top, category))]
        while pending:
            word, state = pending.pop()
            if state == MEMBER:
                members.append(word)
            child = self.last_child.item(word)
            while child >= 0:
                choice = self.choices.item(child, category, state)
                if choice & ARC:
                    pending.append((child, choice % 4))
                state, child = choice // 8, self.previous_sibling.item(child)
        return tuple(sorted(members))


@kernel
def _run_max_product(
    parents: np.ndarray,
    order: np.ndarray,
    roots: np.ndarray,
    active: np.ndarray,
    sum_detached: bool,
    weights: np.ndarray,
    violation_weight: float,
    inside: np.ndarray,
    context: np.ndarray,
    scale: np.ndarray,
    best: np.ndarray,
    folded: np.ndarray,
    choices: np.ndarray,
    top_weights: np.ndarray,
    top_states: np.ndarray,
    last_child: np.ndarray,
    previous_sibling: np.ndarray,
) -> None:
    for k in order:
        head = parents[k]
        is_first_child = head < 0 or last_child[head] < 0
        if head >= 0:
            previous_sibling[k] = last_child[head]
            last_child[head] = k
        for c in range(scale.shape[1]):
            if not active[roots[k], c]:
                continue
            for state in range(4):
                folded[state] = 0
                if last_child[k] < 0:
                    best[k, c, state] = state <= NONE
            for state in range(0, 4, SEVERAL):  # A component's top is a member or joins several.
                bit = state == MEMBER
                above = weights[k, c, 0 + bit] * context[k, c, 0]
                above += weights[k, c, HEAD + bit] * context[k, c, 1]
                if best[k, c, state] * above > top_weights[k, c]:
                    top_weights[k, c] = best[k, c, state] * above
                    top_states[k, c] = state
            # A root is folded into a virtual head that is in state NONE and stays there.
            for before in range(4):
                if head < 0:
                    head_weight = 1.0 * (before == NONE)
                else:
                    head_weight = (
                        1.0 * (before <= NONE) if is_first_child else best[head, c, before]
                    )
                for arc in range(2):
                    after = before + (arc == 1 and MEMBER < before < SEVERAL)
                    message, message_state = 0.0, NONE
                    for state in range(4):
                        cell = ARC * arc + HEAD * (before == MEMBER) + (state == MEMBER)
                        weight = weights[k, c, cell] * (
                            violation_weight if state == ONE - arc else 1.0
                        )
                        if sum_detached and arc == 0:
                            message += weight * inside[k, c, state]
                        elif weight * best[k, c, state] > message:
                            message, message_state = weight * best[k, c, state], state
                    if head_weight * message > folded[after]:
                        folded[after] = head_weight * message
                        choices[k, c, after] = 8 * before + ARC * arc + message_state
            if head >= 0:
                total = folded[0] + folded[1] + folded[2] + folded[3]
                for state in range(4):
                    best[head, c, state] = folded[state] / (scale[k, c] if sum_detached else total)


@kernel
def _backtrack_labels(
    parents: np.ndarray,
    order: np.ndarray,
    choices: np.ndarray,
    states: np.ndarray,
    cells: np.ndarray,
) -> None:
    for step in range(len(order)):
        k = order[len(order) - 1 - step]
        head = parents[k]
        for c in range(cells.shape[1]):
            after = NONE if head < 0 else states[head, c]
            choice = choices[k, c, after]
            if head >= 0:
                states[head, c] = choice // 8
            states[k, c] = choice % 4
            cells[k, c] = (choice & ARC) + HEAD * (after == MEMBER) + (states[k, c] == MEMBER)
