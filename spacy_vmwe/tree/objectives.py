"""Training objectives. Each gives a loss and its gradient with respect to the CRF's scores."""

import numpy as np

from . import CELLS
from .crf import NODE, TreeCRF, gather_cells

_STEP = 1e-20
# Rounding errors in the gradient grow as 1/marginal, so less likely cells get a clipped gradient.
_MIN_MARGINAL = 1e-12


def compute_likelihood_loss(
    crf: TreeCRF, gold: np.ndarray, allowed: np.ndarray | None = None
) -> tuple[float, np.ndarray]:
    """Return the negative log probability of the `gold` cells, of shape (words, categories).

    With `allowed`, of shape (words, categories, 8), sum over all labellings of those cells.
    """
    if allowed is None:
        return -crf.compute_log_probability(gold), crf.compute_score_gradient(
            crf.marginals - np.eye(CELLS)[gold]
        )
    clamped = TreeCRF(crf.forest, crf.scores, constrained=not crf.violation_weight, allowed=allowed)
    loss = float((crf.log_partition - clamped.log_partition).sum())
    return loss, crf.compute_score_gradient(crf.marginals - clamped.marginals)


def compute_marginal_loss(
    crf: TreeCRF, gold: np.ndarray, allowed: np.ndarray | None = None
) -> tuple[float, np.ndarray]:
    """Return the summed cross-entropy of each `gold` cell that `allowed` leaves no alternative to.

    The Jacobian of the marginals is symmetric, so the gradient is their derivative along the
    direction that has -1/marginal in each gold cell. One complex step gives it exactly.
    """
    gold_marginals = np.maximum(gather_cells(crf.marginals, gold), _MIN_MARGINAL)
    direction = np.eye(CELLS + 1)[gold] / -gold_marginals[..., None]
    if allowed is not None:
        is_unknown = allowed.sum(axis=-1) > 1
        gold_marginals[is_unknown], direction[is_unknown] = 1, 0
    is_root = crf.forest.parents < 0
    # A root has two cells, and they differ only in its node score.
    direction[is_root, :, NODE] = direction[is_root, :, 1] - direction[is_root, :, 0]
    step = _STEP * _MIN_MARGINAL
    perturbed = TreeCRF(
        crf.forest, crf.scores + 1j * step * direction, constrained=not crf.violation_weight
    )
    return float(-np.log(gold_marginals).sum()), crf.compute_score_gradient(
        perturbed.marginals.imag / step
    )


OBJECTIVES = {"likelihood": compute_likelihood_loss, "marginal": compute_marginal_loss}
