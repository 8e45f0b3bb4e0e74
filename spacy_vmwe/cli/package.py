"""`spacy vmwe package`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import Force, print_message, register_command
from .options import IncludeHost, License
lazy from ..training.packaging import build_package


@register_command
def package(
    model: Annotated[Path, Argument(exists=True, file_okay=False, help="A trained pipeline.")],
    output: Annotated[Path, Argument(help="The directory for the package.")],
    name: Annotated[str, Option(help="The package is called LANG_NAME.")] = "vmwe",
    license: License = "",
    include_host: IncludeHost = False,
    force: Force = False,
) -> None:
    """Build a wheel of a trained pipeline that records its host and its terms."""
    wheel = build_package(
        model, output, name, license=license, include_host=include_host, force=force
    )
    print_message(f"Wrote {wheel}")
