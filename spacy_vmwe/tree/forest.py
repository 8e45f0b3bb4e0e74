"""Many dependency trees in flat arrays."""

import numpy as np
from numpy.typing import ArrayLike

from ..util.jit import kernel


class Forest:
    """Trees over words numbered from 0, made from `heads`, in which a root heads itself.

    parents: each word's head, or -1 for a root. The words of a cycle count as roots.
    order: every word, each after all of its children.
    roots, depths: the root of each word's tree, and how many arcs lead up to it.
    """

    def __init__(self, heads: ArrayLike) -> None:
        self.parents = np.array(heads, dtype=np.int64)
        arrays = np.zeros((3, len(self.parents)), dtype=np.int64)
        self.order, self.roots, self.depths = arrays[0], arrays[1], arrays[2]
        _sort_topologically(self.parents, self.order, self.roots, self.depths)

    def __len__(self) -> int:
        return len(self.parents)


@kernel
def _sort_topologically(
    parents: np.ndarray, order: np.ndarray, roots: np.ndarray, depths: np.ndarray
) -> None:
    size = len(parents)
    pending_children = depths  # Until the last loop, the number of children not yet in `order`.
    for word in range(size):
        if parents[word] == word or parents[word] < 0 or parents[word] >= size:
            parents[word] = -1
        else:
            pending_children[parents[word]] += 1
    done = 0
    for start in range(size):
        word = start
        while word >= 0 and pending_children[word] == 0:
            order[done] = word
            done += 1
            pending_children[word] = -1
            word = parents[word]
            if word >= 0:
                pending_children[word] -= 1
    for word in range(size):
        if pending_children[word] > 0:
            parents[word] = -1
            order[done] = word
            done += 1
    for step in range(size):
        word = order[size - 1 - step]
        roots[word] = word if parents[word] < 0 else roots[parents[word]]
        depths[word] = 0 if parents[word] < 0 else depths[parents[word]] + 1
