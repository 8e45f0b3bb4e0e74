"""Sentence identity across corpora, for keeping dev and test sentences out of training data."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from .sentence import Sentence

_IGNORED_CHARACTERS = re.compile(r"[\W_\u02bc]")  # U+02BC, an apostrophe, counts as a letter.
# Penn Treebank bracket tokens, and HTML entities that some corpora leave in their text.
_ESCAPES = re.compile(r"-[LR][RSC]B-|&\s?(?:amp|quot|apos|lt|gt|#\d+)\s?;")


def normalize_for_deduplication(text: str) -> str:
    """Return the case-folded letters and digits of `text`.

    Two copies of a sentence get the same key whatever their tokenization, punctuation and Unicode
    normal form. A text without letters or digits is its own key, without whitespace.
    """
    text = _ESCAPES.sub("", text)
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _IGNORED_CHARACTERS.sub("", folded) or "".join(text.split())


def get_deduplication_keys(sentence: Sentence | str) -> set[str]:
    """Return the keys of `sentence`: its text's and, as *du* is *de le* there, its words'."""
    texts = [sentence] if isinstance(sentence, str) else [sentence.text, " ".join(sentence.forms)]
    return set(map(normalize_for_deduplication, texts))


class SentenceSet:
    """A set of `sentences` (Sentences or strings) that are compared by normalized text."""

    def __init__(self, sentences: Iterable[Sentence | str] = ()) -> None:
        self._keys: set[str] = set()
        self.update(sentences)

    def update(self, sentences: Iterable[Sentence | str]) -> None:
        """Add `sentences` to the set."""
        for sentence in sentences:
            self._keys |= get_deduplication_keys(sentence)

    def __contains__(self, sentence: Sentence | str) -> bool:
        return not self._keys.isdisjoint(get_deduplication_keys(sentence))


def deduplicate_sentences[T](
    items: Iterable[T],
    exclude: SentenceSet | None = None,
    get_sentence: Callable[[T], Sentence | str] | None = None,
) -> Iterator[T]:
    """Yield the first occurrence of each sentence in `items` that is not in `exclude`.

    An item is a Sentence, a string, a Doc or a Span, or else `get_sentence` returns its text.
    """
    seen = SentenceSet()
    for item in items:
        value = get_sentence(item) if get_sentence else item
        sentence = value if isinstance(value, Sentence) else str(value)
        if sentence not in seen and not (exclude is not None and sentence in exclude):
            seen.update([sentence])
            yield item
