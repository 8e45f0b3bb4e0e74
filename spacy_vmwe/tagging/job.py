"""Tagging of inputs into one output, in one process."""

import os
from collections.abc import Callable, Generator, Mapping
from contextlib import closing

from ..errors import InputError
from ..util.output_policy import check_outputs
from ..util.textio import StrPath
from .counts import RunCounts
from .inputs import get_input_format, read_passages
from .outputs import get_output_format, write_tagged
from .pipeline import Pipeline
from .stream import Tagged, Tagger
from .tables import write_frequencies

type Progress = Callable[[int], object]


def tag_file(
    pipeline: Pipeline,
    source: StrPath,
    target: StrPath | None,
    progress: Progress | None = None,
    *,
    source_name: str = "",
) -> RunCounts:
    """Tag the file `source`, which the output calls `source_name` if that is given.

    See `tag_files` for the other parameters.
    """
    return tag_files(pipeline, {source: source_name or os.fspath(source)}, target, progress)


def tag_files(
    pipeline: Pipeline,
    sources: Mapping[StrPath, str],
    target: StrPath | None,
    progress: Progress | None = None,
    *,
    name_files: bool = False,
) -> RunCounts:
    """Tag `sources` in order and write the file `target`. `-` is a standard stream.

    `sources` maps each path to its name in the output. If `target` is None, only count
    frequencies. `progress` is called with the number of words in each finished batch.
    See `write_tagged` for `name_files`.
    """
    settings, counts = pipeline.settings, RunCounts()
    source_formats = {get_input_format(source, settings) for source in sources}
    default_source = "cupt" if source_formats <= {"cupt", "conllu"} else "text"
    format = get_output_format(target, settings, default_source) if target else "frequencies"
    check_outputs([target], [*sources, *settings.add, *settings.block])
    # Closing ends the memory zone, which after an error must not extend into the next file.
    with closing(_tag_sources(pipeline, sources, counts, progress)) as tagged:
        if target and format != "frequencies":
            nlp, text_field = pipeline.front, settings.text_field
            write_tagged(tagged, target, format, nlp, text_field, name_files=name_files)
            return counts
        for item in tagged:
            for span in item.doc.spans[item.key]:
                counts.frequencies.add_span(span)
    counts.frequencies.word_count = counts.words
    if target:
        write_frequencies(counts.frequencies, target)
    return counts


def _tag_sources(
    pipeline: Pipeline, sources: Mapping[StrPath, str], counts: RunCounts, progress: Progress | None
) -> Generator[Tagged]:
    settings = pipeline.settings

    def raise_with_hint(error: InputError) -> None:
        raise InputError(error.path, error.line, f"{error.message}. --skip-invalid skips it.")

    report = counts.add_skipped if settings.skip_invalid else raise_with_hint
    for source, name in sources.items():
        passages = read_passages(source, settings, pipeline.front.vocab, report, name)
        is_docbin = get_input_format(source, settings) == "docbin"
        yield from Tagger(pipeline, counts, progress).tag_passages(passages, one_zone=is_docbin)
