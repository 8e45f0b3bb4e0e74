"""Validation of corpus files: diagnostics, statistics and shared sentences."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import InputError
from ..spans import DEFAULT_KEY
from ..util.textio import StrPath, get_extension
from .checks import check_sentence, join_surface_forms
from .cupt import read_cupt
from .deduplication import normalize_for_deduplication
from .formats import choose_format, read_corpus
from .sentence import MWE, Sentence
from .statistics import Statistics

MAX_ERRORS = 10_000  # With more unreadable lines, the file has another format.


class Diagnostic(NamedTuple):
    line: int | None
    severity: str
    message: str


@dataclass
class Validation:
    """One file's result. `shared` counts its sentences that each earlier file has too."""

    path: str
    diagnostics: list[Diagnostic] = field(default_factory=list)
    statistics: Statistics = field(default_factory=Statistics)
    shared: Counter[str] = field(default_factory=Counter)

    @property
    def errors(self) -> list[Diagnostic]:
        return [item for item in self.diagnostics if item.severity == "error"]

    def to_json(self) -> dict[str, Any]:
        counts = self.statistics
        return {
            "path": self.path,
            "faults": [
                {"line": line, "severity": severity, "problem": message}
                for line, severity, message in self.diagnostics
            ],
            "size": {**counts.size, "longest sentence": counts.longest_sentence},
            "categories": dict(sorted(counts.categories.items())),
            "shapes": dict(counts.shapes),
            "coverage": counts.coverage,
            "shared": dict(self.shared),
        }

    def format_lines(self, warnings: bool = True) -> Iterator[str]:
        """Yield the errors, the warnings if `warnings` is true, and the statistics as text."""
        for line, severity, message in self.diagnostics if warnings else self.errors:
            yield str(InputError(self.path, line, f"{severity}: {message}"))
        errors, summary = len(self.errors), self.to_json()
        yield f"{self.path}: {errors:,} errors, {len(self.diagnostics) - errors:,} warnings"
        for title, key, style in (
            ("Size", "size", ","),
            ("Categories", "categories", ","),
            ("Expressions", "shapes", ","),
            ("Coverage of encodings", "coverage", ".1%"),
            ("Sentences shared with", "shared", ","),
        ):
            if summary[key]:
                yield f"  {title}"
                yield from (f"    {name:<30} {n:>9{style}}" for name, n in summary[key].items())


def validate(
    *paths: StrPath, format: str | None = None, key: str = DEFAULT_KEY
) -> list[Validation]:
    """Validate each of `paths`, in the given `format` or that of its extension.

    A sentence is shared if an earlier file has the same normalized text. `key` is the span group
    of a DocBin.
    """
    formats = [choose_format(path, format, "--from") for path in paths]
    results: list[Validation] = []
    earlier: dict[str, dict[bytes, int]] = {}
    for path, name in zip(paths, formats, strict=True):
        result = Validation(os.fspath(path), shared=Counter(dict.fromkeys(earlier, 0)))
        first_lines: dict[bytes, int] = {}
        for sentence in _read_checked(result, name, key):
            result.statistics.add(sentence)
            if len(paths) > 1:
                characters = normalize_for_deduplication(join_surface_forms(sentence)).encode()
                digest = hashlib.blake2b(characters, digest_size=12).digest()
                first_lines.setdefault(digest, sentence.line)
                _record_shared(
                    result, sentence.line, ((p, x.get(digest)) for p, x in earlier.items())
                )
        result.diagnostics.sort(key=lambda item: item.line or 0)
        results.append(result)
        earlier[result.path] = first_lines
    return results


def _record_shared(
    result: Validation, line: int, locations: Iterable[tuple[str, int | None]]
) -> None:
    for path, other_line in locations:
        if other_line:
            result.shared[path] += 1
            result.diagnostics.append(
                Diagnostic(line, "warning", f"the same sentence as {path}:{other_line}")
            )


def _read_checked(result: Validation, format: str, key: str) -> Iterator[Sentence]:
    """Yield the sentences of `result.path`, and add their diagnostics to `result`."""
    diagnostics, unreadable = result.diagnostics, set[int | None]()

    def report(error: InputError) -> None:
        if len(unreadable) == MAX_ERRORS:
            raise InputError(error.path, error.line, f"stopped after {MAX_ERRORS:,} errors")
        diagnostics.append(Diagnostic(error.line, "error", error.message))
        unreadable.add(error.line)

    if format == "cupt":
        sentences = read_cupt(result.path, report, require_header=True)
    else:
        sentences = read_corpus(result.path, format, key=key, report=report)
    # CoNLL-U Plus in general need not have the MWE column.
    requires_codes = format == "cupt" and get_extension(result.path) != ".conllup"
    is_blind_file: bool | None = None  # Decided by the first sentence.
    file_errors: set[str] = set()  # Each is reported once.
    try:
        for sentence in sentences:
            if is_blind_file is None:
                is_blind_file = _is_blind(sentence)
            cupt = requires_codes or (format == "cupt" and MWE in sentence.columns)
            message = _check_annotation(sentence, is_blind_file) if cupt else None
            if message and message not in file_errors:
                diagnostics.append(Diagnostic(sentence.line, "error", message))
                file_errors.add(message)
            # Warnings about a sentence with unreadable lines would mostly be consequences.
            is_readable = unreadable.isdisjoint(
                range(sentence.line, sentence.line + len(sentence.lines))
            )
            for index, severity, message in check_sentence(sentence, cupt=cupt):
                if is_readable or severity == "error":
                    diagnostics.append(
                        Diagnostic(sentence.make_error(index, message).line, severity, message)
                    )
            yield sentence
    except InputError as error:
        diagnostics.append(Diagnostic(error.line, "error", error.message))
    if is_blind_file is None and not diagnostics:
        diagnostics.append(Diagnostic(None, "error", "no sentences"))


def _check_annotation(sentence: Sentence, is_blind_file: bool) -> str | None:
    """Return a message if `sentence` has no MWE column, or disagrees with `is_blind_file`."""
    if MWE not in sentence.columns:
        return f"no {MWE} column"
    if _is_blind(sentence) != is_blind_file:
        return "the file mixes annotated sentences and blind ones (_ for every MWE code)"
    return None


def _is_blind(sentence: Sentence) -> bool:
    return not sentence.annotated and set(sentence.column(MWE)) == {"_"}
