"""Builders for the tables of a language module."""

import gzip
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

_MIN_SUFFIX_LENGTH = 1
_MAX_SUFFIX_LENGTH = 4


def make_set(words: str) -> frozenset[str]:
    """Return the space-separated `words` as a set."""
    return frozenset(words.split())


def map_forms(forms: str, value: str) -> dict[str, str]:
    """Map each of the space-separated `forms` to `value`."""
    return dict.fromkeys(forms.split(), value)


def read_table(path: Path) -> list[str]:
    """Return the lines of a UTF-8 file, gzipped if it ends in .gz, without blanks and comments."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line for line in data.decode().splitlines() if line and not line.startswith("#")]


class FormTable:
    """Verb forms from a file of lines `infinitive form form ...`, read on first use.

    Of two verbs that share a form, the one on the earlier line is preferred.
    """

    def __init__(self, path: Path | None, normalize: Callable[[str], str]) -> None:
        self.path, self.normalize = path, normalize

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """The normalized forms of each normalized infinitive, itself included."""
        rows = (self.normalize(line).split() for line in read_table(self.path)) if self.path else ()
        return {row[0]: row for row in rows}

    @cached_property
    def infinitives(self) -> dict[str, list[str]]:
        """The infinitives of each form."""
        infinitives = defaultdict(list)
        for infinitive, forms in self.forms.items():
            for form in forms:
                infinitives[form].append(infinitive)
        return dict(infinitives)

    @cached_property
    def _verbs_by_suffix(self) -> dict[str, str]:
        return {
            verb[-length:]: verb
            for verb in reversed(self.forms)
            for length in range(_MIN_SUFFIX_LENGTH, min(len(verb), _MAX_SUFFIX_LENGTH + 1))
            if all(form.startswith(verb[:-length]) for form in self.forms[verb])
        }

    def inflect_by_analogy(self, verb: str) -> list[str]:
        """Return forms of `verb` modelled on the listed verb that shares its longest suffix."""
        for length in range(min(len(verb) - 1, _MAX_SUFFIX_LENGTH), _MIN_SUFFIX_LENGTH - 1, -1):
            if model := self._verbs_by_suffix.get(verb[-length:]):
                return [verb[:-length] + form[len(model) - length :] for form in self.forms[model]]
        return []
