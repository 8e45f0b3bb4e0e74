from pathlib import Path
from typing import Annotated

import typer

from . import print_message, register_command
lazy from ..corpus.download import BASE_URL, FILE_NAMES, read_checksums
lazy from ..corpus.download import download as download_corpus


@register_command
def download(
    edition: Annotated[str, typer.Argument(help="1.1, 1.2 or 2.0.")],
    lang: Annotated[str, typer.Argument(help="Language code, such as DE.")],
    directory: Annotated[Path, typer.Argument(help="The output directory.")],
    base_url: Annotated[str | None, typer.Option(help="A mirror of the PARSEME data.")] = None,
    checksums: Annotated[
        Path | None, typer.Option(help="Checksums to match, as sha256sum writes them.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a corpus in DIRECTORY.")] = False,
) -> None:
    """Download an official PARSEME corpus, and print the SHA-256 of each file."""
    expected = read_checksums(checksums) if checksums else None
    digests = download_corpus(
        edition, lang, directory, base_url=base_url or BASE_URL, checksums=expected, force=force
    )
    for name, digest in digests.items():
        print_message(f"{digest}  {directory / name}")
    if absent := [name for name in FILE_NAMES if name not in digests]:
        print_message(f"This corpus has no {' and no '.join(absent)}.", err=True)
