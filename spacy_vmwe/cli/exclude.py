"""`spacy vmwe exclude`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import print_message, register_command
lazy from ..training.exclusion import exclude_held_out, list_held_out_files
lazy from ..util.output_policy import check_outputs


@register_command
def exclude(
    source: Annotated[Path, Argument(metavar="IN", help="A DocBin of labelled, parsed Docs.")],
    target: Annotated[str, Argument(metavar="OUT", help="The DocBin to write.")],
    held_out: Annotated[
        list[Path],
        Option(help="A corpus file, or a directory with dev or test files. Repeatable."),
    ],
) -> None:
    """Copy training Docs without the sentences that occur in dev and test sets."""
    files = [*list_held_out_files(path) for path in held_out]
    check_outputs([target], [source, *files])
    count = exclude_held_out(source, target, files)
    print_message(f"Removed {count:,} sentences that occur in dev or test data.", err=True)
