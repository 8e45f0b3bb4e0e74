"""Splitting of long text at the best available boundary."""

import re
from collections.abc import Iterator

_CLOSERS = "[\"'’”“»«)\\]]*"
# The last boundary of each type, from best to worst. A period after four letters rarely ends an
# abbreviation.
_BOUNDARIES = [
    re.compile(".*" + end, re.DOTALL)
    for end in (rf"[^\W\d]{{4}} ?[.!?]{_CLOSERS}\s", rf"[.!?;]{_CLOSERS}\s|.*。", r"\s")
]


def split_text(text: str, max_length: int) -> Iterator[str]:
    """Yield segments that concatenate to `text` and end at a sentence boundary where possible.

    Each has at most `max_length` characters, not counting one trailing space.
    """
    start = 0
    while len(text) - start > max_length:
        matches = (
            pattern.prefixmatch(text, start + max_length // 2, start + max_length)
            for pattern in _BOUNDARIES
        )
        end = next((match.end() for match in matches if match), start + max_length)
        # A leading space in the next segment would become a token.
        end += text[end] == " "
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]
