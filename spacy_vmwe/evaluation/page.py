"""The error analysis as one HTML page that loads nothing from elsewhere."""

import unicodedata
from collections import Counter, defaultdict
from typing import Any
from urllib.parse import urlencode

import jinja2

from . import analysis
from .analysis import (
    CORRECT,
    GOLD,
    MISSED,
    PARTIAL,
    PREDICTED,
    SPURIOUS,
    WRONG_CATEGORY,
    Finding,
    OutcomeCounts,
)
from .counts import Counts
from .official import format_report
from .pairing import Pair
from .scores import TOKEN_BASED, Evaluation

OUTCOMES = (CORRECT, WRONG_CATEGORY, PARTIAL, MISSED, SPURIOUS)
PLOTTED_ROWS = 12
LISTED_EXPRESSIONS = 12

_VERSUS = "versus"
# By whether the gold, the first system and the second system have a member set.
_AGREEMENTS = {
    (True, True, True): "correct in both",
    (True, True, False): "correct only in A",
    (True, False, True): "correct only in B",
    (True, False, False): "missed by both",
    (False, True, True): "wrong in both",
    (False, True, False): "wrong only in A",
    (False, False, True): "wrong only in B",
}


def render_page(
    evaluation: Evaluation,
    title: str = "Error analysis",
    signature: str = "",
    versus: Evaluation | None = None,
    names: tuple[str, str] = ("A", "B"),
) -> str:
    """Return the page for `evaluation`.

    `versus` is a second system on the same gold, to show beside it. `names` labels the two.
    """
    analysed = analysis.analyse(evaluation)
    findings = [*sentence_findings for _, sentence_findings in analysed]
    overall = OutcomeCounts()
    for finding in findings:
        overall.outcomes[finding.side][finding.outcome] += 1
    sentences = {pair.number: _build_sentence_data(pair, items) for pair, items in analysed}
    agreements = _add_second_system(sentences, versus) if versus else None
    confusions = analysis.count_confusions(findings)
    categories = sorted({*pair for pair in confusions} - {analysis.NO_MATCH})
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda fraction: f"{100 * fraction:.1f}"
    environment.filters["number"] = "{:,}".format
    environment.filters["link"] = lambda filters: "#" + urlencode({"outcome": "", **filters})
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template("report.html").render(
        title=title,
        signature=signature,
        evaluation=evaluation,
        headlines=_get_headlines(evaluation),
        outcomes=OUTCOMES,
        overall=overall,
        plots={
            heading: _build_plot(heading, counts_by_value)
            for heading, counts_by_value in analysis.count_by_trait(findings).items()
        },
        plotted_rows=PLOTTED_ROWS,
        errors={
            x: _list_frequent(findings, x) for x in (MISSED, SPURIOUS, PARTIAL, WRONG_CATEGORY)
        },
        sentences=[sentences[number] for number in sorted(sentences)],
        confusions=confusions,
        categories=[*categories, analysis.NO_MATCH],
        names=names,
        agreements=agreements,
        versus_headlines=_get_headlines(versus) if versus else None,
        official=format_report(evaluation, diversity=True),
    )


def _get_headlines(evaluation: Evaluation) -> dict[str, Counts]:
    headlines = {
        "MWE-based": evaluation.counts(),
        "Token-based": evaluation.counts(measure=TOKEN_BASED),
        "Discontinuous": evaluation.counts("Discontinuous"),
    }
    if evaluation.has_training:
        headlines["Unseen in training"] = evaluation.counts("Unseen-in-train")
    return headlines


def _add_second_system(sentences: dict[int, dict[str, Any]], versus: Evaluation) -> dict[str, int]:
    """Add the predictions of `versus` to `sentences`, and an `agreement` to every finding.

    Return how many member sets have each agreement.
    """
    for pair, findings in analysis.analyse(versus):
        data = sentences.setdefault(pair.number, _build_sentence_data(pair, []))
        data["findings"] += [x._asdict() | {"side": _VERSUS} for x in findings if x.side != GOLD]
    counts = dict.fromkeys(_AGREEMENTS.values(), 0)
    for data in sentences.values():
        sides = defaultdict(set)
        for finding in data["findings"]:
            sides[finding["members"]].add(finding["side"])
        agreements = {
            members: _AGREEMENTS[GOLD in present, PREDICTED in present, _VERSUS in present]
            for members, present in sides.items()
        }
        for agreement in agreements.values():
            counts[agreement] += 1
        for finding in data["findings"]:
            finding["agreement"] = agreements[finding["members"]]
    return counts


def _build_plot(heading: str, counts_by_value: dict[str, OutcomeCounts]) -> list[dict[str, Any]]:
    """Return the rows of one plot, in their natural order or else by descending frequency."""
    correct = [CORRECT] if heading == analysis.CATEGORY else [CORRECT, WRONG_CATEGORY]
    counts = {value: outcomes.get_counts(correct) for value, outcomes in counts_by_value.items()}
    order = {analysis.GAP: analysis.GAPS, analysis.SEEN: analysis.FAMILIARITIES}.get(heading) or (
        sorted(counts, key=lambda value: (-counts[value].gold, -counts[value].predicted, value))
    )
    return [
        {"value": x, "outcome_counts": counts_by_value[x], "counts": counts[x]}
        for x in order
        if x in counts
    ]


def _list_frequent(findings: list[Finding], outcome: str) -> dict[str, Any]:
    side = PREDICTED if outcome == SPURIOUS else GOLD
    lemmas = Counter(x.lemma for x in findings if (x.side, x.outcome) == (side, outcome))
    return {"total": lemmas.total(), "top": lemmas.most_common(LISTED_EXPRESSIONS)}


def _build_sentence_data(pair: Pair, findings: list[Finding]) -> dict[str, Any]:
    words = pair.sentence.position_column("FORM")
    return {
        "number": pair.number + 1,
        "name": pair.sentence.name,
        "line": pair.sentence.line,
        "direction": _detect_direction("".join(words)),
        "words": words,
        "findings": [finding._asdict() for finding in findings],
    }


def _detect_direction(text: str) -> str:
    """By the majority of letters: a Hebrew sentence may well begin with a Latin name."""
    classes = Counter(() if text.isascii() else map(unicodedata.bidirectional, text))
    return "rtl" if classes["R"] + classes["AL"] > classes["L"] else "ltr"
