"""Detection of hard wrapping, and grouping of wrapped lines."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import regex

MAX_RUN_LENGTH = 100_000  # Characters.

_SAMPLE_LENGTH = 30_000  # Characters from which the wrap width is detected.
_WRAP_WIDTHS = range(30, 200)
# A line is full if the next word would take it past this fraction of the wrap width. Text that was
# set in a proportional font has no exact width.
_FULL_LINE_FRACTION = 0.8
_MIN_UNPUNCTUATED_BREAKS = 3

_SENTENCE_END = regex.compile(
    r"(?r)(?:[\p{Sentence_Terminal}…]\s?[\"'’”“»«)\]*_]*|\p{Extended_Pictographic}|</p>|</li>)"
    r"(?:</\w+>|[\p{Cf}\ufe0f])*\Z"
)
# A period after an initial, an ordinal number or a short capitalized word, as in "Mr."
_ABBREVIATION_END = regex.compile(r"(?r)(?<![^\s.])(?:\p{L}|\d{1,2}|\p{Lu}\p{Ll}{1,2})\.\Z")
_HYPHENATED_END = regex.compile(r"(?r)\p{L}\p{M}*[-\u00ad\u2010]\Z")
_LIST_MARKER = regex.compile(r"(?:<\w+>)*(?:[-–—]\s?\p{L}|[-*•–—#]+\s|\d{1,2}[.)]\s)")


def has_sentence_end(line: str) -> bool:
    """Return whether the stripped `line` ends in final punctuation, an emoji or a block's tag."""
    return bool(_SENTENCE_END.prefixmatch(line[-40:]))


def is_hyphenated(line: str, next_line: str) -> bool:
    """Return whether a word continues from `line` to `next_line`, which are both stripped."""
    if not _HYPHENATED_END.prefixmatch(line[-8:]):
        return False
    return next_line[0].islower() or (line[-3:].isupper() and next_line[:2].isupper())


def group_lines(
    lines: Iterable[tuple[int, str]], keep_breaks: bool | None
) -> Iterator[list[tuple[int, str]]]:
    """Group the non-empty `lines`, pairs of a position and a text, into runs that parse as one.

    An empty line always ends a run. If `keep_breaks` is true, every line break does. If it is
    false, no other does. If it is None, the first lines decide whether the text is wrapped.
    """
    width = None
    if keep_breaks is None:
        lines, sample, sample_length = iter(lines), [], 0
        while sample_length < _SAMPLE_LENGTH and (item := next(lines, None)):
            sample.append(item)
            sample_length += len(item[1]) + 1
        width = _detect_wrap_width([line.strip() for _, line in sample])
        lines = chain(sample, lines)
    run: list[tuple[int, str]] = []
    run_length, first, previous = 0, "", ""
    for position, line in lines:
        stripped = line.strip()
        if run and (
            not stripped
            or keep_breaks
            or run_length > MAX_RUN_LENGTH
            or (keep_breaks is None and not _is_continuation(first, previous, stripped, width))
        ):
            yield run
            run, run_length = [], 0
        if stripped:
            first, previous = first if run else stripped, stripped
            run.append((position, line))
            run_length += len(line)
    if run:
        yield run


def _is_continuation(first: str, previous: str, line: str, width: int | None) -> bool:
    """Return whether `line` continues the run whose lines go from `first` to `previous`."""
    if is_hyphenated(previous, line):
        return True
    if width is None:
        return False
    is_full, is_open = _is_full(previous, line, width), _is_open(previous)
    if _LIST_MARKER.prefixmatch(line):
        # Wrapping can also put a dash or a date at the start of a line.
        return is_full and is_open and previous[-1] != ":" and not _LIST_MARKER.prefixmatch(first)
    return is_open or (is_full and width in _WRAP_WIDTHS) or line[0].islower()


def _detect_wrap_width(lines: list[str]) -> int | None:
    """Return the width of the stripped `lines` if most of their breaks are wraps, else None."""
    lengths = sorted(len(line) for line in lines if line)
    if len(lengths) < 2:
        return None
    width = lengths[len(lengths) * 95 // 100]  # Ignores a few URLs or table rows.
    wrap_count = unpunctuated_count = abbreviation_count = break_count = 0
    for group in _split_at_sentence_ends(lines):
        # A chat or a list of headlines has no capital at the start or no punctuation at the end.
        is_sentence = not group[0][0].islower() and not _is_open(group[-1])
        for line, next_line in pairwise(group):
            if has_sentence_end(line):
                abbreviation_count += 1
                continue
            break_count += 1
            is_full = width in _WRAP_WIDTHS and _is_full(line, next_line, width)
            continues = next_line[0].islower() or line[-1] == ","
            if is_hyphenated(line, next_line) or (is_sentence and (is_full or continues)):
                wrap_count += 1
            elif is_full and continues:
                unpunctuated_count += 1
    if unpunctuated_count >= _MIN_UNPUNCTUATED_BREAKS:
        wrap_count += unpunctuated_count
    # A full line that ends a sentence is evidence against wrapping, as in one sentence per line.
    # A short one may end a paragraph.
    break_count += sum(
        not _is_open(line) and (_is_full(line, next_line, width) or width not in _WRAP_WIDTHS)
        for line, next_line in pairwise(lines)
        if line and next_line
    )
    # What looks like an abbreviation may be a short last word, so it only breaks a tie.
    margin = 2 * wrap_count - break_count
    return width if margin > 0 or (margin == 0 and wrap_count and abbreviation_count) else None


def _split_at_sentence_ends(lines: list[str]) -> Iterator[list[str]]:
    """Yield groups of `lines` that end at final punctuation, an empty line or a list marker."""
    group: list[str] = []
    for line in lines:
        if group and (
            not line
            or not _is_open(group[-1])
            or (not line[0].isdigit() and _LIST_MARKER.prefixmatch(line))
        ):
            yield group
            group = []
        if line:
            group.append(line)
    if group:
        yield group


def _is_open(line: str) -> bool:
    return not has_sentence_end(line) or bool(_ABBREVIATION_END.prefixmatch(line[-9:]))


def _is_full(line: str, next_line: str, width: int) -> bool:
    next_word = next_line[:40].split(maxsplit=1)[0]
    return len(line) + 1 + len(next_word) > _FULL_LINE_FRACTION * width
