"""Reports a model's scores on prepared sets: `python -m workflows.bundled.real_text --help`."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, cast

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_vmwe.corpus.docbin import read_docs
from spacy_vmwe.pipeline.component import VmweTree
from spacy_vmwe.spans import read_expressions
from spacy_vmwe.tagging.strings import tag_text

from ..host import Host
from ..measure import score_predictions
from .scoring import ExpressionsByDoc, count_tagged_uses, find_errors

# The error report counts a missed expression with this score or more as a candidate.
_MIN_CANDIDATE_SCORE = 0.05


def report_scores(
    language: str,
    sets: Annotated[Path, typer.Argument(help="A directory of DocBins, such as BUILD/en/dev.")],
    component: Annotated[str, typer.Option(help="The factory to measure.")] = "vmwe_tree",
    weights: Annotated[Path | None, typer.Option(help="Weights, if not the bundled ones.")] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Score these DocBins, named and ordered like SETS.")
    ] = None,
    threshold: Annotated[float | None, typer.Option(help="Default: the model's, or 0.")] = None,
    host: Annotated[str | None, typer.Option(help="Parse the texts with this pipeline.")] = None,
    only: Annotated[str, typer.Option(help="A glob pattern for the sets' names.")] = "*",
    errors: Annotated[bool, typer.Option(help="List each error, by class.")] = False,
    cases: Annotated[Path | None, typer.Option(help="A TSV of cases. Needs --host.")] = None,
) -> None:
    """Print P, R, F, precision by score and the tagged idiom uses for each set in SETS."""
    nlp = spacy.blank(language)
    if predictions is None:
        pipe = _add_component(nlp, component, weights, threshold)
    for path in sorted(sets.glob(f"{only}.spacy")):
        docs = list(read_docs(path, nlp.vocab))
        if host:
            parses = Host(host, nlp.vocab, sets.parent / "cache").parse_texts(d.text for d in docs)
            docs = [_copy_groups(*pair) for pair in zip(docs, parses, strict=True)]
        if predictions:
            scored = [read_expressions(d) for d in read_docs(predictions / path.name, nlp.vocab)]
            predicted = [[e for e in in_doc if e.score >= (threshold or 0)] for in_doc in scored]
        else:
            scored = predicted = pipe.predict(docs)
        print(f"{path.stem}: {format_scores(docs, predicted)}")
        if errors:
            if not predictions:
                scored = pipe.predict(docs, _MIN_CANDIDATE_SCORE)
                threshold = pipe.cfg["threshold"] if threshold is None else threshold
            _print_errors(docs, scored, threshold or 0)
    if cases and host:
        parser = spacy.load(host, exclude=["ner"])
        _add_component(parser, component, weights, threshold)
        _print_failed_cases(cases, language, parser)


def format_scores(docs: Sequence[Doc], predicted: ExpressionsByDoc) -> str:
    """Return one line of scores for `predicted`, which has the expressions of each of `docs`."""
    uses = count_tagged_uses(docs, predicted)
    parts = [f"{label} {tagged / n:.1%} of {n}" for label, (tagged, n) in uses.items()]
    if (s := score_predictions(docs, predicted, "", "")).expression_count:
        parts.append(f"P {s.precision:.1%} R {s.recall:.1%} F {s.f:.1%} of {s.expression_count}")
        parts += [f"{band}: {correct}/{n}" for band, (correct, n) in s.bands.items()]
    return "; ".join(parts)


def _add_component(
    nlp: Language, factory: str, weights: Path | None, threshold: float | None
) -> VmweTree:
    pipe = cast(VmweTree, nlp.add_pipe(factory, config={"threshold": threshold}))
    if weights:
        pipe.from_disk(weights)
    return pipe


def _copy_groups(source: Doc, target: Doc) -> Doc:
    if len(source) != len(target):
        raise typer.BadParameter(f"--host splits {source.text!r} into other tokens; use --only")
    for key, group in source.spans.items():
        target.spans[key] = group.copy(doc=target)
    return target


def _print_errors(docs: Sequence[Doc], scored: ExpressionsByDoc, threshold: float) -> None:
    errors = sorted(find_errors(docs, scored, threshold), key=lambda error: error.cause)
    for cause, (members, category, score), doc in errors:
        text = "".join(f"[{t}]{t.whitespace_}" if t.i in members else t.text_with_ws for t in doc)
        print(f"  {cause}\t{category}\t{score:.2f}\t{text}")


def _print_failed_cases(path: Path, language: str, nlp: Language) -> None:
    with path.open(encoding="utf-8", newline="") as stream:
        rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        selected = [row for row in rows if row["language"] == language]
    failure_count = 0
    for row in selected:
        doc = tag_text(nlp, row["text"].replace("\\n", "\n"))
        actual = sorted(span._.vmwe_lemma for span in doc.spans["vmwe"])
        if actual != sorted(filter(None, row["expected_lemmas"].split("|"))):
            failure_count += 1
            print(f"  {row['kind']}: expected {row['expected_lemmas']!r}, got {actual}")
    print(f"cases: {len(selected) - failure_count} of {len(selected)} pass")


if __name__ == "__main__":
    typer.run(report_scores)
