"""Whole models: from a Batch to scores of shape (words, categories, 9)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, to_numpy

from ..errors import VmweError
from ..features.batch import Batch, concatenate_arrays
from .architecture import register_architecture
from .encoders import split_by_doc
from .operations import build_cpu_layer

type Scored = tuple[np.ndarray, Callable[[np.ndarray], None]]
_PARTS = ("tok2vec", "syntax", "lexicon", "context", "mlps")


@register_architecture("spacy_vmwe.TreeScorer.v1")
def build_tree_scorer(
    tok2vec: Model,
    mlps: Model,
    syntax: Model | None = None,
    lexicon: Model | None = None,
    context: Model | None = None,
) -> Model:
    """Build the model: `tok2vec`, plus `syntax` and `lexicon`, then `context`, then `mlps`."""
    parts = dict(zip(_PARTS, (tok2vec, syntax, lexicon, context, mlps), strict=True))
    layers = [layer for layer in parts.values() if layer is not None]
    return build_cpu_layer("tree_scorer", _forward, init=_init, layers=layers, refs=parts)


def _init(model: Model, X: Batch, Y: Any = None) -> None:
    encoder = model.get_ref("tok2vec").initialize(X=X.docs)
    if not encoder.has_dim("nO"):
        raise VmweError(f"the encoder {encoder.name!r} must state its width as the dimension nO")
    # A listener has no output before its upstream component runs, so infer shapes from zeros.
    vectors = np.zeros((len(X), encoder.get_dim("nO")), dtype=np.float32)
    for layer in model.layers[1:]:
        layer.initialize(X=(vectors, X))
        if layer is not model.maybe_get_ref("lexicon"):
            vectors = layer.predict((vectors, X))


def needs_docs(model: Model) -> bool:
    """Return whether an encoder of `model` reads Docs, so that a batch cannot be sliced."""
    encoders = (layer.get_ref("tok2vec") for layer in model.walk() if "mlps" in layer.ref_names)
    return not all(encoder.attrs.get("reads_batch") for encoder in encoders)


def _encode_docs(encoder: Model, batch: Batch, is_train: bool) -> Scored:
    """Run a `tok2vec` layer on the Docs, and return a vector for each row of `batch`."""
    encoded, backward_encoder = encoder(batch.docs, is_train)
    encoded = [part for part in encoded if len(part)]  # A transformer's empty part has no width.
    on_cpu = encoder.ops.xp is np
    vectors = concatenate_arrays(encoded) if on_cpu else to_numpy(encoder.ops.flatten(encoded))

    def backward(d_vectors: np.ndarray) -> None:
        if batch.token_indices is not None:
            d_rows, d_vectors = d_vectors, np.zeros_like(vectors)
            np.add.at(d_vectors, batch.token_indices, d_rows)
        parts = split_by_doc(d_vectors, batch.docs)
        backward_encoder([encoder.ops.asarray(part) for part in parts])

    return vectors if batch.token_indices is None else vectors[batch.token_indices], backward


def _forward(model: Model, inputs: Batch | list[Doc], is_train: bool) -> Scored:
    batch = inputs if isinstance(inputs, Batch) else Batch(inputs)
    encoder, syntax, lexicon, context, mlps = map(model.maybe_get_ref, _PARTS)
    assert encoder and mlps
    if encoder.attrs.get("reads_batch"):
        vectors, backward_encoder = encoder(batch, is_train)
    else:
        vectors, backward_encoder = _encode_docs(encoder, batch, is_train)
    if syntax:
        vectors, backward_syntax = syntax((vectors, batch), is_train)
    if lexicon:
        lexicon_output, backward_lexicon = lexicon(batch, is_train)
        vectors = vectors + lexicon_output.vectors
    if context:
        vectors, backward_context = context((vectors, batch), is_train)
    scores, backward_mlps = mlps((vectors, batch), is_train)
    if lexicon:
        scores += lexicon_output.scores

    def backward(d_scores: np.ndarray) -> None:
        d_vectors = backward_mlps(d_scores)
        if context:
            d_vectors = backward_context(d_vectors)
        if lexicon:
            backward_lexicon(d_vectors, d_scores)
        if syntax:
            d_vectors = backward_syntax(d_vectors)
        backward_encoder(d_vectors)

    return scores, backward


@register_architecture("spacy_vmwe.Ensemble.v1")
def build_ensemble(*members: Model) -> Model:
    """Build a model that averages the scores of `members`.

    The mean has the same best labelling as the sum, and keeps the probabilities' scale.
    """
    return build_cpu_layer("ensemble", _forward_ensemble, init=_init_members, layers=members)


def _init_members(model: Model, X: Batch, Y: Any = None) -> None:
    for member in model.layers:
        member.initialize(X=X)


def _forward_ensemble(model: Model, batch: Batch, is_train: bool) -> Scored:
    scores, backwards = zip(*(member(batch, is_train) for member in model.layers), strict=True)

    def backward(d_scores: np.ndarray) -> None:
        for backward_member in backwards:
            backward_member(d_scores / len(scores))

    return sum(scores[1:], scores[0]) / len(scores), backward
