"""Checks for errors that do not prevent a sentence from being read."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .categories import NOT_MWE, is_official_category
from .docs import is_unknown_upos
from .sentence import MWE, Sentence, quote_value
from .trees import MISSING, find_cycle_entries, has_heads, has_tree, parse_heads


class Finding(NamedTuple):
    """`line` is an index into the sentence's lines. The severity is error or warning."""

    line: int
    severity: str
    message: str


def check_sentence(sentence: Sentence, *, cupt: bool) -> Iterator[Finding]:
    """Yield the findings for `sentence`. `cupt` adds the rules of the official CUPT validators."""
    yield from _check_ids(sentence)
    yield from _check_words(sentence, "error" if cupt else "warning")
    yield from _check_expressions(sentence)
    if has_tree(sentence):
        yield from _check_tree(sentence)
    elif has_heads(sentence):
        message = "placeholder tree (no DEPREL, and HEAD is 0 or the previous ID): unparsed"
        yield Finding(sentence.word_lines[0], "warning", message)
    if cupt:
        yield from _check_comments(sentence)
        yield from _check_codes(sentence)


def _check_ids(sentence: Sentence) -> Iterator[Finding]:
    ids, previous = [int(name) for name in sentence.column("ID")], 0
    for index, number in zip(sentence.word_lines, ids, strict=True):
        if number != previous + 1:
            yield Finding(index, "error", f"ID {number} where {previous + 1} is due")
        previous = number
    ranges = sentence.range_lines
    names, previous_end = sentence.get_values("ID", list(ranges)), 0
    for (index, words), name in zip(ranges.items(), names, strict=True):
        if name != f"{ids[words[0]]}-{ids[words[-1]]}" or words.start < previous_end:
            yield Finding(index, "error", f"range {name} does not stand just above its own words")
        previous_end = words.stop


def _check_words(sentence: Sentence, empty_severity: str) -> Iterator[Finding]:
    for index in sentence.word_lines:
        row = sentence.lines[index].split("\t")
        for name, value in zip(sentence.columns, row, strict=True):
            if not value:
                yield Finding(
                    index, empty_severity, f"{name} is empty; a missing value is written _"
                )
            elif value != value.strip():
                yield Finding(index, "warning", f"{name} {quote_value(value)} has space around it")
    tags = sentence.column("UPOS")
    if unknown := [word for word, tag in enumerate(tags) if is_unknown_upos(tag)]:
        message = f"UPOS {quote_value(tags[unknown[0]])} is not a Universal Dependencies tag"
        yield _summarize_words(sentence, unknown, message)


def _check_tree(sentence: Sentence) -> Iterator[Finding]:
    heads, written = parse_heads(sentence), sentence.column("HEAD")
    for word, head in enumerate(heads):
        if head is None and written[word] not in MISSING:
            message = f"HEAD {quote_value(written[word])} is not another word of the sentence"
            yield Finding(sentence.word_lines[word], "error", message)
    for word in find_cycle_entries(
        [word if head is None else head for word, head in enumerate(heads)]
    ):
        yield Finding(
            sentence.word_lines[word], "error", "the heads form a cycle through this word"
        )
    if headless := [word for word, head in enumerate(written) if head in MISSING]:
        yield _summarize_words(sentence, headless, "no HEAD")
    if extra_roots := [word for word, head in enumerate(heads) if head == word][1:]:
        yield _summarize_words(sentence, extra_roots, "a further root")


def _check_expressions(sentence: Sentence) -> Iterator[Finding]:
    for members, count in Counter(e.members for e in sentence.expressions).items():
        if count > 1:
            message = f"the same words are annotated {count} times"
            yield Finding(sentence.word_lines[members[0]], "warning", message)
    if sentence.expressions and set(lemmas := sentence.column("LEMMA")) != {"_"}:
        words = sorted({*e.members for e in sentence.expressions})
        if without_lemma := [word for word in words if lemmas[word] == "_"]:
            yield _summarize_words(sentence, without_lemma, "no LEMMA on a word of an expression")


def _check_comments(sentence: Sentence) -> Iterator[Finding]:
    source_ids = sentence.source_ids
    if not source_ids:
        yield Finding(0, "error", "no # source_sent_id comment")
    elif len(source_ids) > 1:
        yield Finding(0, "error", f"{len(source_ids)} # source_sent_id comments; expected one")
    elif len(source_ids[0].split()) != 3:
        actual = quote_value(source_ids[0])
        yield Finding(0, "error", f"source_sent_id {actual} is not URI PATH ID (. if unknown)")
    if not sentence.text_comment:
        yield Finding(0, "error", "no # text comment")
    elif "".join(sentence.text_comment.split()) != join_surface_forms(sentence):
        yield Finding(0, "warning", "# text differs from the forms by more than spacing")


def _check_codes(sentence: Sentence) -> Iterator[Finding]:
    codes = sentence.column(MWE)
    if set(codes) == {"_"}:
        return
    if blind := [word for word, code in enumerate(codes) if code == "_"]:
        message = "_ for the MWE code in an annotated sentence; a word in no expression has *"
        yield _summarize_words(sentence, blind, message)._replace(severity="error")
    others = [*sentence.range_lines, *sentence.empty_node_lines]
    for index, code in zip(others, sentence.get_values(MWE, others), strict=True):
        if code != "*":
            severity = "error" if code == "_" else "warning"
            yield Finding(index, severity, "a range or an empty node should have * as MWE code")
    started: set[str] = set()
    for index, cell in zip(sentence.word_lines, codes, strict=True):
        for number, _, category in (code.strip().partition(":") for code in cell.split(";")):
            if number.isdigit() and number in started and category:
                yield Finding(index, "error", f"expression {number} has a category past its start")
            elif number.isdigit() and number not in started and not category:
                yield Finding(index, "error", f"expression {number} starts without a category")
            elif category == NOT_MWE:
                yield Finding(index, "warning", f"{NOT_MWE} marks no expression, and is ignored")
            elif category and not is_official_category(category):
                yield Finding(index, "error", f"{quote_value(category)} is not a PARSEME category")
            started.add(number)


def join_surface_forms(sentence: Sentence) -> str:
    """Return the concatenated surface forms of `sentence`, without whitespace."""
    return "".join("".join(token.form for token in sentence.surface).split())


def _summarize_words(sentence: Sentence, words: list[int], message: str) -> Finding:
    """Return one warning for all the `words` of `sentence` to which `message` applies."""
    more = f" (and {len(words) - 1} more in this sentence)" if words[1:] else ""
    return Finding(sentence.word_lines[words[0]], "warning", message + more)
