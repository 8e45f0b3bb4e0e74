"""Layers that tell each word's vector about its place in the tree."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..errors import VmweError
from ..features.batch import Batch
from ..features.training_data import TrainingData
from .architecture import register_architecture
from .embedding import build_embedding
from .encoders import extract_relation_features, extract_tag_features
from .operations import (
    Backward,
    add_rows,
    apply_activation,
    apply_dropout,
    apply_linear,
    apply_max_pool,
    build_cpu_layer,
    initialize_parameter,
)

# Offsets to the head, from far left to far right, share a row within these bounds.
_MAX_DISTANCE = 12
_DISTANCE_ROWS = np.digitize(
    np.arange(-_MAX_DISTANCE, _MAX_DISTANCE + 1), [-11, -6, -3, -2, -1, 0, 1, 2, 3, 4, 7, 12]
)


@register_architecture("spacy_vmwe.SyntaxFeatures.v1")
def build_syntax_features(width: int, drop: float) -> Model:
    """Adds embeddings of the part of speech, the relation and the signed distance to the head."""
    table = build_embedding(width, extract_tag_features, extract_relation_features, drop=drop)
    return build_cpu_layer(
        "syntax_features",
        _add_syntax,
        init=_init_syntax,
        layers=[table],
        params={"distances": None},
        attrs={"fit": _fit_syntax},
    )


def _fit_syntax(model: Model, data: TrainingData) -> None:
    model.layers[0].attrs["features"].fit(
        [data.batch.tags, data.batch.relations], data.batch.strings
    )


def _init_syntax(model: Model, X: tuple[np.ndarray, Batch], Y: Any = None) -> None:
    if (width := model.layers[0].initialize().get_dim("nO")) != X[0].shape[1]:
        raise VmweError(f"syntax.width is {width}, but the encoder's width is {X[0].shape[1]}")
    initialize_parameter(model, "distances", _DISTANCE_ROWS[-1] + 1, width, std=0.05)


def _add_syntax(
    model: Model, inputs: tuple[np.ndarray, Batch], is_train: bool
) -> tuple[np.ndarray, Backward]:
    vectors, batch = inputs
    outputs, backward_tags = model.layers[0](
        ([batch.tags, batch.relations], batch.strings), is_train
    )
    rows = _DISTANCE_ROWS.take(batch.offsets + _MAX_DISTANCE, mode="clip")
    d_distances = add_rows(outputs, model.get_param("distances"), rows)
    outputs += vectors

    def backward(d_outputs: np.ndarray) -> np.ndarray:
        backward_tags(d_outputs)
        model.inc_grad("distances", d_distances(d_outputs))
        return d_outputs

    return outputs, backward


@register_architecture("spacy_vmwe.TreeContext.v1")
def build_tree_context(width: int) -> Model:
    """Mixes each word with its head and with the maximum over its children."""
    return build_cpu_layer(
        "tree_context",
        _forward_context,
        init=_init_context,
        dims={"nO": width},
        params=dict.fromkeys(["own", "head", "child", "bias"]),
        attrs={"dropout_rate": 0.0},
    )


def _init_context(model: Model, X: tuple[np.ndarray, Batch], Y: Any = None) -> None:
    for name in ("own", "head", "child"):
        initialize_parameter(model, name, X[0].shape[1], model.get_dim("nO"))
    initialize_parameter(model, "bias", model.get_dim("nO"), std=0)


def _forward_context(
    model: Model, inputs: tuple[np.ndarray, Batch], is_train: bool
) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    vectors, backprop_dropout = apply_dropout(model, inputs[0], is_train)
    parents = inputs[1].forest.parents
    mixed, d_own = apply_linear(model, "own", vectors)
    as_head, d_head = apply_linear(model, "head", vectors)
    as_child, d_child = apply_linear(model, "child", vectors)
    from_children, backprop_pool = apply_max_pool(as_child, parents, len(parents))
    mixed += from_children
    backprop_gather = add_rows(mixed, as_head, parents)
    outputs, backprop_activation = apply_activation(model, "bias", mixed)

    def backward(d_outputs: np.ndarray) -> np.ndarray:
        d_mixed = backprop_activation(d_outputs)
        return backprop_dropout(
            d_own(d_mixed) + d_head(backprop_gather(d_mixed)) + d_child(backprop_pool(d_mixed))
        )

    return outputs, backward
