import json
from typing import Annotated

import typer

from . import print_message, register_command
lazy from ..corpus.validate import validate as validate_files


@register_command
def validate(
    files: Annotated[list[str], typer.Argument(help="Files, or - for standard input.")],
    format: Annotated[str | None, typer.Option("--from", help="Format, as for convert.")] = None,
    warnings: Annotated[bool, typer.Option(help="List warnings as well as errors.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    spans_key: Annotated[str, typer.Option(help="Span group of a DocBin.")] = "vmwe",
) -> None:
    """List each error with its line, then statistics, encoding coverage and shared sentences.

    The exit status is 1 if there is an error, as opposed to a warning.
    """
    results = validate_files(*files, format=format, key=spans_key)
    if as_json:
        print_message(json.dumps([r.to_json() for r in results], ensure_ascii=False, indent=2))
    else:
        print_message("\n\n".join("\n".join(result.format_lines(warnings)) for result in results))
    if any(result.errors for result in results):
        raise typer.Exit(1)
