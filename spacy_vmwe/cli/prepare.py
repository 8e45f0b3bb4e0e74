"""`spacy vmwe prepare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from . import Force, print_message, register_command
from .options import Edition, Host, TrainOn, parse_corpora, parse_train_on
lazy from ..training.prepare import prepare_corpus


@register_command
def prepare(
    corpus: Annotated[str, Argument(help="A corpus directory, or several joined by commas.")],
    output: Annotated[Path, Argument(help="The directory for the run's files.")],
    split: Annotated[str, Option(help="What to score: test, or dev.")] = "test",
    train_on: TrainOn = "train",
    host: Host = "",
    edition: Edition = "1.1",
    force: Force = False,
) -> None:
    """Split and convert a corpus for training, and report its repairs and overlaps."""
    if split not in ("test", "dev"):
        raise BadParameter("expected test or dev", param_hint="--split")
    prepared = prepare_corpus(
        parse_corpora(corpus),
        output,
        split=split,
        train_on_dev=parse_train_on(train_on),
        host=host,
        edition=edition,
        force=force,
    )
    for line in prepared.describe():
        print_message(line)
