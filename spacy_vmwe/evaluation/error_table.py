"""The errors of an analysis as TSV."""

from collections.abc import Mapping

from .analysis import CATEGORY, CORRECT, GAP, POS, SEEN, SHAPE, analyse
from .scores import Evaluation
from .tables import format_csv_table

_HEADER = (
    *("system", "sentence", "id", "gold_line", "side", "outcome", "opposite_category"),
    *("positions", "words", "lemmas", "category", "gap", "seen", "pos", "tree_shape", "text"),
)


def format_errors(systems: Mapping[str, Evaluation]) -> str:
    """Return a row for each gold or predicted member set of `systems` that is not correct."""
    rows = []
    for name, evaluation in systems.items():
        for (number, sentence, *_), findings in analyse(evaluation):
            forms = sentence.position_column("FORM")
            rows += [
                [
                    *(name, number + 1, sentence.name, sentence.line, side, outcome),
                    " ".join(opposite),
                    " ".join(str(member + 1) for member in members),
                    " ".join(forms[member] for member in members),
                    lemma,
                    *(" ".join(traits.get(x, ())) for x in (CATEGORY, GAP, SEEN, POS, SHAPE)),
                    sentence.text,
                ]
                for side, members, lemma, outcome, traits, opposite in findings
                if outcome != CORRECT
            ]
    return format_csv_table(_HEADER, rows, delimiter="\t")
