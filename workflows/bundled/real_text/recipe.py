"""The base of recipes with labelled real text and written examples."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import ClassVar

from spacy.tokens import Doc

from spacy_vmwe.corpus.docbin import read_docs
from spacy_vmwe.features.batch import Listed
from spacy_vmwe.pipeline.component import VmweTree
from spacy_vmwe.spans import read_expressions

from ..braces import Marked, read_examples
from ..deduplication import hash_text, is_held_out, is_sampled
from ..inflection import Usage
from ..paths import ROOT
from ..recipe import DocSets, Recipe
from .clauses import ClauseJoiner
from .headwords import Words, parse_members
from .noise import reparse_with_noise, restyle_docs
from .partial import PartialAnnotation
from .raw import sample_texts
from .schemes import UdConverter
from .scoring import count_tagged_uses

_CLOSED_CLASSES = {"ADP", "AUX", "CCONJ", "DET", "PRON", "SCONJ", "ADV", "PART"}
_MIN_CLOSED_CLASS_COUNT = 20
_DEV_MODULUS = 11
_RESTYLED_FRACTION = 0.1
_UD_FRACTION = 0.3


class RealTextRecipe(Recipe):
    """A subclass adds its corpora to the sets that this class builds from `assets/`."""

    # The number of words to sample from each file of unlabelled text.
    raw_word_counts: ClassVar[dict[str, int]]
    clause_joiner: ClassVar[ClauseJoiner]
    ud_converter: ClassVar[UdConverter]
    # The stem of the test set with literal and figurative uses of idioms, and its name in the card.
    idiom_test: ClassVar[tuple[str, str]]
    test_descriptions = {
        "real": "Real text of mixed genres (model-labelled)",
        "host": "PARSEME test, raw text",
        "ud": "PARSEME test, its UD trees",
    }

    def build_train_sets(self) -> DocSets:
        yield "real", self._restyle_sample(self._parse_training_labels(is_dev=False))
        yield "real-noisy", self._add_parse_noise(self._parse_training_labels(is_dev=False))
        yield "examples", self.parse_examples(self.examples)
        yield (
            "examples-noisy",
            reparse_with_noise(self.parse_examples(self.examples), self.host, seed=1),
        )
        yield "examples-ud", self.convert_to_ud(self.parse_examples(self.examples))
        yield "clauses", self.parse_examples(self.clause_joiner.join_examples(self.examples))
        for name, docs in self.read_teacher_sets():
            yield name, self._restyle_sample(docs)

    def build_dev_sets(self) -> DocSets:
        yield "real", self.host.parse_labelled(self.read_labels("dev"))
        # The random sample has few expressions, so part of the selected sentences is held out too.
        yield "selected", self._parse_training_labels(is_dev=True)
        path = ROOT / "workflows" / "bundled" / "dev" / f"{self.language}.txt"
        yield "everyday", self.parse_examples(read_examples([path]))

    def build_test_sets(self) -> DocSets:
        yield "real", self.host.parse_labelled(self.read_labels("test"))
        yield from super().build_test_sets()

    def build_raw_sets(self) -> DocSets:
        for source, word_count in self.raw_word_counts.items():
            path = PurePath(source)
            texts = sample_texts(self.paths.data, source, word_count)
            yield f"{path.parent.name}-{path.name.partition('.')[0]}", self.host.parse_texts(texts)

    def read_open_entries(self) -> list[Listed]:
        """Return the entries from open word lists that `self.entries` lacks."""
        raise NotImplementedError

    def get_member_words(self, entry: Listed) -> Words:
        """Return the words of `entry`, which is in dictionary notation, that are members."""
        return parse_members(entry.words, self.rules)

    def build_entries(self, usage: Usage) -> list[Listed]:
        rules = self.rules
        return [
            Listed(words, entry.category)
            for entry in [*self.entries, *self.read_open_entries()]
            for words in rules.generate_spellings(self.get_member_words(entry))
        ]

    def select_cited_entries(self, entries: list[Listed]) -> list[Listed]:
        return [*self.entries, *self.read_open_entries()]

    def build_aliases(self, entries: list[Listed], usage: Usage) -> dict[str, str]:
        rules = self.rules
        return {
            form: word
            for form, word in rules.generate_aliases([entry.words for entry in entries]).items()
            if form in rules.standard_forms
            or usage.get_usual_reading(form)[0] not in _CLOSED_CLASSES
            or usage.readings[form].total() <= _MIN_CLOSED_CLASS_COUNT
        }

    def describe_measurements(self, component: VmweTree) -> list[str]:
        stem, name = self.idiom_test
        docs = list(read_docs(self.directory / "test" / f"{stem}.spacy", component.vocab))
        counts = count_tagged_uses(docs, component.predict(docs))
        rates = " and ".join(
            f"{tagged / total:.0%} of {total:,} {label} uses"
            for label, (tagged, total) in counts.items()
        )
        return [
            f"On {name}, it tags {rates}. A use counts as tagged if one expression has its first "
            "and last content word."
        ]

    def parse_examples(self, examples: Iterable[Marked]) -> Iterator[Doc]:
        """Yield the written `examples` as annotated Docs."""
        yield from self.host.parse_marked(examples)

    def parse_idiom_uses(
        self, examples: Iterable[Marked], categories: Sequence[str]
    ) -> Iterator[Doc]:
        """Yield `examples`, which mark only idioms, with the other `categories` unknown."""
        for doc in self.host.parse_marked(examples):
            annotation = PartialAnnotation(doc, categories)
            annotation.add_known(doc, ["VID"])
            for members, category, _ in read_expressions(doc):
                annotation.add_expression([doc[index] for index in members], category)
            yield annotation.write()

    def convert_to_ud(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        """Yield half of `docs` with UD trees."""
        return (self.ud_converter.convert_doc(doc) for doc in docs if hash_text(doc.text) % 2)

    def _parse_training_labels(self, *, is_dev: bool) -> Iterator[Doc]:
        sentences = self.read_labels("train")
        yield from self.host.parse_labelled(
            s for s in sentences if is_held_out(s.text, _DEV_MODULUS) == is_dev
        )

    def _restyle_sample(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        """Replace part of `docs` by their text in upper case, title case or chat style."""
        sample = []
        for doc in docs:
            if is_sampled(doc.text, _RESTYLED_FRACTION, "restyle"):
                sample.append(doc)
            else:
                yield doc
        yield from restyle_docs(sample, self.host)

    def _add_parse_noise(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        """Yield `docs` as parsed by a noisy host, part of them with UD trees."""
        for doc in reparse_with_noise(docs, self.host, seed=1):
            is_ud = is_sampled(doc.text, _UD_FRACTION, "ud")
            yield self.ud_converter.convert_doc(doc) if is_ud else doc
