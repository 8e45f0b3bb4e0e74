"""The systems of the results page."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_vmwe.experiment.grid import System
from spacy_vmwe.training.configs import find_config

PAPER_LANGUAGES = ("DE", "FR", "PL")
SEED_COUNT = 3
TRANSFORMER = "vmwe_tree_trf"
VECTOR_CONFIGS = ("global", "local")
# The name of each ablation, its label, and its change to the default component.
ABLATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "marginal": ("Marginal objective", {"objective": "marginal"}),
    "unconstrained": ("No border constraint in training", {"constrain_training": False}),
    "no-split": ("No split at coordination", {"encoding": "extended"}),
    "no-lexicon": ("No lexicon", {"model.lexicon": None}),
    "no-context": ("No context layer", {"model.context": None}),
}


def define_systems(vectors_directory: Path, seed_count: int) -> dict[str, list[System]]:
    """Return the systems that are scored on each split, with at most `seed_count` seeds.

    `vectors_directory` has a pipeline with static vectors for each of `PAPER_LANGUAGES`.
    """
    seeds, has_ensemble = range(seed_count), seed_count == SEED_COUNT
    vectors = {"paths.vectors": f"{vectors_directory.resolve()}/{{LANG}}/vectors"}
    default = System("default", find_config("default"), seeds=seeds)
    global_model = System(
        "global", find_config("global"), vectors, seeds, PAPER_LANGUAGES, has_ensemble=has_ensemble
    )
    ablations = [
        System(
            name,
            default.config,
            {f"components.vmwe_tree.{key}": value for key, value in changes.items()},
            seeds[:2],
        )
        for name, (_, changes) in ABLATIONS.items()
    ]
    return {
        "test": [
            default,
            global_model,
            System("local", find_config("local"), vectors, seeds[:1], PAPER_LANGUAGES),
            replace(
                global_model, name="global-traindev", languages=("DE", "FR"), train_on_dev=True
            ),
            System("joint", find_config("joint"), seeds=seeds[:1], languages=("DE",)),
        ],
        "dev": [replace(default, has_ensemble=has_ensemble), global_model, *ablations],
    }
