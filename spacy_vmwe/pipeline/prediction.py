"""Inference on one batch: scores, decoding, and the filters for malformed expressions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..expression import Expression
from ..features.batch import BATCH_WORDS, Batch
from ..lang import get_language_rules, relations
from ..models.lexicon import NOVELTY_COST
from ..models.scorer import needs_docs
from ..tree.crf import NODE, TreeCRF
from ..tree.decoding import DECODERS
from ..tree.encoding import decode
from .shapes import filter_shapes


class Predictor(NamedTuple):
    """A model with its `cfg` and the settings for Docs of `language`."""

    model: Model
    cfg: Mapping[str, Any]
    encoding: str
    decoder: str
    language: str
    threshold: float

    @staticmethod
    def get_shapes(cfg: Mapping[str, Any], language: str) -> dict[str, list[str]] | None:
        """Return the attested shapes by category, or None if `cfg` has none for `language`."""
        shapes = cfg.get("shapes", {})
        return shapes.get(language) if "thresholds" in cfg else next(iter(shapes.values()), None)

    def predict_rows(self, batch: Batch, cost_increases: Sequence[float]) -> list[list[Expression]]:
        """Return the expressions over rows for each increase of the novelty cost."""
        is_unchunked = len(batch) <= 2 * BATCH_WORDS or needs_docs(self.model)
        predicted: list[list[Expression]] = [[] for _ in cost_increases]
        for start, chunk in [(0, batch)] if is_unchunked else batch.iterate_chunks():
            scores = self.model.predict(chunk)
            novelty: Any = self._compute_novelty(chunk, scores) if any(cost_increases) else None
            for expressions, increase in zip(predicted, cost_increases, strict=True):
                decoded = self._decode(chunk, scores - increase * novelty if increase else scores)
                if start:
                    decoded = [
                        e._replace(members=tuple(row + start for row in e.members)) for e in decoded
                    ]
                expressions += decoded
        if self.decoder != "probable" or "shapes" not in self.cfg:
            return predicted
        is_well_formed = get_language_rules(self.language).is_well_formed
        return [
            [
                e
                for e in expressions
                if e.category != "IRV" or is_well_formed([*map(batch.get_token, e.members)], "IRV")
            ]
            for expressions in predicted
        ]

    def _decode(self, batch: Batch, scores: np.ndarray) -> list[Expression]:
        components = DECODERS[self.decoder](TreeCRF(batch.forest, scores), self.threshold)
        expressions = decode(
            batch.forest,
            batch.get_relation,
            components,
            self.cfg["labels"],
            self.encoding,
            relations,
        )
        shapes = self.get_shapes(self.cfg, self.language)
        if not expressions or shapes is None or self.decoder != "probable":
            return expressions
        get_sentence_starts = cache(batch.find_sentence_starts)
        find_matches = cache(lambda *rows: self._find_lexicon_matches(batch.slice_rows(*rows)))

        def is_lexicon_match(members: tuple[int, ...]) -> bool:
            index = get_sentence_starts().searchsorted(members[0], "right")
            start, end = get_sentence_starts()[index - 1 : index + 1].tolist()
            return tuple(row - start for row in members) in find_matches(start, end)

        return filter_shapes(batch, expressions, shapes, is_lexicon_match)

    def _list_lexicon_layers(self) -> list[Model]:
        return [layer for layer in self.model.walk() if NOVELTY_COST in layer.attrs]

    def _find_lexicon_matches(self, batch: Batch) -> set[tuple[int, ...]]:
        return {
            *lexicon.entries.matcher(batch).members()
            for layer in self._list_lexicon_layers()
            for lexicon, _, _ in layer.attrs["lexicon"].iterate_runs(batch)
        }

    def _compute_novelty(self, batch: Batch, scores: np.ndarray) -> Any:
        """Return how much each of `scores` falls for each unit of novelty cost."""
        novelty = np.zeros_like(scores)
        member_count = sum("mlps" in layer.ref_names for layer in self.model.walk())
        for layer in self._list_lexicon_layers():
            is_novel = np.ones(scores.shape[:2], dtype=scores.dtype)
            is_novel[layer.predict(batch).known] = 0
            novelty[..., NODE] += is_novel / member_count
        return novelty


def remove_nested(expressions: list[Expression]) -> list[Expression]:
    """Remove each expression whose members are a proper subset of another's."""
    by_token = defaultdict(list)
    for members in (set(expression.members) for expression in expressions):
        for token in members:
            by_token[token].append(members)
    return [
        expression
        for expression in expressions
        if not any(other > set(expression.members) for other in by_token[expression.members[0]])
    ]
