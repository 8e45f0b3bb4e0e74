"""`spacy vmwe evaluate`."""

from typing import Annotated

import typer

from . import print_message, register_command
from .options import AsJson, Gold, Output, Predicted, Train, write_result
lazy from ..evaluation import official, scores
lazy from ..evaluation.pairing import sentences_of
lazy from ..evaluation.signature import build_signature
lazy from ..util.output_policy import check_outputs


@register_command
def evaluate(
    gold: Gold,
    pred: Predicted,
    train: Train = None,
    output: Output = "-",
    as_json: AsJson = False,
    format: Annotated[
        str | None, typer.Option("--from", help="The files' format, if no extension tells it.")
    ] = None,
    diversity: Annotated[
        bool, typer.Option("--diversity", help="Add the diversity of the true positives.")
    ] = False,
    dimsum: Annotated[
        bool, typer.Option("--dimsum", help="Add DiMSUM's exact and link-based scores.")
    ] = False,
) -> None:
    """Score predictions, and print the report of PARSEME's official script."""
    train = train or []
    check_outputs([output], [gold, pred, *train])
    gold_sentences, predicted_sentences, *training = (
        sentences_of(path, format) for path in (gold, pred, *train)
    )
    evaluation = scores.evaluate(gold_sentences, predicted_sentences, training)
    signature = build_signature(gold, [pred], train)
    report = official.format_report(evaluation, diversity=diversity, dimsum=dimsum)
    if as_json:
        data = official.report_data(evaluation, diversity=diversity, dimsum=dimsum)
        write_result({"signature": signature, **data}, output)
    else:
        write_result(report, output)
        print_message(f"Signature: {signature}", err=True)
    if output != "-":
        print_message(report.partition("\n\n")[0], err=True)
    for warning in evaluation.list_warnings():
        print_message(f"Warning: {warning}", err=True)
