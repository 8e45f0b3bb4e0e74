"""The lines of the PARSEME report, each with its counts per sentence."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from ..util.textio import StrPath
from .counts import (
    Counts,
    Measure,
    Members,
    count_exact_matches,
    count_link_matches,
    count_token_matches,
    sum_counts,
)
from .pairing import (
    UNLABELED,
    UNSEEN,
    VARIANT,
    Occurrence,
    Source,
    TrainingExpressions,
    pair_sentences,
    sentences_of,
)

GLOBAL = "Global evaluation"
CATEGORY = "Per-category evaluation (partition of Global)"
CONTINUITY = "MWE continuity (partition of Global)"
LENGTH = "Number of tokens (partition of Global)"
SEEN = "Whether seen in train (partition of Global)"
VARIATION = "Whether identical to train (partition of Seen-in-train)"
DIMSUM = "DiMSUM evaluation"

MWE_BASED, TOKEN_BASED = "MWE-based", "Tok-based"


def _count_multiword_matches(gold: set[Members], predicted: set[Members]) -> Counts:
    """DiMSUM has no expression of one word."""
    return count_exact_matches(*({x for x in side if len(x) > 1} for side in (gold, predicted)))


class Block(NamedTuple):
    """`get_subset` names an expression's subset, or gives None if it is outside the block."""

    subsets: tuple[str, ...]
    get_subset: Callable[[Occurrence], str | None]
    measures: dict[str, Measure] = {MWE_BASED: count_exact_matches}


def _build_binary_block(yes: str, no: str, test: Callable[[Occurrence], bool | None]) -> Block:
    names = {True: yes, False: no, None: None}
    return Block((yes, no), lambda occurrence: names[test(occurrence)])


_BOTH: dict[str, Measure] = {MWE_BASED: count_exact_matches, TOKEN_BASED: count_token_matches}
BLOCKS = {
    GLOBAL: Block(("",), lambda _: "", _BOTH),
    CATEGORY: Block((), lambda occurrence: occurrence.category, _BOTH),
    CONTINUITY: _build_binary_block(
        "Continuous", "Discontinuous", lambda occurrence: not occurrence.gap
    ),
    LENGTH: _build_binary_block(
        "Multi-token", "Single-token", lambda occurrence: len(occurrence.members) > 1
    ),
    SEEN: _build_binary_block(
        "Seen-in-train", "Unseen-in-train", lambda occurrence: occurrence.familiarity != UNSEEN
    ),
    VARIATION: _build_binary_block(
        "Variant-of-train",
        "Identical-to-train",
        lambda occurrence: (
            None if occurrence.familiarity == UNSEEN else occurrence.familiarity == VARIANT
        ),
    ),
    DIMSUM: Block(
        ("",), lambda _: "", {"Exact": _count_multiword_matches, "Link-based": count_link_matches}
    ),
}


class Line(NamedTuple):
    """One line of scores in the report. The subset of a whole file is the empty string."""

    block: str
    subset: str
    measure: str

    def __str__(self) -> str:
        return f"{self.subset}: {self.measure}" if self.subset else self.measure


