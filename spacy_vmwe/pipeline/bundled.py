"""Locates the weights that ship in the package."""

import json
from pathlib import Path

from ..errors import VmweError
from .serialization import BUNDLED

_ADAPTER_PREFIX = "trf-"
_MULTILINGUAL = "xx"


def list_bundled_languages() -> list[str]:
    """Return the codes of the languages that have bundled `vmwe_tree` weights."""
    names = (path.parent.name for path in BUNDLED.glob("*/model"))
    return sorted(name for name in names if not name.startswith(_ADAPTER_PREFIX))


def _find_directory(factory: str, language: str) -> Path | None:
    names = [language]
    if factory == "vmwe_tree_trf":
        names = [_ADAPTER_PREFIX + language, _ADAPTER_PREFIX + _MULTILINGUAL]
    return next((BUNDLED / name for name in names if (BUNDLED / name / "model").is_file()), None)


def find_bundled_directory(factory: str, language: str) -> Path:
    """Return the directory of the weights that `factory` uses for `language`."""
    if directory := _find_directory(factory, language):
        return directory
    raise VmweError(
        f"{factory} has no weights for the language {language!r}; vmwe_tree comes with "
        f"{', '.join(list_bundled_languages())}. Use nlp.add_pipe('vmwe_tree_trf'), which accepts "
        "about 100 languages; or find your own list of expressions with "
        "config={'lexicon_only': True} and add_expressions(); or train on a CUPT corpus with "
        "`spacy vmwe prepare` and `spacy vmwe train`."
    )


def read_bundled_labels(factory: str, language: str) -> list[str]:
    """Return the categories of the bundled weights without loading them; none if there are none."""
    directory = _find_directory(factory, language)
    return json.loads((directory / "cfg").read_bytes())["labels"] if directory else []
