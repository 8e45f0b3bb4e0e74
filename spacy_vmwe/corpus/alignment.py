"""Character-based alignment between a corpus's words and a pipeline's tokens."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product

from ..expression import Expression
from .sentence import Sentence

# Written as one with a member, these are seldom members: miał|em, does|n't, up|.
_CLITIC_TAGS = frozenset({"AUX", "PART", "PUNCT", "SCONJ"})
# Where text and forms differ, they resynchronize at _ANCHOR_LENGTH equal characters within
# _SEARCH_WINDOW.
_ANCHOR_LENGTH = 5
_SEARCH_WINDOW = 300


class Alignment:
    """Links each word of `sentence` to the `tokens` that share characters with it.

    A member with no counterpart is left out, and so is an expression with no member left.
    """

    def __init__(self, sentence: Sentence, tokens: Sequence[str]) -> None:
        self._tokens_of: list[list[int]] = [[] for _ in range(len(sentence))]
        words_of: list[list[int]] = [[] for _ in tokens]
        segments = list(_get_surface_segments(sentence))
        for segment, token in sorted(set(_link_segments([form for form, _ in segments], tokens))):
            for word in segments[segment][1]:
                self._tokens_of[word].append(token)
                words_of[token].append(word)
        tags = sentence.column("UPOS")
        self._words_of = [
            [word for word in words if tags[word] not in _CLITIC_TAGS] or words[:1]
            for words in words_of
        ]

    def to_tokens(self, expressions: Iterable[Expression]) -> list[Expression]:
        """Return `expressions` with word indices mapped to token indices."""
        return _project_expressions(expressions, self._tokens_of)

    def to_words(self, expressions: Iterable[Expression]) -> list[Expression]:
        """Return `expressions` with token indices mapped to word indices.

        A token maps to its words except clitics: *du* to *de le*, *miałem* to *miał*.
        """
        # Two sets of tokens can be one set of words, which is then given once.
        projected = sorted(_project_expressions(expressions, self._words_of), key=lambda e: e.score)
        return sorted({(e.members, e.category): e for e in projected}.values())


def _project_expressions(
    expressions: Iterable[Expression], images: list[list[int]]
) -> list[Expression]:
    return [
        expression._replace(members=members)
        for expression in expressions
        if (members := tuple(sorted({*images[i] for i in expression.members})))
    ]


def _get_surface_segments(sentence: Sentence) -> Iterator[tuple[str, Sequence[int]]]:
    """Yield (text, word indices). A multiword token is split if it is its words concatenated."""
    for form, words, *_ in sentence.surface:
        if form == "".join(sentence.forms[words.start : words.stop]):
            yield from ((sentence.forms[word], [word]) for word in words)
        else:
            yield form, words


def _link_segments(left: Sequence[str], right: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the index pairs of segments that share a character or substitute for each other."""
    (left_text, left_owners), (right_text, right_owners) = (
        _index_characters(left),
        _index_characters(right),
    )
    at = other_at = 0
    while at < len(left_text) and other_at < len(right_text):
        if left_text[at] == right_text[other_at]:
            yield left_owners[at], right_owners[other_at]
            at, other_at = at + 1, other_at + 1
            continue
        left_prefix, right_prefix = _find_difference(
            left_text[at : at + _SEARCH_WINDOW], right_text[other_at : other_at + _SEARCH_WINDOW]
        )
        for kind, start, end, other_start, other_end in SequenceMatcher(
            None, left_prefix, right_prefix, autojunk=False
        ).get_opcodes():
            left_segments = left_owners[at + start : at + end]
            right_segments = right_owners[other_at + other_start : other_at + other_end]
            yield from (
                zip(left_segments, right_segments, strict=True)
                if kind == "equal"
                else product(set(left_segments), set(right_segments))
            )
        at, other_at = at + len(left_prefix), other_at + len(right_prefix)


def _find_difference(left: str, right: str) -> tuple[str, str]:
    """Return the shortest prefixes after which `left` and `right` are equal again.

    difflib gets no more than these: it is quadratic, and would pair distant repeats of a phrase.
    """
    best = len(left), len(right)
    for skip in range(len(left) - _ANCHOR_LENGTH + 1):
        if skip >= sum(best):
            break
        other_skip = right.find(left[skip : skip + _ANCHOR_LENGTH])
        if 0 <= other_skip < sum(best) - skip:
            best = skip, other_skip
    return left[: best[0]], right[: best[1]]


def _index_characters(segments: Sequence[str]) -> tuple[str, list[int]]:
    """Return the case-folded characters less whitespace, and the segment index of each."""
    folded = ["".join(segment.casefold().split()) for segment in segments]
    return "".join(folded), [i for i, segment in enumerate(folded) for _ in segment]


def count_gap_words(members: Sequence[int]) -> int:
    """Return the number of other words between the first and last of the sorted `members`."""
    return members[-1] - members[0] + 1 - len(members)
