"""The inputs of a directory run, the output name of each, and what makes an output stale."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from .. import __version__
from ..corpus.jsonl import load_record
from ..errors import VmweError, format_names
from ..util.output_policy import MARKER_DIRECTORY, OutputDirectory, get_file_state, hash_values
from ..util.textio import get_extension, is_gzip, read_lines
from .inputs import INPUTS, is_input_file
from .outputs import OUTPUTS, get_output_format, get_output_suffix, is_report
from .pipeline import Pipeline
from .settings import Settings

_UNCOMPRESSED_FORMATS = ("docbin", "html", "text")


class Task(NamedTuple):
    """One input file. `name` is its output's path relative to the output directory.

    `origin` is a digest of the pipeline, the options and the state of `source` before the run.
    """

    source: Path
    name: Path
    origin: str


@dataclass
class InputFiles:
    """The files to tag, those of an unknown format, and the outputs of earlier runs."""

    sources: list[Path] = field(default_factory=list)
    unrecognized: list[Path] = field(default_factory=list)
    earlier_outputs: list[Path] = field(default_factory=list)


def find_inputs(inputs: Sequence[Path], output: Path, settings: Settings) -> InputFiles:
    """Return each file in `inputs`, and the visible files at any depth of each directory.

    Outputs of earlier runs are skipped, unless the directories contain no other input.
    """
    files, visited = InputFiles(), set[Path]()
    for root in inputs:
        if not root.exists():
            raise VmweError(f"{root}: no such file or directory")
        if not root.is_dir():
            files.sources.append(root)
            continue
        for path, has_marker in _walk_directory(root, output.resolve(), visited, ()):
            if not (settings.source_format or is_input_file(path)):
                files.unrecognized.append(path)
            else:
                is_output = has_marker or is_report(path)
                (files.earlier_outputs if is_output else files.sources).append(path)
    files.sources = list({os.path.abspath(path): path for path in files.sources}.values())
    tagged_copies = _find_tagged_copies(files.sources) - set(inputs)
    files.sources = [path for path in files.sources if path not in tagged_copies]
    files.earlier_outputs += sorted(tagged_copies)
    if not files.sources:
        files.sources, files.earlier_outputs = files.earlier_outputs, []
    if not files.sources:
        raise VmweError(
            f"no {', '.join(INPUTS)} file in {format_names(inputs)}; --from takes files of any name"
        )
    return files


def _walk_directory(
    directory: Path, output: Path, visited: set[Path], marked_parents: tuple[OutputDirectory, ...]
) -> Iterator[tuple[Path, bool]]:
    """Yield each file, and whether it has a marker in `directory` or one of `marked_parents`."""
    if (resolved := directory.resolve()) in visited:
        return
    visited.add(resolved)
    if (directory / MARKER_DIRECTORY).is_dir():
        marked_parents = (*marked_parents, OutputDirectory(directory))
    for path in sorted(directory.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path, any(p.has_marker(path.relative_to(p.path)) for p in marked_parents)
        elif not (path.resolve() == output and (output / MARKER_DIRECTORY).is_dir()):
            yield from _walk_directory(path, output, visited, marked_parents)


def _find_tagged_copies(paths: list[Path]) -> set[Path]:
    """Return the outputs of runs such as `tag a.txt -o a.jsonl`, which have no marker."""
    stem_counts = Counter(path.parent / _get_stem(path) for path in paths)
    return {
        path
        for path in paths
        if stem_counts[path.parent / _get_stem(path)] > 1 and _is_tagged_jsonl(path)
    }


def _is_tagged_jsonl(path: Path) -> bool:
    if INPUTS.get(get_extension(path)) == "jsonl":
        with suppress(VmweError, OSError), closing(read_lines(path)) as lines:
            return "vmwes" in load_record(next(lines, (1, "{}"))[1])
    return False


def plan_tasks(
    sources: list[Path], inputs: Sequence[Path], output: Path, pipeline: Pipeline
) -> list[Task]:
    """Return a task for each of `sources`, which `find_inputs` found in `inputs`.

    Outputs mirror the tree below the deepest directory that contains all `inputs`.
    """
    _check_output_directory(sources, inputs, output)
    root = os.path.commonpath(os.path.abspath(p if p.is_dir() else p.parent) for p in inputs)
    fingerprint = compute_fingerprint(pipeline)
    tasks: dict[str, Task] = {}
    for source in sources:
        name = Path(
            os.path.relpath(source.parent, root), _get_output_name(source, pipeline.settings)
        )
        task = Task(source, name, hash_values(fingerprint, source.name, get_file_state(source)))
        # Some file systems are case-insensitive.
        if (other := tasks.setdefault(str(name).casefold(), task)) is not task:
            raise VmweError(f"{other.source} and {source} would both be written to {output / name}")
    return list(tasks.values())


def _check_output_directory(sources: list[Path], inputs: Sequence[Path], output: Path) -> None:
    if output.is_file() or (not output.is_dir() and get_extension(output) in OUTPUTS):
        raise VmweError(
            f"--output must be a directory, with one file for each input, but {output} is a file "
            "name"
        )
    resolved = output.resolve()
    for directory in filter(Path.is_dir, inputs):
        if resolved == directory.resolve():
            raise VmweError(f"--output must be a directory other than {directory}")
        if resolved.is_relative_to(directory.resolve()) and any(
            source.resolve().is_relative_to(resolved) for source in sources
        ):
            raise VmweError(f"{output} contains inputs; choose another --output")


def _get_stem(source: Path) -> str:
    name = source.stem if is_gzip(source) else source.name
    return Path(name).stem if get_extension(source) in INPUTS else name


def _get_output_name(source: Path, settings: Settings) -> str:
    source_format = settings.source_format or INPUTS.get(get_extension(source), "text")
    if source_format == "docbin" and not settings.target_format:
        return f"{_get_stem(source)}.spacy"
    format = get_output_format("", settings, source_format)
    suffix = get_output_suffix(format)
    is_compressed = is_gzip(source) and format not in _UNCOMPRESSED_FORMATS
    return _get_stem(source) + suffix + (".gz" if is_compressed else "")


def compute_fingerprint(pipeline: Pipeline) -> str:
    """Return a digest of the options, the weights, the host, the user's lexicon and our version."""
    settings = pipeline.settings
    directories = [nlp.path for nlp in (pipeline.model, pipeline.front) if nlp.path]
    files = [
        path for directory in directories for path in sorted(directory.rglob("*")) if path.is_file()
    ]
    return hash_values(
        __version__,
        replace(settings, model="", host=bool(settings.host) * "host", gpu_id=-1, add=(), block=()),
        pipeline.front.lang,
        [path.read_bytes() for path in settings.add],
        [path.read_bytes() for path in settings.block],
        hashlib.sha256(pipeline.component.to_bytes()).digest() if pipeline.bundled else None,
        [get_file_state(path) for path in files],
    )
