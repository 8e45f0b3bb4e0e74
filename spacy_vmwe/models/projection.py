"""A linear projection of an encoder's output."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..features.batch import Batch
from .architecture import register_architecture
from .operations import Backward, apply_dropout, apply_linear, build_cpu_layer, initialize_parameter


@register_architecture("spacy_vmwe.Projection.v1")
def build_projection(width: int, layer: Model) -> Model:
    """Build a layer that projects the word vectors to `width` and passes them to `layer`."""
    return build_cpu_layer(
        "projection",
        _forward,
        init=_init,
        layers=[layer],
        dims={"nO": width},
        params={"weights": None},
        attrs={"dropout_rate": 0.0},
    )


def _init(model: Model, X: tuple[np.ndarray, Batch], Y: Any = None) -> None:
    vectors, batch = X
    initialize_parameter(model, "weights", vectors.shape[1], model.get_dim("nO"))
    model.layers[0].initialize(X=(vectors @ model.get_param("weights"), batch))


def _forward(
    model: Model, inputs: tuple[np.ndarray, Batch], is_train: bool
) -> tuple[np.ndarray, Backward]:
    vectors, backprop_dropout = apply_dropout(model, inputs[0], is_train)
    projected, d_weights = apply_linear(model, "weights", vectors)
    outputs, backward = model.layers[0]((projected, inputs[1]), is_train)
    return outputs, lambda d_outputs: backprop_dropout(d_weights(backward(d_outputs)))
