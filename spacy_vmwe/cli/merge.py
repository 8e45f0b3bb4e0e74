"""`spacy vmwe merge`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import Force, register_command
lazy from ..training.ensemble import write_ensemble
lazy from ..training.steps import Step, run_steps


@register_command
def merge(
    models: Annotated[list[Path], Argument(exists=True, file_okay=False)],
    output: Annotated[Path, Option(help="The directory for the pipeline.")],
    force: Force = False,
) -> None:
    """Join trained pipelines of any configs in one. It is tuned on the first one's dev set."""
    outputs = "meta.json", "config.cfg", "tokenizer", "vocab", "vmwe_tree"
    run_steps([Step(output, outputs, write_ensemble, (models,))], force)
