"""Callbacks that save a transformer's checkpoints in `spacy train`, and resume from them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..errors import VmweError
from ..pipeline.component import VmweTree
from .tuning import make_tuner

# `spacy package` would not find it, because the config names only our functions.
_REQUIREMENT = "spacy-vmwe[transformers]"
# The entry of `meta.json` with the number of steps since the start of the first run.
_STEP_KEY = "vmwe_steps"


@registry.callbacks("spacy_vmwe.transformer_checkpoint.v1")
def make_checkpoint(
    corpus: Callable[[Language], Iterable[Example]],
) -> Callable[[Language], Language]:
    """Create a callback that records the requirement and tunes on the dev reader `corpus`."""
    tune_pipeline = make_tuner(corpus)

    def prepare_checkpoint(nlp: Language) -> Language:
        nlp.meta["requirements"] = sorted({*nlp.meta.get("requirements", ()), _REQUIREMENT})
        return tune_pipeline(nlp)

    return prepare_checkpoint


@registry.callbacks("spacy_vmwe.count_steps.v1")
def make_step_counter() -> Callable[[Language, dict[str, Any]], None]:
    """Create the `training.before_update` callback that records the step for `resume`."""

    def count_step(nlp: Language, info: dict[str, Any]) -> None:
        nlp.meta[_STEP_KEY] = nlp.meta.get(_STEP_KEY, -1) + 1

    return count_step


@registry.callbacks("spacy_vmwe.resume.v1")
def make_resumer(path: Path | None) -> Callable[[Language], Language]:
    """Create the `initialize.after_init` callback that continues from the checkpoint `path`.

    It copies the parameters and keeps the lexicon that was just counted. The linear schedule
    continues from the checkpoint's step; the optimizer's moments start again.
    """

    def resume_training(nlp: Language) -> Language:
        if path is None:
            return nlp
        saved, training = spacy.load(path), nlp.config.interpolate()["training"]
        step, max_steps = saved.meta.get(_STEP_KEY, 0), training["max_steps"]
        if step >= max_steps:
            raise VmweError(f"{path} has {step} steps already; raise training.max_steps")
        for name, pipe in nlp.pipeline:
            if isinstance(pipe, VmweTree):
                _copy_parameters(saved.get_pipe(name), pipe, path)
        schedule = nlp.config["training"]["optimizer"]["learn_rate"]
        rate = training["optimizer"]["learn_rate"]["initial_rate"]
        schedule["initial_rate"] = rate * (1 - step / max_steps)
        nlp.config["training"]["max_steps"] = schedule["total_steps"] = max_steps - step
        nlp.meta[_STEP_KEY] = step
        return nlp

    return resume_training


def _copy_parameters(source: Any, target: VmweTree, path: Path) -> None:
    for old, new in zip(source.model.walk(), target.model.walk(), strict=True):
        for name in new.param_names:
            if (
                source.labels != target.labels
                or old.get_param(name).shape != new.get_param(name).shape
            ):
                raise VmweError(
                    f"{path} was trained on another corpus or config; use `spacy vmwe finetune`"
                )
            new.set_param(name, old.get_param(name))
        if "features" in new.attrs:  # The order of an embedding's rows.
            new.attrs["features"].assign(list(old.attrs["features"].rows))
