"""Selects the threshold and the novelty cost with the best MWE-based F on development data."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import to_numpy

from ..evaluation.counts import compute_scores, get_member_sets, remove_unscorable
from ..expression import Expression
from ..features.batch import get_doc_language
from ..models.lexicon import NOVELTY_COST
from ..pipeline.component import VmweTree
from ..pipeline.gold import UNKNOWN_SUFFIX, get_gold_expressions
from ..spans import read_expressions
from .readers import SOURCE_FILE_KEY

type Reader = Callable[[Language], Iterable[Example]]
type ExpressionsByDoc = Sequence[Sequence[Expression]]

_THRESHOLDS = tuple(index / 20 for index in range(3, 15))
_NOVELTY_COSTS = (0.0, 0.5, 1.0, 1.5, 2.0)
# A dev set is small, so the F of a threshold is averaged with that of its neighbours.
_SMOOTHING_KERNEL = (1, 2, 3, 2, 1)
# A language with fewer dev expressions takes the threshold of all languages together.
_MIN_EXPRESSIONS = 100

# The checksum of the weights that each pipeline was last evaluated with.
_EVALUATED_WEIGHTS: WeakKeyDictionary[Language, int] = WeakKeyDictionary()


class Parameters(NamedTuple):
    """The two inference parameters that are selected after training."""

    threshold: float
    novelty_cost: float


def select_parameters(
    component: VmweTree,
    docs: Sequence[Doc],
    gold: ExpressionsByDoc,
    *,
    groups: Sequence[Hashable] | None = None,
) -> Parameters:
    """Return the parameters with the best F on the parsed `docs`. Nothing is modified.

    `gold` holds the expressions of each Doc. Predictions on the words in a Doc's `vmwe_unknown`
    span group are not scored. If `groups` names the dev set of each Doc, the mean F over those
    sets is maximized. If no prediction is correct, the result is the current parameters.
    """
    unknown = [read_expressions(doc, component.spans_key + UNKNOWN_SUFFIX) for doc in docs]
    counts = _count_matches(component, docs, gold, unknown, groups or [None] * len(docs))
    return select_from_counts(component, counts)


def select_from_counts(component: VmweTree, counts: np.ndarray) -> Parameters:
    """Return the parameters with the best mean F in `counts`: (groups, costs, thresholds, 4)."""
    thresholds, costs = _get_search_grid(component)
    f_scores = compute_scores(counts)["F"].sum(axis=0)
    if not f_scores.any():
        return Parameters(component.cfg["threshold"], component.novelty_cost)
    padded = np.pad(f_scores, [(0, 0), (len(_SMOOTHING_KERNEL) // 2,) * 2], "edge")
    smoothed = np.array([np.convolve(row, _SMOOTHING_KERNEL, "valid") for row in padded])
    row, column = divmod(int(smoothed.argmax()), len(thresholds))
    return Parameters(thresholds[column], costs[row])


def tune_from_counts(component: VmweTree, counts: np.ndarray, fold_count: int = 0) -> None:
    """Set the parameters that `select_from_counts` returns, and record them in `cfg["tuning"]`.

    `fold_count` is the number of cross-validation folds that `counts` was pooled over.
    """
    if not counts[..., 0].any():
        return
    thresholds, costs = _get_search_grid(component)
    threshold, cost = select_from_counts(component, counts)
    component.novelty_cost = cost
    selected = counts[:, costs.index(cost), thresholds.index(threshold)]
    component.cfg["threshold"] = threshold
    if component.vocab.lang in component.cfg.get("thresholds", ()):  # Multilingual weights.
        component.cfg["thresholds"][component.vocab.lang] = threshold
    component.cfg["tuning"] = {
        "folds": fold_count,
        "expressions": int(selected[:, -1].sum()),
        **{name.lower(): float(x.mean()) for name, x in compute_scores(selected).items()},
    }


def tune_threshold(nlp: Language, examples: Sequence[Example]) -> None:
    """Tune each `vmwe_tree` of `nlp` that is not frozen, on the mean F over the source files."""
    by_language = defaultdict(list)
    for example in examples:
        by_language[get_doc_language(example.predicted)].append(example)
    counts: dict[VmweTree, dict[str, np.ndarray]] = defaultdict(dict)
    for language, in_language in by_language.items():
        for component, in_files in count_pipeline_matches(nlp, in_language):
            counts[component][language] = in_files
    for component, by_code in counts.items():
        tune_from_counts(component, np.concatenate(list(by_code.values())))
        _tune_languages(component, by_code)


def _tune_languages(component: VmweTree, counts: dict[str, np.ndarray]) -> None:
    """Give each language of multilingual weights its best threshold at the shared novelty cost."""
    costs = _get_search_grid(component)[1]
    is_selected = np.equal(costs, component.novelty_cost)[:, None, None]
    for language in component.cfg.get("thresholds", ()):
        threshold = component.cfg["threshold"]
        if language in counts and counts[language][..., -1].sum(axis=0).max() >= _MIN_EXPRESSIONS:
            threshold = select_from_counts(component, counts[language] * is_selected).threshold
        component.cfg["thresholds"][language] = threshold


def count_pipeline_matches(
    nlp: Language, examples: Sequence[Example]
) -> Iterator[tuple[VmweTree, np.ndarray]]:
    """Yield each tunable component with its counts: (source files, costs, thresholds, 4)."""
    pending = _list_tunable_components(nlp)
    docs = [example.predicted for example in examples]
    if pending and len(nlp.pipeline) > 1:
        docs = [doc.copy() for doc in docs]
    for _, pipe in nlp.pipeline:
        if not pending:
            return
        if pipe is pending[0]:
            component = pending.pop(0)
            key = component.spans_key
            indices = [i for i, example in enumerate(examples) if key in example.reference.spans]
            yield (
                component,
                _count_matches(
                    component,
                    [docs[i] for i in indices],
                    [get_gold_expressions(examples[i], key) for i in indices],
                    [get_gold_expressions(examples[i], key + UNKNOWN_SUFFIX) for i in indices],
                    [examples[i].reference.user_data.get(SOURCE_FILE_KEY) for i in indices],
                ),
            )
        elif not isinstance(pipe, VmweTree):
            docs = list(pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs))


def _list_tunable_components(nlp: Language) -> list[VmweTree]:
    frozen = nlp.config.interpolate()["training"].get("frozen_components", ())
    return [
        pipe
        for name, pipe in nlp.pipeline
        if isinstance(pipe, VmweTree) and pipe.decoder == "probable" and name not in frozen
    ]


def _get_search_grid(component: VmweTree) -> tuple[Sequence[float], Sequence[float]]:
    """Return the candidate thresholds and novelty costs. A configured threshold is kept."""
    has_lexicon = any(NOVELTY_COST in layer.attrs for layer in component.model.walk())
    thresholds = _THRESHOLDS if component.threshold is None else (component.threshold,)
    return thresholds, _NOVELTY_COSTS if has_lexicon else (0.0,)


def _count_matches(
    component: VmweTree,
    docs: Sequence[Doc],
    gold: ExpressionsByDoc,
    unknown: ExpressionsByDoc,
    groups: Sequence[Hashable],
) -> np.ndarray:
    """Return the fields of `Counts` with shape (groups, costs, thresholds, 4)."""
    thresholds, costs = _get_search_grid(component)
    shape = len(costs), len(thresholds), 4
    counts: dict[Hashable, np.ndarray] = defaultdict(lambda: np.zeros(shape, dtype=int))
    for row, by_doc in enumerate(component.predict_at_costs(docs, costs, min(thresholds))):
        for predicted, expected, unknown_words, group in zip(
            by_doc, gold, unknown, groups, strict=True
        ):
            if not predicted and not expected:
                continue
            expected_members = get_member_sets(expected)
            scorable = remove_unscorable(predicted, expected, unknown_words)
            scores = {e.members: e.score for e in sorted(scorable, key=lambda e: e.score)}
            counts[group][row, :, 3] += len(expected_members)
            for members, score in scores.items():
                is_correct = int(members in expected_members)
                threshold_count = sum(score >= threshold for threshold in thresholds)
                counts[group][row, :threshold_count, :3] += is_correct, 1, is_correct
    return np.array([*counts.values()], dtype=int).reshape(-1, *shape)


@registry.readers("spacy_vmwe.TuningCorpus.v1")
def create_tuning_reader(corpus: Reader) -> Reader:
    """Wrap the dev reader `corpus` so that it tunes the pipeline before returning its examples.

    `spacy train` has no callback before an evaluation, but it calls this reader there, with the
    averaged weights in place. Its scores, early stopping and `model-best` then describe the tuned
    model. The first evaluation, at step 0, is of untrained weights and is not tuned.
    """

    def read_examples(nlp: Language) -> list[Example]:
        examples = list(corpus(nlp))
        if nlp in _EVALUATED_WEIGHTS:
            tune_threshold(nlp, examples)
        _EVALUATED_WEIGHTS[nlp] = _compute_weights_checksum(nlp)
        return examples

    return read_examples


@registry.callbacks("spacy_vmwe.tune_threshold.v1")
def make_tuner(corpus: Reader) -> Callable[[Language], Language]:
    """Create the `training.before_to_disk` callback for the dev reader `corpus`.

    It tunes weights that `TuningCorpus` has not seen, such as those of the last step, and replaces
    the scores in `meta.json` with theirs.
    """
    checksums: WeakKeyDictionary[Language, int] = WeakKeyDictionary()

    def tune_pipeline(nlp: Language) -> Language:
        checksum = _compute_weights_checksum(nlp)
        if checksum not in (_EVALUATED_WEIGHTS.get(nlp), checksums.get(nlp)):
            checksums[nlp] = checksum
            tune_threshold(nlp, examples := list(corpus(nlp)))
            update_performance(nlp, examples)
        return nlp

    return tune_pipeline


def update_performance(nlp: Language, examples: Sequence[Example]) -> None:
    """Replace the scores in `nlp.meta["performance"]` with those on `examples`."""
    scores, performance = nlp.evaluate(examples), nlp.meta.get("performance", {})
    nlp.meta["performance"] = {name: scores.get(name, old) for name, old in performance.items()}


def _compute_weights_checksum(nlp: Language) -> int:
    checksum = 0
    for component in _list_tunable_components(nlp):
        for layer in component.model.walk():
            for name in filter(layer.has_param, layer.param_names):
                checksum = zlib.crc32(to_numpy(layer.get_param(name)).tobytes(), checksum)
    return checksum
