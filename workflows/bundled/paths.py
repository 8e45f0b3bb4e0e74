"""The directories that the workflow reads and writes."""

from dataclasses import dataclass
from pathlib import Path

from spacy_vmwe.pipeline.serialization import BUNDLED

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Paths:
    """`data` contains the corpora. `build` and `hosts` get a subdirectory for each language."""

    data: Path
    build: Path
    hosts: Path
    weights: Path = BUNDLED
    # The parsed everyday sentences on which the test suite checks `weights`.
    fixtures: Path = ROOT / "tests" / "fixtures" / "everyday"
    assets: Path = ROOT / "assets"
