"""Tagging of many files, over any executor.

Workers write temporary files, and only the parent process renames them. So a task that is killed
or runs twice leaves no partial or duplicate output.
"""

import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from spacy.util import is_package

from ..errors import format_names
from ..util.executors import ExecutorError, get_task_result
from ..util.files import DISK_FULL_ERRNOS
from ..util.output_policy import OutputDirectory, check_outputs
from ..util.terminal import escape_control_characters
from ..util.textio import resolve_format
from .counts import RunCounts
from .inputs import INPUTS
from .job import tag_file
from .pipeline import Pipeline
from .plan import compute_fingerprint, find_inputs, plan_tasks
from .settings import Settings
from .tables import write_frequencies

type Workers = AbstractContextManager[Executor]

# A Dask worker may have several threads, and a memory zone cannot be shared.
_worker = threading.local()


@dataclass
class Outcome:
    """The state of a run. `skipped` counts up-to-date outputs, and `waiting` unfinished tasks.

    `unrecognized` files have an unknown format, and `earlier_outputs` were written by other runs.
    """

    unrecognized: list[Path]
    earlier_outputs: list[Path] = field(default_factory=list)
    waiting: int = 0
    tagged: int = 0
    skipped: int = 0
    failures: list[str] = field(default_factory=list)
    counts: RunCounts = field(default_factory=RunCounts)

    def __str__(self) -> str:
        counts = {
            "tagged": self.tagged,
            "up to date": self.skipped,
            "failed": len(self.failures),
            "of no known format": len(self.unrecognized),
        }
        files = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
        lines = [f"Files: {files}." + (f" {self.counts}" if self.tagged else "")]
        if self.unrecognized:
            lines.append(f"Skipped, unless --from is given: {format_names(self.unrecognized)}")
        if self.earlier_outputs:
            lines.append(f"Skipped as earlier outputs: {format_names(self.earlier_outputs)}")
        return escape_control_characters("\n".join(lines))


def tag_directory(
    pipeline: Pipeline,
    inputs: Path | Sequence[Path],
    output: Path,
    workers: Workers,
    progress: Callable[[Outcome], object] | None = None,
    force: bool = False,
) -> Outcome:
    """Tag the files and directories `inputs`, and write a file for each to the directory `output`.

    With the format `frequencies`, `output` is one file for all inputs. `workers` is from
    `util.executors`, or the `nullcontext` of an executor that sees the same files. `progress` is
    called after each file. `force` replaces outputs that were modified or have another origin.
    """
    settings = pipeline.settings
    inputs = [inputs] if isinstance(inputs, Path) else inputs
    if settings.source_format:
        resolve_format("", settings.source_format, INPUTS, "--from")
    files = find_inputs(inputs, output, settings)
    outcome = Outcome(files.unrecognized, files.earlier_outputs)
    protected_paths = [*files.sources, *settings.add, *settings.block]
    if settings.target_format == "frequencies":
        check_outputs([output], protected_paths)
        with workers as executor:
            list(_run_jobs(pipeline, dict.fromkeys(files.sources), executor, outcome, progress))
        write_frequencies(outcome.counts.frequencies, output)
        return outcome
    directory = OutputDirectory(output, force=force)
    tasks = {
        task.source: task
        for task in plan_tasks(files.sources, inputs, output, pipeline)
        if not directory.is_unchanged(task.name, task.origin)
    }
    directory.check([task.name for task in tasks.values()], protected_paths)
    outcome.skipped = len(files.sources) - len(tasks)
    with directory.create_temporary_directory() as temporary_directory, workers as executor:
        # The extension of a temporary file selects its format.
        jobs = {
            source: temporary_directory.absolute() / f"{i}{''.join(task.name.suffixes[-2:])}"
            for i, (source, task) in enumerate(tasks.items())
        }
        try:
            for source in _run_jobs(pipeline, jobs, executor, outcome, progress):
                directory.commit(jobs[source], tasks[source].name, tasks[source].origin)
        except OSError as error:
            targets = {str(jobs[source]): output / task.name for source, task in tasks.items()}
            error.filename = targets.get(error.filename, error.filename)
            raise
    return outcome


def _run_jobs(
    pipeline: Pipeline,
    jobs: Mapping[Path, Path | None],
    executor: Executor,
    outcome: Outcome,
    progress: Callable[[Outcome], object] | None,
) -> Iterator[Path]:
    """Yield each source in `jobs` once its temporary file is written, and update `outcome`."""
    settings, fingerprint = _make_paths_absolute(pipeline.settings), compute_fingerprint(pipeline)
    # Largest first, so that the run does not end with one long task on one core.
    order = sorted(jobs, key=lambda path: path.stat().st_size if path.exists() else 0, reverse=True)
    futures = {
        executor.submit(
            _run_job, settings, fingerprint, source.absolute(), str(source), jobs[source]
        ): source
        for source in order
    }
    for future in as_completed(futures):
        source = futures.pop(future)
        try:
            outcome.counts.add(get_task_result(future))
        except ExecutorError:
            raise
        except Exception as error:  # An error in one file does not stop the others.
            if isinstance(error, OSError) and error.errno in DISK_FULL_ERRNOS:
                raise
            message = " ".join(str(error).split()) or type(error).__name__
            outcome.failures.append(message if source.name in message else f"{source}: {message}")
        else:
            yield source
            outcome.tagged += 1
        outcome.waiting = len(futures)
        if progress:
            progress(outcome)


def _run_job(
    settings: Settings,
    fingerprint: str,
    source: Path,
    source_name: str,
    temporary_path: Path | None,
) -> RunCounts:
    if getattr(_worker, "cache_key", None) != (settings, fingerprint):
        _worker.pipeline, _worker.cache_key = Pipeline(settings), (settings, fingerprint)
    return tag_file(_worker.pipeline, source, temporary_path, source_name=source_name)


def _make_paths_absolute(settings: Settings) -> Settings:
    """Return `settings` with paths that are valid in a worker's working directory."""

    def resolve_name(name: str) -> str:
        return os.path.abspath(name) if os.path.exists(name) and not is_package(name) else name

    return replace(
        settings,
        model=resolve_name(settings.model),
        host=settings.host and resolve_name(settings.host),
        add=tuple(path.absolute() for path in settings.add),
        block=tuple(path.absolute() for path in settings.block),
    )
