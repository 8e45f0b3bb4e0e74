"""A system that only matches the training lexicon: the score that any learner has to beat."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from ..corpus.alignment import count_gap_words
from ..corpus.sentence import Sentence
from ..corpus.trees import parse_heads
from ..expression import Expression
from ..util.textio import StrPath
from .counts import Members
from .pairing import Source, get_lemmas_or_forms, read_training_sentences

type Entry = tuple[str, ...]
IN_TREE, NEARBY = "in tree", "nearby"
MAX_GAP = 30


class LexiconBaseline:
    """Finds the lemma multisets of training expressions, under their most frequent category.

    The lemmas must be connected in the tree, or else no further apart than they were in training.
    An entry matches by either method only if half or more of its training matches were correct.
    """

    def __init__(self, train: StrPath | Iterable[Source]) -> None:
        sentences = list(read_training_sentences(train))
        frequency = Counter(chain.from_iterable(map(_get_lemmas, sentences)))
        self.categories: dict[Entry, Counter[str]] = defaultdict(Counter)
        self.gaps: dict[Entry, int] = defaultdict(int)
        for sentence in sentences:
            lemmas = _get_lemmas(sentence) if sentence.expressions else []
            for members, category, _ in sentence.expressions:
                entry = tuple(sorted(lemmas[i] for i in members))
                self.categories[entry][category] += 1
                self.gaps[entry] = max(self.gaps[entry], min(count_gap_words(members), MAX_GAP))
        self.by_rarest_lemma: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.categories:
            self.by_rarest_lemma[min(entry, key=frequency.__getitem__)].append(entry)
        # The number of correct matches minus the number of wrong ones.
        self.balance: Counter[tuple[Entry, str]] = Counter()
        for sentence in sentences:
            gold = {expression.members for expression in sentence.expressions}
            for members, key in self._find_matches(sentence).items():
                self.balance[key] += 1 if members in gold else -1

    def tag(self, sentence: Sentence) -> Sentence:
        """Return a copy of `sentence` whose annotation is the matches."""
        return sentence.with_expressions(
            Expression(members, self.categories[entry].most_common(1)[0][0])
            for members, (entry, method) in self._find_matches(sentence).items()
            if self.balance[entry, method] >= 0
        )

    def _find_matches(self, sentence: Sentence) -> dict[Members, tuple[Entry, str]]:
        lemmas = _get_lemmas(sentence)
        present = set(lemmas)
        candidates = [
            (word, entry)
            for word, lemma in enumerate(lemmas)
            for entry in self.by_rarest_lemma.get(lemma, ())
            if present.issuperset(entry)
        ]
        neighbours = _get_neighbours(sentence) if candidates else {}
        matches = {}
        for word, entry in candidates:
            if members := _grow_in_tree(word, entry, lemmas, neighbours):
                matches[members] = entry, IN_TREE
            elif members := _gather_nearby(word, entry, lemmas, self.gaps[entry]):
                matches.setdefault(members, (entry, NEARBY))
        return matches


def _get_lemmas(sentence: Sentence) -> list[str]:
    return [lemma.lower() for lemma in get_lemmas_or_forms(sentence)]


def _get_neighbours(sentence: Sentence) -> dict[int, list[int]]:
    neighbours = defaultdict(list)
    for word, head in enumerate(parse_heads(sentence)):
        if head is not None:
            neighbours[word].append(head)
            neighbours[head].append(word)
    return neighbours


def _grow_in_tree(
    start: int, entry: Entry, lemmas: list[str], neighbours: dict[int, list[int]]
) -> Members:
    members, needed = {start}, Counter(entry) - Counter([lemmas[start]])
    while needed.total():
        options = [
            word
            for member in members
            for word in neighbours[member]
            if needed[lemmas[word]] and word not in members
        ]
        if not options:
            return ()
        nearest = min(options, key=lambda word: (abs(word - start), word))
        members.add(nearest)
        needed[lemmas[nearest]] -= 1
    return tuple(sorted(members))


def _gather_nearby(start: int, entry: Entry, lemmas: list[str], max_gap: int) -> Members:
    words, needed = [], Counter(entry)
    for word in _iterate_outwards(start, len(entry) - 1 + max_gap):
        if 0 <= word < len(lemmas) and needed[lemmas[word]]:
            needed[lemmas[word]] -= 1
            words.append(word)
    members = tuple(sorted(words))
    return () if needed.total() or count_gap_words(members) > max_gap else members


def _iterate_outwards(start: int, max_distance: int) -> Iterator[int]:
    yield start
    for distance in range(1, max_distance + 1):
        yield from (start - distance, start + distance)
