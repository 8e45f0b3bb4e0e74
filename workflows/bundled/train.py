"""Trains a recipe's prepared data with `spacy train`, and installs the weights."""

import json
import shutil
from collections import Counter
from pathlib import Path
from typing import Any, cast

import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.util import load_config

from spacy_vmwe.corpus.docbin import read_docs
from spacy_vmwe.pipeline.component import VmweTree
from spacy_vmwe.pipeline.expression_list import ListedExpression, write_expression_list
from spacy_vmwe.training.configs import find_config

from .measure import score_split
from .recipe import Recipe


def train_model(recipe: Recipe, *, seed: int = 0, dev_only: bool = False) -> None:
    """Train in `recipe.directory`, and write compact weights into `recipe.paths.weights`.

    The first run chooses the threshold and the novelty cost on the dev sets. With `dev_only`,
    nothing else is done.
    """
    train_paths, dev_paths = (
        sorted(recipe.directory.glob(f"{s}/*.spacy")) for s in ("train", "dev")
    )
    component = _run_spacy_train(recipe, "tuning", train_paths, dev_paths, {"system.seed": seed})
    print(f"threshold {component.cfg['threshold']}, novelty cost {component.novelty_cost}")
    score_split(recipe, component, "dev")
    if dev_only:
        return
    if recipe.trains_on_dev:
        tuned, train_paths = component, train_paths + dev_paths
        # The dev sets are training data now, so the smallest only serves spaCy's progress report.
        smallest = min(dev_paths, key=lambda path: path.stat().st_size)
        component = _run_spacy_train(
            recipe, "final", train_paths, [smallest], {"system.seed": seed}
        )
        component.cfg |= {
            key: tuned.cfg[key] for key in ("threshold", "tuning") if key in tuned.cfg
        }
        component.novelty_cost = tuned.novelty_cost
    output_directory = recipe.paths.weights / recipe.language
    component.to_disk(output_directory, compact=True)
    write_expression_list(_collect_expressions(recipe, train_paths), output_directory)


def _run_spacy_train(
    recipe: Recipe,
    name: str,
    train_paths: list[Path],
    dev_paths: list[Path],
    overrides: dict[str, Any],
) -> VmweTree:
    """Run `spacy train` in the subdirectory `name`, whose config.cfg repeats the run."""
    directory = recipe.directory / name
    shutil.rmtree(directory, ignore_errors=True)
    for split, paths in (("train", train_paths), ("dev", dev_paths)):
        (directory / split).mkdir(parents=True)
        for path in paths:
            (directory / split / f"{path.parent.name}-{path.name}").symlink_to(path.resolve())
        overrides = overrides | {f"paths.{split}": str(directory / split)}
    overrides |= {"nlp.lang": recipe.language, "training.patience": 0, **recipe.config_overrides}
    config = load_config(find_config("default"), overrides=overrides)
    word_count = sum(len(rows) for path in train_paths for rows in DocBin().from_disk(path).tokens)
    steps = max(
        recipe.min_steps, round(recipe.epochs * word_count / config["training"]["batcher"]["size"])
    )
    config["training"] |= {"max_steps": steps, "eval_frequency": steps}
    config.setdefault("initialize", {}).setdefault("components", {})["vmwe_tree"] = {
        "listed": {
            "@readers": "spacy_vmwe.Lexicon.v1",
            "path": str(recipe.directory / "lexicon.txt"),
        },
        "aliases": {
            "@readers": "srsly.read_json.v1",
            "path": str(recipe.directory / "aliases.json"),
        },
        "host": recipe.host_package or "stand-in",
    }
    config.to_disk(directory / "config.cfg", interpolate=False)
    train(directory / "config.cfg", directory)
    return cast(VmweTree, spacy.load(directory / "model-last").get_pipe("vmwe_tree"))


def _collect_expressions(recipe: Recipe, train_paths: list[Path]) -> list[ListedExpression]:
    """Return the listed entries and the training expressions, each counted once in each text."""
    occurrences = {
        (span._.vmwe_lemma, span.label_, doc.text.strip())
        for path in train_paths
        for doc in read_docs(path, recipe.vocab)
        for span in doc.spans["vmwe"]
    }
    counts = Counter((lemma, category) for lemma, category, _ in occurrences)
    for lemma, category in json.loads((recipe.directory / "citations.json").read_bytes()):
        counts[lemma, category] += 0
    return [ListedExpression(*key, count) for key, count in counts.items()]
