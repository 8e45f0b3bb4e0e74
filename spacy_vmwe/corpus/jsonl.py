"""JSON Lines: one record for each text, which gives its expressions by character offsets."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import InputError, VmweError
from ..expression import Expression
from ..spans import DEFAULT_KEY, get_span_lemma, get_span_score, get_span_tokens, write_spans
from ..util.textio import StrPath, read_lines
from .alignment import Alignment
from .blocks import is_row
from .cupt import strip_header
from .docs import to_doc
from .json_fields import iterate_fields
from .sentence import (
    CONLLU_COLUMNS,
    NO_SPACE,
    Report,
    Sentence,
    SourceRecord,
    build_opening_comments,
    raise_error,
)

type Record = dict[str, Any]
type Offsets = tuple[int, int]

EMPTY_RECORD = "records without a word skipped"


def to_record(doc: Doc, key: str = DEFAULT_KEY) -> Record:
    """Return a record with the text of `doc` and the expressions of `doc.spans[key]`."""
    vmwes = [
        _build_entry(span, [(token.idx, token.idx + len(token)) for token in get_span_tokens(span)])
        for span in doc.spans.get(key, ())
        if len(span)
    ]
    return {"text": doc.text, "vmwes": vmwes}


def _build_entry(span: Span, members: list[Offsets]) -> Record:
    return {
        "label": span.label_,
        "lemma": get_span_lemma(span),
        "score": get_span_score(span),
        "start": members[0][0],
        "end": members[-1][1],
        "members": [list(member) for member in members],
    }


def format_records(records: Iterable[Record]) -> Iterator[str]:
    """Yield each of `records` as one line of JSON."""
    return (_dump_json(record) + "\n" for record in records)


def format_jsonl(sentences: Iterable[Sentence], nlp: Language) -> Iterator[str]:
    """Yield a line of JSON for each sentence. `nlp` supplies the language of new citation keys.

    A sentence that was read from JSON keeps its text, offsets, citation keys and other fields.
    """
    for sentence in sentences:
        if sentence.record is None:
            yield _dump_json(build_sentence_record(sentence, nlp)) + "\n"
            continue
        entries = [
            {**entry, "label": expression.category, "words": list(expression.members)}
            for entry, expression in zip(sentence.record.entries, sentence.expressions, strict=True)
        ]
        fields = {field.name: field.value_source for field in iterate_fields(sentence.record.line)}
        fields["vmwes"] = _dump_json(entries if sentence.annotated else None)
        fields["conllu"] = _dump_json(_format_conllu_field(sentence))
        yield "{" + ", ".join(f"{_dump_json(k)}: {value}" for k, value in fields.items()) + "}\n"


def _dump_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _format_conllu_field(sentence: Sentence) -> str:
    return "\n".join(strip_header(sentence.with_columns(CONLLU_COLUMNS))).strip("\n")


def build_sentence_record(sentence: Sentence, nlp: Language) -> Record:
    """Return the record of `sentence`, with its lines as `conllu` and `words` in each entry.

    An unannotated sentence has null for `vmwes`.
    """
    text, vmwes = sentence.text, []
    if sentence.expressions:
        text, offsets = _locate_words(sentence)
        doc = to_doc(sentence, nlp.vocab)
        write_spans(doc, sentence.expressions)
        for span, expression in zip(doc.spans[DEFAULT_KEY], sentence.expressions, strict=True):
            entry = _build_entry(span, sorted({offsets[word] for word in expression.members}))
            vmwes.append({**entry, "words": list(expression.members)})
    return {
        "text": text,
        "vmwes": vmwes if vmwes or sentence.annotated else None,
        "conllu": _format_conllu_field(sentence),
    }


def _locate_words(sentence: Sentence) -> tuple[str, dict[int, Offsets]]:
    """Return the text and each member's offsets. If `# text` omits one, the forms are joined."""
    words = [Expression((word,), "") for e in sentence.expressions for word in e.members]
    text = sentence.text
    aligned = Alignment(sentence, text).to_tokens(words)  # With each character as a token.
    if len(aligned) == len(words):
        pairs = zip(words, aligned, strict=True)
        return text, {w.members[0]: (f.members[0], f.members[-1] + 1) for w, f in pairs}
    offsets, start = {}, 0
    for word, form in enumerate(sentence.forms):
        offsets[word] = start, start + len(form)
        start += len(form) + 1
    return " ".join(sentence.forms), offsets


def read_jsonl(
    path: StrPath,
    nlp: Language,
    report: Report = raise_error,
    text_field: str | None = None,
    repairs: Counter[str] | None = None,
) -> Iterator[Sentence]:
    """Yield a sentence for each record of `path`. `nlp` tokenizes those that have no `conllu`.

    The offsets refer to `text_field`. If that is None they refer to `text`, and a record whose
    offsets fit another field instead is an error. Records without a word are counted in `repairs`.
    """
    for number, line in read_lines(path):
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        try:
            sentence = _parse_record(line, nlp, text_field, path, number)
        except VmweError as error:
            message = f"conllu: {error.message}" if isinstance(error, InputError) else str(error)
            report(InputError(path, number, message))
        else:
            if len(sentence):
                yield sentence
            elif repairs is not None:
                repairs[EMPTY_RECORD] += 1


