"""Tagging of strings through a cleaned copy."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import VmweError
from ..pipeline.component import VmweTree
from ..util.batching import batch_by_size
from .cleaning import clean_text, split_chunks
from .restoring import restore_doc

PARSE_BATCH_LENGTH = 40_000  # Characters. Bounds the memory of the parser's layers.


def tag_text(nlp: Language, text: str, *, lines: bool | None = None) -> Doc:
    """Run `nlp` on a cleaned copy of `text`, and return the annotation on a Doc of `text` itself.

    `nlp` has a `vmwe_tree` or `vmwe_tree_trf` component. With `lines=True` every line break ends
    a sentence, and with `lines=False` only an empty line does. By default, wrapping is detected.
    """
    return next(tag_texts(nlp, [text], lines=lines))


def tag_texts(nlp: Language, texts: Iterable[str], *, lines: bool | None = None) -> Iterator[Doc]:
    """Yield `tag_text(nlp, text, lines=lines)` for each of `texts`, computed in batches."""
    if isinstance(texts, str):
        raise VmweError("texts must be an iterable of strings; call tag_text for one string")
    keys = [pipe.spans_key for _, pipe in nlp.pipeline if isinstance(pipe, VmweTree)]
    if not keys:
        raise VmweError('nlp has no vmwe_tree component; call nlp.add_pipe("vmwe_tree") first')

    def parse_chunks(chunks: list[str]) -> Iterator[Doc]:
        for batch in batch_by_size(chunks, len, PARSE_BATCH_LENGTH):
            yield from nlp.pipe(batch)

    for batch in batch_by_size(texts, lambda text: 1 + len(text), PARSE_BATCH_LENGTH):
        results = parse_cleaned_texts([(text, lines) for text in batch], nlp, parse_chunks, keys)
        yield from (doc for doc, _ in results)


def parse_cleaned_texts(
    texts: Sequence[tuple[str, bool | None]],
    host: Language,
    parse_chunks: Callable[[list[str]], Iterable[Doc]],
    keys: Sequence[str],
    join_counts: Counter[str] | None = None,
) -> Iterator[tuple[Doc, int]]:
    """Yield a Doc of each original text, and the number of tokens that were parsed for it.

    `texts` has pairs of a text and its `keep_breaks`; see `clean_text` for that and `join_counts`.
    `parse_chunks` annotates strings with `host`'s vocabulary and writes the span groups `keys`.
    """
    stop_words = host.Defaults.stop_words
    copies = [clean_text(text, stop_words, keep_breaks, join_counts) for text, keep_breaks in texts]
    groups = [dict(split_chunks(copy.text)) for copy in copies]
    docs = iter(parse_chunks([*group.values() for group in groups]))
    for copy, group in zip(copies, groups, strict=True):
        chunks = list(zip(group, islice(docs, len(group)), strict=True))
        yield restore_doc(copy, chunks, host.vocab, keys), sum(len(doc) for _, doc in chunks)
