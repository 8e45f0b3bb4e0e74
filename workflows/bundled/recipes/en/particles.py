"""Moves particles behind their verb's object: *call off the race* to *call the race off*.

In real text, most separated particles are spatial. Without these sentences, the model takes the
separation itself as evidence against a particle verb.
"""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from spacy_vmwe.spans import read_expressions

from ...braces import Marked
from ...real_text.partial import VPC

_MAX_OBJECT_LENGTH = 4


def separate_particles(docs: Iterable[Doc]) -> Iterator[Marked]:
    """Yield a reordered copy of each exhaustively annotated Doc in `docs` that allows one."""
    for doc in docs:
        if order := _find_separated_order(doc):
            text, ranges = "", {}
            for position, index in enumerate(order):
                ranges[index] = len(text), len(text) + len(doc[index])
                text += doc[index].text + doc[position].whitespace_
            expressions = read_expressions(doc)
            yield Marked(text, [(e.category, [ranges[i] for i in e.members]) for e in expressions])


def _find_separated_order(doc: Doc) -> list[int] | None:
    for members, category, _ in read_expressions(doc):
        verb, particle = members[0], members[-1]
        if category not in VPC or particle != verb + 1:
            continue
        for child in doc[verb].rights:
            phrase = doc[child.left_edge.i : child.right_edge.i + 1]
            if (
                child.dep_ == "dobj"
                and phrase.start == particle + 1
                and len(phrase) <= _MAX_OBJECT_LENGTH
                and all(token.is_alpha for token in phrase)
            ):
                moved = [*range(phrase.start, phrase.end), particle]
                return [*range(particle), *moved, *range(phrase.end, len(doc))]
    return None
