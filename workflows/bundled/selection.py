"""Caps the size of a corpus or a raw text, keeping the sentences that teach the most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from .deduplication import hash_text

# The maximum distance between an entry's rarest word and each of its other words.
_WINDOW = 5


class EntryIndex:
    """Finds candidate occurrences of `entries` in a sentence's lemmas, without a parse."""

    def __init__(self, entries: Iterable[Iterable[str]]) -> None:
        word_sets = sorted({tuple(sorted(set(entry))) for entry in entries})
        counts = Counter(word for words in word_sets for word in words)
        self._by_rarest_word: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
        for words in word_sets:
            self._by_rarest_word[min(words, key=counts.__getitem__)].append(frozenset(words))

    def find_entries(self, lemmas: Sequence[str]) -> list[frozenset[str]]:
        """Return the entries whose words all occur close together in `lemmas`."""
        matches = []
        for index, lemma in enumerate(lemmas):
            if candidates := self._by_rarest_word.get(lemma):
                window = set(lemmas[max(0, index - _WINDOW) : index + _WINDOW + 1])
                matches += [entry for entry in candidates if entry <= window]
        return matches


def select_by_priority[T](
    items: Iterable[T], get_text: Callable[[T], str], get_priority: Callable[[T], int], limit: int
) -> list[T]:
    """Return the `items` of the highest priority that have `limit` words together.

    Ties are broken by a hash of the text, so a small change of the input changes the result little.
    """
    selected = []
    for item in sorted(items, key=lambda x: (-get_priority(x), hash_text(get_text(x), "select"))):
        limit -= len(get_text(item).split())
        if limit < 0:
            break
        selected.append(item)
    return selected
