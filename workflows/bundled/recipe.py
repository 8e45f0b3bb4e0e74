"""The interface between the workflow and a language's data."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import spacy
from spacy.tokens import Doc

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.corpus.deduplication import SentenceSet
from spacy_vmwe.corpus.docbin import read_docs
from spacy_vmwe.corpus.docs import to_doc
from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang import get_language_rules
from spacy_vmwe.pipeline.component import VmweTree
from spacy_vmwe.spans import write_spans

from ..labels import standoff
from .braces import Marked, read_entries, read_examples
from .host import Host
from .inflection import Usage
from .paths import Paths
from .teacher import convert_teacher_labels

# Pairs of a file stem and its Docs. Lazy Docs cost nothing when `prepare --only` skips the file.
type DocSets = Iterator[tuple[str, Iterable[Doc]]]


class Recipe:
    """What one language's model is built from. A subclass overrides the `build_` methods."""

    language: ClassVar[str]
    # The directory of train.cupt, dev.cupt and test.cupt, relative to `paths.data`.
    corpus: ClassVar[str]
    # An installed pipeline. If None, the host is the stand-in under `paths.hosts`.
    host_package: ClassVar[str | None] = None
    # Whether the corpus's own trees are UD, so that the model is also measured on them.
    has_ud_trees: ClassVar[bool] = True
    # The number of passes over the training sets.
    epochs: ClassVar[float] = 3
    # A small corpus gets more passes, up to this number of updates.
    min_steps: ClassVar[int] = 600
    # Whether a second run, with the settings chosen in the first, also trains on the dev sets.
    trains_on_dev: ClassVar[bool] = False
    # The treebank of the stand-in host, relative to `paths.data`. If None, it is `corpus`.
    host_treebank: ClassVar[str | None] = None
    host_steps: ClassVar[int] = 1200
    # Training sets that the host tags too badly for `Usage` to count them.
    atypical_sets: ClassVar[Collection[str]] = ()
    # The card's name for each stem of `build_test_sets`, in the card's order.
    test_descriptions: ClassVar[dict[str, str]] = {
        "host": "PARSEME test, raw text",
        "ud": "PARSEME test, its UD trees",
        "everyday": "Everyday sentences (model-labelled), raw text",
    }
    # Further overrides of the default config, such as {"training.dropout": 0.3}.
    config_overrides: ClassVar[dict[str, Any]] = {}

    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self.directory = paths.build / self.language
        self.rules = get_language_rules(self.language)
        self.vocab = spacy.blank(self.language).vocab
        name = self.host_package or str(paths.hosts / self.language / "model-best")
        self.host = Host(name, self.vocab, self.directory / "cache")

    def build_train_sets(self) -> DocSets:
        """Yield the labelled training sets. `prepare` removes dev and test sentences from them."""
        raise NotImplementedError

    def build_dev_sets(self) -> DocSets:
        """Yield the sets on which the threshold is chosen."""
        raise NotImplementedError

    def build_raw_sets(self) -> DocSets:
        """Yield parsed, unlabelled text for the teacher."""
        yield from ()

    def build_test_sets(self) -> DocSets:
        """Yield the sets that `measure` reports."""
        yield "host", self.host.parse_sentences(self.read_split("test"))
        if self.has_ud_trees:
            yield "ud", self.convert_sentences(self.read_split("test"))
        if examples := list(read_examples(self.paths.assets.glob(f"everyday/{self.language}.txt"))):
            yield "everyday", self.host.parse_marked(examples)

    def build_entries(self, usage: Usage) -> list[Listed]:
        """Return the lexicon's entries. `usage` describes the training sets."""
        return self.entries

    def build_aliases(self, entries: list[Listed], usage: Usage) -> dict[str, str]:
        """Return a map from forms to the words of `entries`, for forms that get wrong lemmas."""
        return {}

    def describe_measurements(self, component: VmweTree) -> list[str]:
        """Return Markdown paragraphs with further results of `component`, for the card."""
        return []

    def select_cited_entries(self, entries: list[Listed]) -> list[Listed]:
        """Return `entries` without the further spellings of each, for the list that users see."""
        spellings = {
            Listed(words, entry.category)
            for entry in entries
            for words in islice(self.rules.generate_spellings(entry.words), 1, None)
        }
        return [entry for entry in entries if entry not in spellings]

    def read_excluded_texts(self) -> Iterator[str]:
        """Yield texts to keep out of training, besides those of the corpus's dev and test files."""
        dev_directory = Path(__file__).parent / "dev"
        marked = [*self.paths.assets.glob("everyday/*.txt"), *dev_directory.glob("*.txt")]
        yield from (example.text for example in read_examples(marked))
        yield from (s.text for split in ("dev", "test") for s in self.read_labels(split))
        for path in self.paths.build.glob("exclude.txt"):
            yield from path.read_text("utf-8").splitlines()

    @cached_property
    def excluded(self) -> SentenceSet:
        """Supports `text in self.excluded`. `prepare` adds the texts of the dev and test sets."""
        excluded = SentenceSet(self.read_excluded_texts())
        excluded.update([*self.read_split("dev"), *self.read_split("test")])
        return excluded

    @property
    def lexicon_files(self) -> list[Path]:
        return sorted((self.paths.assets / "lexicon" / self.language).glob("*.txt"))

    @cached_property
    def entries(self) -> list[Listed]:
        """The entries of `lexicon_files`."""
        return read_entries(self.lexicon_files)

    @cached_property
    def examples(self) -> list[Marked]:
        """The example sentences of `lexicon_files`."""
        return list(read_examples(self.lexicon_files))

    def read_split(self, split: str) -> Iterator[Sentence]:
        """Yield the corpus's sentences of `split`. Only the dev file may be missing."""
        path = self.paths.data / self.corpus / f"{split}.cupt"
        if split != "dev" or path.exists():
            for sentence in map(self.correct_sentence, read_cupt(path)):
                if split != "train" or sentence not in self.excluded:
                    yield sentence

    def correct_sentence(self, sentence: Sentence) -> Sentence:
        """Return a corpus `sentence` as it is used in every split."""
        return sentence

    def read_labels(self, split: str) -> list[standoff.LabelledSentence]:
        """Return the language's sentences of `split` in assets/labels."""
        labels_directory = self.paths.assets / "labels"
        return standoff.read_split(self.language, split, self.paths.data, labels_directory)

    def read_teacher_sets(self) -> DocSets:
        """Yield each file of the teacher's output as the training set `teacher-NAME`."""
        for path in sorted(self.directory.glob("teacher/*.spacy")):
            yield f"teacher-{path.stem}", convert_teacher_labels(read_docs(path, self.vocab))

    def convert_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Doc]:
        """Yield `sentences` as Docs with their own trees and expressions."""
        for sentence in sentences:
            doc = to_doc(sentence, self.vocab)
            write_spans(doc, sentence.expressions)
            yield doc
