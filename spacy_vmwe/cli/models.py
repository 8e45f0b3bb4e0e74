"""`spacy vmwe models`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from ..errors import VmweError
from . import print_message, register_command
lazy from ..evaluation.bundled_cards import format_card, format_overview
lazy from ..pipeline.expression_list import list_expressions
lazy from ..pipeline.manifests import get_manifest, list_manifests

_NAME_HELP = "A language code, or an adapter such as trf-xx. Default: all models."


@register_command
def models(
    name: Annotated[str | None, typer.Argument(help=_NAME_HELP)] = None,
    lexicon: Annotated[bool, typer.Option("--lexicon", help="List the model's lexicon.")] = False,
    search: Annotated[str, typer.Option(help="List the expressions that have these words.")] = "",
    category: Annotated[str, typer.Option(help="List the expressions of this category.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show the bundled models with their languages, trees, scores and terms, or a lexicon."""
    if lexicon or search or category:
        if name is None:
            raise VmweError("listing a lexicon needs a model name: spacy vmwe models en --lexicon")
        expressions = list_expressions(name, search, category)
        if as_json:
            lines = [json.dumps([e._asdict() for e in expressions], ensure_ascii=False)]
        else:
            lines = ["lemma\tcategory\toccurrences", *("\t".join(map(str, e)) for e in expressions)]
        print_message("\n".join(lines))
    elif as_json:
        values = asdict(get_manifest(name)) if name else list(map(asdict, list_manifests()))
        print_message(json.dumps(values, indent=2, ensure_ascii=False))
    else:
        text = format_card(get_manifest(name)) if name else format_overview(list_manifests())
        print_message(text.rstrip())
