"""`spacy vmwe tag`."""

import os
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option
lazy from tqdm import tqdm

from ..errors import VmweError
from . import Force, print_message, register_command
lazy from ..tagging.directory import Outcome, tag_directory
lazy from ..tagging.job import tag_file
lazy from ..tagging.merging import tag_into_one_file
lazy from ..tagging.outputs import OUTPUTS, get_output_format
lazy from ..tagging.pipeline import Pipeline
lazy from ..tagging.settings import Settings
lazy from ..util.executors import open_executor
lazy from ..util.files import is_stream
lazy from ..util.terminal import escape_control_characters, is_terminal
lazy from ..util.textio import get_extension

_SOURCES = typer.Argument(metavar="INPUT...", help="Files, directories, or - for standard input.")
_MODEL = Option("--model", "-m", help="A pipeline's name or directory, or blank:LANG.")
_OUTPUT = Option("--output", "-o", help="A file, a directory, or - for standard output.")
_FROM = Option(
    "--from", help="text, jsonl, csv, tsv, markdown, html, srt, vtt, conllu, cupt or docbin."
)
_TO = Option("--to", help="jsonl, cupt, docbin, html, text, or a table of occurrences: csv, tsv.")
_FREQUENCIES = Option("--frequencies", help="Write only a frequency list of the expressions.")
_REPARSE = Option("--reparse", help="Parse the raw text even if the input has trees.")
_PREFER_PARSER = Option("--prefer-parser", help="As --reparse, but only if there is a parser.")
_LINES = Option("--lines/--paragraphs", help="Every line break ends a text, or only empty lines.")
_TRANSFORMER = Option("--transformer", help="Add vmwe_tree_trf in place of vmwe_tree.")
_LEXICON_ONLY = Option("--lexicon-only", help="Find only the entries of --add, with no weights.")
_NESTED = Option(help="Report an expression that lies within another. By default, yes.")
_SKIP_INVALID = Option("--skip-invalid", help="Skip and count invalid records, rows and cues.")


