"""Selects the unlabelled sentences from whose labels the small model would learn most."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_vmwe.corpus.deduplication import SentenceSet, normalize_for_deduplication
from spacy_vmwe.spans import read_expressions

from .sampling import has_valid_length
from .sources import Sentence, iter_sentences

MIN_SCORE = 0.1  # The threshold of both models' output. A missing expression scores 0.
DECISION_THRESHOLD = 0.5

type Scores = Mapping[tuple[int, ...], float]


class Candidate(NamedTuple):
    """A sentence, with the priority and the sorted lemmas of its most informative expression."""

    sentence: Sentence
    priority: float
    lemmas: tuple[str, ...]


def index_sentences(
    data_directory: Path, sources: Iterable[str], excluded: SentenceSet
) -> dict[str, Sentence]:
    """Map the normalized text of each eligible sentence of `sources` to the sentence."""
    return {
        normalize_for_deduplication(sentence.text): sentence
        for source in sources
        for sentence in iter_sentences(data_directory, source)
        if has_valid_length(sentence.text) and sentence.text not in excluded
    }


def compute_priority(score: float, teacher_score: float | None) -> float:
    """Return 1 plus the difference if the two scores imply different decisions.

    Otherwise return the larger uncertainty: 1 at `DECISION_THRESHOLD`, and 0 at the scores 0 and 1.
    """
    if teacher_score is None:
        return 1 - 2 * abs(score - DECISION_THRESHOLD)
    if (score >= DECISION_THRESHOLD) != (teacher_score >= DECISION_THRESHOLD):
        return 1 + abs(score - teacher_score)
    return max(compute_priority(score, None), compute_priority(teacher_score, None))


def find_candidates(
    nlp: Language, docs: Iterable[Doc], index: Mapping[str, Sentence]
) -> Iterator[Candidate]:
    """Yield a candidate for each of the parsed `docs` that is in `index` and has an expression.

    `nlp` runs the small model. A Doc that already has a "vmwe" group is the teacher's output.
    """
    pairs = (
        (doc, (sentence, _read_scores(doc) if "vmwe" in doc.spans else None))
        for doc in docs
        if (sentence := index.get(normalize_for_deduplication(doc.text)))
    )
    for doc, (sentence, teacher_scores) in nlp.pipe(pairs, as_tuples=True):
        scores = _read_scores(doc)
        priorities = {
            members: compute_priority(
                scores.get(members, 0.0),
                None if teacher_scores is None else teacher_scores.get(members, 0.0),
            )
            for members in {**scores, **(teacher_scores or {})}
        }
        if priorities:
            members = max(priorities, key=priorities.__getitem__)
            lemmas = tuple(sorted(doc[member].lemma_.lower() for member in members))
            yield Candidate(sentence, priorities[members], lemmas)


def select_sentences(
    candidates: Iterable[Candidate], count: int, repetition_penalty: float = 0.1
) -> list[Sentence]:
    """Return the `count` distinct sentences of highest priority, in descending order.

    A candidate loses `repetition_penalty` for each better one with the same lemmas.
    """
    lemma_counts = Counter[tuple[str, ...]]()
    priorities: dict[Sentence, float] = {}
    for sentence, priority, lemmas in sorted(candidates, key=lambda item: -item.priority):
        if sentence not in priorities:
            priorities[sentence] = priority - repetition_penalty * lemma_counts[lemmas]
            lemma_counts[lemmas] += 1
    return sorted(priorities, key=priorities.__getitem__, reverse=True)[:count]


def _read_scores(doc: Doc) -> Scores:
    return {expression.members: expression.score for expression in read_expressions(doc)}
