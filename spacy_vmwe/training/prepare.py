"""Converts a corpus directory to the files that a run trains on, stops on and is scored on."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus.cupt import read_cupt, write_cupt
from ..corpus.deduplication import SentenceSet
from ..corpus.docbin import write_docs
from ..corpus.docs import count_word_repairs, describe_repairs, parse_with_host
from ..corpus.download import EDITIONS
from ..corpus.formats import list_corpus_files
from ..corpus.sentence import Sentence
from ..corpus.trees import has_tree, read_tree
from ..errors import InputError, VmweError
from ..evaluation.run import CORPUS_TREES, HEURISTIC_TREES, OFFICIAL_DEV, read_json
from ..util.files import write_text
from ..util.output_policy import hash_file
from . import heuristic_trees
from .loading import load_pipeline
from .readers import read_annotated_sentences
from .steps import Step, identify_resource, run_steps

SPLITS = ("test", "dev", "folds")
TERMS_FILE = "LICENSES_SOURCES"  # `spacy package` ships a file of this name.

_HOLDOUT_INTERVAL = 10
_HOLDOUT_INTERVAL_WITH_DEV = 20


class _Sources(NamedTuple):
    """The files that a run reads. `names` has the corpus directory of each of `train`."""

    names: list[str]
    train: list[Path]
    dev: Path | None
    test: Path | None
    readmes: list[Path]


class PreparedCorpus:
    """A `directory` that `prepare_corpus` wrote. `summary` is its `corpus.json`."""

    def __init__(self, directory: Path) -> None:
        if not (directory / "corpus.json").is_file():
            raise InputError(directory, None, "no corpus.json; run `spacy vmwe prepare` first")
        self.directory = directory
        self.summary = read_json(directory / "corpus.json", "dev", "trees", "split", "sizes")

    @property
    def host(self) -> str | None:
        trees = self.summary["trees"]
        return None if trees in (CORPUS_TREES, HEURISTIC_TREES) else trees

    @property
    def can_train_on_dev(self) -> bool:
        """Whether the dev set was held out from the training data and is not the scored set."""
        return self.summary["dev"] != OFFICIAL_DEV and self.summary["split"] != "dev"

    @property
    def training_parts(self) -> tuple[str, ...]:
        """The stems of the CUPT files that a system may be trained on."""
        return ("train", "dev") if self.can_train_on_dev else ("train",)

    @property
    def training_files(self) -> list[Path]:
        return [self.directory / f"{part}.cupt" for part in self.training_parts]

    def describe(self) -> Iterator[str]:
        """Yield lines for the user: what was read, held out, repaired and found twice."""
        summary = self.summary
        for name, facts in summary["files"].items():
            yield f"{name}: {facts['sentences']:,} sentences, {facts['expressions']:,} expressions"
        repairs = describe_repairs(Counter(summary["repairs"]))
        yield f"Dev set: {summary['dev']}. Repaired: {repairs}."
        yield f"Seen expressions are those of {summary['seen']} (edition {summary['edition']})."
        if summary["trees"] == HEURISTIC_TREES:
            yield f"The corpus has no trees, so {heuristic_trees.DESCRIPTION}."
        if summary["blind"]:
            yield "The test set is not annotated, so its predictions will not be scored."
        yield from self.list_warnings()

    def list_warnings(self) -> Iterator[str]:
        """Yield a line for each overlap of training and held-out data, and each added file."""
        for name, overlaps in self.summary["overlap"].items():
            for split, (count, total) in overlaps.items():
                if count:
                    yield f"Warning: {count:,} of {total:,} {split} sentences occur in {name}."
        for part in ("train", "dev"):
            for file in list_corpus_files(self.directory / part):
                if f"{part}/{file.name}" not in self.summary["parts"]:
                    yield f"Warning: {file} is not from this corpus, and is also read as {part}."


def prepare_corpus(
    corpora: Sequence[Path], output: Path, *, force: bool = False, **options: Any
) -> PreparedCorpus:
    """Run the step that `plan_preparation` returns for the same arguments."""
    run_steps([plan_preparation(corpora, output, **options)], force)
    return PreparedCorpus(output)


def plan_preparation(
    corpora: Sequence[Path],
    output: Path,
    *,
    split: str = "test",
    train_on_dev: bool = False,
    host: str | None = None,
    edition: str = "1.1",
) -> Step:
    """Return the step that writes a run's files to the directory `output`.

    `train/` and `dev/` are what a config reads, as parsed by the pipeline `host` if one is named.
    `train.cupt` and `dev.cupt` are the part of them that comes from `corpora[0]`, `gold.cupt` is
    its `split`, and `seen.cupt` has the expressions that count as seen in `edition`. Further
    `corpora` add only their training sets.
    """
    if split not in SPLITS:
        raise VmweError(f"split must be one of {', '.join(SPLITS)}, got {split!r}")
    if edition not in EDITIONS:
        raise VmweError(f"edition must be one of {', '.join(EDITIONS)}, got {edition!r}")
    if train_on_dev and split == "dev":
        raise VmweError("a model that trains on the dev set cannot be scored on it")
    if output.resolve() in [corpus.resolve() for corpus in corpora]:
        raise VmweError(f"{output} is both the corpus and the output; choose another output")
    sources = _find_sources(corpora, needs_test=split == "test")
    extension = "spacy" if host else "cupt"
    parts = [*(f"train/{i}.{extension}" for i in range(1, len(corpora) + 1)), f"dev/1.{extension}"]
    outputs = "corpus.json", "train.cupt", "dev.cupt", "gold.cupt", "seen.cupt", TERMS_FILE, *parts
    arguments = sources, parts, split, train_on_dev, edition, host or None, identify_resource(host)
    return Step(output, outputs, _write_corpus, arguments)


def _find_sources(corpora: Sequence[Path], *, needs_test: bool) -> _Sources:
    def find_file(corpus: Path, *names: str) -> Path | None:
        return next((corpus / name for name in names if (corpus / name).is_file()), None)

    for corpus in corpora:
        if not find_file(corpus, "train.cupt"):
            raise InputError(corpus / "train.cupt", None, "no such file")
    test = find_file(corpora[0], "test.cupt", "test.blind.cupt") if needs_test else None
    if needs_test and not test:
        raise InputError(corpora[0], None, "no test.cupt or test.blind.cupt; use the split dev")
    readmes = (find_file(corpus, "README.md", "README", "LICENSE") for corpus in corpora)
    return _Sources(
        names=list(map(str, corpora)),
        train=[corpus / "train.cupt" for corpus in corpora],
        dev=find_file(corpora[0], "dev.cupt"),
        test=test,
        readmes=[path for path in readmes if path],
    )


def _write_corpus(
    output: Path,
    sources: _Sources,
    parts: list[str],
    split: str,
    train_on_dev: bool,
    edition: str,
    host: str | None,
    host_identity: object,
) -> None:
    """`host_identity` only makes the step depend on the host's version or files."""
    files: dict[str, dict[str, Any]] = {}

    def read_file(path: Path, name: str = "", *, annotated: bool = True) -> list[Sentence]:
        sentences = list((read_annotated_sentences if annotated else read_cupt)(path))
        if not sentences:
            raise InputError(path, None, "no sentences")
        files[name or path.name] = {"sha256": hash_file(path), **_measure_size(sentences)}
        return sentences

    seen = train = read_file(sources.train[0])
    dev = read_file(sources.dev) if sources.dev else []
    dev_note, seen_note = OFFICIAL_DEV, "train"
    if dev and split == "test" and (train_on_dev or edition != "1.1"):
        seen, seen_note = train + dev, "train and dev"
    if train_on_dev or not dev:
        interval = _HOLDOUT_INTERVAL_WITH_DEV if dev else _HOLDOUT_INTERVAL
        dev_note = f"every {interval}th sentence of train{' and dev' if dev else ''}, held out"
        train, dev = split_fold(train + dev, interval - 1, interval)
        if not dev:
            raise InputError(sources.train[0], None, "too few sentences to hold out a dev set")
    gold, seen = (read_file(sources.test, annotated=False), seen) if sources.test else (dev, train)
    training_sets = {"train.cupt": train} | {
        str(path): read_file(path, str(path)) for path in sources.train[1:]
    }
    for name, sentences in {"train": train, "dev": dev, "gold": gold, "seen": seen}.items():
        write_cupt(sentences, output / f"{name}.cupt")

    repairs: Counter[str] = Counter()
    nlp = load_pipeline(host) if host else None
    has_trees = any(map(has_tree, train))
    for name, sentences in zip(parts, [*training_sets.values(), dev], strict=True):
        if nlp:
            write_docs(parse_with_host(sentences, nlp), output / name)
        else:
            trees = sentences if has_trees else map(heuristic_trees.add_heuristic_tree, sentences)
            write_cupt(trees, output / name)
    for sentence in () if host else train + dev:
        read_tree(sentence, repairs)
        count_word_repairs(sentence, repairs)
    held_out = {"dev": dev, "test": gold} if sources.test else {"dev": dev}
    summary = {
        "source": ", ".join(sources.names),
        "files": files,
        "dev": dev_note,
        "train_on_dev": train_on_dev,
        "trees": host or (CORPUS_TREES if has_trees else HEURISTIC_TREES),
        "repairs": dict(repairs),
        "split": split,
        "edition": edition,
        "seen": seen_note,
        "blind": not any(sentence.annotated for sentence in gold),
        "parts": parts,
        "sizes": {
            "train": _measure_size([*sentences for sentences in training_sets.values()]),
            "dev": _measure_size(dev),
        },
        "overlap": {name: _count_overlap(x, held_out) for name, x in training_sets.items()},
    }
    write_text(output / "corpus.json", json.dumps(summary, indent=2, ensure_ascii=False) + "\n")
    terms = [f"Trained on {', '.join(Path(name).resolve().name for name in sources.names)}.\n"]
    terms += [path.read_text("utf-8", "replace") for path in sources.readmes]
    write_text(output / TERMS_FILE, "\n".join(terms))


def _measure_size(sentences: Sequence[Sentence]) -> dict[str, int]:
    return {
        "sentences": len(sentences),
        "words": sum(map(len, sentences)),
        "expressions": sum(len(sentence.expressions) for sentence in sentences),
    }


def _count_overlap(
    train: Sequence[Sentence], held_out: dict[str, list[Sentence]]
) -> dict[str, tuple[int, int]]:
    """For each split, return how many of its sentences occur in `train`, and its size."""
    known = SentenceSet(train)
    return {split: (sum(s in known for s in x), len(x)) for split, x in held_out.items()}


def split_fold[T](items: Sequence[T], index: int, count: int) -> tuple[list[T], list[T]]:
    """Return the `items` outside and inside fold `index` of `count` interleaved folds."""
    return [x for i, x in enumerate(items) if i % count != index], list(items[index::count])
