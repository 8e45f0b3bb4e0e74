"""The node MLP and the compound MLP, which turn word vectors into the CRF's scores."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..errors import VmweError
from ..features.batch import Batch
from ..features.training_data import TrainingData
from ..tree import ARC, CELLS, HEAD, WORD
from ..tree.crf import NODE
from .architecture import register_architecture
from .operations import (
    Backward,
    add_rows,
    apply_activation,
    apply_dropout,
    apply_linear,
    build_cpu_layer,
    initialize_parameter,
)

_ARC, _HEAD, _WORD = ((np.arange(CELLS) & bit > 0).astype(np.float32) for bit in (ARC, HEAD, WORD))
# How the outputs of the compound MLP add up to the 8 cells.
_COMPOUNDS = {
    "joint": np.eye(CELLS, dtype=np.float32),
    # The paper's: a score for each cell and one for each bit, and all are 0 without the arc.
    "tweaked": np.vstack([np.eye(CELLS, dtype=np.float32), _ARC, _HEAD, _WORD]) * _ARC,
    # The local classifier's two scores, for the arc being 0 and 1.
    "arc": np.vstack([1 - _ARC, _ARC]),
}
# The local classifier has no node MLP. The basic encoding makes every word a member, and so does
# this score, which leaves the CRF one independent decision for each arc.
_ALWAYS_MEMBER = 25.0
_INITIAL_OUTPUT_BIAS = -3.0


@register_architecture("spacy_vmwe.MLPs.v1")
def build_mlps(hidden_width: int, compound: str, per_category: bool, slope: float) -> Model:
    """With `per_category`, each category has hidden layers of its own."""
    if compound not in _COMPOUNDS:
        raise VmweError(f"compound must be one of {', '.join(_COMPOUNDS)}, not {compound!r}")
    names = ["dependent", "head", "arc_bias", "arc_out", "arc_out_bias"]
    if compound != "arc":
        names += ["node", "node_bias", "node_out", "node_out_bias"]
    return build_cpu_layer(
        f"{compound}_mlps",
        _forward,
        init=_init,
        dims={"hidden": hidden_width},
        params=dict.fromkeys(names),
        attrs={
            "compound": compound,
            "per_category": per_category,
            "slope": slope,
            "dropout_rate": 0.0,
            "fit": _fit,
            "extend": _extend,
        },
    )


def _fit(model: Model, data: TrainingData) -> None:
    model.attrs["categories"] = len(data.categories)


def _extend(model: Model, data: TrainingData) -> None:
    """Add outputs for new categories, which start as the mean of the others."""
    old_count, added = model.attrs["categories"], len(data.categories) - model.attrs["categories"]
    if added and model.attrs["per_category"]:
        raise VmweError("categories cannot be added to MLPs with per_category = true")
    for mlp in ("arc", "node") if added else ():
        if f"{mlp}_out" in model.param_names:
            weights, bias = model.get_param(f"{mlp}_out"), model.get_param(f"{mlp}_out_bias")
            mean = weights.reshape(1, weights.shape[1], old_count, -1).mean(axis=2)
            for name, values in (
                (f"{mlp}_out", np.concatenate([weights, *[mean] * added], axis=2)),
                (f"{mlp}_out_bias", np.vstack([bias, *[bias.mean(axis=0)] * added])),
            ):
                model.set_param(name, values)
                model.set_grad(name, np.zeros_like(values))
    _fit(model, data)


def _init(model: Model, X: tuple[np.ndarray, Batch], Y: Any = None) -> None:
    width, hidden, categories = X[0].shape[1], model.get_dim("hidden"), model.attrs["categories"]
    groups = categories if model.attrs["per_category"] else 1
    sizes = {"arc": len(_COMPOUNDS[model.attrs["compound"]]), "node": 1}
    for name in ("dependent", "head", "node"):
        if name in model.param_names:
            initialize_parameter(model, name, width, groups * hidden)
    for mlp, size in sizes.items():
        if f"{mlp}_out" in model.param_names:
            initialize_parameter(model, f"{mlp}_bias", groups * hidden, std=0)
            initialize_parameter(
                model, f"{mlp}_out", groups, hidden, size * categories // groups, std=0.02
            )
            initialize_parameter(model, f"{mlp}_out_bias", categories, size, std=0)
    deciding = "node" if "node" in model.param_names else "arc"
    model.get_param(f"{deciding}_out_bias")[:, -1] = _INITIAL_OUTPUT_BIAS


def _forward(
    model: Model, inputs: tuple[np.ndarray, Batch], is_train: bool
) -> tuple[np.ndarray, Backward]:
    vectors, backprop_dropout = apply_dropout(model, inputs[0], is_train)
    compound = _COMPOUNDS[model.attrs["compound"]]
    # Each half of the hidden layer is computed once for a word, however many arcs it has.
    pairs, d_dependent = apply_linear(model, "dependent", vectors)
    as_head, d_head = apply_linear(model, "head", vectors)
    backprop_gather = add_rows(pairs, as_head, inputs[1].forest.parents)
    arcs, d_arcs = _apply_output_layer(model, "arc", pairs)
    if model.attrs["compound"] != "joint":
        arcs = arcs @ compound
    has_nodes = model.attrs["compound"] != "arc"
    if has_nodes:
        own, d_own = apply_linear(model, "node", vectors)
        nodes, d_nodes = _apply_output_layer(model, "node", own)
    else:
        nodes = np.full_like(arcs[..., :1], _ALWAYS_MEMBER)

    def backward(d_scores: np.ndarray) -> np.ndarray:
        d_pairs = d_arcs(d_scores[..., :NODE] @ compound.T)
        d_vectors = d_dependent(d_pairs) + d_head(backprop_gather(d_pairs))
        if has_nodes:
            d_vectors += d_own(d_nodes(d_scores[..., NODE:]))
        return backprop_dropout(d_vectors)

    return np.concatenate([arcs, nodes], axis=-1), backward


def _apply_output_layer(model: Model, mlp: str, hidden: np.ndarray) -> tuple[np.ndarray, Backward]:
    """From an MLP's hidden layer to its outputs: (words, categories, outputs)."""
    hidden, backprop_activation = apply_activation(
        model, f"{mlp}_bias", hidden, model.attrs["slope"]
    )
    weights, bias = model.get_param(f"{mlp}_out"), model.get_param(f"{mlp}_out_bias")
    words, groups = len(hidden), len(weights)

    def split_groups(values: np.ndarray) -> np.ndarray:
        return values.reshape(words, groups, -1).swapaxes(0, 1)

    outputs = (
        hidden.dot(weights[0]) if groups == 1 else (split_groups(hidden) @ weights).swapaxes(0, 1)
    )
    outputs = outputs.reshape(words, *bias.shape)
    outputs += bias

    def backward(d_outputs: np.ndarray) -> np.ndarray:
        d_grouped = split_groups(d_outputs)
        model.inc_grad(f"{mlp}_out", split_groups(hidden).swapaxes(1, 2) @ d_grouped)
        model.inc_grad(f"{mlp}_out_bias", d_outputs.sum(axis=0))
        return backprop_activation(
            (d_grouped @ weights.swapaxes(1, 2)).swapaxes(0, 1).reshape(words, -1)
        )

    return outputs, backward
