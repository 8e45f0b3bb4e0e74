"""HTML, through the standard library's streaming parser."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from html.parser import HTMLParser

from ...corpus.sentence import Report
from ...errors import InputError
from ...util.batching import batch_by_size
from ...util.textio import read_lines
from ..markup import BLOCK_TAGS
from ..passage import MAX_TEXT_LENGTH, Passage
from ..settings import Settings

# Elements whose content is code or is not displayed as text. Each requires an end tag.
_SKIPPED_TAGS = frozenset(
    {"iframe", "math", "noscript", "pre", "script", "style", "svg", "template", "textarea"}
)
_WHITESPACE = re.compile(r"[ \t\n\r\f]+")
_FEED_LENGTH = 65_536  # Characters.


class _BlockParser(HTMLParser):
    """Collects the first line number and the text of each block element in `blocks`."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[tuple[int, str]] = []
        self.skipped_tags: list[tuple[int, str]] = []
        self.block_length = 0
        self._lines: list[list[str]] = [[]]
        self._first_line = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _SKIPPED_TAGS:
            self.skipped_tags.append((self.getpos()[0], tag))
        if tag in BLOCK_TAGS:
            self.end_block()
        elif tag == "br":
            self._lines.append([])

    def handle_endtag(self, tag: str) -> None:
        if self.skipped_tags and tag == self.skipped_tags[-1][1]:
            self.skipped_tags.pop()
        if tag in BLOCK_TAGS:
            self.end_block()

    def handle_data(self, data: str) -> None:
        if self.skipped_tags:
            return
        if not self._first_line and (text := data.lstrip()):
            self._first_line = self.getpos()[0] + data.count("\n", 0, len(data) - len(text))
        self._lines[-1].append(data)
        self.block_length += len(data)

    def end_block(self) -> None:
        if self._first_line:
            lines = (_WHITESPACE.sub(" ", "".join(parts)).strip() for parts in self._lines)
            self.blocks.append((self._first_line, "\n".join(lines).strip()))
        self._lines, self._first_line, self.block_length = [[]], 0, 0


def read_html(path: str, settings: Settings, report: Report) -> Iterator[Passage]:
    """Yield a passage for the displayed text of each block element of `path`."""
    with closing(read_lines(path)) as lines:
        for number, text in extract_blocks((x for _, x in lines), path, require_end_tags=True):
            yield Passage(text, path, number, {"line": number}, keep_breaks=settings.lines)


def extract_blocks(
    lines: Iterable[str], path: str, *, require_end_tags: bool
) -> Iterator[tuple[int, str]]:
    """Yield the 1-based line number and the text of each block element in the HTML `lines`.

    If `require_end_tags` is true, an unclosed skipped element, such as a script, is an error.
    """
    parser = _BlockParser()
    for batch in batch_by_size(lines, lambda line: len(line) + 1, _FEED_LENGTH):
        parser.feed("\n".join(batch) + "\n")
        yield from parser.blocks
        parser.blocks.clear()
        if parser.block_length > MAX_TEXT_LENGTH:
            message = f"a block of over {MAX_TEXT_LENGTH:,} characters; split it"
            raise InputError(path, parser.getpos()[0], message)
    parser.close()
    if require_end_tags and parser.skipped_tags:
        number, tag = parser.skipped_tags[0]
        raise InputError(path, number, f"<{tag}> is never closed, which hides the text after it")
    parser.end_block()
    yield from parser.blocks
