"""Two written examples as one sentence.

Few sentences have an expression in each of two clauses. Without more of them, a model cannot tell
whether the arc between the verbs joins the two, and halves the probability of both.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from ..braces import Marked


class ClauseJoiner(NamedTuple):
    """`links` join two clauses. The second starts with one of `subjects` or `other_openers`.

    After the first of `links`, the second clause loses a subject that is in `subjects`. The words
    of `capitalized` keep their capital letter within a sentence.
    """

    links: tuple[str, ...]
    subjects: frozenset[str]
    other_openers: frozenset[str]
    capitalized: frozenset[str] = frozenset()

    def join_examples(self, examples: Iterable[Marked]) -> Iterator[Marked]:
        """Yield pairs of declarative `examples` whose first expressions have the same category."""
        random, by_category = Random(0), defaultdict(list)
        for example in examples:
            if example.expressions and example.text.endswith("."):
                by_category[example.expressions[0][0]].append(example)
        openers = self.subjects | self.other_openers
        for group in by_category.values():
            seconds = [example for example in group if example.text.split()[0] in openers]
            for second in seconds[::2]:
                yield self._join_pair(random.choice(group), random.choice(self.links), second)

    def _join_pair(self, first: Marked, link: str, second: Marked) -> Marked:
        opener, rest = second.text.split(" ", 1)
        is_member = any(start == 0 for _, ranges in second.expressions for start, _ in ranges)
        if link != self.links[0] or opener not in self.subjects or is_member:
            rest = f"{opener if opener in self.capitalized else opener.lower()} {rest}"
        text = first.text[:-1] + link + rest
        shift = len(text) - len(second.text)
        shifted = [
            (category, [(start + shift, end + shift) for start, end in ranges])
            for category, ranges in second.expressions
        ]
        return Marked(text, first.expressions + shifted)
