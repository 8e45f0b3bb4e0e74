"""The source text of a JSON object's fields, for copying its numbers without rounding."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_DECODER = json.JSONDecoder()
_SEPARATOR = re.compile(r"[\s,:]*")


class JsonField(NamedTuple):
    """A top-level field. `name_start` is the offset of its name's opening quote."""

    name: str
    name_start: int
    value: object
    value_source: str


def iterate_fields(line: str) -> Iterator[JsonField]:
    """Yield the fields of `line`, a valid JSON object without outer whitespace."""

    def skip_separator(position: int) -> int:
        match = _SEPARATOR.prefixmatch(line, position)
        return match.end() if match else position

    position = 1
    while line[name_start := skip_separator(position)] != "}":
        name, position = _DECODER.raw_decode(line, name_start)
        value_start = skip_separator(position)
        value, position = _DECODER.raw_decode(line, value_start)
        yield JsonField(name, name_start, value, line[value_start:position])
