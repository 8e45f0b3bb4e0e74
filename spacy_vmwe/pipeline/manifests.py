"""The manifests of the bundled models: weights/NAME/manifest.json."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..errors import VmweError
from ..util.files import write_text
from .serialization import BUNDLED

MANIFEST_NAME = "manifest.json"


@dataclass
class Source:
    """Data or a model that the weights derive from. `terms` has one licence name in each item."""

    name: str
    credit: str
    terms: list[str]


@dataclass
class Score:
    """MWE-based precision, recall and F from 0 to 1, on a test set of `expression_count`.

    `test` is "host" for the corpus's raw text, "ud" for its own trees, "everyday", or another name.
    `bands` maps a range of `vmwe_score` to its numbers of correct and of all predictions.
    """

    language: str
    test: str
    description: str
    expression_count: int
    precision: float
    recall: float
    f: float
    bands: dict[str, list[int]] = field(default_factory=dict)


@dataclass
class Manifest:
    """`name` is the model's directory, and `component` the factory that loads it.

    `trees` names the annotation schemes of the training data, and `host` the pipeline that parsed
    it. `encoder` is the pretrained transformer that an adapter needs. `notes` and
    `measurements` are Markdown paragraphs that the card has before and after `scores`.
    """

    name: str
    title: str
    component: str
    languages: list[str]
    trees: list[str]
    host: str
    sources: list[Source]
    encoder: str | None = None
    notes: list[str] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    measurements: list[str] = field(default_factory=list)

    @property
    def terms(self) -> list[str]:
        """The distinct licence names of all sources."""
        return sorted({name for source in self.sources for name in source.terms})

    @property
    def is_non_commercial(self) -> bool:
        """Whether the licence of any source forbids commercial use."""
        return any("-NC" in name or "non-commercial" in name for name in self.terms)

    def format_terms(self) -> str:
        """Return the licence names without version numbers, after a non-commercial notice."""
        names = {
            name.rstrip("0123456789. ") if name.startswith("CC ") else name for name in self.terms
        }
        return "Non-commercial: " * self.is_non_commercial + ", ".join(sorted(names))

    def get_score(self, language: str, test: str) -> Score | None:
        """Return the score of `language` on the test set named `test`, if it was measured."""
        return next((s for s in self.scores if (s.language, s.test) == (language, test)), None)


def list_manifests(directory: Path = BUNDLED) -> list[Manifest]:
    """Return the manifest of each model in `directory`: the small models, then the adapters."""
    manifests = [
        get_manifest(p.parent.name, directory) for p in directory.glob(f"*/{MANIFEST_NAME}")
    ]
    return sorted(manifests, key=lambda manifest: (manifest.component, manifest.name))


def get_manifest(name: str, directory: Path = BUNDLED) -> Manifest:
    """Return the manifest of the model `name`, such as "fr" or "trf-xx"."""
    names = sorted(path.parent.name for path in directory.glob(f"*/{MANIFEST_NAME}"))
    if name not in names:
        raise VmweError(f"there is no bundled model {name!r}; choose from {', '.join(names)}")
    values = json.loads((directory / name / MANIFEST_NAME).read_bytes())
    values["sources"] = [Source(**source) for source in values["sources"]]
    values["scores"] = [Score(**score) for score in values.get("scores", ())]
    return Manifest(**values)


def write_manifest(manifest: Manifest, directory: Path = BUNDLED) -> None:
    """Write `manifest` into its model's subdirectory of `directory`."""
    text = json.dumps(asdict(manifest), indent=2, ensure_ascii=False)
    write_text(directory / manifest.name / MANIFEST_NAME, text + "\n")
