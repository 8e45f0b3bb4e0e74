"""Warnings about input that the weights were not trained for."""

import warnings
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..features.batch import Batch, get_doc_language

_SAMPLE_WORDS = 100
_MAX_SAMPLE_WORDS = 5000
_MAX_UNKNOWN_FRACTION = 0.2
_FREQUENT_WORD_COUNT = 100
# Running text has at least this fraction of the frequent words' rate in the training data.
_MIN_RELATIVE_COVERAGE = 0.25
# No working parser or tagger gives one label to this fraction of varied words.
_MAX_TAG_FRACTION, _MAX_RELATION_FRACTION = 0.9, 0.7
# Weights that know fewer relations were trained on heuristic trees.
_MIN_RELATION_TYPES = 5
_MISSING_TAGS = ("", "_", "X")


def _count_strings(batch: Batch, ids: np.ndarray) -> Counter[str]:
    return Counter({batch.strings[key]: count for key, count in Counter(ids.tolist()).items()})


def _count_relation_types(relations: Counter[str]) -> Counter[str]:
    types: Counter[str] = Counter()
    for relation, count in relations.items():
        types[relation.lower().partition(":")[0]] += count
    return types


def _count_words(batch: Batch, ids: np.ndarray) -> Counter[str]:
    return Counter({w: n for w, n in _count_strings(batch, ids).items() if w.isalpha()})


def describe_training_input(batch: Batch) -> dict[str, Any]:
    """Return the `cfg` entries against which `InputCheck` compares later input."""
    words = _count_words(batch, batch.lower)
    frequent = dict(words.most_common(_FREQUENT_WORD_COUNT))
    return {
        "relations": sorted(_count_relation_types(_count_strings(batch, batch.relations))),
        "frequent_words": " ".join(frequent),
        "frequent_word_rate": round(sum(frequent.values()) / max(words.total(), 1), 3),
    }


class InputCheck:
    """Checks only the first words that a component receives, so later batches cost nothing."""

    def __init__(self) -> None:
        self.relations: Counter[str] = Counter()
        self.tags: Counter[str] = Counter()
        self.words: Counter[str] = Counter()
        self.languages: set[str] = set()
        self.is_done = False

    def __call__(self, batch: Batch, cfg: Mapping[str, Any]) -> None:
        if (language := get_doc_language(batch.docs[0])) not in self.languages:
            self.languages.add(language)
            _warn(_check_language_code(language, cfg))
        if self.is_done:
            return
        self.relations += _count_strings(batch, batch.relations[:_MAX_SAMPLE_WORDS])
        self.tags += _count_strings(batch, batch.tags[:_MAX_SAMPLE_WORDS])
        self.words += _count_words(batch, batch.lower[:_MAX_SAMPLE_WORDS])
        if self.relations.total() >= _SAMPLE_WORDS:
            self.is_done = True
            _warn(self._check_scheme(cfg) or self._check_host(cfg) or self._check_words(cfg))

    def _check_scheme(self, cfg: Mapping[str, Any]) -> str | None:
        counts, known = _count_relation_types(self.relations), cfg.get("relations")
        unknown = [name for name, _ in counts.most_common() if known and name not in known]
        if sum(counts[name] for name in unknown) <= _MAX_UNKNOWN_FRACTION * counts.total():
            return None
        return (
            "vmwe_tree was trained on trees of another annotation scheme and will miss "
            f"expressions: it has never seen the relations {', '.join(unknown[:3])}. Train it "
            "on this parser's trees, with `spacy project run all . --vars.host NAME`."
        )

    def _check_host(self, cfg: Mapping[str, Any]) -> str | None:
        checks = [("tag", self.tags, _MAX_TAG_FRACTION)]
        if len(cfg.get("relations", ())) >= _MIN_RELATION_TYPES:
            checks.append(("relation", self.relations, _MAX_RELATION_FRACTION))
        for name, counts, max_fraction in checks:
            [(label, count)] = counts.most_common(1)
            is_constant = count >= max_fraction * counts.total() and label not in _MISSING_TAGS
            if is_constant and len(self.words) >= _SAMPLE_WORDS / 4:
                return (
                    f"vmwe_tree will miss expressions: {count / counts.total():.0%} of the words "
                    f"have the {name} {label!r}, so these are not real parses. Keep the host's "
                    "tok2vec, tagger and parser enabled."
                )
        return None

    def _check_words(self, cfg: Mapping[str, Any]) -> str | None:
        if len(self.words) < _SAMPLE_WORDS / 2 or "frequent_words" not in cfg:
            return None
        rate = sum(self.words[word] for word in cfg["frequent_words"].split()) / self.words.total()
        if rate >= _MIN_RELATIVE_COVERAGE * cfg["frequent_word_rate"]:
            return None
        return (
            f"the text does not look like the language of the vmwe_tree weights "
            f"({cfg['language']}): {rate:.0%} of its words are among that language's most "
            f"frequent, against {cfg['frequent_word_rate']:.0%} in training."
        )


def _check_language_code(language: str, cfg: Mapping[str, Any]) -> str | None:
    trained = [*cfg.get("thresholds", ())] or [cfg.get("language")]
    if language in trained or language in ("", "xx") or trained[0] in (None, "", "xx"):
        return None
    consequence = "expect lower accuracy" if trained[1:] else "they will miss expressions"
    return (
        f"the weights were trained on {', '.join(trained)} and not on the pipeline's language "
        f"{language!r}: {consequence}."
    )


def _warn(message: str | None) -> None:
    if message:
        warnings.warn(message, stacklevel=3)