def load_record(line: str) -> Record:
    """Parse `line` as a JSON object, or raise `VmweError`."""
    try:
        record = json.loads(line)
        json.dumps(record, ensure_ascii=False).encode()  # Rejects a lone surrogate.
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else error
        raise VmweError(f"each line must be one JSON object ({cause})") from None
    if not isinstance(record, dict):
        raise VmweError("each line must be one JSON object")
    return record


def _get_field(record: object, name: str, value_type: Any, default: object = None) -> Any:
    value = record.get(name) if isinstance(record, dict) else None
    value = default if value is None else value
    if not isinstance(value, value_type) or isinstance(value, bool):
        expected = {str: "a string", list: "a list"}.get(value_type, "a number")
        raise VmweError(f'"{name}" must be {expected}')
    return value


def _parse_record(
    line: str, nlp: Language, text_field: str | None, path: StrPath, number: int
) -> Sentence:
    record = load_record(line)
    entries = _get_field(record, "vmwes", list, [])
    if text_field is None:
        _check_default_text_field(record, entries)
        text_field = "text"
    if not isinstance(text := record.get(text_field), str):
        raise VmweError(f'"{text_field}" must be a string; --text-field names another field')
    ranges = [_read_ranges(entry, text) for entry in entries]
    if conllu := _get_field(record, "conllu", str, ""):
        lines = conllu.strip("\n").split("\n")
        rows = [i for i, line in enumerate(lines) if is_row(line)]
        if "\r" in conllu or not rows or "" in lines[rows[0] : rows[-1]]:
            raise VmweError('"conllu" must be the lines of one sentence, joined by \\n')
        sentence = Sentence(CONLLU_COLUMNS, [*lines, ""], path, number)
    else:
        name = record.get("id")
        name = name if isinstance(name, str | int) and str(name).strip() else f"line-{number}"
        sentence = _tokenize(text, ranges, nlp, name)
        entries = [{**entry, "words": None} for entry in entries]  # They index other tokens.
    if record.get("vmwes") is not None:
        expressions = list(_read_expressions(entries, ranges, sentence, text))
        entries = [entries[i] for i in sorted(range(len(entries)), key=expressions.__getitem__)]
        sentence = sentence.with_expressions(expressions)
    sentence.path, sentence.line, sentence.has_line_numbers = path, number, False
    other_fields = [name for name in record if name not in (text_field, "vmwes", "conllu")]
    sentence.record = SourceRecord(line, entries, other_fields)
    return sentence


def _check_default_text_field(record: Record, entries: list[Record]) -> None:
    """Raise `VmweError` if the offsets select whole words in another field, but not in `text`."""
    if not entries or "conllu" in record or _are_whole_words(entries, record.get("text")):
        return
    for name, value in record.items():
        if _are_whole_words(entries, value):
            raise VmweError(
                f'the offsets fit the field "{name}" and not "text"; give --text-field {name}, '
                "or --text-field text"
            )


def _are_whole_words(entries: list[Record], text: object) -> bool:
    if not isinstance(text, str):
        return False
    try:
        members = [*_read_ranges(entry, text) for entry in entries]
    except VmweError:
        return False
    return not any(
        text[start:end] != text[start:end].strip()
        or (start > 0 and text[start - 1 : start + 1].isalnum())
        or (end < len(text) and text[end - 1 : end + 1].isalnum())
        for start, end in members
    )


def _read_ranges(entry: object, text: str) -> list[Offsets]:
    members = _get_field(entry, "members", list)
    if not members or not all(
        isinstance(member, list)
        and list(map(type, member)) == [int, int]
        and 0 <= member[0] < member[1] <= len(text)
        for member in members
    ):
        raise VmweError(f'"members" must be [start, end] of words in a text of length {len(text)}')
    return [(start, end) for start, end in members]


def _tokenize(text: str, ranges: list[list[Offsets]], nlp: Language, name: object) -> Sentence:
    """Split `text` at token and member boundaries, but never inside a member."""
    members = [*entry for entry in ranges]
    edges = sorted({*member for member in members})
    inside = {at for start, end in members for at in range(start + 1, end)}
    boundaries = {edge for t in nlp.tokenizer(text) for edge in (t.idx, t.idx + len(t))} - inside
    words = [
        p for p in pairwise(sorted(boundaries.union(edges))) if not text[p[0] : p[1]].isspace()
    ]
    values = {
        "FORM": [text[start:end] for start, end in words],
        "MISC": [NO_SPACE if text[end : end + 1].strip() else "" for _, end in words],
    }
    return Sentence.from_columns(values, build_opening_comments(name, text))


def _read_expressions(
    entries: list[Record], ranges: list[list[Offsets]], sentence: Sentence, text: str
) -> Iterator[Expression]:
    """Yield an expression for each entry, from its `words` or else its character `ranges`."""
    alignment = None
    for entry, members in zip(entries, ranges, strict=True):
        words = _get_field(entry, "words", list, [])
        if any(type(word) is not int for word in words):
            raise VmweError('"words" must be positions, counted from 0')
        if not words:
            alignment = alignment or Alignment(sentence, text)
            characters = tuple(at for start, end in members for at in range(start, end))
            aligned = alignment.to_words([Expression(characters, "")])
            if not aligned:
                raise VmweError(f'"members" {members[0]} is not on a word')
            words = aligned[0].members
        label, score = (
            _get_field(entry, "label", str, ""),
            _get_field(entry, "score", int | float, 1),
        )
        if not 0 <= score <= 1:
            raise VmweError('"score" must be from 0 to 1')
        yield Expression(tuple(sorted(set(words))), label, float(score))
