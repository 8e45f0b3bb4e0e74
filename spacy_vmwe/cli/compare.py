"""`spacy vmwe compare`."""

from pathlib import Path
from typing import Annotated

import typer

from . import print_message, register_command
from .options import AsJson, Gold, Holm, Output, Train, get_distinct_names, write_result
lazy from ..evaluation import significance
lazy from ..evaluation.signature import build_signature
lazy from ..util.output_policy import check_outputs

_MEASURE_HELP = (
    "A line of the report, such as Tok-based, Unseen-in-train or 'VID: MWE-based R', or all. "
    "Repeatable. The default is MWE-based F."
)


@register_command
def compare(
    systems: Annotated[list[Path], typer.Argument(help="Two or more systems' outputs.")],
    gold: Gold,
    train: Train = None,
    measure: Annotated[list[str] | None, typer.Option(help=_MEASURE_HELP)] = None,
    draws: Annotated[int, typer.Option(help="How many test sets to resample.")] = 10_000,
    seed: Annotated[int, typer.Option(help="The seed of the draws.")] = 0,
    output: Output = "-",
    as_json: AsJson = False,
    holm: Holm = False,
) -> None:
    """Test whether systems differ significantly, with the paired bootstrap."""
    train = train or []
    check_outputs([output], [gold, *systems, *train])
    named = dict(zip(get_distinct_names(systems), systems, strict=True))
    results = significance.compare(
        gold, named, train, measure or ["MWE-based"], draws=draws, seed=seed, holm=holm
    )
    signature = (
        f"{build_signature(gold, systems, train)}|draws:{draws}|seed:{seed}" + "|holm" * holm
    )
    if as_json:
        write_result(
            {"signature": signature, "comparisons": [row._asdict() for row in results]}, output
        )
    else:
        write_result(significance.format_comparisons(results, draws), output)
        print_message(f"Signature: {signature}", err=True)
