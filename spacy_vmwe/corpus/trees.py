"""Repair of the HEAD and DEPREL columns into one well-formed tree."""

from collections import Counter

from .sentence import Sentence

MISSING = ("_", "-", "")

NO_TREE = "sentences without a tree"
EXTRA_ROOT = "further roots attached to the first"
BAD_HEAD = "missing or impossible heads attached to the root"
CYCLE = "cycles cut and attached to the root"
NO_RELATION = "missing relations set to dep"


def has_tree(sentence: Sentence) -> bool:
    """Return whether `sentence` has a head for any word, and its heads are not placeholders."""
    return has_heads(sentence) and not _is_placeholder_tree(sentence)


def has_heads(sentence: Sentence) -> bool:
    """Return whether any word of `sentence` has a HEAD value."""
    return any(head not in MISSING for head in sentence.column("HEAD"))


def _is_placeholder_tree(sentence: Sentence) -> bool:
    """Tools without a parser write no DEPREL, and for HEAD either 0 or the previous word's ID."""
    if any(relation not in MISSING for relation in sentence.column("DEPREL")):
        return False
    heads = sentence.column("HEAD")
    return set(heads) <= {"0", *MISSING} or heads == ["0", *sentence.column("ID")[:-1]]


def read_tree(
    sentence: Sentence, repairs: Counter[str] | None = None
) -> tuple[list[int], list[str]]:
    """Return the 0-based head and the relation of each word. The single root is its own head.

    Each repair is counted in `repairs`.
    """
    size = len(sentence)
    relations = ["dep" if name in MISSING else name for name in sentence.column("DEPREL")]
    if not has_tree(sentence):
        heads, counts = [0] * size, Counter({NO_TREE: 1})
    else:
        heads, counts = _repair_heads(parse_heads(sentence))
        counts[NO_RELATION] = sum(name in MISSING for name in sentence.column("DEPREL"))
    if repairs is not None:
        repairs.update(+counts)
    return heads, relations


def parse_heads(sentence: Sentence) -> list[int | None]:
    """Return the 0-based head of each word, or None if its HEAD is missing or invalid.

    Where IDs restart inside a sentence, a HEAD refers to a word of the same run of IDs.
    """
    runs, previous = [], 0
    run: dict[str, int] = {}
    for word, name in enumerate(sentence.column("ID")):
        if int(name) <= previous:
            run = {}
        run[name], previous = word, int(name)
        runs.append(run)
    return [
        word if head == "0" else None if run.get(head) == word else run.get(head)
        for word, (head, run) in enumerate(zip(sentence.column("HEAD"), runs, strict=True))
    ]


def find_cycle_entries(heads: list[int]) -> list[int]:
    """Return the index of one word of each cycle in `heads`."""
    reached_from = [-1] * len(heads)
    entries = []
    for start in range(len(heads)):
        word = start
        while reached_from[word] < 0:
            reached_from[word] = start
            word = heads[word]
        if reached_from[word] == start and heads[word] != word:
            entries.append(word)
    return entries


def _repair_heads(parsed_heads: list[int | None]) -> tuple[list[int], Counter[str]]:
    heads = [word if head is None else head for word, head in enumerate(parsed_heads)]
    roots = [word for word, head in enumerate(parsed_heads) if head == word]
    headless = [word for word, head in enumerate(parsed_heads) if head is None]
    cycle_entries = find_cycle_entries(heads)
    tops = roots + headless + cycle_entries
    for word in tops:
        heads[word] = tops[0]
    return heads, Counter(
        {EXTRA_ROOT: len(roots[1:]), BAD_HEAD: len(headless), CYCLE: len(cycle_entries)}
    )
