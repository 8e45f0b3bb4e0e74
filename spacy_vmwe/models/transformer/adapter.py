"""A frozen pretrained encoder with a LoRA adapter. This module loads without the extra."""

import threading
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
from thinc.api import Model

from ...errors import VmweError
from ...features.batch import Batch
from ..architecture import register_architecture
from ..operations import build_cpu_layer
lazy from .adapted_encoder import AdaptedEncoder

PINNED_REVISIONS = {
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}
_LOADING = threading.Lock()


class EncoderHandle:
    """The user's settings for the encoder, and the encoder once it is loaded. Never saved."""

    def __init__(self, directory: str | None = None, quantize: bool = True) -> None:
        self.directory, self.quantize = directory, quantize
        self.encoder: AdaptedEncoder | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return EncoderHandle, (self.directory, self.quantize)


@register_architecture("spacy_vmwe.AdapterEncoder.v1")
def build_adapter_encoder(
    name: str,
    layers: int,
    frozen_layers: int,
    rank: int,
    width: int,
    learn_rate_factor: float,
    revision: str | None = None,
) -> Model:
    """Encode words with the first `layers` layers of the encoder `name`, projected to `width`.

    Each linear layer above `frozen_layers` gets an adapter of `rank`, which learns at
    `learn_rate_factor` times the optimizer's rate. Only the adapter and the projection are saved.
    """
    if missing := [x for x in ("torch", "transformers", "peft") if not find_spec(x)]:
        raise VmweError(
            f"vmwe_tree_trf needs {missing[0]}: install the extra with "
            "pip install 'spacy-vmwe[transformers]', or in a clone pip install '.[transformers]'"
        )
    if not 0 <= frozen_layers < layers or rank < 1 or learn_rate_factor <= 0:
        raise VmweError(
            "the adapter needs 0 <= frozen_layers < layers, rank >= 1 and learn_rate_factor > 0, "
            f"got {frozen_layers=}, {layers=}, {rank=}, {learn_rate_factor=}"
        )
    specification = {
        "name": name,
        "revision": revision or PINNED_REVISIONS.get(name),
        "layers": layers,
        "frozen_layers": frozen_layers,
        "rank": rank,
        "width": width,
        "learn_rate_factor": learn_rate_factor,
    }
    return build_cpu_layer(
        "adapter_encoder",
        _forward,
        init=_init,
        dims={"nO": width},
        params={"adapter": None, "projection": None},
        attrs={"encoder": specification, "handle": EncoderHandle(), "reads_batch": True},
    )


def _get_encoder(model: Model, is_train: bool) -> AdaptedEncoder:
    """Return the encoder with the layer's parameters. Until training starts, they are merged."""
    handle, specification = model.attrs["handle"], model.attrs["encoder"]
    parameters = [model.get_param(name) for name in model.param_names if model.has_param(name)]
    with _LOADING:
        if not (handle.encoder and handle.encoder.accepts(specification, parameters, is_train)):
            handle.encoder = AdaptedEncoder(specification, handle.directory)
            if not is_train:
                handle.encoder.merge_adapter(parameters, quantize=handle.quantize)
    if parameters and not handle.encoder.is_merged:
        handle.encoder.set_parameters(parameters)
    return handle.encoder


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.attrs["handle"].encoder = None
    encoder = AdaptedEncoder(model.attrs["encoder"], model.attrs["handle"].directory)
    for name, values in zip(model.param_names, encoder.get_parameters(), strict=True):
        model.set_param(name, values)
    model.attrs["handle"].encoder = encoder


def _forward(
    model: Model, batch: Batch, is_train: bool
) -> tuple[np.ndarray, Callable[[np.ndarray], None]]:
    encoder = _get_encoder(model, is_train)
    vectors = encoder.encode_words(batch, is_train)

    def backward(d_vectors: np.ndarray) -> None:
        gradients = encoder.compute_gradients(vectors, d_vectors)
        for name, gradient in zip(model.param_names, gradients, strict=True):
            model.inc_grad(name, gradient)

    return vectors.detach().cpu().numpy(), backward
