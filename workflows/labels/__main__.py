"""The labelling commands. assets/labels/README.md describes their use."""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated, NamedTuple

import spacy
import typer

from spacy_vmwe.corpus.deduplication import SentenceSet
from spacy_vmwe.corpus.docbin import read_docs
from spacy_vmwe.errors import VmweError

from .batches import read_answered_batch, write_batches
from .sampling import sample_sentences, split_by_hash
from .selection import MIN_SCORE, find_candidates, index_sentences, select_sentences
from .sources import SOURCES
from .standoff import LABELS_DIRECTORY, read_split, restore_sentences, write_standoff

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)

Count = Annotated[int, typer.Option(min=1)]


class Settings(NamedTuple):
    language: str
    data_directory: Path
    batch_directory: Path
    labels_directory: Path

    def read_assigned_texts(self) -> list[str]:
        """Return the sentences that are labelled or in a batch."""
        labelled = read_split(self.language, "", self.data_directory, self.labels_directory)
        pending = restore_sentences(self.batch_directory.glob("*.tsv"), self.data_directory)
        return [sentence.text for sentence in labelled + pending]


@app.callback()
def load_settings(
    context: typer.Context,
    language: str,
    data: Annotated[Path, typer.Option(envvar="VMWE_CORPORA")] = Path("work/data"),
    build: Annotated[Path, typer.Option(envvar="VMWE_BUILD")] = Path("work/build"),
    labels: Path = LABELS_DIRECTORY,
) -> None:
    """Label sentences of LANGUAGE. Batches are written to BUILD/LANGUAGE/batches."""
    if language not in SOURCES:
        raise typer.BadParameter(f"language must be one of {', '.join(SOURCES)}, got {language!r}")
    context.obj = Settings(language, data, build / language / "batches", labels)


@app.command("sample")
def run_sample(
    context: typer.Context,
    name: str,
    counts: Annotated[list[int], typer.Argument(min=0)],
    seed: int = 0,
    dev_fraction: Annotated[float, typer.Option(min=0, max=1)] = 0.0,
    batch_size: Count = 500,
) -> None:
    """Write batches of random sentences. COUNTS has one number for each of the language's sources.

    The fraction --dev-fraction of them goes into the batches dev-NAME.
    """
    settings: Settings = context.obj
    sources = SOURCES[settings.language]
    if len(counts) != len(sources):
        raise typer.BadParameter(f"expected one count for each of {', '.join(sources)}")
    source_counts = dict(zip(sources, counts, strict=True))
    excluded = settings.read_assigned_texts()
    sample = sample_sentences(settings.data_directory, source_counts, seed, excluded)
    dev, rest = split_by_hash(sample, dev_fraction)
    for batch_name, sentences in ((name, rest), (f"dev-{name}", dev)):
        for path in write_batches(sentences, settings.batch_directory, batch_name, batch_size):
            print(path.with_suffix(".txt"))


@app.command("select")
def run_select(
    context: typer.Context,
    name: str,
    docbins: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)],
    count: Count = 2000,
    batch_size: Count = 500,
) -> None:
    """Write batches of the sentences in DOCBINS on which the bundled model is least certain.

    If DOCBINS are the teacher's output, sentences on which the two disagree come first.
    """
    settings: Settings = context.obj
    excluded = SentenceSet(settings.read_assigned_texts())
    index = index_sentences(settings.data_directory, SOURCES[settings.language], excluded)
    nlp = spacy.blank(settings.language)
    nlp.add_pipe("vmwe_tree", config={"threshold": MIN_SCORE})
    docs = chain.from_iterable(read_docs(path, nlp.vocab) for path in docbins)
    candidates = list(find_candidates(nlp, docs, index))
    sentences = select_sentences(candidates, count)
    for path in write_batches(sentences, settings.batch_directory, name, batch_size):
        print(path.with_suffix(".txt"))
    print(f"Selected {len(sentences):,} of {len(candidates):,} candidate sentences")


@app.command("import")
def run_import(
    context: typer.Context,
    answers: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    split: str = "train",
) -> None:
    """Store the batch beside ANSWERS, with those answers, as LABELS/LANGUAGE/SPLIT-BATCH.tsv."""
    settings: Settings = context.obj
    if split not in ("train", "dev", "test"):
        raise typer.BadParameter(f"--split must be train, dev or test, got {split!r}")
    sentences = read_answered_batch(answers, settings.data_directory)
    sources = {labelled.sentence.source for labelled in sentences}
    if foreign := sorted(sources.difference(SOURCES[settings.language])):
        raise VmweError(f"{answers}: {foreign[0]} is not a source of {settings.language!r}")
    path = settings.labels_directory / settings.language / f"{split}-{answers.stem}.tsv"
    write_standoff(path, sentences)
    expression_count = sum(len(labelled.labels) for labelled in sentences)
    print(f"{path}: {len(sentences):,} sentences, {expression_count:,} expressions")


if __name__ == "__main__":
    try:
        app()
    except (VmweError, OSError) as error:
        sys.exit(str(error))
