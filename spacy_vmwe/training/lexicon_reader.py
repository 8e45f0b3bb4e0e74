"""Lexicon files for `[initialize.components.vmwe_tree.listed]`."""

from collections.abc import Iterator
from pathlib import Path

from spacy.util import registry

from ..errors import InputError, VmweError
from ..features.batch import Listed
from ..lang import LanguageRules
from ..lexicon.notation import parse_entry
from ..util.textio import read_lines

_EXPECTED_ENTRY = "expected an entry such as `= give up | VPC.full`"


@registry.readers("spacy_vmwe.Lexicon.v1")
def read_lexicon(path: Path) -> list[Listed]:
    """Read the entries of the file `path`, or of each .txt file in the directory `path`.

    An entry is a line `= words | CATEGORY`, whose words must all occur.
    Comments and example sentences are skipped.
    """
    paths = sorted(Path(path).glob("*.txt")) if Path(path).is_dir() else [Path(path)]
    if not paths:
        raise VmweError(f"{path} contains no lexicon file with the extension .txt")
    return [entry for file in paths for entry in _read_entries(file)]


def _read_entries(path: Path) -> Iterator[Listed]:
    rules = LanguageRules()
    for number, line in read_lines(path):
        if not line.startswith("="):
            if " | " in line and not line.startswith("#"):
                raise InputError(path, number, _EXPECTED_ENTRY)
            continue
        try:
            entry = parse_entry(line[1:], rules)
        except VmweError as error:
            raise InputError(path, number, str(error)) from None
        if entry is None or not entry.category:
            raise InputError(path, number, _EXPECTED_ENTRY)
        yield Listed(tuple(entry.text.split()), entry.category)
