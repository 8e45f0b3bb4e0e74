"""The input formats, each read as a stream of passages."""

import os
from collections.abc import Iterator
from pathlib import Path

from spacy.vocab import Vocab

from ..corpus.cupt import read_cupt
from ..corpus.docbin import read_docs
from ..corpus.sentence import Report
from ..errors import InputError
from ..util.textio import StrPath, get_extension, resolve_format
from .passage import MAX_TEXT_LENGTH, Passage
from .readers.jsonl import read_jsonl
from .readers.table import read_table
from .readers.text import read_text
from .settings import Settings
lazy from .readers.html import read_html
lazy from .readers.markdown import read_markdown
lazy from .readers.subtitles import read_subtitles

INPUTS = {
    ".txt": "text",
    ".text": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".conllu": "conllu",
    ".cupt": "cupt",
    ".conllup": "cupt",
    ".spacy": "docbin",
    ".csv": "csv",
    ".tsv": "tsv",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".srt": "srt",
    ".vtt": "vtt",
}


def get_input_format(path: StrPath, settings: Settings) -> str:
    """Return the format of --from, else that of the extension of `path`, else "text"."""
    name = settings.source_format or (None if get_extension(path) else "text")
    return resolve_format(path, name, INPUTS, "--from")


def is_input_file(path: Path) -> bool:
    """Return whether a directory run reads `path` without --from. A README is not corpus text."""
    return get_extension(path) in INPUTS and path.name.lower() != "readme.md"


def read_passages(
    path: StrPath, settings: Settings, vocab: Vocab, report: Report, name: str
) -> Iterator[Passage]:
    """Yield the passages of `path`. `report` gets the error of each invalid record.

    `vocab` is for the Docs of a DocBin. `name` becomes each passage's `path`.
    """
    for passage in _read_format(os.fspath(path), settings, vocab, report):
        if isinstance(passage.content, str) and len(passage.content) > MAX_TEXT_LENGTH:
            message = f"a text of over {MAX_TEXT_LENGTH:,} characters; split it"
            report(InputError(path, passage.number, message))
        else:
            passage.path = name
            yield passage


def _read_format(path: str, settings: Settings, vocab: Vocab, report: Report) -> Iterator[Passage]:
    match format := get_input_format(path, settings):
        case "text":
            return read_text(path, settings, report)
        case "jsonl":
            return read_jsonl(path, settings, report)
        case "csv" | "tsv":
            return read_table(path, settings, report)
        case "markdown":
            return read_markdown(path, settings, report)
        case "html":
            return read_html(path, settings, report)
        case "srt" | "vtt":
            return read_subtitles(path, settings, report, format=format)
        case "docbin":
            docs = enumerate(read_docs(path, vocab), 1)
            return (Passage(doc, path, number, {"doc": number}) for number, doc in docs)
        case _:
            return (Passage(sentence, path, sentence.line, {}) for sentence in read_cupt(path))
