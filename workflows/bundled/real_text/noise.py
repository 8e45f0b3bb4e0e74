"""Labelled Docs parsed again under noise, so that the model meets the host's usual errors."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee

from spacy.tokens import Doc, Span, Token

from spacy_vmwe.spans import read_expressions, write_spans

from ...labels.docs import UNKNOWN_KEY
from ..deduplication import hash_text
from ..host import Host


def _convert_to_chat(token: Token) -> str:
    return "" if token.is_punct else token.lower_


def _convert_to_title(token: Token) -> str:
    is_suffix = token.i > 0 and not token.nbor(-1).whitespace_
    return token.text if is_suffix else token.text[0].upper() + token.text[1:]


# Each returns a token's new text. An entry's frequency here is its frequency in the output.
_STYLES: tuple[Callable[[Token], str], ...] = (
    _convert_to_chat,
    _convert_to_chat,
    lambda token: token.text.upper(),
    _convert_to_title,
)


def restyle_docs(docs: Iterable[Doc], host: Host) -> Iterator[Doc]:
    """Parse each of `docs` in upper case, title case or lower case without punctuation."""
    restyled, copies = tee((doc, *_restyle_text(doc)) for doc in docs)
    parses = host.parse_texts(text for _, text, _ in copies)
    for (source, _, ranges), target in zip(restyled, parses, strict=True):
        spans = [target.char_span(*r, alignment_mode="expand") if r else None for r in ranges]
        yield copy_annotation(source, target, [[t.i for t in span or ()] for span in spans])


def reparse_with_noise(docs: Iterable[Doc], host: Host, seed: int) -> Iterator[Doc]:
    """Parse each of `docs`, which have the host's tokens, with noise in the host's vectors."""
    docs, copies = tee(docs)
    parses = host.parse_texts((doc.text for doc in copies), seed)
    return map(copy_annotation, docs, parses, strict=True)


def copy_annotation(source: Doc, target: Doc, alignment: list[list[int]] | None = None) -> Doc:
    """Copy the expressions and unknown spans of `source` to `target`, and return `target`.

    `alignment` has the indices in `target` of each token of `source`, by default its own index.
    """
    indices = alignment or [[token.i] for token in source]

    def align(members: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted({index for member in members for index in indices[member]}))

    expressions = (e._replace(members=align(e.members)) for e in read_expressions(source))
    write_spans(target, [expression for expression in expressions if expression.members])
    if unknown := source.spans.get(UNKNOWN_KEY):
        target.spans[UNKNOWN_KEY] = [
            Span(target, words[0], words[-1] + 1, span.label_)
            for span in unknown
            if (words := align(range(span.start, span.end)))
        ]
    return target


def _restyle_text(doc: Doc) -> tuple[str, list[tuple[int, int] | None]]:
    """Return the new text and each token's character range in it, or None if it was deleted."""
    convert = _STYLES[hash_text(doc.text) % len(_STYLES)]
    text, ranges = "", list[tuple[int, int] | None]()
    for token in doc:
        word = convert(token)
        ranges.append((len(text), len(text) + len(word)) if word else None)
        text += word + token.whitespace_ if word else " " * bool(text[-1:].strip())
    return text.rstrip(), ranges
