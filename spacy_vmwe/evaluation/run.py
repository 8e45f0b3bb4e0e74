"""Reads the files of a training run, without loading its model."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.util import load_config

from ..errors import InputError
from ..util.output_policy import hash_file
from ..util.textio import StrPath, open_text

COMPONENT = "vmwe_tree"
# The key of `meta.json` under which our commands record the seeds and the data.
META_KEY = "vmwe"
# Values in `corpus.json`. Any other value of `trees` names a host.
OFFICIAL_DEV = "official"
CORPUS_TREES, HEURISTIC_TREES = "corpus", "heuristic"

_VECTOR_ARCHITECTURES = ("spacy_vmwe.PaperEncoder", "spacy.StaticVectors")


class RunFiles:
    """A prepared `corpus` directory, and the directory of the `model` that was trained on it."""

    def __init__(self, corpus: StrPath, model: StrPath) -> None:
        self.corpus_directory, self.model_directory = Path(corpus), Path(model)
        self.corpus = read_json(self.corpus_directory / "corpus.json", "files", "dev", "trees")
        self.meta = read_json(self.model_directory / "meta.json")
        self.record = self.meta.get(META_KEY, {})
        path = self.model_directory / "config.cfg"
        try:
            self.config = load_config(path, interpolate=True)
        except ValueError:
            raise InputError(path, None, "not a spaCy config") from None
        self.component = self.get_setting("components", COMPONENT)
        if not self.component:
            raise InputError(path, None, f"the pipeline has no {COMPONENT} component")
        self.cfg = read_json(self.model_directory / COMPONENT / "cfg", "threshold")

    @property
    def host(self) -> str | None:
        trees = self.corpus["trees"]
        return None if trees in (CORPUS_TREES, HEURISTIC_TREES) else trees

    @property
    def has_parser(self) -> bool:
        return any(block.get("factory") == "parser" for block in self._iterate_blocks())

    @property
    def uses_vectors(self) -> bool:
        """Whether a layer reads static vectors. A pipeline may hold vectors that none reads."""
        return any(
            block.get("include_static_vectors")
            or block.get("pretrained_vectors")
            or block.get("@architectures", block.get("@layers", "")).startswith(
                _VECTOR_ARCHITECTURES
            )
            for block in self._iterate_blocks()
        )

    def get_setting(self, *keys: str) -> Any:
        """Return the value of the config at the path `keys`, or None."""
        value: Any = self.config
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def list_transformers(self) -> list[str]:
        """Return the names of pretrained models, which are the `name` of any architecture."""
        blocks = self._iterate_blocks()
        return sorted({str(x["name"]) for x in blocks if "@architectures" in x and x.get("name")})

    def hash_weights(self) -> str:
        """Return the SHA-256 of a `sha256sum` listing of every component's files."""
        directories = [self.model_directory / name for name in self.config["components"]]
        files = sorted(
            path for directory in directories for path in directory.rglob("*") if path.is_file()
        )
        listing = (
            f"{hash_file(x)}  {x.relative_to(self.model_directory).as_posix()}\n" for x in files
        )
        return hashlib.sha256("".join(listing).encode()).hexdigest()

    def _iterate_blocks(self) -> Iterator[dict[str, Any]]:
        stack = [self.config["components"]]
        while stack:
            yield (block := stack.pop())
            stack += [value for value in block.values() if isinstance(value, dict)]


def read_json(path: Path, *required: str) -> dict[str, Any]:
    """Return the JSON object in the file `path`, which must have the keys `required`."""
    try:
        with open_text(path) as stream:
            data = json.load(stream)
    except ValueError as error:
        raise InputError(path, getattr(error, "lineno", None), "not valid JSON") from None
    if not isinstance(data, dict):
        raise InputError(path, None, "expected a JSON object")
    if missing := [key for key in required if key not in data]:
        raise InputError(path, None, f"{missing[0]!r} is missing")
    return data
