"""Markup that occurs in plain text: HTML, BBCode, subtitle styles and Markdown emphasis."""

import html
from collections.abc import Iterator
from html.entities import html5

import regex

from .editing import Edit, EditedText

BLOCK_TAGS = frozenset(
    """address article aside blockquote body button caption dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main menu nav ol
    option p pre section summary table tbody td tfoot th thead title tr ul""".split()  # noqa: SIM905
)

_MARKUP_CHARACTER = regex.compile(r"[<&*_\[{]")
# A tag's first attribute needs a value, so that "a <b and c> d" stays text. An unclosed comment
# or script extends to the end, which keeps the search linear.
_TAG = regex.compile(
    r"""<!--.*?(?:-->|\Z)
    | <(?P<raw>script|style)\b[^<>]*+>.*?(?:</(?P=raw)\s*>|\Z)
    | </?(?P<name>[a-z][a-z0-9:.-]*+)(?:\s+[\w:-]++\s*=(?:"[^"<]*+"|[^<>])*+)?\s*/?>
    | <[!?](?:doctype|xml)[^<>]*+>
    | \[/?(?:[bius]|url|quote|color|size)(?:=[^\[\]]*+)?\]
    | \{\\[^{}]*+\}""",
    regex.VERBOSE | regex.IGNORECASE | regex.DOTALL,
)
_EMPHASIS = regex.compile(r"(?<![\w*])(\*{1,3}|_{1,3})[^\s*_][^*_]{0,300}+(?<=\S)(\1)(?![\w*])")
_LINK = regex.compile(r"(!?\[)[^\[\]]{1,300}+(\]\([^\s()]{1,500}+\))")
_ENTITY = regex.compile(
    r"&(?:amp;)?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,31};)"
)


def remove_markup(edited: EditedText) -> None:
    """Delete the tags and emphasis markers of `edited`, and decode its character references."""
    if not _MARKUP_CHARACTER.search(edited.text):
        return
    edited.apply(_find_tag_edits(edited.text))
    for pattern in (_LINK, _EMPHASIS):
        matches = pattern.finditer(edited.text)
        edited.apply(
            Edit(match.start(group), match.end(group), "") for match in matches for group in (1, 2)
        )
    edited.apply(
        Edit(match.start(), match.end(), html.unescape("&" + match[1]))
        for match in _ENTITY.finditer(edited.text)
        if match[1][0] == "#" or match[1] in html5
    )


def _find_tag_edits(text: str) -> Iterator[Edit]:
    for match in _TAG.finditer(text):
        name = (match["name"] or "").lower()
        yield Edit(
            match.start(),
            match.end(),
            "\n\n" if name in BLOCK_TAGS else "\n" if name == "br" else "",
        )
