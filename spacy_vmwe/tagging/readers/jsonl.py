"""JSON Lines."""

from collections.abc import Iterator

from ...corpus.jsonl import load_record
from ...corpus.sentence import Report
from ...errors import InputError, VmweError
from ...util.textio import read_lines
from ..passage import Passage
from ..settings import Settings


def read_jsonl(path: str, settings: Settings, report: Report) -> Iterator[Passage]:
    """Yield a passage for the field `settings.text_field` of each record of `path`."""
    for number, line in read_lines(path):
        # Concatenated files have a BOM at the start of a later line.
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        try:
            record = load_record(line)
        except VmweError as error:
            report(InputError(path, number, str(error)))
            continue
        if isinstance(text := record.get(settings.text_field), str):
            yield Passage(text, path, number, record, keep_breaks=settings.lines, json_line=line)
        else:
            message = f'"{settings.text_field}" must be a string; --text-field names another field'
            report(InputError(path, number, message))
