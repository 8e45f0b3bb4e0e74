"""The layer that brings the lexicon's evidence into the word vectors and into the scores."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..features.batch import Batch
from ..features.training_data import TrainingData
from ..lexicon.collection import LexiconCollection
from ..lexicon.matcher import Matches
from ..tree import ARC, CELLS, HEAD, WORD
from ..tree.crf import NODE
from .architecture import register_architecture
from .operations import apply_linear, apply_max_pool, build_cpu_layer, initialize_parameter

NOVELTY_COST = "novelty_cost"
# The scores of a match have far to go from 0, so they take larger steps than the other weights.
_GAIN = 8.0
# In a multilingual model, the node score of a category that the language's corpus does not use.
_ABSENT_CATEGORY_SCORE = -20.0
_JOINED = slice(ARC + WORD, CELLS, HEAD)  # The cells of a member whose arc is 1.


class LexiconOutput(NamedTuple):
    """What to add to the word vectors and to the scores.

    `known` holds the words and categories that are spared the novelty cost.
    """

    vectors: np.ndarray
    scores: np.ndarray
    known: tuple[np.ndarray, np.ndarray]


@register_architecture("spacy_vmwe.LexiconFeatures.v1")
def build_lexicon_features(hide: float, hide_language: float = 0.0) -> Model:
    """Add the maximum over a word's lexicon matches to its vector, and score each match's cells.

    Training hides the fraction `hide` of the matches, and with probability `hide_language` all
    those of one language in a batch. At inference, `novelty_cost` is subtracted from the node score
    of each word without a match, since a network is overconfident about unseen expressions.
    """
    return build_cpu_layer(
        "lexicon_features",
        _forward,
        init=_init,
        params={"to_vector": None, "to_score": None},
        attrs={
            "lexicon": LexiconCollection(),
            "hide_language": hide_language,
            "extend": _extend,
            "hide": hide,
            NOVELTY_COST: 0.0,
            "fit": _fit,
            "reads_lemmas": True,
        },
    )


def _fit(model: Model, data: TrainingData) -> None:
    model.attrs["lexicon"] = LexiconCollection()
    model.attrs["lexicon"].extend(data)
    model.attrs[NOVELTY_COST] = 0.0


def _extend(model: Model, data: TrainingData) -> None:
    """Add entries. A new category starts with the mean weights of the others."""
    old_count = model.attrs["lexicon"].get_first().categories
    model.attrs["lexicon"].extend(data)
    for name in model.param_names:
        weights, positions = model.get_param(name), [old_count] * (len(data.categories) - old_count)
        model.set_param(name, np.insert(weights, positions, weights[:old_count].mean(axis=0), 0))
        model.set_grad(name, np.zeros_like(model.get_param(name)))


def _init(model: Model, X: tuple[np.ndarray, Batch], Y: Any = None) -> None:
    width = model.attrs["lexicon"].get_first().width
    initialize_parameter(model, "to_vector", width, X[0].shape[1], std=0.1)
    initialize_parameter(model, "to_score", width, 1, std=0.01)


def _collect_evidence(
    model: Model, batch: Batch, is_train: bool, scores: np.ndarray
) -> tuple[Matches, np.ndarray] | None:
    """Return the matches and their features, and write the baseline node `scores`."""
    collection, parts = model.attrs["lexicon"], []
    hide_language, match_count = is_train and model.attrs["hide_language"], 0
    for lexicon, start, run in collection.iterate_runs(batch):
        node_scores = scores[start : start + len(run), :, NODE]
        if not is_train:
            node_scores[:] = -model.attrs[NOVELTY_COST]
        if collection.is_multilingual:
            node_scores[:, ~lexicon.has_category] = _ABSENT_CATEGORY_SCORE
        if hide_language and np.random.random() < hide_language:
            continue
        if len((matches := lexicon.entries.matcher(run)).word):
            features = lexicon.compute_evidence(run, matches, is_train)
            if start:
                matches = matches._replace(
                    match=matches.match + match_count, word=matches.word + start
                )
            match_count = matches.match[-1] + 1
            parts.append((matches, features))
    if len(parts) < 2:
        return parts[0] if parts else None
    return Matches(*np.hstack([m for m, _ in parts])), np.vstack([f for _, f in parts])


def _forward(
    model: Model, batch: Batch, is_train: bool
) -> tuple[LexiconOutput, Callable[[np.ndarray, np.ndarray], None]]:
    category_count = model.attrs["lexicon"].get_first().categories
    dtype = model.get_param("to_vector").dtype
    scores = np.zeros((len(batch), category_count, CELLS + 1), dtype=dtype)
    if not (evidence := _collect_evidence(model, batch, is_train, scores)):
        no_words = np.zeros(0, dtype=np.int64)
        return LexiconOutput(dtype.type(0), scores, (no_words, no_words)), _backprop_nothing

    matches, features = evidence
    category_distribution = features[:, :category_count]
    if is_train and model.attrs["hide"]:
        is_shown = np.random.random(len(features)) >= model.attrs["hide"]
        category_distribution = category_distribution * is_shown[matches.match, None]
    match_vectors, d_to_vector = apply_linear(model, "to_vector", features)
    vectors, backprop_pool = apply_max_pool(
        match_vectors, np.where(category_distribution.any(axis=1), matches.word, -1), len(batch)
    )

    # The top word of a match has no arc in it, so it gains in its node score, if it is a member.
    is_top = matches.cell < ARC
    cells: Any = matches.word, slice(None), np.where(is_top, NODE, matches.cell)
    category_weights = _GAIN * category_distribution * (matches.cell > 0)[:, None]
    gains, d_to_score = apply_linear(model, "to_score", features)
    touches, categories = (category_distribution * matches.key[:, None]).nonzero()
    known = matches.word[touches], categories
    scores[(*known, NODE)] = 0
    gained = gains * category_weights
    np.add.at(scores, cells, gained)
    # It loses that again if it is joined to its head, as it would then be part of something else.
    np.subtract.at(scores[..., _JOINED], matches.word[is_top], gained[is_top, :, None])

    def backward(d_vectors: np.ndarray, d_scores: np.ndarray) -> None:
        d_to_vector(backprop_pool(d_vectors))
        d_gains = d_scores[cells]
        d_gains[is_top] -= d_scores[matches.word[is_top], :, _JOINED].sum(axis=-1)
        d_to_score((d_gains * category_weights).sum(axis=1, keepdims=True))

    return LexiconOutput(vectors, scores, known), backward


def _backprop_nothing(d_vectors: np.ndarray, d_scores: np.ndarray) -> None:
    pass
