"""The cleaned copy of a text that the host parses."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise

import regex

from ..lang.normalization import INVISIBLE_CHARACTERS, normalize_text
from .casing import find_case_edits
from .editing import Edit, EditedText
from .markup import remove_markup
from .punctuation import separate_punctuation, separate_symbols
from .splitting import split_text
from .wrapping import group_lines, is_hyphenated

MAX_CHUNK_LENGTH = 2_000  # Characters that the host parses as one Doc.
JOINED_LINES, JOINED_WORDS = "wrapped lines", "hyphenated words"

# Whitespace other than a space or a newline, and control characters.
_OTHER_LINE_BREAK = regex.compile(r"\r\n?|[\v\f\x1c-\x1e\x85\u2028\u2029]")
_OTHER_SPACE = regex.compile(r"[[\s\p{Cc}]--[ \n]]", regex.VERSION1)
_EXTRA_SPACES = regex.compile(r"(?<= ) +")
_LINE = regex.compile(r"[^ \n](?:[^\n]*[^ \n])?")
_NON_ASCII_RUN = regex.compile(r"[^ \n]?[^\0-\x7f]+|`")
_HYPHENATED_WORD = regex.compile(r"(?r)\p{L}-\p{L}+-")


def clean_text(
    text: str,
    stop_words: Collection[str],
    keep_breaks: bool | None = None,
    join_counts: Counter[str] | None = None,
) -> EditedText:
    """Return `text` as a parser expects it, with a newline wherever a sentence must end.

    `stop_words` are the language's function words. See `group_lines` for `keep_breaks`.
    `join_counts` is updated with the number of lines and words that were joined.
    """
    edited = EditedText(text)
    remove_markup(edited)
    if not edited.text.isprintable():
        edited.replace(_OTHER_LINE_BREAK, "\n")
        edited.replace(_OTHER_SPACE, " ")
        edited.apply(_find_line_edits(edited.text, keep_breaks, join_counts))
    if not edited.text.isascii():
        matches = INVISIBLE_CHARACTERS.finditer(edited.text)
        edited.apply(Edit(*match.span(), "") for match in matches)
    separate_symbols(edited)
    if normalize_text(edited.text) != edited.text:
        edited.apply(_find_unicode_edits(edited.text))
    if "  " in edited.text:
        edited.replace(_EXTRA_SPACES, "")
    separate_punctuation(edited, stop_words)
    edited.apply(find_case_edits(edited.text, stop_words))
    if "  " in edited.text:
        edited.replace(_EXTRA_SPACES, "")
    return edited


def split_chunks(cleaned: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each part of `cleaned` that the host parses as one Doc."""
    for line in _LINE.finditer(cleaned):
        offset = line.start()
        for chunk in split_text(line[0], MAX_CHUNK_LENGTH):
            yield offset, chunk
            offset += len(chunk)


def _find_line_edits(
    text: str, keep_breaks: bool | None, join_counts: Counter[str] | None
) -> Iterator[Edit]:
    if "\n" not in text:
        return
    lines, offset = [], 0
    for line in text.split("\n"):
        lines.append((offset + len(line) - len(line.lstrip()), line.strip()))
        offset += len(line) + 1
    for run in group_lines(lines, keep_breaks):
        for (start, line), (next_start, next_line) in pairwise(run):
            end, joins_word = start + len(line), is_hyphenated(line, next_line)
            # In "mother-in-" + "law", the hyphen is part of the word.
            if joins_word and not _HYPHENATED_WORD.prefixmatch(line[-40:]):
                end -= 1
            yield Edit(end, next_start, "" if joins_word else " ")
            if join_counts is not None:
                join_counts.update([JOINED_LINES, JOINED_WORDS] if joins_word else [JOINED_LINES])


def _find_unicode_edits(text: str) -> Iterator[Edit]:
    for run in _NON_ASCII_RUN.finditer(text):
        if normalize_text(run[0]) == run[0]:
            continue
        start = run.start()
        for source in map(str, unicodedata.iter_graphemes(run[0])):
            normalized = normalize_text(source)
            # A symbol such as … or ½ stays one character, and so one token.
            if normalized != source and (source[0].isalpha() or len(normalized) <= len(source)):
                yield Edit(start, start + len(source), normalized)
            start += len(source)
