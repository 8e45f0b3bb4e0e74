"""Tagging of several files and directories into one output."""

from collections.abc import Sequence
from pathlib import Path

from ..util.files import StrPath, is_stream
from ..util.output_policy import OutputDirectory
from .directory import Outcome
from .job import Progress, tag_files
from .pipeline import Pipeline
from .plan import find_inputs


def tag_into_one_file(
    pipeline: Pipeline, inputs: Sequence[Path], output: str, progress: Progress | None = None
) -> Outcome:
    """Tag the files and directories `inputs` in order, and write the file or stream `output`.

    See `tag_files` for `progress`. An error in any input leaves `output` unchanged.
    """
    files = find_inputs(inputs, Path(output), pipeline.settings)
    sources: dict[StrPath, str] = {path: str(path) for path in files.sources}
    counts = tag_files(pipeline, sources, output, progress, name_files=True)
    target = Path(output).resolve()
    if not is_stream(output) and any(target.is_relative_to(path.resolve()) for path in inputs):
        # The marker keeps later runs on that directory from reading the output.
        OutputDirectory(target.parent).record(target.name)
    tagged_count = len(files.sources)
    return Outcome(files.unrecognized, files.earlier_outputs, tagged=tagged_count, counts=counts)
