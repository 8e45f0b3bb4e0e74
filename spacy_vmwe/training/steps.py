"""Resumable steps: a step runs again only if its inputs or its outputs changed."""

import heapq
import json
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from spacy.util import get_package_version, is_package

from .. import __version__
from ..errors import InputError
from ..util.executors import ExecutorError, get_task_result
from ..util.files import write_text
from ..util.output_policy import (
    MARKER_DIRECTORY,
    OutputDirectory,
    get_file_state,
    hash_file,
    hash_values,
)

# Training uses process-wide random generators, and a Dask worker may have several threads.
_RUN_LOCK = threading.Lock()


@dataclass(frozen=True, eq=False)
class Step:
    """The call `function(output_directory, *arguments)`, whose files belong in `directory`.

    `outputs` names the files and subdirectories that `function` writes. Every `Path` in
    `arguments`, also inside a tuple, list or dict, is an input and is compared by content.
    """

    directory: Path
    outputs: tuple[str, ...]
    function: Callable[..., None]
    arguments: tuple[Any, ...]
    is_training: bool = False

    @property
    def path(self) -> Path:
        """The first output, which identifies the step."""
        return self.directory / self.outputs[0]

    @property
    def input_paths(self) -> list[Path]:
        return list(_find_paths(self.arguments))

    def compute_origin(self) -> str:
        """Return a digest of the package version, the arguments and the content of the inputs."""
        return hash_values(__version__, self.function.__name__, _digest_paths(self.arguments))

    def is_current(self, origin: str) -> bool:
        """Return whether the outputs were written from `origin` and are unchanged."""
        record, directory = self.read_record(), OutputDirectory(self.directory)
        return record.get("origin") == origin and all(
            directory.is_unchanged(name, origin) for name in record["files"]
        )

    def check_outputs(self, force: bool) -> None:
        """Raise `VmweError` if running would replace or delete a file against the output policy."""
        names = [*self.outputs, *self.read_record().get("files", ())]
        inputs = [*map(_list_files, self.input_paths)]
        OutputDirectory(self.directory, force=force).check(names, [*files for files in inputs])

    def read_record(self) -> dict[str, Any]:
        """Return the `files`, `origin` and `cpu_seconds` of the last run, or an empty dict."""
        try:
            return json.loads(self._record_path.read_bytes())
        except FileNotFoundError, NotADirectoryError:
            return {}
        except ValueError:
            raise InputError(self._record_path, None, "not valid JSON; delete it") from None

    def run(self, origin: str, force: bool = False) -> None:
        """Call `function` on a temporary directory, then replace the previous outputs."""
        directory = OutputDirectory(self.directory, force=force)
        with _RUN_LOCK, directory.create_temporary_directory() as temporary:
            start = time.process_time()
            self.function(temporary, *self.arguments)
            cpu_seconds = time.process_time() - start
            files = [path.relative_to(temporary).as_posix() for path in _list_files(temporary)]
            previous = [*directory.list_files(name) for name in self.outputs]
            stale = {*self.read_record().get("files", ()), *map(Path.as_posix, previous)}
            stale.difference_update(files)
            # If the run is interrupted below, this record lets the next one clean up.
            write_text(self._record_path, json.dumps({"files": [*files, *stale]}))
            for name in stale:
                directory.remove(name)
            for name in files:
                directory.commit(temporary / name, name, origin)
        record = {"files": files, "origin": origin, "cpu_seconds": cpu_seconds}
        write_text(self._record_path, json.dumps(record))

    @property
    def _record_path(self) -> Path:
        return self.directory / MARKER_DIRECTORY / f"{self.outputs[0]}.step"


def run_steps(steps: Sequence[Step], force: bool = False) -> bool:
    """Run those of `steps` that are not current, in order. Return whether any ran."""
    for step in steps:
        step.check_outputs(force)
    has_run = False
    for step in steps:
        if not step.is_current(origin := step.compute_origin()):
            is_new = not step.directory.exists()
            try:
                step.run(origin, force)
            except BaseException:
                if is_new:
                    with suppress(OSError):  # Only empty directories are removed.
                        (step.directory / MARKER_DIRECTORY).rmdir()
                        step.directory.rmdir()
                raise
            has_run = True
    return has_run


def schedule_steps(
    steps: Iterable[Step],
    executor: Executor,
    report: Callable[[Step, Exception | None], None],
    *,
    max_pending: int | None = None,
    skip_training: bool = False,
    force: bool = False,
) -> set[Path]:
    """Run `steps` on `executor`, and return the `path` of each step that is current afterwards.

    A step waits for those that write its inputs, and is skipped if one of them fails. Earlier
    steps have priority, and at most `max_pending` are submitted at a time. `report` receives each
    step that ran, with its exception or None.
    """
    unique = list({step.path: step for step in steps}.values())
    for step in unique:
        step.check_outputs(force)
    sorter = TopologicalSorter(_find_dependencies(unique))
    sorter.prepare()
    current: set[Path] = set()
    ready: list[int] = []
    pending: dict[Future[None], int] = {}

    def mark_done(index: int) -> None:
        current.add(unique[index].path)
        sorter.done(index)

    while True:
        for index in sorter.get_ready():
            heapq.heappush(ready, index)
        if ready and (max_pending is None or len(pending) < max_pending):
            step = unique[index := heapq.heappop(ready)]
            if step.is_current(origin := step.compute_origin()):
                mark_done(index)
            elif not (skip_training and step.is_training):
                pending[executor.submit(step.run, origin, force)] = index
        elif pending:
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                index = pending.pop(future)
                try:
                    get_task_result(future)
                except ExecutorError:
                    raise
                except Exception as error:
                    report(unique[index], error)
                else:
                    report(unique[index], None)
                    mark_done(index)
        else:
            return current


def identify_resource(name: object) -> object:
    """Return a step argument that changes when the path or installed package `name` does."""
    if not isinstance(name, str) or not name:
        return name
    if os.path.exists(name):
        return Path(name)
    return f"{name}=={get_package_version(name)}" if is_package(name) else name


def _find_dependencies(steps: Sequence[Step]) -> dict[int, set[int]]:
    writers = {step.directory / name: i for i, step in enumerate(steps) for name in step.outputs}
    return {
        index: {writers[path] for path in step.input_paths if path in writers} - {index}
        for index, step in enumerate(steps)
    }


def _find_paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, tuple | list | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _find_paths(item)


def _digest_paths(value: object) -> object:
    """Return `value` with each `Path` replaced by the digests of its files."""
    if isinstance(value, Path):
        return [
            (file.relative_to(value).as_posix(), _hash_file_once(file, get_file_state(file)))
            for file in _list_files(value)
        ]
    if isinstance(value, Mapping):
        return sorted((key, _digest_paths(item)) for key, item in value.items())
    return list(map(_digest_paths, value)) if isinstance(value, tuple | list) else value


@lru_cache(maxsize=10_000)
def _hash_file_once(path: Path, state: str) -> str:
    """`state` is part of the cache key, so a modified file is read again."""
    return hash_file(path)


def _list_files(path: Path) -> list[Path]:
    """Return the visible files below the directory `path`, or `path` if it is a file."""
    files = (path / name for name in OutputDirectory(path).list_files(""))
    return [file for file in files if file.is_file()]
