"""Gold and predicted sentences, checked against each other and reduced to what is scored."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ..corpus.alignment import count_gap_words
from ..corpus.cupt import read_cupt
from ..corpus.sentence import MWE, Sentence, quote_value
from ..errors import InputError, VmweError
from ..util.textio import StrPath
from .counts import Members
lazy from ..corpus import formats

type Source = StrPath | Iterable[Sentence]
UNLABELED = "<unlabeled>"
IDENTICAL, VARIANT, UNSEEN = "identical", "variant", "unseen"


class Occurrence(NamedTuple):
    """An expression with its members at the gold sentence's `positions`."""

    members: Members
    category: str
    lemmas: tuple[str, ...]
    familiarity: str

    @property
    def gap(self) -> int:
        return count_gap_words(self.members)


class Pair(NamedTuple):
    """A gold sentence, numbered from 0, and what each side marks in it."""

    number: int
    sentence: Sentence
    gold: list[Occurrence]
    predicted: list[Occurrence]


class TrainingExpressions:
    """The lemma multisets and the spellings of the training expressions."""

    def __init__(self, sources: StrPath | Iterable[Source] = ()) -> None:
        self.lemmas: set[tuple[str, ...]] = set()
        self.spellings: set[tuple[str, ...]] = set()
        for sentence in read_training_sentences(sources):
            if not sentence.expressions:
                continue
            lemmas, positions = get_lemmas_or_forms(sentence), sentence.positions
            forms = sentence.position_column("FORM")
            for members, _, _ in sentence.expressions:
                self.lemmas.add(tuple(sorted(lemmas[i] for i in members)))
                self.spellings.add(tuple(forms[positions[members[0]] : positions[members[-1]] + 1]))

    def get_familiarity(self, lemmas: Sequence[str], spelling: Sequence[str]) -> str:
        if tuple(sorted(lemmas)) not in self.lemmas:
            return UNSEEN
        return IDENTICAL if tuple(spelling) in self.spellings else VARIANT


def sentences_of(source: Source, format: str | None = None) -> Iterator[Sentence]:
    """The sentences in memory, or those of a file, which is CUPT unless its extension says not."""
    if not isinstance(source, str | os.PathLike):
        yield from source
        return
    sentence = None
    for sentence in _read(source, format):
        yield sentence
    if sentence is None:
        raise InputError(source, None, "no sentence in this file")


def _read(path: StrPath, format: str | None) -> Iterator[Sentence]:
    extension = os.fspath(path).lower().removesuffix(".gz").rpartition(".")[2]
    if (format or extension) == "cupt":
        return read_cupt(path)
    if not format and extension not in (*formats.FORMATS, "spacy"):
        return read_cupt(path)
    return formats.read_corpus(path, format)


def read_training_sentences(sources: StrPath | Iterable[Source]) -> Iterator[Sentence]:
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        yield from map(_require_annotation, sentences_of(source))


def get_lemmas_or_forms(sentence: Sentence) -> list[str]:
    pairs = zip(sentence.column("LEMMA"), sentence.forms, strict=True)
    return [form if lemma == "_" else lemma for lemma, form in pairs]


def pair_sentences(
    gold: Source, predicted: Source, training: TrainingExpressions
) -> Iterator[Pair]:
    """Pair the sentences by order, and name the first line at which the two sides differ."""
    both = zip_longest(sentences_of(gold), sentences_of(predicted))
    for number, (expected, actual) in enumerate(both):
        if expected is None or actual is None:
            extra, short = (actual, "gold") if expected is None else (expected, "prediction")
            raise extra.make_error(0, f"sentence {number + 1} is missing from the {short}")
        positions = _align(_require_annotation(expected), _require_annotation(actual))
        yield Pair(
            number,
            expected,
            _build_occurrences(expected, None, expected, training),
            _build_occurrences(actual, positions, expected, training),
        )


def _require_annotation(sentence: Sentence) -> Sentence:
    if sentence.annotated:
        return sentence
    line = sentence.word_lines[sentence.column(MWE).index("_")]
    result = f"{MWE} is _" if MWE in sentence.columns else f"there is no {MWE} column"
    raise sentence.make_error(line, f"not annotated ({result}); a word in no expression needs *")


def _align(gold: Sentence, predicted: Sentence) -> list[int] | None:
    """The gold position of each predicted word; None if the prediction's own are correct.

    Systems drop empty nodes or renumber them as words. Neither may shift the words after them.
    """
    if gold.forms == predicted.forms:
        return gold.positions if gold.empty_node_lines or predicted.empty_node_lines else None
    if gold.position_column("FORM") == predicted.position_column("FORM"):
        return None
    raise _find_first_difference(gold, predicted)


def _find_first_difference(gold: Sentence, predicted: Sentence) -> VmweError:
    pairs = enumerate(zip_longest(gold.forms, predicted.forms))
    word = next(i for i, (expected, actual) in pairs if expected != actual)

    def locate_word(sentence: Sentence) -> tuple[int, str]:
        if word < len(sentence):
            return sentence.word_lines[word], quote_value(sentence.forms[word])
        return sentence.word_lines[-1] + 1, "the end of the sentence"

    (gold_line, expected), (line, actual) = locate_word(gold), locate_word(predicted)
    location = f"{gold.path}:{gold.line + gold_line}"
    return predicted.make_error(line, f"found {actual} where {location} has {expected}")


def _build_occurrences(
    sentence: Sentence, positions: list[int] | None, gold: Sentence, training: TrainingExpressions
) -> list[Occurrence]:
    if not sentence.expressions:
        return []
    positions = positions or sentence.positions
    # Officially each side has its own lemmas, and only in training does a form stand in for `_`.
    lemmas, forms = sentence.column("LEMMA"), gold.position_column("FORM")
    result = []
    for words, category, _ in sentence.expressions:
        members, own = tuple(positions[i] for i in words), tuple(lemmas[i] for i in words)
        familiarity = training.get_familiarity(own, forms[members[0] : members[-1] + 1])
        result.append(Occurrence(members, category or UNLABELED, own, familiarity))
    return result
