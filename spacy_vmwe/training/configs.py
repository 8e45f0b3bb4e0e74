"""Locates and loads training configs."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import spacy
from spacy.util import load_config, set_dot_to_object
from thinc.api import Config

from ..errors import InputError, VmweError

# In a clone this is a symbolic link to the top-level configs/. A build copies its files.
CONFIG_DIRECTORY = Path(__file__).parents[1] / "configs"


def list_config_names() -> list[str]:
    """Return the names of the shipped configs, such as `default`."""
    return sorted(path.stem for path in CONFIG_DIRECTORY.glob("*.cfg"))


def find_config(name_or_path: str | os.PathLike[str]) -> Path:
    """Return the shipped config called `name_or_path`, or else the file at that path."""
    if name_or_path in list_config_names():
        return CONFIG_DIRECTORY / f"{name_or_path}.cfg"
    if not Path(name_or_path).is_file():
        raise VmweError(
            f"config {os.fspath(name_or_path)!r} is neither a file "
            f"nor one of {', '.join(list_config_names())}"
        )
    return Path(name_or_path)


def build_config(path: Path, overrides: Mapping[str, Any]) -> Config:
    """Load the config at `path` and apply `overrides`, whose keys are dotted names.

    Unlike in `spacy train`, a value may replace a whole section.
    """
    try:
        config = load_config(path)
    except ValueError as error:
        raise InputError(path, None, f"not a spaCy config: {str(error).strip()}") from None
    for name, value in overrides.items():
        try:
            set_dot_to_object(config, name, str(value) if isinstance(value, Path) else value)
        except KeyError, TypeError:
            raise InputError(path, None, f"no section for the override {name}") from None
    return config


@cache
def resolve_language(code: str) -> str:
    """Return `code` in lower case, or `xx` if spaCy lacks that language or its tokenizer."""
    try:
        return spacy.blank(code.lower()).lang or "xx"
    except ImportError:
        return "xx"
