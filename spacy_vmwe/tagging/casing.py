"""Conversion of upper-case and title-case text to sentence case."""

from collections.abc import Collection, Iterator
from itertools import groupby

import regex

from .editing import Edit

_SENTENCE = regex.compile(r"[^.!?\n]+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:'\p{L}+)*")
_UPPER_CASE_PAIR = regex.compile(r"\p{Lu}{2}\W{1,4}\p{Lu}")
# Title case leaves only short function words in lower case.
_LONG_LOWER_CASE_WORD = regex.compile(r" \p{Ll}{5}")
_MIN_TITLE_WORDS = 3


def find_case_edits(text: str, stop_words: Collection[str]) -> Iterator[Edit]:
    """Yield edits that put upper-case and title-case sentences of `text` in sentence case.

    `stop_words` are the language's function words. They tell emphasis from acronyms, and title
    case from a sentence with many names.
    """
    for sentence in _SENTENCE.finditer(text):
        if _LONG_LOWER_CASE_WORD.search(sentence[0]) and not _UPPER_CASE_PAIR.search(sentence[0]):
            continue
        matches = list(_WORD.finditer(text, *sentence.span()))
        words = [match[0] for match in matches]
        is_punctuated = text.startswith((".", "!", "?"), sentence.end())
        for index in _select_words(words, stop_words, is_punctuated):
            word = words[index].lower() if index else words[index].capitalize()
            if word != words[index]:
                yield Edit(matches[index].start(), matches[index].end(), word)


def _select_words(
    words: list[str], stop_words: Collection[str], is_punctuated: bool
) -> Iterator[int]:
    """Yield the indices of the `words` of one sentence that need recasing."""
    if all(map(_is_upper_case, words)):
        yield from range(len(words))
    elif _is_title_case(words, stop_words, is_punctuated):
        # Acronyms and names such as "McCoy" keep their case.
        yield from (i for i, word in enumerate(words) if i and word == word.capitalize())
    else:
        for is_upper, group in groupby(range(len(words)), lambda i: _is_upper_case(words[i])):
            indices = list(group)
            long_words = [words[i].lower() for i in indices if len(words[i]) > 1]
            # "the US, UK and EU" has a function word, but only acronyms of two or three letters.
            is_phrase = len(long_words) > 2 or (
                len(long_words) == 2 and max(map(len, long_words)) > 3
            )
            if is_upper and is_phrase and any(word in stop_words for word in long_words):
                yield from indices


def _is_upper_case(word: str) -> bool:
    return word.replace("ß", "").isupper()  # ß usually stays in upper-case text.


def _is_title_case(words: list[str], stop_words: Collection[str], is_punctuated: bool) -> bool:
    lower_case = [word for word in words[1:] if word[0].islower()]
    if len(words) < 2 or words[0].islower() or 2 * len(lower_case) >= len(words):
        return False
    if not all(len(word) <= 4 and word in stop_words for word in lower_case):
        return False
    capitalized_stop_count = sum(
        len(word) > 1 and word.istitle() and word.lower() in stop_words for word in words[1:]
    )
    # "Nehmen Sie Platz." is an ordinary sentence. Headlines have no final punctuation.
    if is_punctuated and len(words) - len(lower_case) <= _MIN_TITLE_WORDS:
        return capitalized_stop_count > 1
    # "Anna gibt Peter das Buch" has only function words in lower case, but one in two words.
    is_mostly_capitalized = len(words) >= _MIN_TITLE_WORDS and 3 * len(lower_case) < len(words)
    return (capitalized_stop_count > 0 and len(lower_case) < 3) or is_mostly_capitalized
