"""An HTML view that marks the members of each expression and not the gaps between them."""

import zlib
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise

from spacy.tokens import Doc, Span
from spacy.util import is_in_jupyter

from .errors import VmweError
from .lang.categories import CATEGORY_NAMES
from .spans import DEFAULT_KEY, get_span_headword, get_span_lemma, get_span_score, get_span_tokens

PAGE_TITLE = "Verbal multiword expressions"

_PALETTE = ("#7aecec", "#feca74", "#bfeeb7", "#d9c2ff", "#ffb3c1", "#ffeb80", "#a8d1ff")
_FAMILY_COLOUR_INDICES = {"VPC": 0, "IVPC": 0, "LVC": 1, "VID": 2, "IRV": 3, "IAV": 4, "MVC": 5}
_MAX_ROW_LENGTH = 200  # Tokens. Keeps the legend near its words in text without sentences.
_MAX_HEADWORD_LENGTH = 120

# Styles are inline, as notebooks remove style sheets.
_PAGE_HEAD = f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>{PAGE_TITLE}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"></head>
<body style="font: 16px system-ui, sans-serif; margin: 1rem; max-width: 50rem">
"""
_ROW = (
    '<div class="vmwe-row" lang="{lang}" style="direction: {direction}; margin-bottom: 0.9em; '
    'overflow-wrap: anywhere"><div class="vmwe-text" style="white-space: pre-wrap; '
    'line-height: 1.7">{text}</div>{legend}</div>\n'
)
_MARK = (
    '<mark style="background: {background}; color: #000; border-radius: 0.25em; '
    'padding: 0.1em 0">{text}</mark><sup style="font-size: 0.65em; font-weight: bold; '
    'line-height: 0; user-select: none">{numbers}</sup>'
)
_LEGEND_ENTRY = (
    '<div class="vmwe-legend" title="{tooltip}" style="font-size: 0.8em; line-height: 1.6; '
    'margin-inline-start: 1.5em"><span style="background: {colour}; color: #000; '
    'border-radius: 0.25em; padding: 0 0.4em">{number}</span> <b>{headword}</b> '
    '<bdi style="opacity: 0.75">{category}</bdi></div>'
)


def render(
    docs: Doc | Iterable[Doc],
    *,
    spans_key: str = DEFAULT_KEY,
    page: bool = False,
    jupyter: bool | None = None,
) -> str | None:
    """Return HTML for the expressions `spans_key` of `docs`, as a whole page if `page` is true.

    Like `displacy.render`, it displays a fragment in a notebook and returns None, unless
    `jupyter` is false.
    """
    figures = (render_figure(doc, spans_key) for doc in ([docs] if isinstance(docs, Doc) else docs))
    html = "".join(wrap_page(figures) if page else figures)
    if jupyter or (jupyter is None and not page and is_in_jupyter()):
        from IPython.display import HTML, display

        # The classes keep MathJax from reading the text between two dollar signs.
        display(HTML(f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'))
        return None
    return html


def wrap_page(figures: Iterable[str]) -> Iterator[str]:
    """Yield the chunks of an HTML page that contains the fragments `figures`."""
    yield _PAGE_HEAD
    yield from figures
    yield "</body></html>\n"


def render_figure(doc: Doc, spans_key: str = DEFAULT_KEY) -> str:
    """Return HTML with a row for each sentence of `doc`, and a legend of its expressions.

    The members of an expression in `doc.spans[spans_key]` share a number.
    """
    if spans_key not in doc.spans:
        raise VmweError(f"the Doc has no spans[{spans_key!r}]: run vmwe_tree on it first")
    marks: dict[int, dict[int, str]] = {}  # Token index -> expression number -> colour.
    legends: dict[int, str] = {}  # By the index of the first member.
    for number, span in enumerate(doc.spans[spans_key], 1):
        members = [token.i for token in get_span_tokens(span)]
        for index in members:
            marks.setdefault(index, {})[number] = _get_colour(span.label_)
        for index in members[:1]:
            legends[index] = legends.get(index, "") + _render_legend_entry(span, number)
    starts = [0]
    for token in doc[1:]:
        if token.is_sent_start or token.i - starts[-1] == _MAX_ROW_LENGTH:
            starts.append(token.i)
    return "".join(
        _ROW.format(
            lang=escape(doc.lang_),
            direction=doc.vocab.writing_system["direction"],
            text=_render_text(doc[start:end], marks),
            legend="".join(legends.get(index, "") for index in range(start, end)),
        )
        for start, end in pairwise([*starts, len(doc)])
    )


def _render_text(row: Span, marks: dict[int, dict[int, str]]) -> str:
    """Return the text of `row` with one mark for each run of members of the same expressions."""
    parts, run = [], ""
    for token in row:
        if not (colours := marks.get(token.i)):
            parts.append(escape(token.text_with_ws))
        elif token.i + 1 < row.end and marks.get(token.i + 1) == colours:
            run += token.text_with_ws
        else:
            mark = _MARK.format(
                background=_build_background([*colours.values()]),
                text=escape(run + token.text),
                numbers=",".join(map(str, colours)),
            )
            parts += mark, token.whitespace_
            run = ""
    return "".join(parts).rstrip()


def _build_background(colours: list[str]) -> str:
    """Return a CSS background with a horizontal stripe for each of `colours`."""
    if len(colours) == 1:
        return colours[0]
    stops = (f"{colour} 0 {100 * i // len(colours)}%" for i, colour in enumerate(colours, 1))
    return f"linear-gradient({', '.join(stops)})"


def _render_legend_entry(span: Span, number: int) -> str:
    name = CATEGORY_NAMES.get(span.label_)
    return _LEGEND_ENTRY.format(
        tooltip=escape(
            f"{get_span_lemma(span)[:_MAX_HEADWORD_LENGTH]} ({get_span_score(span):.2f})"
        ),
        colour=_get_colour(span.label_),
        number=number,
        headword=escape(get_span_headword(span)[:_MAX_HEADWORD_LENGTH]),
        category=escape(f"{name} ({span.label_})" if name else span.label_),
    )


def _get_colour(category: str) -> str:
    family = category.partition(".")[0]
    index = _FAMILY_COLOUR_INDICES.get(family, zlib.crc32(family.encode()))
    return _PALETTE[index % len(_PALETTE)]