class SentenceCounts:
    """The counts of one prediction of `size` sentences, for the report's `blocks`.

    `by_sentence[line]` maps the index of each sentence that has counts on `line` to those.
    """

    def __init__(self, size: int, blocks: list[str]) -> None:
        self.size, self.blocks = size, blocks
        self.by_sentence: defaultdict[Line, dict[int, Counts]] = defaultdict(dict)

    @property
    def categories(self) -> set[str]:
        return {line.subset for line in self.by_sentence if line.block == CATEGORY}

    def to_json(self) -> str:
        """Return the counts as JSON, without any text of the corpus."""
        lines = [[line, list(counts.items())] for line, counts in self.by_sentence.items()]
        return json.dumps({"size": self.size, "blocks": self.blocks, "lines": lines})

    @staticmethod
    def from_json(text: str | bytes) -> SentenceCounts:
        """Return the counts that `to_json` wrote as `text`."""
        data = json.loads(text)
        result = SentenceCounts(data["size"], data["blocks"])
        for line, counts in data["lines"]:
            result.by_sentence[Line(*line)] = {index: Counts(*fields) for index, fields in counts}
        return result

    def counts(self, subset: str = "", measure: str = MWE_BASED) -> Counts:
        """The counts, with `precision`, `recall` and `f`, of a line as the report names it."""
        lines = {(line.subset, line.measure): line for line in self.list_lines()}
        return self.get_total(lines[subset, measure])

    def get_total(self, line: Line) -> Counts:
        return sum_counts(self.by_sentence.get(line, {}).values())

    def list_lines(self, more_categories: Iterable[str] = ()) -> list[Line]:
        """The report's lines, in order."""
        categories = sorted({*self.categories, *more_categories}, key=_get_sort_key)
        return [
            Line(title, subset, measure)
            for title in self.blocks
            for subset in BLOCKS[title].subsets or categories
            for measure in BLOCKS[title].measures
        ]


class Evaluation(SentenceCounts):
    """One system's counts, with the `pairs` of sentences in which either side marks something.

    Create one with `evaluate`.
    """

    def __init__(self, gold: Source, predicted: Source, training: TrainingExpressions) -> None:
        self.pairs = []
        self.has_training = bool(training.lemmas)
        # Editions 1.1 and 1.2 leave these blocks out even when the training file is merely empty.
        super().__init__(0, [x for x in BLOCKS if self.has_training or x not in (SEEN, VARIATION)])
        for pair in pair_sentences(gold, predicted, training):
            self.size += 1
            if pair.gold or pair.predicted:
                self.pairs.append(pair)
                for line, counts in _count_matches(pair.gold, pair.predicted, self.blocks):
                    self.by_sentence[line][pair.number] = counts

    def list_warnings(self) -> list[str]:
        """Reasons why the figures, though official, may mislead."""
        for pair in self.pairs if self.has_training else ():
            gold = {occurrence.members: occurrence.familiarity for occurrence in pair.gold}
            if any(gold.get(x.members, x.familiarity) != x.familiarity for x in pair.predicted):
                return [
                    "the prediction's lemmas differ from the gold's, which moves expressions "
                    f"between seen and unseen (first in sentence {pair.number + 1})"
                ]
        return []


def evaluate(gold: Source, predicted: Source, train: StrPath | Iterable[Source] = ()) -> Evaluation:
    """Score `predicted` against `gold`. Each is a path or sentences; `train` lists any number."""
    return Evaluation(gold, predicted, TrainingExpressions(train))


def evaluate_systems(
    gold: Source, systems: Mapping[str, Source], train: StrPath | Iterable[Source] = ()
) -> dict[str, Evaluation]:
    """Call `evaluate` for each of the named `systems`, reading `gold` and `train` only once."""
    sentences, training = list(sentences_of(gold)), TrainingExpressions(train)
    return {name: Evaluation(sentences, source, training) for name, source in systems.items()}


def _get_sort_key(category: str) -> tuple[str, str]:
    return "None" if category == UNLABELED else category, category


def _count_matches(
    gold: list[Occurrence], predicted: list[Occurrence], titles: list[str]
) -> Iterator[tuple[Line, Counts]]:
    for title in titles:
        block = BLOCKS[title]
        subsets: dict[str, tuple[set[Members], set[Members]]] = defaultdict(lambda: (set(), set()))
        for side, occurrences in enumerate((gold, predicted)):
            for occurrence in occurrences:
                if (subset := block.get_subset(occurrence)) is not None:
                    subsets[subset][side].add(occurrence.members)
        for subset, sides in subsets.items():
            for name, measure in block.measures.items():
                yield Line(title, subset, name), measure(*sides)
