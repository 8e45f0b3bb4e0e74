"""Corpus statistics, and the fraction of expressions that each encoding can represent."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..lang import relations as relation_labels
from ..tree.encoding import ENCODINGS, count_recoverable
from .alignment import count_gap_words
from .schemes import SCHEMES, select_representable
from .sentence import Sentence
from .trees import has_tree, read_tree

# Encoding a deep tree can take quadratic time. The longest official sentence has 1,198 words.
MAX_ENCODED_WORDS = 2_000


@dataclass
class Statistics:
    """Counts over the sentences that were added."""

    size: Counter[str] = field(default_factory=Counter)
    categories: Counter[str] = field(default_factory=Counter)
    shapes: Counter[str] = field(default_factory=Counter)
    longest_sentence: int = 0
    # For each encoding, the expressions that it recovers, and those that it was tried on.
    recovered: Counter[str] = field(default_factory=Counter)
    tried: Counter[str] = field(default_factory=Counter)

    def add(self, sentence: Sentence) -> None:
        """Add the counts of `sentence`."""
        expressions, parsed = sentence.expressions, has_tree(sentence)
        self.longest_sentence = max(self.longest_sentence, len(sentence))
        self.size.update(
            {
                "sentences": 1,
                "words": len(sentence),
                "multiword tokens": len(sentence.range_lines),
                "empty nodes": len(sentence.empty_node_lines),
                "sentences without a tree": int(not parsed),
                "unannotated sentences": int(not sentence.annotated),
                "sentences with an expression": int(bool(expressions)),
                "expressions": len(expressions),
            }
        )
        if expressions:
            self.categories.update(e.category or "<unlabeled>" for e in expressions)
            self._add_shapes(sentence)
            for scheme in SCHEMES:
                self.recovered[scheme] += len(select_representable(expressions, scheme))
                self.tried[scheme] += len(expressions)
            if parsed:
                self._add_tree(sentence)

    @property
    def coverage(self) -> dict[str, float]:
        """The fraction of expressions that each encoding recovers, if it was tried on any."""
        names = (name for name in (*ENCODINGS, *SCHEMES) if self.tried[name])
        return {name: self.recovered[name] / self.tried[name] for name in names}

    def _add_shapes(self, sentence: Sentence) -> None:
        uses = Counter(word for e in sentence.expressions for word in e.members)
        for members, _, _ in sentence.expressions:
            self.shapes["single word"] += len(members) == 1
            self.shapes["with a gap"] += count_gap_words(members) > 0
            self.shapes["sharing a word"] += any(uses[word] > 1 for word in members)

    def _add_tree(self, sentence: Sentence) -> None:
        heads, relations = read_tree(sentence)
        for members in (set(e.members) for e in sentence.expressions):
            tops = sum(heads[word] == word or heads[word] not in members for word in members)
            self.shapes["not connected in the tree"] += tops > 1
        for name in ENCODINGS if len(sentence) <= MAX_ENCODED_WORDS else ():
            self.recovered[name] += count_recoverable(
                heads, relations, sentence.expressions, name, relation_labels
            )
            self.tried[name] += len(sentence.expressions)


def compute_statistics(sentences: Iterable[Sentence]) -> Statistics:
    """Return the statistics of `sentences`."""
    counts = Statistics()
    for sentence in sentences:
        counts.add(sentence)
    return counts


def coverage(sentences: Iterable[Sentence]) -> dict[str, float]:
    """Return the fraction of expressions that each tree encoding and tag scheme recovers.

    Tree encodings are measured on the sentences that have a tree and at most `MAX_ENCODED_WORDS`
    words, and are absent if there is none.
    """
    return compute_statistics(sentence for sentence in sentences if sentence.expressions).coverage
