"""spaCy's DocBin, with the expressions as a span group."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from conllu.parser import parse_dict_value
from spacy.tokens import Doc, MorphAnalysis
from spacy.vocab import Vocab

from ..errors import InputError, VmweError
from ..spans import DEFAULT_KEY, write_spans
from ..util.terminal import is_terminal
from ..util.textio import StrPath, open_output
from .docbin_codec import deserialize_docs, serialize_docs
from .docs import from_doc, has_tree, to_doc
from .sentence import CONLLU_COLUMNS, Sentence


def read_docs(path: StrPath, vocab: Vocab) -> Iterator[Doc]:
    """Yield the Docs of the DocBin file `path`, or of standard input for `-`."""
    content = sys.stdin.buffer.read() if os.fspath(path) == "-" else Path(path).read_bytes()
    try:
        yield from deserialize_docs(content, vocab)
    except Exception:  # spaCy has no single exception type for corrupt data.
        raise InputError(path, None, "truncated or invalid DocBin file") from None


def write_docs(docs: Iterable[Doc], path: StrPath, *, store_user_data: bool = False) -> None:
    """Write `docs` to the DocBin file `path`, atomically. `docs` is consumed one at a time."""
    if is_terminal(path):
        raise VmweError("a DocBin is binary and cannot be printed to a terminal; name a file")
    content = serialize_docs(docs, store_user_data=store_user_data)
    with open_output(path) as stream:
        stream.write(content)


def read_docbin(path: StrPath, vocab: Vocab, key: str = DEFAULT_KEY) -> Iterator[Sentence]:
    """Yield the Docs' sentences, unannotated if `key` is missing. `line` is the Doc's number."""
    names = count(1)
    for number, doc in enumerate(read_docs(path, vocab), 1):
        try:
            sentences = list(from_doc(doc, key, names))
        except VmweError as error:
            raise InputError(path, None, f"Doc {number}: {error}") from None
        for sentence in sentences:
            sentence.path, sentence.line = path, number
            yield sentence if key in doc.spans else sentence.with_columns(CONLLU_COLUMNS)


def build_annotated_doc(
    sentence: Sentence, vocab: Vocab, key: str = DEFAULT_KEY, repairs: Counter[str] | None = None
) -> Doc:
    """Return `to_doc` plus XPOS, FEATS and the spans in `key`, with no tree if there is none."""
    doc = to_doc(sentence, vocab, repairs)
    parsed = has_tree(sentence)
    columns = zip(doc, sentence.column("XPOS"), sentence.column("FEATS"), strict=True)
    for token, xpos, feats in columns:
        if token.pos or token.tag_ == "_":  # Else `tag` is the only attribute for an unknown UPOS.
            token.tag_ = "" if xpos == "_" else xpos
        pairs = (parse_dict_value(feats) or {}).items()
        if features := {name: value for name, value in pairs if value and "=" not in value}:
            token.morph = MorphAnalysis(vocab, features)
        if not parsed:
            token.dep = 0
    if sentence.annotated or sentence.expressions:
        write_spans(doc, sentence.expressions, key)
    return doc
