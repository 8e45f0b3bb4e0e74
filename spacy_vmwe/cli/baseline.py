"""`spacy vmwe baseline`."""

from pathlib import Path
from typing import Annotated

import typer

from . import register_command
from .options import Output
lazy from ..corpus.cupt import write_cupt
lazy from ..evaluation.baseline import LexiconBaseline
lazy from ..evaluation.pairing import sentences_of
lazy from ..util.output_policy import check_outputs


@register_command
def baseline(
    corpus: Annotated[Path, typer.Argument(metavar="INPUT", help="A corpus with lemmas.")],
    train: Annotated[list[Path], typer.Option(help="An annotated corpus. Repeatable.")],
    output: Output = "-",
) -> None:
    """Tag a corpus by matching the training lexicon alone, and write CUPT."""
    check_outputs([output], [corpus, *train])
    write_cupt(map(LexiconBaseline(train).tag, sentences_of(corpus)), output)
