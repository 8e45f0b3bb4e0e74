"""Vectors for string IDs: the sum of one learned row for each feature of the string."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from spacy.strings import StringStore, hash_string  # type: ignore[attr-defined]
from thinc.api import Model, deserialize_attr, serialize_attr

from ..features.strings import StringCache
from ..lang.normalization import normalize_text
from .operations import Backward, add_rows, build_cpu_layer, initialize_parameter

# Gives the same number of features for every string; an empty feature is none.
type Features = Callable[[str], Sequence[str]]
# Row 0 stands for every feature that is too rare to have a row, or is dropped in training.
UNKNOWN = 0


class FeatureRows:
    """The table rows of the features of several columns of string IDs.

    Frequent features of the training data get a row each, so that a new word borrows nothing from
    unrelated ones. With `hashed`, every feature is hashed into the table instead.
    """

    def __init__(self, columns: Sequence[Features], max_rows: int, least_count: int, hashed: bool):
        self.columns, self.max_rows, self.least_count, self.hashed = (
            columns,
            max_rows,
            least_count,
            hashed,
        )
        self.assign([])

    def __len__(self) -> int:
        return 1 + (self.max_rows if self.hashed else len(self.rows))

    def assign(self, features: Sequence[str]) -> None:
        self.rows = {feature: row for row, feature in enumerate(features, UNKNOWN + 1)}
        self.caches = [StringCache(len(f("x")), partial(self._get_rows, f)) for f in self.columns]

    def fit(self, ids: Sequence[np.ndarray], strings: StringStore) -> None:
        counts: Counter[str] = Counter()
        for extract_features, column in zip(self.columns, ids, strict=True):
            for string_id, count in Counter(column.tolist()).items():
                for feature in filter(
                    None, _get_features(extract_features, strings[string_id]) if string_id else ()
                ):
                    counts[feature] += count
        frequent = [
            f for f, count in counts.most_common(self.max_rows) if count >= self.least_count
        ]
        self.assign([] if self.hashed else frequent)

    def __call__(self, ids: Sequence[np.ndarray], strings: StringStore) -> np.ndarray:
        rows = [cache(column, strings) for cache, column in zip(self.caches, ids, strict=True)]
        return np.concatenate(rows, axis=1)

    def _get_rows(self, extract_features: Features, string: str) -> list[int]:
        features = _get_features(extract_features, string)
        if self.hashed:
            return [1 + hash_string(f) % self.max_rows if f else -1 for f in features]
        return [self.rows.get(f, UNKNOWN) if f else -1 for f in features]


def _get_features(extract_features: Features, string: str) -> Sequence[str]:
    return extract_features(normalize_text(string) or string)


@serialize_attr.register(FeatureRows)
def _serialize_rows(_: Any, value: FeatureRows, name: str, model: Model) -> bytes:
    return serialize_attr(None, list(value.rows), name, model)


@deserialize_attr.register(FeatureRows)
def _deserialize_rows(current: FeatureRows, value: bytes, name: str, model: Model) -> FeatureRows:
    current.assign(deserialize_attr(None, value, name, model))
    return current


def build_embedding(
    width: int,
    *columns: Features,
    max_rows: int = 1000,
    least_count: int = 1,
    hashed: bool = False,
    drop: float = 0.0,
) -> Model:
    """Takes columns of IDs and their string store. Training hides the fraction `drop` of
    features."""
    attrs = {"features": FeatureRows(columns, max_rows, least_count, hashed), "drop": drop}
    dims, params = {"nO": width}, {"table": None}
    return build_cpu_layer("embedding", _forward, init=_init, dims=dims, params=params, attrs=attrs)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    initialize_parameter(
        model, "table", len(model.attrs["features"]), model.get_dim("nO"), std=0.05
    )


def _forward(
    model: Model, inputs: tuple[Sequence[np.ndarray], StringStore], is_train: bool
) -> tuple[np.ndarray, Callable[[np.ndarray], None]]:
    rows = model.attrs["features"](*inputs)
    if is_train and model.attrs["drop"]:
        rows[(np.random.random(rows.shape) < model.attrs["drop"]) & (rows >= 0)] = UNKNOWN
    table = model.get_param("table")
    vectors = np.zeros((len(rows), table.shape[1]), dtype=table.dtype)
    d_table: Backward = add_rows(vectors, table, rows)
    return vectors, lambda d_vectors: model.inc_grad("table", d_table(d_vectors))
