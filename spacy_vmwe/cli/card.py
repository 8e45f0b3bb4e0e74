"""`spacy vmwe card`."""

from pathlib import Path
from typing import Annotated

import typer

from . import register_command
from .options import Gold, Output, Predicted, Train, write_result
lazy from ..evaluation.card import experiment_card
lazy from ..util.output_policy import check_outputs


@register_command
def card(
    corpus: Annotated[Path, typer.Option(help="The directory that the workflow prepared.")],
    model: Annotated[Path, typer.Option(help="The trained pipeline's directory.")],
    gold: Gold,
    pred: Predicted,
    baseline: Annotated[Path, typer.Option(help="The output of the baseline command.")],
    train: Train = None,
    output: Output = "-",
) -> None:
    """Write a run's experiment card: data, resources, settings, scores and significance."""
    train = train or []
    check_outputs([output], [gold, pred, baseline, *train, *corpus.glob("*"), *model.rglob("*")])
    write_result(experiment_card(corpus, model, gold, pred, baseline, train), output)
