"""`spacy vmwe train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import Force, print_message, register_command
from .options import Folds, GpuId, Overrides, parse_fold_count, parse_overrides
lazy from ..training import train as training
lazy from ..training.configs import find_config
lazy from ..training.cross_validation import plan_model
lazy from ..training.prepare import PreparedCorpus
lazy from ..training.steps import run_steps


@register_command
def train(
    config: Annotated[str, Argument(help="A shipped config's name, or a file.")],
    corpus: Annotated[Path, Option(help="A directory that the prepare command wrote.")],
    output: Annotated[Path, Option("--output", "-o", help="The directory for model-best.")],
    lang: Annotated[str, Option(help="spaCy's code for the language.")],
    overrides: Overrides = None,
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
    folds: Folds = "auto",
    gpu_id: GpuId = -1,
    force: Force = False,
) -> None:
    """Train a config on a prepared corpus, unless the model is up to date."""
    settings = {"nlp.lang": lang, "system.seed": seed, **parse_overrides(overrides)}
    prepared = PreparedCorpus(corpus)
    if not force:
        training.check_same_seed(output, settings["system.seed"])
    definition = training.define_training(find_config(config), settings, prepared, gpu_id=gpu_id)
    steps = plan_model(output, definition, prepared, parse_fold_count(folds))
    has_run = run_steps(steps, force)
    print_message(f"Wrote {steps[-1].path}." if has_run else f"{steps[-1].path} is up to date.")
