"""Turns the teacher's scored predictions into partial annotation."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from spacy_vmwe.spans import read_expressions, write_spans

MIN_TEACHER_SCORE = 0.8


def convert_teacher_labels(docs: Iterable[Doc]) -> Iterator[Doc]:
    """Keep expressions that score `MIN_TEACHER_SCORE` or more; mark the others' words unknown."""
    for doc in docs:
        expressions = read_expressions(doc)
        confident = [e._replace(score=1.0) for e in expressions if e.score >= MIN_TEACHER_SCORE]
        unknown = {i for e in expressions if e.score < MIN_TEACHER_SCORE for i in e.members}
        write_spans(doc, confident)
        if unknown:
            doc.spans["vmwe_unknown"] = [doc[i : i + 1] for i in sorted(unknown)]
        yield doc
