"""Scores a model on its recipe's test sets, and records the scores in its manifest."""

from collections.abc import Sequence
from itertools import pairwise
from typing import cast

import spacy
from spacy.tokens import Doc

from spacy_vmwe.corpus.docbin import read_docs, write_docs
from spacy_vmwe.evaluation.counts import get_member_sets, remove_unscorable, score_expressions
from spacy_vmwe.expression import Expression
from spacy_vmwe.pipeline.component import VmweTree
from spacy_vmwe.pipeline.manifests import Score, get_manifest, write_manifest
from spacy_vmwe.spans import read_expressions

from .recipe import Recipe

_BAND_EDGES = (0.0, 0.5, 0.7, 0.9, 1.01)
_BAND_NAMES = ("under 0.5", "0.5 to 0.7", "0.7 to 0.9", "0.9 or more")


def compute_score(component: VmweTree, docs: Sequence[Doc], test: str, description: str) -> Score:
    """Score `component` on the parsed `docs`."""
    return score_predictions(docs, component.predict(docs), test, description)


def score_predictions(
    docs: Sequence[Doc], predicted: Sequence[Sequence[Expression]], test: str, description: str
) -> Score:
    """Score the `predicted` expressions of each Doc. A wrong one on unknown words is ignored."""
    gold = [read_expressions(doc) for doc in docs]
    predicted = [
        remove_unscorable(actual, expected, read_expressions(doc, "vmwe_unknown"))
        for doc, expected, actual in zip(docs, gold, predicted, strict=True)
    ]
    outcomes = [
        (expression.score, expression.members in get_member_sets(expected))
        for expected, actual in zip(gold, predicted, strict=True)
        for expression in actual
    ]
    bands = {}
    for name, (low, high) in zip(_BAND_NAMES, pairwise(_BAND_EDGES), strict=True):
        in_band = [is_correct for score, is_correct in outcomes if low <= score < high]
        bands[name] = [sum(in_band), len(in_band)]
    counts = score_expressions(gold, predicted)
    precision, recall, f = (round(x, 4) for x in (counts.precision, counts.recall, counts.f))
    return Score(docs[0].lang_, test, description, counts.gold, precision, recall, f, bands)


def score_split(recipe: Recipe, component: VmweTree, split: str) -> list[Score]:
    """Score `component` on each prepared set of `split`, and print the results."""
    order, scores = [*recipe.test_descriptions], []
    paths = sorted(recipe.directory.glob(f"{split}/*.spacy"))
    for path in sorted(paths, key=lambda path: [*order, path.stem].index(path.stem)):
        if split == "test" and path.stem not in order:
            continue
        if docs := list(read_docs(path, component.vocab)):
            description = recipe.test_descriptions.get(path.stem, path.stem)
            scores.append(s := compute_score(component, docs, path.stem, description))
            print(f"{split}/{s.test}: P {s.precision:.1%} R {s.recall:.1%} F {s.f:.1%}")
    return scores


def measure_model(recipe: Recipe) -> None:
    """Replace the manifest's scores on the prepared test sets, and update the test fixture.

    The fixture has the host's parses of the everyday sentences, so that tests need no host.
    """
    component = cast(VmweTree, spacy.blank(recipe.language).add_pipe("vmwe_tree"))
    component.from_disk(recipe.paths.weights / recipe.language)
    manifest = get_manifest(recipe.language, recipe.paths.weights)
    manifest.scores = score_split(recipe, component, "test")
    manifest.measurements = recipe.describe_measurements(component)
    write_manifest(manifest, recipe.paths.weights)
    for path in recipe.directory.glob("test/everyday.spacy"):
        write_docs(
            read_docs(path, recipe.vocab), recipe.paths.fixtures / f"{recipe.language}.spacy"
        )
