"""Error analysis: the outcome and the properties of each expression."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..corpus.sentence import Sentence
from ..corpus.trees import has_tree, parse_heads
from .counts import Counts, Members
from .pairing import IDENTICAL, UNSEEN, Occurrence, Pair
from .scores import Evaluation

CORRECT, WRONG_CATEGORY, PARTIAL = "correct", "wrong category", "partial"
MISSED, SPURIOUS = "missed", "spurious"
GOLD, PREDICTED = "gold", "predicted"
NO_MATCH = "no match"
CATEGORY, GAP, SEEN = "Category", "Gap length", "Seen in training"
POS, SHAPE = "POS pattern", "Tree shape"

GAPS = ("no gap", "1 word", "2 words", "3 words", "4 to 5 words", "6 to 9 words", "10 or more")
_GAP_OF_LENGTH = (0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6)
FAMILIARITIES = ("seen, identical", "seen, variant", "unseen")


class Finding(NamedTuple):
    """A member set of one side. `traits` maps each heading of the analysis to its values.

    `opposite` holds the categories that the other side gives to the same words.
    """

    side: str
    members: Members
    lemma: str
    outcome: str
    traits: dict[str, list[str]]
    opposite: list[str]


class OutcomeCounts:
    """The outcomes of some findings, on each side."""

    def __init__(self) -> None:
        self.outcomes: dict[str, Counter[str]] = {GOLD: Counter(), PREDICTED: Counter()}

    def get_counts(self, correct_outcomes: Iterable[str] = (CORRECT, WRONG_CATEGORY)) -> Counts:
        gold, predicted = self.outcomes[GOLD], self.outcomes[PREDICTED]
        correct, matched = (
            sum(side[outcome] for outcome in correct_outcomes) for side in (predicted, gold)
        )
        return Counts(correct, predicted.total(), matched, gold.total())


def analyse(evaluation: Evaluation) -> list[tuple[Pair, list[Finding]]]:
    """The findings of each sentence in which either side marks something.

    Two findings of opposite sides are partial if they overlap and neither matches exactly.
    """
    analysed = [
        (pair, _collect_findings(pair, evaluation.has_training)) for pair in evaluation.pairs
    ]
    # An expression is named by its most frequent word order, so its variants count together.
    orders = Counter(finding.lemma for _, findings in analysed for finding in findings)
    most_frequent: dict[tuple[str, ...], str] = {}
    names = {
        order: most_frequent.setdefault(tuple(sorted(order.split())), order)
        for order, _ in orders.most_common()
    }
    return [
        (pair, [finding._replace(lemma=names[finding.lemma]) for finding in findings])
        for pair, findings in analysed
    ]


def count_by_trait(findings: Iterable[Finding]) -> dict[str, dict[str, OutcomeCounts]]:
    """The outcomes for each value under each heading."""
    outcome_counts: dict[str, dict[str, OutcomeCounts]] = defaultdict(
        lambda: defaultdict(OutcomeCounts)
    )
    for finding in findings:
        for heading, values in finding.traits.items():
            for value in values:
                outcome = finding.outcome
                # Words with two categories may be correct under one of them only.
                if heading == CATEGORY and outcome == CORRECT and value not in finding.opposite:
                    outcome = WRONG_CATEGORY
                outcome_counts[heading][value].outcomes[finding.side][outcome] += 1
    return outcome_counts


def count_confusions(findings: Iterable[Finding]) -> Counter[tuple[str, str]]:
    """Count the pairs of a gold and a predicted category on the same members.

    `NO_MATCH` stands for the side that lacks those members.
    """
    counts: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        for category in finding.traits[CATEGORY]:
            if finding.side == GOLD:
                opposite = finding.opposite or [NO_MATCH]
                counts[category, category if category in opposite else opposite[0]] += 1
            elif not finding.opposite:
                counts[NO_MATCH, category] += 1
    return counts


def get_tree_shape(words: set[int], heads: list[int | None]) -> str:
    """Name the subgraph of `words`. A root heads itself, and an unusable head is None."""
    if len(words) == 1:
        return "single word"
    inside = [heads[word] for word in words if heads[word] != word and heads[word] in words]
    if len(inside) < len(words) - 1:
        outside = {heads[word] for word in words if heads[word] == word or heads[word] not in words}
        joined = len(outside) == 1 and outside.isdisjoint([None, *words])
        return "siblings" if joined else "disconnected"
    if len(words) == 2:
        return "one arc"
    parents = len(set(inside))
    return "star" if parents == 1 else "chain" if parents == len(inside) else "branching"


def _collect_findings(pair: Pair, has_training: bool) -> list[Finding]:
    gold, predicted = _group_by_members(pair.gold), _group_by_members(pair.predicted)
    syntax = _Syntax(pair.sentence)
    findings = []
    for side, own, other, unmatched_outcome in (
        (GOLD, gold, predicted, MISSED),
        (PREDICTED, predicted, gold, SPURIOUS),
    ):
        unmatched_words = {word for members in other.keys() - own.keys() for word in members}
        for members, (occurrence, categories) in own.items():
            opposite = other[members][1] if members in other else []
            if opposite:
                outcome = WRONG_CATEGORY if set(categories).isdisjoint(opposite) else CORRECT
            else:
                outcome = unmatched_outcome if unmatched_words.isdisjoint(members) else PARTIAL
            traits = {CATEGORY: categories, GAP: [GAPS[_GAP_OF_LENGTH[min(occurrence.gap, 10)]]]}
            if has_training:
                traits[SEEN] = [
                    FAMILIARITIES[{IDENTICAL: 0, UNSEEN: 2}.get(occurrence.familiarity, 1)]
                ]
            traits |= syntax.get_traits(members)
            findings.append(
                Finding(side, members, syntax.join_lemmas(members), outcome, traits, opposite)
            )
    return findings


def _group_by_members(occurrences: list[Occurrence]) -> dict[Members, tuple[Occurrence, list[str]]]:
    merged: dict[Members, tuple[Occurrence, list[str]]] = {}
    for occurrence in occurrences:
        _, categories = merged.setdefault(occurrence.members, (occurrence, []))
        if occurrence.category not in categories:
            categories.append(occurrence.category)
    return merged


class _Syntax:
    """The gold file's analysis, which describes both sides: many systems write none."""

    def __init__(self, sentence: Sentence) -> None:
        self.forms, self.lemmas, self.tags = map(
            sentence.position_column, ("FORM", "LEMMA", "UPOS")
        )
        self.heads: list[int | None] = []
        if has_tree(sentence):
            positions, self.heads = sentence.positions, [None] * len(self.forms)
            for position, head in zip(positions, parse_heads(sentence), strict=True):
                self.heads[position] = None if head is None else positions[head]

    def join_lemmas(self, members: Members) -> str:
        return " ".join(self.forms[i] if self.lemmas[i] == "_" else self.lemmas[i] for i in members)

    def get_traits(self, members: Members) -> dict[str, list[str]]:
        tags = [self.tags[i] for i in members]
        return {
            POS: ["no tags" if set(tags) == {"_"} else " ".join(tags)],
            SHAPE: [get_tree_shape(set(members), self.heads) if self.heads else "no tree"],
        }
