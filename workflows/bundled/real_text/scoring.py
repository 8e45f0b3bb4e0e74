"""Measures that the real-text recipes add to MWE-based F: idiom uses and classes of error."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_vmwe.evaluation.counts import get_member_sets, remove_unscorable
from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import read_expressions

from ...labels.docs import UNKNOWN_KEY
from .partial import IDIOM_KEY

type ExpressionsByDoc = Sequence[Sequence[Expression]]

_CONTENT_TAGS = ("ADJ", "NOUN", "PROPN", "VERB")


class Error(NamedTuple):
    """A missed or a wrong `expression` in `doc`. `cause` is its class."""

    cause: str
    expression: Expression
    doc: Doc


def count_tagged_uses(docs: Sequence[Doc], predicted: ExpressionsByDoc) -> dict[str, list[int]]:
    """Return the numbers of tagged and of all idiom uses in `docs`, for each label of a use.

    A use is tagged if one prediction has its first and last content word. The sources' conventions
    for function words differ from PARSEME's, so these are ignored.
    """
    tagged, total = Counter[str](), Counter[str]()
    for doc, expressions in zip(docs, predicted, strict=True):
        for members, label, _ in read_expressions(doc, IDIOM_KEY):
            content = [index for index in members if doc[index].pos_ in _CONTENT_TAGS]
            words = content if len(content) > 1 else members
            total[label] += 1
            tagged[label] += any({words[0], words[-1]} <= {*e.members} for e in expressions)
    return {label: [tagged[label], total[label]] for label in sorted(total)}


def find_errors(
    docs: Sequence[Doc], candidates: ExpressionsByDoc, threshold: float
) -> Iterator[Error]:
    """Yield the errors at `threshold`. `candidates` also has the predictions that score less."""
    for doc, scored in zip(docs, candidates, strict=True):
        gold = read_expressions(doc)
        accepted = [expression for expression in scored if expression.score >= threshold]
        predicted = remove_unscorable(accepted, gold, read_expressions(doc, UNKNOWN_KEY))
        missed = [e for e in gold if e.members not in get_member_sets(predicted)]
        wrong = [e for e in predicted if e.members not in get_member_sets(gold)]
        scores = {expression.members: expression.score for expression in scored}
        for expression in missed:
            if _overlaps(expression, wrong):
                cause = "missed, other members"
            else:
                cause = "missed, " + (
                    "low score" if expression.members in scores else "no candidate"
                )
            yield Error(cause, expression._replace(score=scores.get(expression.members, 0)), doc)
        for expression in wrong:
            cause = "wrong, other members" if _overlaps(expression, missed) else "wrong, spurious"
            yield Error(cause, expression, doc)


def _overlaps(expression: Expression, others: Sequence[Expression]) -> bool:
    return any(not set(expression.members).isdisjoint(other.members) for other in others)
