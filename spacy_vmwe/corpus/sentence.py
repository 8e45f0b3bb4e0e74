"""The representation of a corpus sentence that all formats share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from ..errors import InputError, VmweError
from ..expression import Expression
from ..util.textio import StrPath
from .categories import NOT_MWE

MWE = "PARSEME:MWE"
NO_SPACE = "SpaceAfter=No"
CONLLU_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CUPT_COLUMNS = (*CONLLU_COLUMNS, MWE)

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_COMMON_IDS = frozenset(map(str, range(1, 500)))
_CODE = re.compile(r"([0-9]{1,9})(?::(.*))?")
_TEXT = re.compile(r"#\s*text\s*=(.*)")
_NAME = re.compile(r"#\s*(?:source_)?sent_id\s*=(.*)")
_SOURCE_ID = re.compile(r"#\s*source_sent_id\s*=(.*)")

type Report = Callable[[InputError], None]


def raise_error(error: InputError) -> None:
    raise error


class SurfaceToken(NamedTuple):
    """A word, or a multiword token such as *du* with the indices of its `words`."""

    form: str
    words: range
    space_after: bool
    line: int  # An index into the sentence's `lines`.


class SourceRecord(NamedTuple):
    """The JSON `line` that a sentence was read from, and the entry of each of its expressions.

    `other_fields` names the fields that the sentence does not represent.
    """

    line: str
    entries: list[dict[str, Any]]
    other_fields: list[str]


class Sentence:
    """Lines of CoNLL-U Plus, stored verbatim so that writing gives the same bytes.

    `lines` has comments, words, ranges, empty nodes and the closing empty line, without newlines.
    Words are indexed from 0 and include neither ranges nor empty nodes. `annotated` is false if a
    word has `_` for its MWE codes, as in a blind file. An error goes to `report`, which raises
    it by default; if `report` returns, the invalid line is blanked or skipped. `expressions`
    excludes those of the category NotMWE, which `rejected_count` counts.
    """

    def __init__(
        self,
        columns: tuple[str, ...],
        lines: list[str],
        path: StrPath = "<memory>",
        line: int = 1,
        report: Report = raise_error,
    ) -> None:
        self.columns, self.lines, self.path, self.line = columns, lines, path, line
        self.word_lines: list[int] = []  # Indices into `lines`, as are the next two.
        self.empty_node_lines: list[int] = []
        self.range_lines: dict[int, range] = {}
        self.has_line_numbers = True  # Whether `lines[i]` is line `line + i` of the file.
        self.is_cupt_source = MWE in columns  # If not, writing CUPT adds the required comments.
        self.record: SourceRecord | None = None
        self.annotated = MWE in columns
        decoded = self._decode_codes(self._classify_lines(report), report)
        self.expressions = [e for e in decoded if e.category != NOT_MWE]
        self.rejected_count = len(decoded) - len(self.expressions)

    @classmethod
    def from_columns(
        cls,
        values: Mapping[str, Sequence[str]],
        comments: Iterable[str] = (),
        path: StrPath = "<memory>",
        line: int = 1,
    ) -> Sentence:
        """Return an unannotated sentence. `values` maps FORM and other CUPT columns to values."""
        size = len(values["FORM"])
        values = {"ID": [str(i + 1) for i in range(size)], **values}
        rows = zip(*(values.get(name, [""] * size) for name in CUPT_COLUMNS), strict=True)
        words = ["\t".join([collapse_whitespace(value) or "_" for value in row]) for row in rows]
        sentence = cls(CUPT_COLUMNS, [*map(collapse_whitespace, comments), *words, ""], path, line)
        sentence.has_line_numbers = False
        return sentence

    def __len__(self) -> int:
        return len(self.word_lines)

    def __repr__(self) -> str:
        return f"<Sentence {self.path}:{self.line} {self.text!r}>"

    @cached_property
    def forms(self) -> list[str]:
        return self.column("FORM")

    def column(self, name: str) -> list[str]:
        """Return the value of the column `name` for each word, or `_` if it is absent."""
        return self.get_values(name, self.word_lines)

    @property
    def positions(self) -> list[int]:
        """The 0-based position of each word. As in the official scorer, empty nodes count."""
        empty = set(self.empty_node_lines)
        return [at for at, i in enumerate(sorted([*self.word_lines, *empty])) if i not in empty]

    def position_column(self, name: str) -> list[str]:
        """Return the column `name` including empty nodes, so that `positions` index it."""
        return self.get_values(name, sorted(self.word_lines + self.empty_node_lines))

    def get_values(self, name: str, indices: Sequence[int]) -> list[str]:
        """Return the value of the column `name` at each of the `indices` into `lines`."""
        if name not in self.columns:
            return ["_"] * len(indices)
        at, lines = self.columns.index(name), self.lines
        return [lines[i].split("\t", at + 1)[at] for i in indices]

    @property
    def surface(self) -> list[SurfaceToken]:
        covered = {words.start: (i, words) for i, words in self.range_lines.items()}
        result, word = [], 0
        while word < len(self):
            result.append(covered.get(word) or (self.word_lines[word], range(word, word + 1)))
            word = result[-1][1].stop
        indices = [i for i, _ in result]
        forms, miscs = self.get_values("FORM", indices), self.get_values("MISC", indices)
        return [
            SurfaceToken(form, words, NO_SPACE not in misc.split("|"), i)
            for form, misc, (i, words) in zip(forms, miscs, result, strict=True)
        ]

    @property
    def text(self) -> str:
        """The `# text` comment, or else the forms with their spacing."""
        return self.text_comment or (
            "".join(token.form + " " * token.space_after for token in self.surface).rstrip()
        )

    @property
    def name(self) -> str:
        """The sentence's id, if a comment gives one."""
        return self._find_comment(_NAME).rpartition(" ")[2]

    @property
    def text_comment(self) -> str:
        return self._find_comment(_TEXT)

    @property
    def source_ids(self) -> list[str]:
        """The value of each `# source_sent_id` comment. CUPT requires exactly one."""
        return [match[1].strip() for match in map(_SOURCE_ID.match, self.lines) if match]

    def complete_comments(self) -> list[str]:
        """Return `lines` with the `# source_sent_id` and `# text` comments that CUPT requires."""
        source_id, text = build_opening_comments(self.name or f"line-{self.line}", self.text)
        lines = list(self.lines)
        first_row = next(i for i, line in enumerate(lines) if line[:1] not in ("", "#"))
        if not self.text_comment:
            lines.insert(first_row, text)
        if not self.source_ids:
            lines.insert(next(i for i, line in enumerate(lines) if _TEXT.match(line)), source_id)
        return lines

    def with_columns(self, columns: tuple[str, ...]) -> Sentence:
        """Return a copy with exactly these `columns`. A new column is filled with `_`."""
        if columns == self.columns:
            return self
        lines = self._blank_rows()
        for i, row in self._iterate_rows():
            fields = dict(zip(self.columns, row, strict=True))
            lines[i] = "\t".join([fields.get(name, "_") for name in columns])
        return self._copy(columns, lines)

    def with_expressions(self, expressions: Iterable[Expression]) -> Sentence:
        """Return a copy with `expressions` in its MWE column, which is added if absent."""
        expressions = sorted(expressions)
        codes: dict[int, list[str]] = {}
        for number, (members, category, _) in enumerate(expressions, 1):
            if ";" in category or category != collapse_whitespace(category):
                raise VmweError(f"the category {category!r} cannot be written as an MWE code")
            if not members or min(members) < 0 or max(members) >= len(self):
                raise VmweError(f"members {members} do not fit a sentence of {len(self)} words")
            for word in members:
                label = f":{category}" if category and word == members[0] else ""
                codes.setdefault(self.word_lines[word], []).append(f"{number}{label}")
        columns = self.columns if MWE in self.columns else (*self.columns, MWE)
        at, lines = columns.index(MWE), self._blank_rows()
        for i, row in self._iterate_rows():
            row[at : at + 1] = [";".join(codes.get(i, "*"))]
            lines[i] = "\t".join(row)
        copy = self._copy(columns, lines)
        copy.expressions = expressions  # With their scores, which the column does not store.
        return copy

    def make_error(self, index: int, message: str) -> InputError:
        """Return an error with `message` and the file position of `lines[index]`."""
        return InputError(self.path, self.line + index * self.has_line_numbers, message)

    def _find_comment(self, pattern: re.Pattern[str]) -> str:
        """Return group 1 of the last leading comment that matches `pattern`, if any."""
        above = self.lines[: self.word_lines[0]] if self.word_lines else []
        return next((m[1].strip() for m in map(pattern.match, reversed(above)) if m), "")

    def _copy(self, columns: tuple[str, ...], lines: list[str]) -> Sentence:
        # Whatever is invalid in these lines was reported when they were first read.
        copy = Sentence(columns, lines, self.path, self.line, report=lambda error: None)
        copy.has_line_numbers, copy.is_cupt_source = self.has_line_numbers, self.is_cupt_source
        copy.record = self.record
        return copy

    def _blank_rows(self) -> list[str]:
        """Return `lines` with each row blanked, so that a copy omits invalid rows."""
        return [line if line[:1] == "#" else "" for line in self.lines]

    def _iterate_rows(self) -> Iterator[tuple[int, list[str]]]:
        for i in (*self.word_lines, *self.range_lines, *self.empty_node_lines):
            yield i, self.lines[i].split("\t")

    def _classify_lines(self, report: Report) -> list[tuple[int, range, str]]:
        """Index words, ranges and empty nodes. Return (line index, words, MWE codes) triples."""
        width, words = len(self.columns), self.word_lines
        id_index, form_index = self.columns.index("ID"), self.columns.index("FORM")
        mwe_index = self.columns.index(MWE) if self.annotated else None
        coded = []
        for i, line in enumerate(self.lines):
            if not line or line[0] == "#":
                if words and line and self._is_sentence_start(i):
                    above = self.lines[i - 1]
                    missing = "an empty line above it" if above else "words"
                    report(self.make_error(i, f"the sentence that starts here lacks {missing}"))
                continue
            if line[-1].isspace():
                line = self.lines[i] = trim_row(line, width)
            row = line.split("\t")
            if len(row) != width:
                report(self.make_error(i, describe_wrong_width(width, row)))
                row = self._blank_row(i, [*line.split(), ""][0])
            if not row[form_index]:
                report(self.make_error(i, "FORM is empty"))
                row = self._blank_row(i, row[id_index])
            size = 1
            if row[id_index] in _COMMON_IDS:
                separator = None
            elif parts := _ID.fullmatch(row[id_index]):
                separator = parts[2]
                size = int(parts[3]) - int(parts[1]) + 1 if separator == "-" else int(not separator)
            else:
                if self.lines[i] is line:
                    report(
                        self.make_error(
                            i, f"ID {quote_value(row[id_index])} is not like 3, 3-4 or 3.1"
                        )
                    )
                continue
            if mwe_index is not None and row[mwe_index] != "*":
                if row[mwe_index] != "_":
                    coded.append((i, range(len(words), len(words) + size), row[mwe_index]))
                elif not separator:
                    self.annotated = False
            if not separator:
                words.append(i)
            elif separator == "-":
                self.range_lines[i] = range(len(words), len(words) + size)
            else:
                self.empty_node_lines.append(i)
        self._check_start(report)
        self._check_ranges(report)
        return coded

    def _blank_row(self, index: int, name: str) -> list[str]:
        """Replace an invalid row with a placeholder, so that later IDs and heads stay valid."""
        row = [{"ID": name, MWE: "*"}.get(column, "_") for column in self.columns]
        self.lines[index] = "\t".join(row)
        return row

    def _check_start(self, report: Report) -> None:
        """Report a sentence that a stray empty line has split in two."""
        if self.word_lines and self.lines[0][:1] != "#":
            [first] = self.get_values("ID", self.word_lines[:1])
            if int(first) > 1:
                report(
                    self.make_error(0, f"a sentence starts at ID {first}; remove the empty line?")
                )

    def _check_ranges(self, report: Report) -> None:
        for i, covered in list(self.range_lines.items()):
            if not covered or covered.stop > len(self):
                report(self.make_error(i, "the words of this range do not follow it"))
                del self.range_lines[i]

    def _is_sentence_start(self, index: int) -> bool:
        """Whether a run of comments starts here and gives a sentence's id or text."""
        if self.lines[index - 1].startswith("#"):
            return False
        following = (self.lines[i] for i in range(index, len(self.lines)))
        comments = takewhile(lambda line: line.startswith("#"), following)
        return any(_TEXT.prefixmatch(line) or _NAME.prefixmatch(line) for line in comments)

    def _decode_codes(
        self, coded: list[tuple[int, range, str]], report: Report
    ) -> list[Expression]:
        result: dict[int, dict[int, str]] = {}
        for i, words, codes in coded:
            if not words or words.stop > len(self):
                report(self.make_error(i, f"MWE code {quote_value(codes)} is not on a word"))
                continue
            for code in codes.split(";"):
                if not (parts := _CODE.fullmatch(code.strip())):
                    report(
                        self.make_error(
                            i, f"MWE code {quote_value(code)} is not like *, _, 1 or 1:VID"
                        )
                    )
                    continue
                labels = result.setdefault(int(parts[1]), {})
                for word in words:
                    labels[word] = labels.get(word) or collapse_whitespace(parts[2] or "")
        # As in the official scorer, only a label on the first word counts.
        return sorted(Expression(tuple(sorted(x)), x[min(x)]) for x in result.values())


def build_opening_comments(name: object, text: str) -> list[str]:
    """Return the two comments that CUPT requires, for the sentence id `name` and its `text`."""
    return [
        f"# source_sent_id = . . {'_'.join(str(name).split())}",
        f"# text = {' '.join(text.split())}",
    ]


def collapse_whitespace(text: str) -> str:
    """Return `text` stripped, with tabs and line breaks replaced by spaces."""
    return text.strip() if text.isprintable() else " ".join(text.split())


def quote_value(value: str) -> str:
    """Return the `repr` of `value`, truncated for an error message."""
    return repr(value if len(value) <= 40 else value[:40] + "...")


def trim_row(line: str, width: int) -> str:
    """Return `line` without trailing spaces, and without tabs after column `width`."""
    *fields, last = line.split("\t", width - 1)
    return "\t".join([*fields, last.rstrip(" \t")])


def describe_wrong_width(width: int, row: list[str]) -> str:
    return (
        f"expected {width} tab-separated columns, found {len(row)} in {quote_value(' '.join(row))}"
    )
