"""Scores a bundled adapter on the test sets, and records the scores in its manifest.

python -m workflows.adapters.measure NAME DATA BUILD PREDICTIONS
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import cast

import spacy
import typer
from spacy.tokens import Doc

from spacy_vmwe.corpus.alignment import Alignment
from spacy_vmwe.corpus.cupt import read_cupt, write_cupt
from spacy_vmwe.expression import Expression
from spacy_vmwe.pipeline.bundled import find_bundled_directory
from spacy_vmwe.pipeline.component import VmweTree
from spacy_vmwe.pipeline.manifests import Score, get_manifest, write_manifest
from spacy_vmwe.training.readers import read_docs

from ..bundled.cards import write_documents
from ..bundled.measure import score_predictions
from ..bundled.real_text.scoring import count_tagged_uses
from .prepare import get_official_directory

# Returns the expressions of the Docs that were read from a file.
type Predict = Callable[[Path, list[Doc]], list[list[Expression]]]

# The official trees of these corpora are not UD, so the stand-in host's parses are scored.
_HOST_ONLY_LANGUAGES = ("it", "lt", "sl")
_DESCRIPTIONS = {
    "ud": "PARSEME test, its own trees",
    "host": "PARSEME test, raw text",
    "real": "Real text (model-labelled)",
}
_IDIOM_SETS = {"magpie": "MAGPIE's test idioms", "konvens": "The test part of KONVENS"}


def _iterate_test_files(language: str, data: Path, build: Path) -> Iterator[tuple[str, Path]]:
    prepared = {path.stem: path for path in (build / language / "test").glob("*.spacy")}
    # English and Dutch are scored on other labels than those of edition 1.1.
    if language not in (*_HOST_ONLY_LANGUAGES, "nl", "en") or not prepared:
        prepared["ud"] = get_official_directory(data, language) / "test.cupt"
    return ((name, prepared[name]) for name in (*_DESCRIPTIONS, *_IDIOM_SETS) if name in prepared)


def _write_predictions(
    gold: Path, docs: Sequence[Doc], predicted: Sequence[list[Expression]], output: Path
) -> None:
    sentences = (
        sentence.with_expressions(Alignment(sentence, [t.text for t in doc]).to_words(expressions))
        if [token.text for token in doc] != sentence.forms
        else sentence.with_expressions(expressions)
        for sentence, doc, expressions in zip(read_cupt(gold), docs, predicted, strict=True)
    )
    write_cupt(sentences, output)


def _load_predictor(language: str) -> Predict:
    component = cast(VmweTree, spacy.blank(language).add_pipe("vmwe_tree_trf"))
    return lambda _, docs: component.predict(docs)


def measure_adapter(
    name: str,
    data: Path,
    build: Path,
    predictions: Path,
    load_predictor: Callable[[str], Predict],
    max_words: int = 0,
) -> None:
    """Update the manifest of the adapter `name`, and write `predictions/LANG.cupt`.

    If `max_words` is positive, a larger test set is scored on every nth sentence, and no
    predictions are written for it.
    """
    manifest = get_manifest(name)
    scores: list[Score] = []
    manifest.measurements = []
    for language in manifest.languages:
        if find_bundled_directory("vmwe_tree_trf", language).name != name:
            continue
        predict, nlp = load_predictor(language), spacy.blank(language)
        for test, path in _iterate_test_files(language, data, build):
            docs = list(read_docs(path, nlp))
            step = -(-sum(map(len, docs)) // max_words) if max_words else 1
            docs, suffix = docs[::step], f" (1 sentence in {step})" * (step > 1)
            predicted = predict(path, docs)
            if test in _IDIOM_SETS:
                uses = count_tagged_uses(docs, predicted).items()
                rates = " and ".join(f"{k / n:.0%} of {n:,} {label} uses" for label, (k, n) in uses)
                manifest.measurements.append(f"{_IDIOM_SETS[test]}{suffix}: {rates} are tagged.")
                continue
            scores.append(score_predictions(docs, predicted, test, _DESCRIPTIONS[test] + suffix))
            official_test = "host" if language in _HOST_ONLY_LANGUAGES else "ud"
            if step == 1 and language != "nl" and test == official_test:
                gold = get_official_directory(data, language) / "test.cupt"
                _write_predictions(gold, docs, predicted, predictions / f"{language.upper()}.cupt")
    manifest.scores = scores
    write_manifest(manifest)
    write_documents()


def run_measurement(
    name: str, data: Path, build: Path, predictions: Path, max_words: int = 0
) -> None:
    """Measure the adapter NAME on the corpora in DATA and the prepared sets in BUILD."""
    measure_adapter(name, data, build, predictions, _load_predictor, max_words)


if __name__ == "__main__":
    typer.run(run_measurement)
