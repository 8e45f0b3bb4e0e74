"""`spacy vmwe finetune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import Force, print_message, register_command
from .options import GpuId, Host, Overrides, parse_overrides
lazy from ..training.fine_tuning import fine_tune

_MODEL = Option("--model", "-m", help="A host or blank:LANG for bundled weights, or your pipeline.")
_TRANSFORMER = Option("--transformer", help="Start from the bundled adapter.")


@register_command
def finetune(
    corpus: Annotated[Path, Argument(help="A directory with train.cupt, and perhaps dev.cupt.")],
    model: Annotated[str, _MODEL],
    output: Annotated[Path, Option("--output", "-o", help="The directory for model-best.")],
    overrides: Overrides = None,
    transformer: Annotated[bool, _TRANSFORMER] = False,
    host: Host = "",
    lexicon: Annotated[Path | None, Option(exists=True, help="Entries to add.")] = None,
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
    gpu_id: GpuId = -1,
    force: Force = False,
) -> None:
    """Continue training on your corpus, whose new categories and expressions are added."""
    path = fine_tune(
        corpus,
        model,
        output,
        print_message,
        host=host,
        transformer=transformer,
        lexicon=lexicon,
        overrides={"system.seed": seed, **parse_overrides(overrides)},
        gpu_id=gpu_id,
        force=force,
    )
    print_message(f"The pipeline is {path}")
