"""Partial annotation: what a source says about a sentence, with everything else unknown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from spacy.tokens import Doc, Span, Token

from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans

from ...labels.docs import UNKNOWN_KEY

# One use of an idiom, as an expression whose category is FIGURATIVE or LITERAL.
IDIOM_KEY = "vmwe_idiom"
FIGURATIVE, LITERAL = "figurative", "literal"

VPC = ("VPC.full", "VPC.semi")
LVC = ("LVC.full", "LVC.cause")
# Groups of categories that exclude each other on the same words.
_ALTERNATIVES = (VPC, (*LVC, "VID", "MVC"))


class PartialAnnotation:
    """Collects the expressions and known words of `doc`, for a model with `categories`."""

    def __init__(self, doc: Doc, categories: Sequence[str]) -> None:
        self.doc, self.categories = doc, categories
        self.expressions: set[Expression] = set()
        self.known: defaultdict[int, set[str]] = defaultdict(set)

    def add_expression(self, members: Sequence[Token], category: str) -> None:
        """Add an expression. Its members' function words are known not to be members."""
        self.expressions.add(Expression(tuple(sorted(token.i for token in members)), category))
        alternatives = next((group for group in _ALTERNATIVES if category in group), [category])
        self.add_known(members, alternatives)
        children = (child for member in members for child in member.children)
        self.add_known((c for c in children if c.pos_ in ("ADP", "DET", "PRON")), [category])

    def add_known(self, tokens: Iterable[Token], categories: Iterable[str]) -> None:
        """Record that `tokens` belong to no expression of `categories` but those that are added."""
        for token in tokens:
            self.known[token.i].update(categories)

    def write(self) -> Doc:
        """Write the expressions and the unknown spans to the Doc, and return it."""
        doc, spans = self.doc, []
        for known, run in groupby(range(len(doc)), lambda index: self.known.get(index)):
            indices = list(run)
            labels = [c for c in self.categories if c not in known] if known else [""]
            spans += [Span(doc, indices[0], indices[-1] + 1, label) for label in labels]
        write_spans(doc, self.expressions)
        doc.spans[UNKNOWN_KEY] = spans
        return doc


def find_tokens(doc: Doc, ranges: Iterable[tuple[int, int]]) -> list[Token]:
    """Return the tokens that overlap the character `ranges`, in order and without punctuation."""
    spans = (doc.char_span(start, end, alignment_mode="expand") or () for start, end in ranges)
    indices = {token.i for span in spans for token in span if not token.is_punct}
    return [doc[index] for index in sorted(indices)]
