"""Filters out expressions of a shape that their category does not have in the training data."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from spacy.symbols import AUX, VERB

from ..expression import Expression
from ..features.batch import Batch

SHAPES = SINGLE_WORD, NO_VERB = "single word", "no verb"
# A shape is attested from this fraction of a category's expressions. Rarer ones are annotation
# or tokenization errors, and taggers miss about one verb in ten.
_MIN_FRACTIONS = {SINGLE_WORD: 0.02, NO_VERB: 0.3}
_POSSIBLE_VERB_TAGS = frozenset({VERB, AUX, 0})  # 0 is a tag from outside Universal Dependencies.


def _get_shapes(batch: Batch, members: Sequence[int]) -> list[str]:
    shapes = [SINGLE_WORD] if len(members) == 1 else []
    if _POSSIBLE_VERB_TAGS.isdisjoint(map(batch.pos.item, members)):
        shapes.append(NO_VERB)
    return shapes


def collect_shapes(batch: Batch, expressions: Sequence[Expression]) -> dict[str, list[str]]:
    """Return the attested exceptional shapes of each category of `expressions`."""
    totals = Counter(expression.category for expression in expressions)
    counts = Counter((e.category, s) for e in expressions for s in _get_shapes(batch, e.members))
    return {
        category: [s for s, minimum in _MIN_FRACTIONS.items() if counts[category, s] >= minimum * n]
        for category, n in sorted(totals.items())
    }


def filter_shapes(
    batch: Batch,
    expressions: Sequence[Expression],
    attested: Mapping[str, Collection[str]],
    is_lexicon_match: Callable[[tuple[int, ...]], bool],
) -> list[Expression]:
    """Keep the `expressions` whose shapes are `attested` for their category.

    A lexicon match is kept without a verb tag, since its entry has a verb that the tagger missed.
    """
    return [
        expression
        for expression in expressions
        if all(
            shape in attested.get(expression.category, ())
            or (shape == NO_VERB and is_lexicon_match(expression.members))
            for shape in _get_shapes(batch, expression.members)
        )
    ]
