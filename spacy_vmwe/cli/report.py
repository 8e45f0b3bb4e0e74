"""`spacy vmwe report`."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from . import register_command
from .options import Gold, Predicted, Train, get_distinct_names, write_result
lazy from ..evaluation.error_table import format_errors
lazy from ..evaluation.page import render_page
lazy from ..evaluation.scores import evaluate_systems
lazy from ..evaluation.signature import build_signature
lazy from ..util.output_policy import check_outputs


@register_command
def report(
    gold: Gold,
    pred: Predicted,
    output: Annotated[str | None, Option("--output", "-o", help="The HTML file to write.")] = None,
    train: Train = None,
    versus: Annotated[Path | None, Option(help="A second system's output, to compare.")] = None,
    errors: Annotated[str | None, Option(help="A TSV file to write the errors to.")] = None,
) -> None:
    """Write an error analysis as one self-contained HTML page, or the errors as TSV."""
    if not output and not errors:
        raise BadParameter("give --output, --errors or both")
    train, paths = train or [], [pred, versus] if versus else [pred]
    check_outputs([output, errors], [gold, *paths, *train])
    names = get_distinct_names(paths)
    systems = evaluate_systems(gold, dict(zip(names, paths, strict=True)), train)
    if output:
        title, signature = f"{pred.name} against {gold.name}", build_signature(gold, paths, train)
        second = systems[names[1]] if versus else None
        page = render_page(systems[names[0]], title, signature, second, (names[0], names[-1]))
        write_result(page, output)
    if errors:
        write_result(format_errors(systems), errors)
