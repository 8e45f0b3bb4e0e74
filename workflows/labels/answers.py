"""The answer format, in which a labeller names the members of each expression by their words.

    17 VPC.full gave up; ?VID took toll

A line holds a sentence's number and its expressions. `?` marks a debatable expression, and
`word#2` selects the second occurrence of a word. An unlisted sentence has no expression.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, product

from spacy_vmwe.errors import VmweError

from .sources import Sentence
from .standoff import Label, LabelledSentence

CATEGORY_ABBREVIATIONS = {
    "V": "VID",
    "L": "LVC.full",
    "C": "LVC.cause",
    "P": "VPC.full",
    "S": "VPC.semi",
    "R": "IRV",
    "A": "IAV",
    "M": "MVC",
}
_WORD = re.compile(r"\w+")
_MEMBER = re.compile(r"(\w+)(?:#([1-9]\d*))?")


def parse_answers(lines: Iterable[str], sentences: Sequence[Sentence]) -> list[LabelledSentence]:
    """Return all `sentences`, numbered from 1, with the expressions that `lines` list for them.

    Raises one `VmweError` that lists every answer that cannot be resolved.
    """
    labels: list[set[Label]] = [set() for _ in sentences]
    errors = []
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        number, _, answers = line.strip().partition(" ")
        if not number.isdecimal() or not 1 <= int(number) <= len(sentences):
            errors.append(
                f"line {line_number}: expected a sentence number from 1 to {len(sentences)}, "
                f"got {number!r}"
            )
            continue
        text = sentences[int(number) - 1].text
        for answer in filter(None, map(str.strip, answers.split(";"))):
            try:
                labels[int(number) - 1].add(resolve_answer(answer, text))
            except VmweError as error:
                errors.append(f"line {line_number}: {number} {answer}: {error}\n    {text}")
    if errors:
        raise VmweError("\n".join(errors))
    return [
        LabelledSentence(sentence, tuple(sorted(sentence_labels)))
        for sentence, sentence_labels in zip(sentences, labels, strict=True)
    ]


def resolve_answer(answer: str, text: str) -> Label:
    """Return the label that `answer`, a category and members in sentence order, denotes in `text`.

    A repeated word needs no `#N` if only one choice is in order, or only one is contiguous.
    """
    code, *members = answer.split()
    category = code.removeprefix("?")
    category = CATEGORY_ABBREVIATIONS.get(category, category)
    if category not in CATEGORY_ABBREVIATIONS.values():
        raise VmweError(f"unknown category {category!r}")
    if not members:
        raise VmweError("no members")
    words = list(_WORD.finditer(text))
    forms = [word[0].casefold() for word in words]
    choices = [
        indices
        for indices in product(*(_find_occurrences(member, forms) for member in members))
        if all(left < right for left, right in pairwise(indices))
    ]
    if not choices:
        raise VmweError("the members are not in sentence order")
    if len(choices) > 1:
        choices = [indices for indices in choices if indices[-1] - indices[0] == len(indices) - 1]
    if len(choices) != 1:
        raise VmweError("ambiguous: select the occurrence of each repeated word with #N")
    offsets = tuple(words[index].span() for index in choices[0])
    return Label(offsets, category, code.startswith("?"))


def _find_occurrences(member: str, forms: Sequence[str]) -> list[int]:
    if not (match := _MEMBER.fullmatch(member)):
        raise VmweError(f"expected WORD or WORD#N without punctuation, got {member!r}")
    indices = [index for index, form in enumerate(forms) if form == match[1].casefold()]
    if match[2]:
        indices = indices[int(match[2]) - 1 : int(match[2])]
    if not indices:
        raise VmweError(f"{member!r} is not in the sentence")
    return indices
