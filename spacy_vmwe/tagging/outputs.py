"""The output formats of tagged passages."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import count, islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from .. import display
from ..corpus.cupt import format_cupt
from ..corpus.docbin import build_annotated_doc, write_docs
from ..corpus.docs import from_doc
from ..corpus.jsonl import Record, build_sentence_record, to_record
from ..corpus.sentence import Sentence
from ..errors import VmweError
from ..spans import get_span_headword, get_span_lemma, get_span_score, get_span_tokens
from ..util.terminal import escape_control_characters, is_terminal
from ..util.textio import StrPath, get_extension, read_lines, resolve_format, write_chunks
from .json_lines import append_fields
from .passage import choose_unused_name
from .settings import Settings
from .stream import Tagged
from .tables import FREQUENCY_COLUMNS, OCCURRENCE_COLUMNS, write_occurrences

OUTPUTS = {
    ".jsonl": "jsonl",
    ".cupt": "cupt",
    ".spacy": "docbin",
    ".html": "html",
    ".txt": "text",
    ".csv": "csv",
    ".tsv": "frequencies",
}

_SUFFIXES = {format: suffix for suffix, format in OUTPUTS.items()} | {"tsv": ".tsv"}
_ANSI_COLOURS = (36, 33, 35, 32, 34, 31)
_REPORT_START = re.compile(
    "|".join("[,\t]".join(columns) for columns in (OCCURRENCE_COLUMNS, FREQUENCY_COLUMNS[:3]))
    + rf"|<!DOCTYPE html>\n.*<title>{display.PAGE_TITLE}</title>"
)


def get_output_format(path: StrPath, settings: Settings, source_format: str) -> str:
    """Return the format of --to, else that of the extension of `path`.

    Without either, a terminal gets "text", and other outputs depend on `source_format`.
    """
    name = settings.target_format
    if name and name.lower() == "tsv":  # The extension .tsv alone selects the frequency list.
        return "tsv"
    if not name and not get_extension(path):
        default = "cupt" if source_format in ("cupt", "conllu") else "jsonl"
        name = "text" if is_terminal(path) else default
    return resolve_format(path, name, OUTPUTS | {"": "tsv"}, "--to")


def get_output_suffix(format: str) -> str:
    """Return the file extension, with its dot, of the output `format`."""
    return _SUFFIXES[format]


def is_report(path: Path) -> bool:
    """Return whether `path` is a table or a page that `spacy vmwe tag` wrote."""
    if get_extension(path) in (".csv", ".tsv", ".html"):
        with suppress(VmweError, OSError), closing(read_lines(path)) as lines:
            return bool(_REPORT_START.prefixmatch("\n".join(line for _, line in islice(lines, 2))))
    return False


def write_tagged(
    tagged: Iterable[Tagged],
    path: StrPath,
    format: str,
    nlp: Language,
    text_field: str,
    *,
    name_files: bool = False,
) -> None:
    """Write `tagged` to `path` in `format`, which is any but "frequencies".

    `nlp` created the Docs. `text_field` is the JSON key of the text. If `name_files` is true,
    JSON records and Docs get the field "file".
    """
    match format:
        case "docbin":
            _write_docbin(tagged, path, name_files)
        case "csv" | "tsv":
            write_occurrences(tagged, path, format, text_field)
        case "text":
            use_colour = is_terminal(path) and not os.environ.get("NO_COLOR")
            chunks = (_format_marked_text(item.doc, item.key, use_colour) for item in tagged)
            write_chunks(chunks, path, styled=True)
        case "jsonl":
            lines = (_format_record(item, nlp, text_field, name_files) + "\n" for item in tagged)
            write_chunks(lines, path)
        case "cupt":
            write_chunks(format_cupt(_iterate_sentences(tagged)), path)
        case _:
            figures = (display.render_figure(item.doc, item.key) for item in tagged)
            write_chunks(display.wrap_page(figures), path)


def _iterate_sentences(tagged: Iterable[Tagged]) -> Iterator[Sentence]:
    names = count(1)
    for item in tagged:
        sentence = item.build_sentence()
        yield from [sentence] if sentence else from_doc(item.doc, item.key, names)


def _format_record(item: Tagged, nlp: Language, text_field: str, name_files: bool) -> str:
    passage, content, fields = item.passage, item.passage.content, item.passage.fields
    text = content if isinstance(content, str) else content.text
    if isinstance(content, Sentence):
        fields = {"id": content.name, "line": content.line}
    if not item.doc.spans[item.key]:
        vmwes = []
    elif not item.is_from_text and (sentence := item.build_sentence()):
        # `# text` can differ from the words, as with *du* for *de le*.
        record = build_sentence_record(sentence, nlp)
        text, vmwes = record["text"], record["vmwes"]
    else:
        vmwes = to_record(item.doc, item.key)["vmwes"]
    for entry, span in zip(vmwes, item.doc.spans[item.key], strict=True):
        entry["headword"] = get_span_headword(span)
    new_fields = _build_file_field(item, name_files) | {"vmwes": vmwes}
    if passage.json_line:
        return append_fields(passage.json_line, fields, new_fields)
    record = _rename_fields(fields | {text_field: text}, new_fields) | new_fields
    return json.dumps(record, ensure_ascii=False)


def _build_file_field(item: Tagged, name_files: bool) -> Record:
    return {"file": item.passage.path.encode(errors="replace").decode()} if name_files else {}


def _rename_fields(fields: Record, reserved_names: Iterable[str]) -> Record:
    """Return `fields` with the prefix `input_` on each of `reserved_names`."""
    new_names = {name: choose_unused_name(name, fields) for name in reserved_names}
    return {new_names.get(name, name): value for name, value in fields.items()}


def _write_docbin(tagged: Iterable[Tagged], path: StrPath, name_files: bool) -> None:
    location = ""

    def build_docs() -> Iterator[Doc]:
        nonlocal location
        for item in tagged:
            doc, passage, location = item.doc, item.passage, item.passage.location
            file_field = _build_file_field(item, name_files)
            if isinstance(passage.content, str):
                doc.user_data.update(_rename_fields(passage.fields, [*file_field, "vmwes"]))
            elif not item.is_from_text and (sentence := item.build_sentence()):
                doc = build_annotated_doc(sentence, doc.vocab, item.key)
            doc.user_data = file_field | doc.user_data
            yield doc

    try:
        write_docs(build_docs(), path, store_user_data=True)
    except OverflowError:
        raise VmweError(f"{location}: a number is too large for a DocBin") from None


def _format_marked_text(doc: Doc, key: str, use_colour: bool) -> str:
    """Return the text of `doc` with its members numbered, then a line for each expression."""

    def apply_colour(text: str, number: int) -> str:
        colour = _ANSI_COLOURS[(number - 1) % len(_ANSI_COLOURS)]
        return f"\x1b[1;{colour}m{text}\x1b[0m" if use_colour else text

    escape = escape_control_characters
    numbers: dict[int, list[int]] = {}
    legend = []
    for number, span in enumerate(doc.spans[key], 1):
        for token in get_span_tokens(span):
            numbers.setdefault(token.i, []).append(number)
        name = apply_colour(escape(f"[{number}] {get_span_lemma(span)}"), number)
        legend.append(f"    {name}  {escape(span.label_)}  {get_span_score(span):.2f}\n")
    chunks: list[str] = []
    text, position = doc.text, 0
    for index, token_numbers in sorted(numbers.items()):
        token = doc[index]
        mark = f"{escape(token.text)}[{','.join(map(str, token_numbers))}]"
        chunks += escape(text[position : token.idx]), apply_colour(mark, token_numbers[0])
        position = token.idx + len(token)
    return "".join([*chunks, escape(text[position:].rstrip()), "\n", *legend])
