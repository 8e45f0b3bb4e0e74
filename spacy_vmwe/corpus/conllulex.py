"""STREUSLE's format (4.x), of which we read the tree and the strong verbal expressions."""

import re
from collections.abc import Iterator

from ..expression import Expression
from ..util.textio import StrPath
from .blocks import read_blocks
from .sentence import CONLLU_COLUMNS, Report, Sentence, quote_value, raise_error

_LEXICAL = ("SMWE", "LEXCAT", "LEXLEMMA", "SS", "SS2", "WMWE", "WCAT", "WLEMMA", "LEXTAG")
_POSITION = re.compile(r"([0-9]+):[0-9]+")


def read_conllulex(path: StrPath, report: Report = raise_error) -> Iterator[Sentence]:
    """Yield the sentences of the conllulex file `path`. See `Sentence` for `report`."""
    for start, lines in read_blocks(path):
        sentence = Sentence((*CONLLU_COLUMNS, *_LEXICAL), lines, path, start, report)
        if len(sentence):
            expressions = list(_read_verbal_groups(sentence, report))
            yield sentence.with_columns(CONLLU_COLUMNS).with_expressions(expressions)


def _read_verbal_groups(sentence: Sentence, report: Report) -> Iterator[Expression]:
    groups: dict[str, list[int]] = {}
    for word, position in enumerate(sentence.column("SMWE")):
        if parts := _POSITION.fullmatch(position):
            groups.setdefault(parts[1], []).append(word)
        elif position != "_":
            report(
                sentence.make_error(
                    sentence.word_lines[word], f"SMWE {quote_value(position)} is not like 1:2"
                )
            )
    categories = sentence.column("LEXCAT")
    for members in groups.values():
        if categories[members[0]].startswith("V."):
            yield Expression(tuple(members), categories[members[0]].removeprefix("V."))
