"""Array operations for layers. Each returns its result and a backpropagation callback.

They use numpy's matrix product, which is several times faster than thinc's at these sizes, and
they always run on the CPU, also above an encoder on a GPU.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from ..util.jit import kernel

type Backward = Callable[[np.ndarray], np.ndarray]


def build_cpu_layer(name: str, forward: Callable[..., Any], **parts: Any) -> Model:
    """Create the layer `vmwe_NAME` on NumpyOps. `parts` are further arguments of `Model`."""
    return Model(f"vmwe_{name}", forward, ops=NumpyOps(), **parts)


def initialize_parameter(model: Model, name: str, *shape: int, std: float | None = None) -> None:
    """Sample the parameter `name` from a normal distribution; `std` defaults to fan-in ** -0.5."""
    std = shape[-2] ** -0.5 if std is None else std
    model.set_param(name, np.random.normal(0, std, shape).astype(np.float32))


def apply_linear(model: Model, name: str, inputs: np.ndarray) -> tuple[np.ndarray, Backward]:
    """Multiply `inputs`, of shape (words, nI), by the parameter `name`, of shape (nI, nO)."""
    weights = model.get_param(name)

    def backward(d_outputs: np.ndarray) -> np.ndarray:
        model.inc_grad(name, inputs.T @ d_outputs)
        return d_outputs @ weights.T

    return inputs.dot(weights), backward


def apply_activation(
    model: Model, bias: str, values: np.ndarray, slope: float = 0.0
) -> tuple[np.ndarray, Backward]:
    """Add the parameter `bias` to `values` and apply a ReLU with negative `slope`, in place."""
    values += model.get_param(bias)
    if slope:
        np.maximum(values, values * slope, out=values)
    else:
        values.clip(0, np.inf, out=values)  # Vectorized, unlike `np.maximum` with a scalar.

    def backward(d_outputs: np.ndarray) -> np.ndarray:
        d_values = d_outputs * (values > 0)
        if slope:
            d_values += slope * (d_outputs - d_values)
        model.inc_grad(bias, d_values.sum(axis=0))
        return d_values

    return values, backward


def apply_dropout(model: Model, values: np.ndarray, is_train: bool) -> tuple[np.ndarray, Backward]:
    """In training, zero the layer's `dropout_rate` of `values` and rescale the rest."""
    rate = model.attrs["dropout_rate"]
    if not is_train or not rate:
        return values, lambda d_outputs: d_outputs
    random_bytes = np.frombuffer(np.random.bytes(values.size), dtype=np.uint8).reshape(values.shape)
    cutoff = round(256 * rate)
    mask = (random_bytes >= cutoff) * np.float32(256 / (256 - cutoff))
    return values * mask, lambda d_outputs: d_outputs * mask


def add_rows(outputs: np.ndarray, table: np.ndarray, rows: np.ndarray) -> Backward:
    """Add `table[rows]` to `outputs` in place. `rows` has shape (words,) or (words, features).

    A negative row is skipped. The callback returns the gradient of `table`.
    """
    rows = np.ascontiguousarray(rows, dtype=np.int32).reshape(len(outputs), -1)
    _gather_rows(outputs, table, rows)

    def backward(d_outputs: np.ndarray) -> np.ndarray:
        d_table = np.zeros_like(table)
        _scatter_rows(np.ascontiguousarray(d_outputs), d_table, rows)
        return d_table

    return backward


def apply_max_pool(
    values: np.ndarray, targets: np.ndarray, size: int
) -> tuple[np.ndarray, Backward]:
    """Max-pool `values` (n, width) and 0 into `size` rows by `targets` (n,); -1 is skipped."""
    pooled = np.zeros((size, values.shape[1]), dtype=values.dtype)
    _pool_rows(pooled, values, targets)

    def backward(d_pooled: np.ndarray) -> np.ndarray:
        d_values = np.zeros_like(values)
        _backprop_pool_rows(pooled, values, targets, d_pooled.copy(), d_values)
        return d_values

    return pooled, backward


@kernel
def _gather_rows(outputs: np.ndarray, table: np.ndarray, rows: np.ndarray) -> None:
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            row = rows[i, j]
            if row >= 0:
                for unit in range(table.shape[1]):
                    outputs[i, unit] += table[row, unit]


@kernel
def _scatter_rows(d_outputs: np.ndarray, d_table: np.ndarray, rows: np.ndarray) -> None:
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            row = rows[i, j]
            if row >= 0:
                for unit in range(d_table.shape[1]):
                    d_table[row, unit] += d_outputs[i, unit]


@kernel
def _pool_rows(pooled: np.ndarray, values: np.ndarray, targets: np.ndarray) -> None:
    for i in range(len(targets)):
        target = targets[i]
        if target >= 0:
            for unit in range(values.shape[1]):
                old, new = pooled[target, unit], values[i, unit]
                pooled[target, unit] = new if new > old else old


@kernel
def _backprop_pool_rows(
    pooled: np.ndarray,
    values: np.ndarray,
    targets: np.ndarray,
    d_pooled: np.ndarray,
    d_values: np.ndarray,
) -> None:
    for i in range(len(targets)):
        target = targets[i]
        if target >= 0:
            for unit in range(values.shape[1]):
                # Of equal values, only the first gets the gradient.
                gradient = d_pooled[target, unit] * (values[i, unit] == pooled[target, unit])
                d_values[i, unit] = gradient
                d_pooled[target, unit] -= gradient
