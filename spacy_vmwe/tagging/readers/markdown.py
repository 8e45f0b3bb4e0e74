"""Markdown, through markdown-it-py."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from ...corpus.sentence import Report
from ..passage import Passage
from ..settings import Settings
from .html import extract_blocks
from .limits import read_all_lines

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n[\w-]+ *[:=].*?\n\1 *$", re.DOTALL | re.MULTILINE)


def read_markdown(path: str, settings: Settings, report: Report) -> Iterator[Passage]:
    """Yield a passage for the displayed text of each paragraph, heading and table cell of `path`.

    Code blocks and front matter are skipped.
    """
    source = "\n".join(read_all_lines(path, "Markdown"))
    if front_matter := _FRONT_MATTER.prefixmatch(source):
        source = "\n" * front_matter[0].count("\n") + source[front_matter.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    first_line = 0
    for token in parser.parse(source):
        first_line = token.map[0] if token.map else first_line
        if token.type not in ("inline", "html_block"):
            continue
        html = parser.renderer.render([token], parser.options, {})
        for line, text in extract_blocks([html], path, require_end_tags=False):
            number = first_line + line
            yield Passage(text, path, number, {"line": number}, keep_breaks=settings.lines)