@register_command
def tag(
    sources: Annotated[list[str], _SOURCES],
    model: Annotated[str, _MODEL],
    output: Annotated[str, _OUTPUT] = "-",
    source_format: Annotated[str | None, _FROM] = None,
    target_format: Annotated[str | None, _TO] = None,
    frequencies: Annotated[bool, _FREQUENCIES] = False,
    host: Annotated[str | None, Option(help="A pipeline that parses for the model.")] = None,
    reparse: Annotated[bool, _REPARSE] = False,
    prefer_parser: Annotated[bool, _PREFER_PARSER] = False,
    threshold: Annotated[float | None, Option(help="The minimum score, from 0 to 1.")] = None,
    add: Annotated[list[Path] | None, Option(help="A file of expressions to find.")] = None,
    block: Annotated[list[Path] | None, Option(help="A file of expressions to omit.")] = None,
    transformer: Annotated[bool, _TRANSFORMER] = False,
    lexicon_only: Annotated[bool, _LEXICON_ONLY] = False,
    nested: Annotated[bool | None, _NESTED] = None,
    skip_invalid: Annotated[bool, _SKIP_INVALID] = False,
    force: Force = False,
    text_field: Annotated[str, Option(help="The JSON field or column of the text.")] = "text",
    lines: Annotated[bool | None, _LINES] = None,
    jobs: Annotated[int | None, Option(min=1, help="Processes for a directory.")] = None,
    scheduler: Annotated[str | None, Option(help="A Dask scheduler for a directory.")] = None,
    gpu_id: Annotated[int, Option(help="A GPU's number, or -1 for none.")] = -1,
    progress: Annotated[bool | None, Option(help="By default shown on a terminal.")] = None,
) -> None:
    """Find the expressions in text, tables, documents, subtitles or parsed corpora.

    The extension selects each format. A pipeline without vmwe_tree gets the bundled one for its
    language. An input's own trees are used if it has them.
    """
    if frequencies and target_format:
        raise VmweError("give either --frequencies or --to")
    _check_sources(sources)
    settings = Settings(
        model,
        host=host,
        reparse=reparse,
        prefer_parser=prefer_parser,
        threshold=threshold,
        add=tuple(add or ()),
        block=tuple(block or ()),
        source_format=source_format and source_format.lower(),
        target_format="frequencies" if frequencies else target_format and target_format.lower(),
        text_field=text_field,
        lines=lines,
        gpu_id=gpu_id,
        transformer=transformer,
        lexicon_only=lexicon_only,
        nested=nested,
        skip_invalid=skip_invalid,
    )
    has_many = len(sources) > 1 or (sources != ["-"] and os.path.isdir(sources[0]))
    is_per_file = settings.target_format != "frequencies" and _is_directory(output, has_many)
    if is_per_file and sources == ["-"]:
        raise VmweError(f"{output} is a directory; standard input needs a file name for --output")
    if not is_per_file and get_output_format(output, settings, "text") == "frequencies":
        if output.endswith(("/", os.sep)):
            raise VmweError(f"{output} is a directory; a frequency list is one file")
        settings = replace(settings, target_format="frequencies")
    uses_workers = is_per_file or (has_many and settings.target_format == "frequencies")
    if scheduler and not uses_workers:
        raise VmweError("--scheduler needs an --output directory, or a directory's --frequencies")
    if progress is None:  # A progress bar would mix with results on the same terminal.
        progress = sys.stderr.isatty() and (uses_workers or not is_terminal(output))
    pipeline, paths = Pipeline(settings), [Path(source) for source in sources]
    if uses_workers:
        jobs = jobs or (1 if gpu_id >= 0 else None)
        _tag_with_workers(pipeline, paths, Path(output), jobs, scheduler, progress, force)
        return
    with _make_progress_bar(progress, " words") as bar:
        summary = (
            tag_into_one_file(pipeline, paths, output, bar.update)
            if has_many
            else tag_file(pipeline, sources[0], output, bar.update)
        )
    print_message(summary, err=True)


def _check_sources(sources: list[str]) -> None:
    if "-" in sources and len(sources) > 1:
        raise VmweError("standard input (-) must be the only INPUT")
    for source in sources:
        if source != "-" and not os.path.exists(source):
            raise VmweError(f"{source}: no such file or directory; give - to read standard input")


def _is_directory(output: str, has_many_inputs: bool) -> bool:
    """Return whether --output names a directory, which gets one file for each input."""
    if output == "-":
        return False
    if output.endswith(("/", os.sep)) or os.path.isdir(output):
        return True
    is_file = is_stream(output) or get_extension(output) in OUTPUTS
    return has_many_inputs and not is_file


def _tag_with_workers(
    pipeline: Pipeline,
    inputs: list[Path],
    output: Path,
    jobs: int | None,
    scheduler: str | None,
    progress: bool,
    force: bool,
) -> None:
    reported_count = 0

    def show_progress(outcome: Outcome) -> None:
        nonlocal reported_count
        for failure in outcome.failures[reported_count:]:
            bar.write(f"Error: {escape_control_characters(failure)}", sys.stderr)
        reported_count = len(outcome.failures)
        bar.total = outcome.tagged + reported_count + outcome.waiting
        bar.update()

    with _make_progress_bar(progress, " files") as bar:
        workers = open_executor(jobs, scheduler)
        outcome = tag_directory(pipeline, inputs, output, workers, show_progress, force)
    print_message(outcome, err=True)
    if outcome.failures:
        raise typer.Exit(1)


def _make_progress_bar(is_shown: bool, unit: str) -> tqdm:
    # tqdm's default lock starts a resource tracker process, which prints tracebacks on SIGHUP.
    tqdm.set_lock(threading.RLock())
    return tqdm(unit=unit, unit_scale=unit == " words", disable=not is_shown, leave=False)
