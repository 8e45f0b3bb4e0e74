"""Identifies the files that a set of scores was computed from."""

from collections.abc import Iterable
from pathlib import Path

from .. import __version__
from ..util.output_policy import hash_file
from ..util.textio import StrPath


def build_signature(
    gold: StrPath, predicted: Iterable[StrPath], train: Iterable[StrPath] = ()
) -> str:
    """Return one line with each file's name and SHA-256 prefix, and the scorer's version."""

    def format_files(paths: Iterable[StrPath]) -> str:
        # A pipe cannot be read a second time.
        hashes = ((x, hash_file(x)[:12] if Path(x).is_file() else "stream") for x in paths)
        return "+".join(f"{Path(path).name}@{digest}" for path, digest in hashes) or "none"

    groups = {"gold": [gold], "pred": predicted, "train": train}
    files = "|".join(f"{name}:{format_files(paths)}" for name, paths in groups.items())
    return f"{files}|rules:parseme-1.2|spacy-vmwe:{__version__}"
