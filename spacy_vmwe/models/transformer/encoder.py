"""spacy-transformers' layers around our shim. This module loads without the extra."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Model, chain

from ...errors import VmweError

_STANDALONE = "spacy_vmwe.Tok2VecTransformer.v1"


@registry.architectures("spacy_vmwe.TransformerModel.v1")
def build_transformer_model(
    name: str,
    window: int,
    learn_rate_factor: float,
    frozen_layers: int,
    bfloat16: bool,
    most_layers: int = 1000,
) -> Model:
    """Build the model of a `transformer` component from the encoder `name`.

    The encoder learns at `learn_rate_factor` times the optimizer's rate. Training removes the
    layers above `most_layers`.
    """
    try:
        from spacy_transformers.data_classes import HFObjects
        from spacy_transformers.layers import TransformerModel

        from .shim import EncoderShim
    except ModuleNotFoundError as error:
        raise VmweError(
            f"a transformer encoder needs {error.name}: pip install 'spacy-vmwe[transformers]'"
        ) from None
    if window < 1 or most_layers < 1:
        raise VmweError(f"window and most_layers must be >= 1, got {window=}, {most_layers=}")
    # On a CPU, the gradient of torch's fused attention takes a fifth of a training step.
    attention = {"attn_implementation": "eager"}
    objects = HFObjects(None, None, None, {}, attention)
    shim = EncoderShim(objects, learn_rate_factor, most_layers, frozen_layers, bfloat16)
    model = TransformerModel(name, partial(_get_encoder_windows, shim=shim, window=window))
    model.layers[0].shims[0] = shim
    model.attrs["replace_listener_cfg"] = _build_standalone_config
    return model


@registry.architectures(_STANDALONE)
def build_transformer_tok2vec(
    transformer: Model, pooling: Model, grad_factor: float = 1.0
) -> Model:
    """Build a `tok2vec` with its own `transformer`, nested as after `replace_listeners`."""
    from spacy_transformers.layers import split_trf_batch, trfs2arrays

    return chain(chain(transformer, split_trf_batch()), trfs2arrays(pooling, grad_factor))


def get_sentence_windows(docs: Iterable[Doc], window: int) -> list[list[Span]]:
    """Return each Doc's sentences, as in training; those over `window` tokens in windows."""
    return [
        [
            *_split_span(part, window)
            for part in (doc.sents if doc.has_annotation("SENT_START") else [doc[:]])
            if len(part)
        ]
        for doc in docs
    ]


def _split_span(span: Span, window: int) -> list[Span]:
    overlap = window // 4
    starts = range(0, max(len(span) - overlap, 1), window - overlap)
    return [span[start : start + window] for start in starts]


def _get_encoder_windows(docs: Iterable[Doc], shim: Any, window: int) -> list[list[Span]]:
    """Return the sentence windows, halved until the encoder can read all their word pieces."""
    max_pieces = shim.limit_sequence_length()

    def fit_span(span: Span) -> list[Span]:
        if len(span) == 1 or shim.count_pieces(span.text) <= max_pieces:
            return [span]
        return [*fit_span(half) for half in _split_span(span, (len(span) + 1) // 2)]

    return [[*fit_span(span) for span in spans] for spans in get_sentence_windows(docs, window)]


def _build_standalone_config(
    transformer: dict[str, Any], listener: dict[str, Any]
) -> dict[str, Any]:
    kept = {key: value for key, value in listener.items() if key in ("pooling", "grad_factor")}
    return {"@architectures": _STANDALONE, "transformer": dict(transformer), **kept}
