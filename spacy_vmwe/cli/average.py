"""`spacy vmwe average`."""

from pathlib import Path
from typing import Annotated

import typer

from . import register_command
from .options import Output, write_result
lazy from ..evaluation.average import average_reports
lazy from ..util.output_policy import check_outputs

_PUBLISHED_HELP = "As in the shared tasks, drop Single-token lines where the gold has none."


@register_command
def average(
    reports: Annotated[list[Path], typer.Argument(help="Reports of evaluate, one per language.")],
    operation: Annotated[str, typer.Option(help="avg, avg+stddev or list.")] = "avg",
    published: Annotated[bool, typer.Option("--published", help=_PUBLISHED_HELP)] = False,
    output: Output = "-",
) -> None:
    """Give PARSEME's official macro average of several reports."""
    check_outputs([output], reports)
    write_result(average_reports(reports, operation, published=published), output)
