"""The format of PARSEME 1.0: ID, FORM, `nsp` or `_`, and MWE codes, where `_` means none."""

import re
from collections.abc import Iterable, Iterator

from ..util.textio import StrPath
from .blocks import is_row, read_blocks
from .cupt import strip_header
from .sentence import CUPT_COLUMNS, MWE, NO_SPACE, Report, Sentence, raise_error, trim_row

_COLUMNS = ("ID", "FORM", "MISC", MWE)


def read_parsemetsv(path: StrPath, report: Report = raise_error) -> Iterator[Sentence]:
    """Yield the sentences of the parsemetsv file `path`. See `Sentence` for `report`."""
    for start, lines in read_blocks(path):
        sentence = Sentence(_COLUMNS, list(map(_to_cupt, lines)), path, start, report)
        if len(sentence):
            sentence.is_cupt_source = False
            yield sentence.with_columns(CUPT_COLUMNS)


def convert_comment(line: str) -> str:
    """Return `line`, rewritten in the CUPT notation if it is an id or text comment."""
    line = re.sub(r"^# sentid: ?", "# source_sent_id = . . ", line)
    return re.sub(r"^# sentence-text: ?", "# text = ", line)


def _to_cupt(line: str) -> str:
    if not is_row(line):
        return convert_comment(line)
    row = trim_row(line, len(_COLUMNS)).split("\t")
    if len(row) == len(_COLUMNS):
        row[2:] = [NO_SPACE if row[2] == "nsp" else "_", "*" if row[3] in ("_", "") else row[3]]
    return "\t".join(row)


def format_parsemetsv(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Yield the parsemetsv text of each sentence."""
    for sentence in sentences:
        narrow = sentence.with_columns(_COLUMNS)
        empty_nodes = {narrow.lines[i] for i in narrow.empty_node_lines}  # The format has none.
        lines = (line for line in strip_header(narrow) if line not in empty_nodes)
        yield "".join(_from_cupt(line) + "\n" for line in lines)


def _from_cupt(line: str) -> str:
    if not is_row(line):
        line = re.sub(r"^# source_sent_id = (\. \. )?", "# sentid: ", line)
        return re.sub(r"^# text = ", "# sentence-text: ", line)
    name, form, misc, codes = line.split("\t")
    spacing = "nsp" if NO_SPACE in misc.split("|") else "_"
    return "\t".join([name, form, spacing, "_" if codes == "*" else codes])
