"""The nine columns of DiMSUM. Its supersenses are stored in MISC, as `Supersense=v.motion`."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

from conllu.parser import parse_dict_value

from ..errors import InputError
from ..expression import Expression
from ..util.textio import StrPath
from .blocks import read_table
from .schemes import decode_file_tags, encode_tags, select_representable
from .sentence import Report, Sentence, build_opening_comments, quote_value, raise_error

_COLUMNS = ("OFFSET", "FORM", "LEMMA", "POS", "TAG", "PARENT", "STRENGTH", "SUPERSENSE", "ID")


def read_dimsum(path: StrPath, report: Report = raise_error) -> Iterator[Sentence]:
    """Yield the sentences of the DiMSUM file `path`. See `Sentence` for `report`."""
    return read_table(path, _COLUMNS, partial(_parse_sentence, path), report)


def _parse_sentence(path: StrPath, start: int, rows: list[list[str]]) -> Sentence:
    offsets, forms, lemmas, pos, tags, parents, _, senses, names = zip(*rows, strict=True)
    expressions = decode_file_tags(tags, "gappy", path, start)
    for word, parent in enumerate(_get_parent_offsets(expressions, len(rows))):
        if offsets[word] != str(word + 1):
            raise InputError(
                path, start + word, f"offset {quote_value(offsets[word])} is not {word + 1}"
            )
        if (parents[word] or "0") != parent:
            message = f"the tags imply parent offset {parent}, not {quote_value(parents[word])}"
            raise InputError(path, start + word, message)
    misc = [sense and f"Supersense={sense}" for sense in senses]
    values = {"FORM": forms, "LEMMA": lemmas, "UPOS": pos, "MISC": misc}
    comments = build_opening_comments(names[0] or f"line-{start}", " ".join(forms))
    sentence = Sentence.from_columns(values, comments, path, start)
    return sentence.with_expressions(expressions)


def _get_parent_offsets(expressions: Iterable[Expression], size: int) -> list[str]:
    """For each word, the offset of its expression's previous word, or 0."""
    parents = ["0"] * size
    for expression in expressions:
        for previous, word in pairwise(expression.members):
            parents[word] = str(previous + 1)
    return parents


def format_dimsum(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Yield the DiMSUM text of each sentence."""
    for number, sentence in enumerate(sentences, 1):
        kept = select_representable(sentence.expressions, "gappy")
        tags, parents = (
            encode_tags(kept, len(sentence), "gappy"),
            _get_parent_offsets(kept, len(sentence)),
        )
        name = " ".join(sentence.name.split()) or str(number)
        columns = map(sentence.column, ("FORM", "LEMMA", "UPOS", "MISC"))
        rows = []
        for word, (form, lemma, pos, misc) in enumerate(zip(*columns, strict=True)):
            lemma = form.lower() if lemma == "_" else lemma
            # Only an expression's first word may have a supersense.
            sense = parents[word] == "0" and (parse_dict_value(misc) or {}).get("Supersense")
            row = [str(word + 1), form, lemma, pos, tags[word][0], parents[word], "", sense or ""]
            rows.append("\t".join([*row, name]) + "\n")
        yield "".join(rows) + "\n"
