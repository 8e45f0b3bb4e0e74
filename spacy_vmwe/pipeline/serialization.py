"""The saved form of the component.

cfg: JSON with the format version, the checksum of `model`, and all that belongs to the weights.
model: msgpack with the parameters and the lexicon.
settings: JSON with what the user changed on the component after it was created.
"""

import json
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from thinc.api import Model, to_numpy
from thinc.util import convert_recursive, is_xp_array

from ..errors import VmweError
from .migration import FORMAT_1_SETTINGS, migrate_cfg, migrate_weights

FORMAT = 2
BUNDLED = Path(__file__).parents[1] / "weights"
PARTS = ("cfg", "model", "settings")
# Layer attributes that come from the config or the code, which loading must not overwrite.
_UNSAVED_ATTRS = frozenset(
    {"architecture", "drop", "dropout_rate", "hide", "hide_language", "reads_batch", "reads_lemmas"}
)
_MAX_INT8 = 127


def read_parts(directory: Path, exclude: Collection[str] = ()) -> dict[str, bytes]:
    """Read the files of a saved component, except those named in `exclude`."""
    names = [name for name in PARTS if (directory / name).exists()]
    if not names or ("cfg" in names and "model" not in {*names, *exclude}):
        raise VmweError(f"{directory}: not a saved vmwe_tree component, or an incomplete one")
    return {name: (directory / name).read_bytes() for name in names if name not in exclude}


def serialize_settings(settings: dict[str, Any]) -> dict[str, bytes]:
    """Return the `settings` part."""
    return {"settings": _dump_json(settings)}


def deserialize_settings(parts: dict[str, bytes], source: str) -> dict[str, Any]:
    """Return the settings in `parts`. Format 1 has the user's lexicon in its `cfg`."""
    if "settings" in parts:
        return _load_json(parts, "settings", source)
    return {k: v for k, v in _load_json(parts, "cfg", source).items() if k in FORMAT_1_SETTINGS}


def serialize_weights(
    cfg: dict[str, Any], model: Model, *, compact: bool = False
) -> dict[str, bytes]:
    """Return the `cfg` and `model` parts.

    With `compact`, embedding tables are stored as int8 and other parameters as float16.
    """
    # `model.to_bytes` assumes that all layers are on one device, and an encoder may be on a GPU.
    state = _remove_unsaved_attrs(convert_recursive(is_xp_array, to_numpy, model.to_dict()))
    if compact:
        state["params"] = [
            {name: _quantize(name, values) for name, values in params.items()}
            for params in state["params"]
        ]
    weights = srsly.msgpack_dumps(state)
    weights = zlib.compress(weights, 9) if compact else weights
    header = {"format": FORMAT, "checksum": zlib.crc32(weights), "compact": compact, **cfg}
    return {"cfg": _dump_json(header), "model": weights}


def deserialize_weights(
    parts: dict[str, bytes], source: str, language: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the `cfg` and the model's state in the current format.

    `source` names the data in error messages. `language` is the pipeline's, which format 1 does
    not record.
    """
    cfg = _load_json(parts, "cfg", source, "format", "checksum")
    version, checksum = cfg.pop("format"), cfg.pop("checksum")
    if version not in (1, FORMAT):
        raise VmweError(f"{source}: saved in format {version}; upgrade spacy-vmwe to open it")
    if version == 1:
        cfg = migrate_cfg(cfg)
    is_compact = cfg.pop("compact", False)
    weights = parts.get("model", b"")
    if zlib.crc32(weights) != checksum:
        raise VmweError(f"{source}: the weights are truncated or corrupted; copy them again")
    state = srsly.msgpack_loads(zlib.decompress(weights) if is_compact else weights)
    if is_compact:
        state["params"] = [
            {name: _dequantize(values) for name, values in params.items()}
            for params in state["params"]
        ]
    if version == 1:
        state = _remove_unsaved_attrs(migrate_weights(state, language))
    return cfg, state


def is_compatible(model: Model, state: dict[str, Any]) -> bool:
    """Return whether the layers of `model` have the names and dimensions in the saved `state`."""
    layers, nodes = list(model.walk()), state["nodes"]
    return len(layers) == len(nodes) and all(map(_is_layer_compatible, layers, nodes, strict=True))


def _is_layer_compatible(layer: Model, saved: dict[str, Any]) -> bool:
    if not layer.name.startswith("vmwe_") and not saved["name"].startswith("vmwe_"):
        return True  # Other libraries name and size their layers as they load.
    sizes = {name: layer.get_dim(name) for name in layer.dim_names if layer.has_dim(name)}
    return layer.name == saved["name"] and sizes.items() <= saved["dims"].items()


def _remove_unsaved_attrs(state: dict[str, Any]) -> dict[str, Any]:
    for node, attrs in zip(state["nodes"], state["attrs"], strict=True):
        for name in _UNSAVED_ATTRS if node["name"].startswith("vmwe_") else ():
            attrs.pop(name, None)
    return state


def _quantize(name: str, values: np.ndarray | None) -> Any:
    if values is None or name != "table":
        return values if values is None else values.astype(np.float16)
    scales = np.maximum(abs(values).max(axis=1, keepdims=True) / _MAX_INT8, 1e-12)
    return {"values": (values / scales).round().astype(np.int8), "scales": scales}


def _dequantize(stored: Any) -> np.ndarray | None:
    if isinstance(stored, dict):
        return stored["values"] * stored["scales"]
    return stored if stored is None else stored.astype(np.float32)


def _load_json(parts: dict[str, bytes], name: str, source: str, *keys: str) -> dict[str, Any]:
    with suppress(KeyError, TypeError, ValueError):
        if (value := dict(json.loads(parts[name]))).keys() >= set(keys):
            return value
    raise VmweError(f"{source}: not a saved vmwe_tree component, or a corrupted one")


def _dump_json(value: dict[str, Any]) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()
