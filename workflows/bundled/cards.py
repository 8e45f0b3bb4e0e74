"""Regenerates each model's card and the README's table from the manifests.

Run `python -m workflows.bundled.cards` after editing a manifest.
"""

import re
from pathlib import Path

from spacy_vmwe.evaluation.bundled_cards import format_card, format_overview
from spacy_vmwe.pipeline.manifests import list_manifests
from spacy_vmwe.pipeline.serialization import BUNDLED
from spacy_vmwe.util.files import write_text

from .paths import ROOT

_TABLE = re.compile(r"(?<=<!-- models:start -->\n).*(?=<!-- models:end -->)", re.DOTALL)


def generate_documents(weights_directory: Path = BUNDLED) -> dict[Path, str]:
    """Return the expected text of each card and, for the package's own weights, of the README."""
    manifests = list_manifests(weights_directory)
    documents = {weights_directory / m.name / "README.md": format_card(m) for m in manifests}
    if weights_directory.resolve() == BUNDLED.resolve():
        readme = ROOT / "README.md"
        documents[readme] = _TABLE.sub(
            lambda _: format_overview(manifests), readme.read_text("utf-8")
        )
    return documents


def write_documents(weights_directory: Path = BUNDLED) -> None:
    """Write the result of `generate_documents`."""
    for path, text in generate_documents(weights_directory).items():
        write_text(path, text)


if __name__ == "__main__":
    write_documents()
