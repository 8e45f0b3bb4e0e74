"""Reading and writing standoff files, which hold locations and offsets but no text."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spacy_vmwe.errors import VmweError
from spacy_vmwe.util.files import write_text

from .sources import Sentence, compute_hash, read_source_lines, split_line

LABELS_DIRECTORY = Path(__file__).parents[2] / "assets" / "labels"
_HEADER = "source\tline\tsegment\thash\texpressions"


class Label(NamedTuple):
    """One expression. `offsets` holds the (start, end) character range of each member."""

    offsets: tuple[tuple[int, int], ...]
    category: str
    debatable: bool = False


class LabelledSentence(NamedTuple):
    """A sentence with all of its expressions."""

    sentence: Sentence
    labels: tuple[Label, ...] = ()

    @property
    def text(self) -> str:
        return self.sentence.text


def write_standoff(path: Path, sentences: Iterable[LabelledSentence]) -> None:
    """Write `sentences` to the standoff file `path`, one row each."""
    rows = [_HEADER]
    for (source, line, segment, text), labels in sentences:
        expressions = " ".join(map(_format_label, labels)) or "_"
        rows.append(f"{source}\t{line}\t{segment}\t{compute_hash(text)}\t{expressions}")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, "\n".join(rows) + "\n")


def restore_sentences(paths: Iterable[Path], data_directory: Path) -> list[LabelledSentence]:
    """Read the standoff files `paths`, with each sentence's text from `data_directory`.

    Raises `VmweError` for a malformed row, or a sentence whose hash differs from the stored one.
    """
    get_lines = cache(lambda source: read_source_lines(data_directory, source))
    sentences = []
    for path in paths:
        header, *rows = path.read_text(encoding="utf-8").splitlines() or [""]
        if header != _HEADER:
            raise VmweError(f"{path}:1: expected the header {_HEADER!r}, got {header!r}")
        for number, row in enumerate(rows, 2):
            try:
                source, line, segment, expected_hash, expressions = row.split("\t")
                text = split_line(source, get_lines(source)[int(line) - 1])[int(segment)]
                labels = tuple(_parse_label(f) for f in expressions.split() if f != "_")
            except (ValueError, IndexError) as error:
                raise VmweError(f"{path}:{number}: cannot restore {row!r}: {error}") from error
            if (actual_hash := compute_hash(text)) != expected_hash:
                raise VmweError(
                    f"{path}:{number}: line {line} of {source} has the hash {actual_hash}, "
                    f"expected {expected_hash}"
                )
            sentence = Sentence(source, int(line), int(segment), text)
            sentences.append(LabelledSentence(sentence, labels))
    return sentences


def read_split(
    language: str, split: str, data_directory: Path, labels_directory: Path = LABELS_DIRECTORY
) -> list[LabelledSentence]:
    """Return the sentences of all files `labels_directory/language/split*.tsv`.

    `split` is "train", "dev" or "test", or "" for all three.
    """
    paths = sorted((labels_directory / language).glob(f"{split}*.tsv"))
    return restore_sentences(paths, data_directory)


def _format_label(label: Label) -> str:
    ranges = ",".join(f"{start}-{end}" for start, end in label.offsets)
    return f"{'?' * label.debatable}{label.category}:{ranges}"


def _parse_label(field: str) -> Label:
    category, ranges = field.split(":")
    pairs = (member.split("-") for member in ranges.split(","))
    offsets = tuple((int(start), int(end)) for start, end in pairs)
    return Label(offsets, category.removeprefix("?"), category.startswith("?"))
