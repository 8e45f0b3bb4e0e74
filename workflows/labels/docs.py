"""Standoff labels as span groups on a host's parse."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans

from .standoff import Label, LabelledSentence

UNKNOWN_KEY = "vmwe_unknown"
DEBATABLE_KEY = "vmwe_debatable"


def annotate_doc(doc: Doc, labels: Iterable[Label]) -> Doc:
    """Write `labels`, whose offsets refer to `doc.text`, to three span groups, and return `doc`.

    "vmwe" holds the certain expressions. "vmwe_debatable" holds the debatable ones, for scoring.
    "vmwe_unknown" holds an unlabelled span for each member of a debatable one, for training.
    """
    certain, debatable = set[Expression](), set[Expression]()
    for label in labels:
        members = {
            token.i
            for start, end in label.offsets
            for token in doc.char_span(start, end, alignment_mode="expand") or ()
        }
        expression = Expression(tuple(sorted(members)), label.category)
        (debatable if label.debatable else certain).add(expression)
    write_spans(doc, certain)
    write_spans(doc, debatable, DEBATABLE_KEY)
    unknown = {index for expression in debatable for index in expression.members}
    doc.spans[UNKNOWN_KEY] = [doc[index : index + 1] for index in sorted(unknown)]
    return doc


def parse_sentences(host: Language, sentences: Iterable[LabelledSentence]) -> Iterator[Doc]:
    """Yield one annotated Doc for each of `sentences`, parsed from its raw text by `host`."""
    pairs = ((labelled.text, labelled.labels) for labelled in sentences)
    for doc, labels in host.pipe(pairs, as_tuples=True):
        yield annotate_doc(doc, labels)
