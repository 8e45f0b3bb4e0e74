"""`spacy vmwe ensemble`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import Force, register_command
from .options import GpuId, Overrides, parse_overrides
lazy from ..training.configs import find_config
lazy from ..training.ensemble import plan_ensemble
lazy from ..training.steps import run_steps
lazy from ..training.train import define_training


@register_command
def ensemble(
    config: Annotated[str, Argument(help="A shipped config's name, or a file.")],
    output: Annotated[Path, Option(help="Gets a directory for each seed, and model-best.")],
    overrides: Overrides = None,
    size: Annotated[int, Option(min=1, help="How many models to train.")] = 3,
    seed: Annotated[int, Option(min=0, help="The first model's seed.")] = 0,
    gpu_id: GpuId = -1,
    force: Force = False,
) -> None:
    """Train a config with several seeds, and join the models in one pipeline."""
    training = define_training(find_config(config), parse_overrides(overrides), gpu_id=gpu_id)
    run_steps(plan_ensemble(output, training, range(seed, seed + size)), force)
