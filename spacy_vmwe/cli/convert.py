from typing import Annotated

import typer

from . import print_message, register_command
lazy from ..corpus.convert import convert as convert_corpus


@register_command
def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="A file, or - for standard input.")],
    target: Annotated[str, typer.Argument(metavar="OUT", help="A file, or - for standard output.")],
    source_format: Annotated[str | None, typer.Option("--from", help="Format of IN.")] = None,
    target_format: Annotated[str | None, typer.Option("--to", help="Format of OUT.")] = None,
    trees: Annotated[
        str | None, typer.Option(help="CoNLL-U file of the same words, for lemmas, tags and trees.")
    ] = None,
    categories: Annotated[bool, typer.Option(help="Write the expressions' categories.")] = True,
    lang: Annotated[str, typer.Option(help="Language, for the words and lemmas of jsonl.")] = "xx",
    spans_key: Annotated[str, typer.Option(help="Span group of a DocBin.")] = "vmwe",
    text_field: Annotated[
        str | None, typer.Option(help="The JSON field of IN that the offsets refer to.")
    ] = None,
) -> None:
    """Convert a corpus, and report what the target format cannot represent.

    Formats, by default from the extension: cupt (or .conllup), conllu, parsemetsv, dimsum,
    conllulex (read only), docbin (.spacy), jsonl, and the tag schemes io, bio, biog and gappy.
    """
    summary = convert_corpus(
        source,
        target,
        source_format,
        target_format,
        trees=trees,
        categories=categories,
        lang=lang,
        key=spans_key,
        text_field=text_field,
    )
    print_message(summary, err=True)
