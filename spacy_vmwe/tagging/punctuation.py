"""Separation of punctuation and symbols that tokenizers leave attached to words."""

from collections.abc import Collection, Iterator

import regex

from .editing import Edit, EditedText

# Emoji, footnote marks and dashes. An en dash between digits is a range.
_SYMBOLS = regex.compile(
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}¹²³⁰⁴-⁹]+"
    r"|[—―]+|--+|–(?:(?<!\d–)|(?!\d))"
)
# List bullets and dialogue dashes, at the start of a line or attached to a sentence's first word.
_LEADING_MARKER = regex.compile(
    r"(?m)^ *(?:[-–—] ?(?=[\p{L}\"'¿¡.])|[*•>#]{1,6} )|-(?<=[.!?] ?-)(?=\p{L})"
)
# A subtitle's sentence that continues in the next cue: "I gave... ...up".
_CONTINUATION = regex.compile(r"(?:\.\.\.|…) (?:\.\.\.|…) ?(?=\p{Ll})")
# spaCy's tokenizer strips one affix at a time, in time quadratic in the length of the word.
_SYMBOL_RUN_TAIL = regex.compile(r"[\p{P}\p{S}]{3}\K[\p{P}\p{S}]{8,}")
_LONG_WORD = regex.compile(r"(?<!\S)\S{100,}")
_LONG_WORD_SEGMENT = regex.compile(r"\S{80}\p{L}*+")
_ATTACHED = regex.compile(
    r"[.,;:!?…](?<=\S.)[.,;:!?…]{0,10}+[\"'”“»«)\]]{0,3}+(?=[\p{L}(\[])"
    r"|\)(?=\p{L}{2}|\()|\((?<=\p{L}\()(?=\p{Lu}|\p{L}+ )"
)
_WORD_BEFORE = regex.compile(r"(?r)\S{0,100}")
_WORD_AFTER = regex.compile(r"\S{0,100}")
_ADDRESS = regex.compile(r"[/@\\_=]|www\.")
_TWO_WORDS = regex.compile(r"\W*(\w[\w'-]+)[.:](\p{L}+)(?:'\p{L}+)?\W*")


def separate_symbols(edited: EditedText) -> None:
    """Put spaces around the emoji, footnote marks and dashes of `edited`."""
    text = edited.text
    edited.apply(
        Edit(position, position, " ")
        for match in _SYMBOLS.finditer(text)
        for position, neighbor in ((match.start(), match.start() - 1), (match.end(), match.end()))
        if 0 <= neighbor < len(text) and not text[neighbor].isspace()
    )


def separate_punctuation(edited: EditedText, stop_words: Collection[str]) -> None:
    """Add missing spaces to `edited`, and delete list markers and the ends of symbol runs.

    `stop_words` tell a missing space after a period from a file name or a domain.
    """
    edited.replace(_LEADING_MARKER, " ")
    edited.replace(_CONTINUATION, " ")
    edited.replace(_SYMBOL_RUN_TAIL, " ")
    edited.apply(
        Edit(segment.end(), segment.end(), " ")
        for word in _LONG_WORD.finditer(edited.text)
        for segment in _LONG_WORD_SEGMENT.finditer(edited.text, *word.span())
        if segment.end() < word.end()
    )
    edited.apply(_find_missing_spaces(edited.text, stop_words))


def _find_missing_spaces(text: str, stop_words: Collection[str]) -> Iterator[Edit]:
    for match in _ATTACHED.finditer(text):
        start = match.start()
        word = _WORD_BEFORE.findall(text, max(start - 100, 0), start)[0]
        word += _WORD_AFTER.findall(text, start, start + 100)[0]
        if _ADDRESS.search(word):
            continue
        if match[0] in ".:":
            # Abbreviations, "node.js" and "Lehrer:innen" stay whole.
            if not (parts := _TWO_WORDS.fullmatch(word)):
                continue
            left, right = parts.groups()
            if not (right.istitle() or left.lower() in stop_words or right.lower() in stop_words):
                continue
        position = start if match[0] == "(" else match.end()
        yield Edit(position, position, " ")
