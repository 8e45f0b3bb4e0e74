"""Edits to a JSON record's source line, which keep its numbers and duplicate keys unchanged."""

import json

from ..corpus.json_fields import iterate_fields
from ..corpus.jsonl import Record
from .passage import choose_unused_name


def append_fields(line: str, record: Record, new_fields: Record) -> str:
    """Return the JSON object `line`, which parses to `record`, with `new_fields` at its end.

    A field of `record` that has the name of a new one gets the prefix `input_`.
    """
    if not new_fields.keys().isdisjoint(record):
        for field in reversed([*iterate_fields(line)]):
            if field.name in new_fields:
                prefix = choose_unused_name(field.name, record).removesuffix(field.name)
                line = line[: field.name_start + 1] + prefix + line[field.name_start + 1 :]
    return f"{line[:-1].rstrip()}, {json.dumps(new_fields, ensure_ascii=False)[1:]}"
