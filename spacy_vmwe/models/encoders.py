"""Encoders without context. Any of spaCy's `tok2vec` layers can stand in their place."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.attrs import DEP, LEMMA, ORTH, POS, TAG
from spacy.tokens import Doc
from thinc.api import Model, to_numpy

from ..errors import VmweError
from ..features.batch import Batch, get_tag_ids, get_token_columns
from ..features.training_data import TrainingData
from .architecture import register_architecture
from .embedding import build_embedding
from .operations import build_cpu_layer

type Encoded = tuple[list[np.ndarray], Callable[[list[np.ndarray]], Any]]
_SUBWORDS = 16


def extract_form_features(form: str) -> list[str]:
    lower = form.lower()
    return [f"form {lower}", f"ends {lower[-3:]}", f"capital {form[0].isupper()}"]


def extract_lemma_features(lemma: str) -> list[str]:
    """The prefixes tell particles that are written onto the verb; the suffix, nouns of action."""
    lower = lemma.lower()
    affixes = [
        f"start {lower[:2]}",
        f"start {lower[:3]}",
        f"start {lower[:5]}",
        f"end {lower[-4:]}",
    ]
    return [f"lemma {lower}", *(affixes if len(lower) > 4 else [""] * len(affixes))]


def extract_subword_features(form: str) -> list[str]:
    """The word and, as in fastText, its character n-grams; those at its edges come first."""
    word = f"<{form.lower()}>"
    spans = [(at, at + n) for n in (3, 5) for at in range(min(len(word), 40) - n + 1)]
    spans.sort(key=lambda span: min(span[0], len(word) - span[1]))
    return [word, *(word[a:b] for a, b in spans), *[""] * _SUBWORDS][:_SUBWORDS]


def extract_tag_features(tag: str) -> list[str]:
    return [f"tag {tag}"]


def extract_relation_features(relation: str) -> list[str]:
    """Treebanks differ in their subtypes, so `obl:mod` is also an `obl`."""
    return [f"relation {relation.lower()}", f"kind {relation.lower().partition(':')[0]}"]


@register_architecture("spacy_vmwe.WordEncoder.v1")
def build_word_encoder(width: int, rows: int, least_count: int, drop: float) -> Model:
    """The sum of embeddings of a word's form, lemma and affixes."""
    table = build_embedding(
        width,
        extract_form_features,
        extract_lemma_features,
        max_rows=rows,
        least_count=least_count,
        drop=drop,
    )
    attrs = {"fit": _fit_words, "reads_lemmas": True, "reads_batch": True}
    return build_cpu_layer(
        "word_encoder", _forward_words, init=_init, layers=[table], dims={"nO": width}, attrs=attrs
    )


def _fit_words(model: Model, data: TrainingData) -> None:
    model.layers[0].attrs["features"].fit([data.batch.forms, data.batch.lemmas], data.batch.strings)


def _forward_words(model: Model, inputs: Batch | list[Doc], is_train: bool) -> tuple[Any, Any]:
    """Return one array for a Batch, or one for each Doc like any other `tok2vec` layer."""
    if isinstance(inputs, Batch):
        return model.layers[0](((inputs.forms, inputs.lemmas), inputs.strings), is_train)
    ids = get_token_columns(inputs, (ORTH, LEMMA))
    vectors, backward = model.layers[0](((ids[0], ids[1]), inputs[0].vocab.strings), is_train)
    return split_by_doc(vectors, inputs), lambda d_vectors: backward(np.concatenate(d_vectors))


@register_architecture("spacy_vmwe.PaperEncoder.v1")
def build_paper_encoder(word_width: int, tag_width: int, subword_rows: int) -> Model:
    """A word vector beside embeddings of the part of speech and the relation.

    The word vector is the pipeline's static one if it has any, and else is learned from subwords.
    """
    layers = [
        build_embedding(word_width, extract_subword_features, max_rows=subword_rows, hashed=True),
        build_embedding(tag_width, extract_tag_features),
        build_embedding(tag_width, extract_relation_features),
    ]
    attrs = {"fit": _fit_paper, "static_width": 0}
    return build_cpu_layer(
        "paper_encoder", _forward_paper, init=_init, layers=layers, dims={"nO": None}, attrs=attrs
    )


def _fit_paper(model: Model, data: TrainingData) -> None:
    words, tags, relations = model.layers
    tags.attrs["features"].fit([data.batch.tags], data.batch.strings)
    relations.attrs["features"].fit([data.batch.relations], data.batch.strings)
    model.attrs["static_width"] = static_width = data.batch.docs[0].vocab.vectors_length
    if static_width:
        words.attrs["features"].max_rows = 0
    width = (static_width or words.get_dim("nO")) + 2 * tags.get_dim("nO")
    model.set_dim("nO", width, force=True)


def _forward_paper(model: Model, docs: list[Doc], is_train: bool) -> Encoded:
    forms, pos, tags, relations = get_token_columns(docs, (ORTH, POS, TAG, DEP))
    inputs = list(zip(model.layers, [forms, get_tag_ids(pos, tags), relations], strict=True))
    static = (
        [_get_static_vectors(docs, model.attrs["static_width"])]
        if model.attrs["static_width"]
        else []
    )
    learned = [
        layer(([ids], docs[0].vocab.strings), is_train) for layer, ids in inputs[len(static) :]
    ]
    vectors = np.hstack(static + [part for part, _ in learned])

    def backward(d_vectors: list[np.ndarray]) -> None:
        remaining = np.concatenate(d_vectors)
        for part, backward_part in reversed(learned):
            remaining, d_part = np.hsplit(remaining, [-part.shape[1]])
            backward_part(d_part)

    return split_by_doc(vectors, docs), backward


def _get_static_vectors(docs: list[Doc], width: int) -> np.ndarray:
    """A word's vector, or else that of its lower case, or else zeros."""
    vocab = docs[0].vocab
    if vocab.vectors_length != width:
        raise VmweError(f"the model was trained with static vectors of width {width}: add them")
    keys = [t.orth if vocab.has_vector(t.orth) else t.lower for doc in docs for t in doc]
    vectors = [to_numpy(vocab.get_vector(key)) for key in keys]
    return np.array(vectors, dtype=np.float32).reshape(-1, width)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    for layer in model.layers:
        layer.initialize()


def split_by_doc(vectors: np.ndarray, docs: list[Doc]) -> list[np.ndarray]:
    end = 0
    return [vectors[end : (end := end + len(doc))] for doc in docs]
