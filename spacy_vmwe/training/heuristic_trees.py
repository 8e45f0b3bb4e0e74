"""Substitute trees for a corpus that has no syntax, built from word order and UPOS."""

from bisect import bisect
from itertools import accumulate

from ..corpus.sentence import Sentence

DESCRIPTION = "each word is attached to the nearest verb, or to the previous word if there is none"

_CLAUSE_BOUNDARY_TAGS = ("PUNCT", "CCONJ", "SCONJ", "CONJ")
_CLAUSE_BOUNDARY_DISTANCE = 5
_MAX_LABELLED_DISTANCE = 4


def add_heuristic_tree(sentence: Sentence) -> Sentence:
    """Return a copy of `sentence` with HEAD and DEPREL as `DESCRIPTION` says.

    DEPREL holds the direction and the length of the arc, such as `left:2`.
    """
    sentence = sentence.with_columns(tuple(dict.fromkeys([*sentence.columns, "HEAD", "DEPREL"])))
    head_column, relation_column = map(sentence.columns.index, ("HEAD", "DEPREL"))
    ids, lines = sentence.column("ID"), list(sentence.lines)
    for word, head in enumerate(_compute_heads(sentence.column("UPOS"))):
        row = lines[sentence.word_lines[word]].split("\t")
        distance = min(abs(word - head), _MAX_LABELLED_DISTANCE)
        relation = f"{'left' if word < head else 'right'}:{distance}"
        row[head_column], row[relation_column] = (
            (ids[head], relation) if distance else ("0", "root")
        )
        lines[sentence.word_lines[word]] = "\t".join(row)
    return Sentence(sentence.columns, lines, sentence.path, sentence.line)


def _compute_heads(tags: list[str]) -> list[int]:
    """Return each word's head index. The root heads itself, and a verb heads the next verb."""
    verbs = [index for index, tag in enumerate(tags) if tag == "VERB"] or list(range(len(tags)))
    widths = (1 + _CLAUSE_BOUNDARY_DISTANCE * (tag in _CLAUSE_BOUNDARY_TAGS) for tag in tags)
    offsets = list(accumulate(widths))
    heads = []
    for word, offset in enumerate(offsets):
        following = bisect(verbs, word)
        candidates = verbs[max(following - 1, 0) : following + 1]
        if candidates[0] == word:
            heads.append(verbs[max(following - 2, 0)])
        else:
            heads.append(min(candidates, key=lambda verb: abs(offsets[verb] - offset)))
    return heads
