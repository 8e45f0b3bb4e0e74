"""Converts a component that was saved in format 1 to format 2."""

from typing import Any

import numpy as np
import srsly

from ..lang import get_language_rules

# Format 1 does not record its architecture. This was the default, and that of the bundled weights.
_ARCHITECTURE = {
    "@architectures": "spacy_vmwe.TreeScorer.v1",
    "tok2vec": {
        "@architectures": "spacy_vmwe.WordEncoder.v1",
        "width": 64,
        "rows": 16000,
        "least_count": 10,
        "drop": 0.25,
    },
    "syntax": {"@architectures": "spacy_vmwe.SyntaxFeatures.v1", "width": 64, "drop": 0.1},
    "lexicon": {"@architectures": "spacy_vmwe.LexiconFeatures.v1", "hide": 0.0},
    "context": {"@architectures": "spacy_vmwe.TreeContext.v1", "width": 96},
    "mlps": {
        "@architectures": "spacy_vmwe.MLPs.v1",
        "hidden_width": 64,
        "compound": "joint",
        "per_category": False,
        "slope": 0.0,
    },
}
_MATCHER_LIMITS = {"window": 40, "max_path_length": 5, "max_bridges": 2}
FORMAT_1_SETTINGS = ("added", "blocked")


def migrate_cfg(cfg: dict[str, Any]) -> dict[str, Any]:
    """Return `cfg` with an architecture, and without the user's lexicon."""
    kept = {name: value for name, value in cfg.items() if name not in FORMAT_1_SETTINGS}
    return kept | {"architecture": _ARCHITECTURE}


def migrate_weights(state: dict[str, Any], language: str) -> dict[str, Any]:
    """Give each lexicon in the model's `state` named fields and normalized words."""
    for node, attrs in zip(state["nodes"], state["attrs"], strict=True):
        if node["name"] == "vmwe_lexicon_features":
            lexicon = _migrate_lexicon(srsly.msgpack_loads(attrs["lexicon"]), language)
            fields = {"is_multilingual": False, "lexicons": {language: lexicon}}
            attrs["lexicon"] = srsly.msgpack_dumps(fields)
    return state


def _migrate_lexicon(parts: list[Any], language: str) -> dict[str, Any]:
    words, slots, forms, groups, listed, keys, counts = parts
    normalize_word = get_language_rules(language).normalize_word
    words = list(map(normalize_word, words))
    # The count keys are hashes of word numbers, so only words that now coincide are renumbered.
    numbers = {word: number for number, word in enumerate(words, 1)}
    slots = np.array([0, *map(numbers.get, words)], dtype=np.int32)[slots]
    order = slots[:, 0].argsort(kind="stable")
    return {
        "words": words,
        "slots": slots[order],
        "forms": {normalize_word(form): normalize_word(word) for form, word in forms.items()},
        "limits": _MATCHER_LIMITS,
        "groups": groups[order],
        "listed": listed[order],
        "count_keys": keys,
        "counts": counts,
    }
