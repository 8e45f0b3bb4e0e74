"""Expressions to labellings and back.

basic: an arc is 1 if both its ends are in one expression. Every word counts as a member, so the
    arcs are independent, and a component of one word is no expression.
extended: members are 1, and so are the arcs on the paths between members of one expression.
coordinated: as extended, but a component with coordinated members is one expression for each.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..expression import Expression
from . import ARC, CELLS, HEAD, WORD
from .coordination import CoordinationLabels, split_coordination
from .decoding import Component, find_component_tops, group_members
from .forest import Forest
from .paths import find_spanning_words

ENCODINGS = ("basic", "extended", "coordinated")


def encode(
    forest: Forest, expressions: Iterable[Expression], categories: Sequence[str], encoding: str
) -> np.ndarray:
    """Return cells of shape (words, categories), skipping `expressions` that span two trees."""
    parents = forest.parents.tolist()
    members, arcs = np.zeros((2, len(forest), len(categories)), dtype=bool)
    for expression in expressions:
        column = categories.index(expression.category)
        words = list(expression.members)
        if encoding == "basic":
            arcs[[word for word in words if parents[word] in words], column] = True
        elif len(set(forest.roots[words].tolist())) == 1:
            members[words, column] = True
            arcs[find_spanning_words(parents, words)[1:], column] = True
    members |= encoding == "basic"
    heads = members[forest.parents] & (forest.parents >= 0)[:, None]
    return ARC * arcs + HEAD * heads + WORD * members


def find_allowed_cells(
    forest: Forest, gold: np.ndarray, unknown: np.ndarray, encoding: str
) -> np.ndarray:
    """Return the cells that agree with a partial annotation: (words, categories, 8).

    `gold` cells and the `unknown` mask have shape (words, categories). A gold expression stays
    exactly as it is. Any other unknown word may be a member, and any word a bridge between those.
    """
    has_head = (forest.parents >= 0)[:, None]
    is_joined = (gold & ARC) > 0
    in_gold = is_joined.copy() if encoding == "basic" else is_joined | ((gold & WORD) > 0)
    children, categories = is_joined.nonzero()
    in_gold[forest.parents[children], categories] = True
    free_words = unknown & ~in_gold
    if encoding == "basic":
        free_arcs = has_head & free_words & free_words[forest.parents]
        free_words = np.zeros_like(free_words)
    else:
        is_partial = np.zeros_like(free_words)
        words, categories = free_words.nonzero()
        is_partial[forest.roots[words], categories] = True
        free_arcs = has_head & is_partial[forest.roots] & ~in_gold & ~in_gold[forest.parents]
    free_bits = ARC * free_arcs + HEAD * (has_head & free_words[forest.parents]) + WORD * free_words
    return ((np.arange(CELLS) ^ gold[..., None]) & ~free_bits[..., None]) == 0


def decode(
    forest: Forest,
    relation: Callable[[int], str],
    components: Iterable[Component],
    categories: Sequence[str],
    encoding: str,
    labels: CoordinationLabels,
) -> list[Expression]:
    """Convert `components` to expressions. `relation` returns the label of a word's arc."""
    expressions = []
    for members, category, probability in components:
        if encoding == "coordinated":
            parts = split_coordination(members, forest.parents, relation, labels)
        else:
            parts = [] if encoding == "basic" and len(members) == 1 else [members]
        expressions += [Expression(part, categories[category], probability) for part in parts]
    return expressions


def count_recoverable(
    heads: Sequence[int],
    relations: Sequence[str],
    expressions: Sequence[Expression],
    encoding: str,
    labels: CoordinationLabels,
) -> int:
    """Return how many of a sentence's `expressions` survive a round trip through `encoding`."""
    forest = Forest(heads)
    categories = sorted({expression.category for expression in expressions})
    cells = encode(forest, expressions, categories, encoding)
    groups = group_members(cells, find_component_tops(forest.parents, cells))
    components = [Component(members, category, 1.0) for (_, category), members in groups.items()]
    decoded = decode(forest, relations.__getitem__, components, categories, encoding, labels)
    recovered = {expression[:2] for expression in decoded}
    return sum(expression[:2] in recovered for expression in expressions)
