"""Batches for labelling: NAME.tsv locates the sentences, and NAME.txt lists them by number."""

from collections.abc import Sequence
from itertools import batched
from pathlib import Path

from spacy_vmwe.errors import VmweError
from spacy_vmwe.util.files import write_text

from .answers import parse_answers
from .sources import Sentence
from .standoff import LabelledSentence, restore_sentences, write_standoff


def write_batches(
    sentences: Sequence[Sentence], directory: Path, name: str, batch_size: int
) -> list[Path]:
    """Write `sentences` as the batches `directory/name-NN`, and return the paths of the .tsv files.

    Raises `VmweError` if `directory` has batches of that `name`, whose answers would be orphaned.
    """
    if existing := sorted(directory.glob(f"{name}-[0-9]*.tsv")):
        raise VmweError(f"{existing[0]} exists: choose a name other than {name!r}")
    paths = []
    for number, batch in enumerate(batched(sentences, batch_size, strict=False), 1):
        path = directory / f"{name}-{number:02}.tsv"
        write_standoff(path, map(LabelledSentence, batch))
        lines = (f"{index} {sentence.text}\n" for index, sentence in enumerate(batch, 1))
        write_text(path.with_suffix(".txt"), "".join(lines))
        paths.append(path)
    return paths


def read_answered_batch(answers_path: Path, data_directory: Path) -> list[LabelledSentence]:
    """Return the sentences of the batch beside `answers_path`, labelled by those answers."""
    batch = restore_sentences([answers_path.with_suffix(".tsv")], data_directory)
    lines = answers_path.read_text(encoding="utf-8-sig").splitlines()
    try:
        return parse_answers(lines, [labelled.sentence for labelled in batch])
    except VmweError as error:
        raise VmweError(f"{answers_path}:\n{error}") from error
