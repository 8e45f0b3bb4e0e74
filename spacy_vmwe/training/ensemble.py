"""Joins trained pipelines in one, which averages their scores and decodes once."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from spacy.language import Language

from ..errors import VmweError
from ..evaluation.run import COMPONENT, META_KEY
from ..pipeline.component import VmweTree
from .loading import load_pipeline
from .packaging import collect_terms
from .prepare import TERMS_FILE
from .steps import Step
from .train import BEST_MODEL, Training, plan_training, read_dev_examples, select_device
from .tuning import tune_threshold


def plan_ensemble(directory: Path, training: Training, seeds: Sequence[int]) -> list[Step]:
    """Return the steps that train `directory/seed-N` for `seeds` and join them in `model-best`."""
    members = [
        plan_training(directory / f"seed-{seed}", training.override({"system.seed": seed}))
        for seed in seeds
    ]
    return [*members, plan_merge(directory, [step.path for step in members], training.gpu_id)]


def plan_merge(directory: Path, models: Sequence[Path], gpu_id: int = -1) -> Step:
    """Return the step that joins the pipelines at `models` in `directory/model-best`."""
    return Step(directory, (BEST_MODEL,), _write_best_model, (models, gpu_id))


def _write_best_model(output: Path, models: Sequence[Path], gpu_id: int) -> None:
    select_device(gpu_id)
    write_ensemble(output / BEST_MODEL, models)


def write_ensemble(output: Path, models: Sequence[Path]) -> None:
    """Save `merge_pipelines(models)` to the directory `output`, with the members' terms."""
    merge_pipelines(models).to_disk(output)
    if terms := collect_terms(*models):
        (output / TERMS_FILE).write_bytes(terms)


def merge_pipelines(models: Sequence[Path]) -> Language:
    """Return the first of the pipelines at `models`, with an ensemble of their `vmwe_tree` models.

    It is tuned on the first one's dev set. If a member was trained on that set, it keeps the first
    one's threshold.
    """
    pipelines = [_load_standalone(path) for path in models]
    nlp = pipelines[0]
    components = [cast(VmweTree, pipeline.get_pipe(COMPONENT)) for pipeline in pipelines]
    if len({(component.labels, component.encoding) for component in components}) > 1:
        raise VmweError("the members of an ensemble must have the same categories and encoding")
    settings = [pipeline.config.interpolate()["components"][COMPONENT] for pipeline in pipelines]
    members = {f"member{i}": setting["model"] for i, setting in enumerate(settings, 1)}
    config = {key: value for key, value in settings[0].items() if key != "factory"}
    config["model"] = {"@architectures": "spacy_vmwe.Ensemble.v1", "*": members}
    ensemble = cast(VmweTree, nlp.replace_pipe(COMPONENT, COMPONENT, config=config))
    for member, component in zip(ensemble.model.layers, components, strict=True):
        member.from_bytes(component.model.to_bytes())
    ensemble.cfg = components[0].cfg
    ensemble.cfg["needs_lemmas"] = any(component.cfg["needs_lemmas"] for component in components)
    ensemble.lexicon = components[0].lexicon
    required = {*pipeline.meta.get("requirements", ()) for pipeline in pipelines}
    nlp.meta["requirements"] = sorted(required)
    records = [pipeline.meta.get(META_KEY, {}) for pipeline in pipelines]
    is_trained_on_dev = any(record.get("trained_on_dev") for record in records)
    seeds = [*_get_seeds(pipeline) for pipeline in pipelines]
    nlp.meta[META_KEY] = records[0] | {"seeds": seeds, "trained_on_dev": is_trained_on_dev}
    nlp.meta["performance"] = {}
    if not is_trained_on_dev:
        tune_threshold(nlp, examples := read_dev_examples(nlp))
        nlp.meta["performance"] = nlp.evaluate(examples)
    return nlp


def _get_seeds(nlp: Language) -> list[int]:
    return nlp.meta.get(META_KEY, {}).get("seeds") or [nlp.config.interpolate()["training"]["seed"]]


def _load_standalone(path: Path) -> Language:
    """Load the pipeline at `path`, and give its `vmwe_tree` a copy of any shared encoder."""
    nlp = load_pipeline(str(path))
    if COMPONENT not in nlp.pipe_names:
        raise VmweError(f"{path} has no component named {COMPONENT}")
    for name, pipe in nlp.pipeline:
        if COMPONENT in getattr(pipe, "listening_components", ()):
            nlp.replace_listeners(name, COMPONENT, ["model.tok2vec"])
    return nlp
