"""The reader and writer of each corpus format, and the expressions that it can represent."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import VmweError
from ..expression import Expression
from ..spans import DEFAULT_KEY
from ..util.textio import StrPath, resolve_format, write_chunks
from .conllulex import read_conllulex
from .cupt import format_conllu, format_cupt, read_cupt
from .dimsum import format_dimsum, read_dimsum
from .docbin import build_annotated_doc, read_docbin, write_docs
from .jsonl import format_jsonl, read_jsonl
from .parsemetsv import format_parsemetsv, read_parsemetsv
from .schemes import SCHEMES, format_tags, read_tags, select_representable
from .sentence import Report, Sentence, raise_error

_READERS: dict[str, Callable[[StrPath, Report], Iterator[Sentence]]] = {
    "cupt": read_cupt,
    "conllu": read_cupt,
    "parsemetsv": read_parsemetsv,
    "dimsum": read_dimsum,
    "conllulex": read_conllulex,
    **{scheme: partial(read_tags, scheme=scheme) for scheme in SCHEMES},
}
_FORMATTERS: dict[str, Callable[[Iterable[Sentence]], Iterator[str]]] = {
    "cupt": format_cupt,
    "conllu": format_conllu,
    "parsemetsv": format_parsemetsv,
    "dimsum": format_dimsum,
    **{scheme: partial(format_tags, scheme=scheme) for scheme in SCHEMES},
}
FORMATS = (*_READERS, "jsonl", "docbin")
_FORMAT_BY_EXTENSION = {f".{name}": name for name in FORMATS} | {
    ".spacy": "docbin",
    ".conllup": "cupt",
    ".ndjson": "jsonl",
}


def choose_format(path: StrPath, name: str | None, option: str) -> str:
    """Return the format `name`, or else that of the extension of `path`. `-` defaults to CUPT.

    `option` is the command-line flag that an error suggests.
    """
    if name:
        name = _FORMAT_BY_EXTENSION.get(f".{name.lower()}", name)
    elif os.fspath(path) == "-":
        name = "cupt"
    return resolve_format(path, name, _FORMAT_BY_EXTENSION, option)


def list_corpus_files(path: StrPath | None) -> list[Path]:
    """Return `path`, or the .cupt and .spacy files in it if it is a directory."""
    if path is None:
        raise VmweError("the corpus reader needs a file: set paths.train and paths.dev")
    path = Path(path)
    if not path.is_dir():
        return [path]
    return sorted(file for pattern in ("[!.]*.cupt", "[!.]*.spacy") for file in path.glob(pattern))


def read_corpus(
    path: StrPath,
    format: str | None = None,
    *,
    lang: str = "xx",
    key: str = DEFAULT_KEY,
    report: Report = raise_error,
    text_field: str | None = None,
    repairs: Counter[str] | None = None,
) -> Iterator[Sentence]:
    """Yield the sentences of `path`. `format` is one of `FORMATS`, by default the extension's.

    `key` is the span group of a DocBin. See `Sentence` for `report`, and `read_jsonl` for `lang`
    (its tokenizer), `text_field` and `repairs`.
    """
    format = choose_format(path, format, "--from")
    if format == "jsonl":
        return read_jsonl(path, _load_blank(lang), report, text_field, repairs)
    if format == "docbin":
        return read_docbin(path, _load_blank(lang).vocab, key)
    return _READERS[format](path, report)


def write_corpus(
    sentences: Iterable[Sentence],
    path: StrPath,
    format: str | None = None,
    *,
    lang: str = "xx",
    key: str = DEFAULT_KEY,
    repairs: Counter[str] | None = None,
) -> None:
    """Write `sentences` to `path`, with the expressions that `filter_representable` keeps.

    `lang` is the language of JSON's citation keys, and `key` the span group of a DocBin. The
    repairs of a DocBin's trees are counted in `repairs`.
    """
    format = choose_format(path, format, "--to")
    if format == "jsonl":
        write_chunks(format_jsonl(sentences, _load_blank(lang)), path)
    elif format == "docbin":
        vocab = _load_blank(lang).vocab
        write_docs(
            (build_annotated_doc(sentence, vocab, key, repairs) for sentence in sentences), path
        )
    elif format in _FORMATTERS:
        write_chunks(_FORMATTERS[format](sentences), path)
    else:
        raise VmweError(f"{format} can be read but not written")


def filter_representable(format: str, expressions: list[Expression]) -> list[Expression]:
    """Return those of one sentence's `expressions` that `format` can represent."""
    scheme = "gappy" if format == "dimsum" else format
    if scheme in SCHEMES:
        return select_representable(expressions, scheme)
    return [] if format == "conllu" else expressions


def _load_blank(lang: str) -> Language:
    try:
        return spacy.blank(lang.lower())
    except ImportError:
        raise VmweError(f"spaCy cannot load the language {lang!r}; xx suits any") from None
