"""The smallest subtree that contains given words."""

from collections.abc import Sequence

import numpy as np


def find_spanning_words(parents: Sequence[int] | np.ndarray, members: Sequence[int]) -> list[int]:
    """Return the words on the paths between `members` of one tree, the top one first.

    All paths advance together until they merge, so the time does not depend on the tree's depth.
    """
    visited = set(members)
    frontier = list(visited)
    while len(frontier) > 1:
        next_frontier = []
        for word in frontier:
            parent = int(parents[word])
            if parent < 0:
                next_frontier.append(word)
            elif parent not in visited:
                visited.add(parent)
                next_frontier.append(parent)
        if next_frontier == frontier:
            raise ValueError(f"members must be in one tree, got {members}")
        frontier = next_frontier
    children: dict[int, list[int]] = {word: [] for word in visited}
    (top,) = frontier
    for word in visited - {top}:
        children[int(parents[word])].append(word)
    while top not in members and len(children[top]) == 1:  # Above the common ancestor.
        visited.remove(top)
        (top,) = children[top]
    return [top, *sorted(visited - {top})]
