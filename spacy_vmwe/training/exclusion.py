"""Removes dev and test sentences from a teacher's labelled Docs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..corpus.deduplication import get_deduplication_keys, normalize_for_deduplication
from ..corpus.docbin import read_docs, write_docs
from ..errors import InputError
from ..evaluation.pairing import sentences_of
from ..spans import read_expressions, write_spans
from ..util.files import StrPath

_HELD_OUT_NAMES = ("dev.cupt", "test.cupt", "test.blind.cupt")
# A sentence with at least this many letters and digits is also recognized inside other text, so
# the host's sentence boundaries need not be the corpus's. A shorter one must be a whole sentence.
_PREFIX_LENGTH = 20


def list_held_out_files(path: Path) -> list[Path]:
    """Return the file `path`, or the dev and test files of the corpus directory `path`."""
    if not path.is_dir():
        return [path]
    if not (path / "train.cupt").is_file() and not any(
        (path / x).is_file() for x in _HELD_OUT_NAMES
    ):
        raise InputError(path, None, f"none of {', '.join(_HELD_OUT_NAMES)} is here")
    return [path / name for name in _HELD_OUT_NAMES if (path / name).is_file()]


def exclude_held_out(source: Path, target: StrPath, held_out: Iterable[Path]) -> int:
    """Copy the DocBin `source` to `target` without the sentences of the files `held_out`.

    Return the number of removed sentences. A Doc that loses one is split into its other sentences.
    """
    keys_by_prefix: dict[str, set[str]] = defaultdict(set)
    for path in held_out:
        for sentence in sentences_of(path):
            for key in get_deduplication_keys(sentence):
                keys_by_prefix[key[:_PREFIX_LENGTH]].add(key)
    removed_count = 0

    def filter_docs() -> Iterator[Doc]:
        nonlocal removed_count
        for doc in read_docs(source, Vocab()):
            sentences = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
            kept = _filter_sentences(doc, sentences, keys_by_prefix)
            removed_count += len(sentences) - len(kept)
            yield from [doc] if len(kept) == len(sentences) else _split_doc(doc, kept)

    write_docs(filter_docs(), target)
    return removed_count


def _filter_sentences(
    doc: Doc, sentences: Sequence[Span], keys_by_prefix: dict[str, set[str]]
) -> list[Span]:
    """Return those of `sentences` that share no word with a held-out sentence."""
    words = [key if (key := normalize_for_deduplication(t.text)).isalnum() else "" for t in doc]
    text, offsets = "".join(words), list(accumulate(map(len, words), initial=0))
    is_held_out = bytearray(len(text))
    for start in set(offsets[:-1]):
        for key in keys_by_prefix.get(text[start : start + _PREFIX_LENGTH], ()):
            if len(key) >= _PREFIX_LENGTH and text.startswith(key, start):
                is_held_out[start : start + len(key)] = b"\1" * len(key)
    return [
        sentence
        for sentence in sentences
        if not any(is_held_out[offsets[sentence.start] : offsets[sentence.end]])
        and (key := normalize_for_deduplication(sentence.text))
        not in keys_by_prefix.get(key[:_PREFIX_LENGTH], ())
    ]


def _split_doc(doc: Doc, sentences: Sequence[Span]) -> Iterator[Doc]:
    """Yield a Doc for each of `sentences`, with the expressions that lie within it."""
    groups = {key: read_expressions(doc, key) for key in doc.spans}
    for sentence in sentences:
        part = sentence.as_doc()
        for key, expressions in groups.items():
            inside = (
                e._replace(members=tuple(member - sentence.start for member in e.members))
                for e in expressions
                if sentence.start <= e.members[0] and e.members[-1] < sentence.end
            )
            write_spans(part, inside, key)
        yield part
