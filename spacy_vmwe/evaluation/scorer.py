"""The scores that `spacy train` and `spacy evaluate` show.

spaCy's own span scorer compares boundaries, so it would accept wrong members inside a correct span.
"""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..errors import VmweError
from ..expression import Expression
from ..pipeline.gold import UNKNOWN_SUFFIX
from ..spans import DEFAULT_KEY, read_expressions
from .counts import Counts, count_token_matches, remove_unscorable, score_expressions


def score_examples(
    examples: Iterable[Example], *, spans_key: str = DEFAULT_KEY, **kwargs: Any
) -> dict[str, Any]:
    """PARSEME's MWE-based P, R and F, overall and by category, and its token-based F.

    As elsewhere in spaCy, a reference without the span group is not annotated and is left out;
    with no annotated reference, the scores are None. Predictions on the words in the reference's
    `vmwe_unknown` span group are not scored.
    """
    aligned = [
        _align_expressions(eg, spans_key) for eg in examples if spans_key in eg.reference.spans
    ]
    gold = [expected for expected, _, _ in aligned]
    predicted = [
        remove_unscorable(actual, expected, unknown) for expected, actual, unknown in aligned
    ]
    categories = sorted({expression.category for doc in gold + predicted for expression in doc})
    scores = {
        **_get_prf(score_expressions(gold, predicted)),
        "token_f": score_expressions(gold, predicted, count_token_matches).f,
        "per_type": {
            category: _get_prf(
                score_expressions(
                    _filter_category(gold, category), _filter_category(predicted, category)
                )
            )
            for category in categories
        },
    }
    return {
        f"spans_{spans_key}_{name}": score if aligned else None for name, score in scores.items()
    }


@registry.scorers("spacy_vmwe.scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_examples


def _get_prf(counts: Counts) -> dict[str, float]:
    return {"p": counts.precision, "r": counts.recall, "f": counts.f}


def _filter_category(docs: list[list[Expression]], category: str) -> list[list[Expression]]:
    return [[expression for expression in doc if expression.category == category] for doc in docs]


def _align_expressions(example: Example, key: str) -> list[list[Expression]]:
    """Return the gold, predicted and unknown expressions, in a unit that both Docs share.

    Where the tokens differ, that unit is a segment of text between token boundaries of either Doc.
    """
    docs = example.reference, example.predicted
    sides = [read_expressions(doc, key) for doc in docs]
    sides.append(read_expressions(example.reference, key + UNKNOWN_SUFFIX))
    if not any(sides[:2]) or np.array_equal(docs[0].to_array("ORTH"), docs[1].to_array("ORTH")):
        return sides
    boundaries = [_get_boundaries(doc) for doc in docs]
    if boundaries[0][-1] != boundaries[1][-1]:
        raise VmweError(f"the predicted text is not that of its reference: {docs[0].text[:60]!r}")
    segment_at = {at: i for i, at in enumerate(sorted({*boundaries[0], *boundaries[1]}))}

    def convert_to_segments(expression: Expression, starts: list[int]) -> Expression:
        words = (
            range(segment_at[starts[i]], segment_at[starts[i + 1]]) for i in expression.members
        )
        return expression._replace(members=tuple([*word for word in words]))

    return [
        [convert_to_segments(expression, starts) for expression in side]
        for side, starts in zip(sides, [*boundaries, boundaries[0]], strict=True)
    ]


def _get_boundaries(doc: Doc) -> list[int]:
    """Where each token starts and the last one ends, not counting whitespace."""
    return list(accumulate((len("".join(token.text.split())) for token in doc), initial=0))
