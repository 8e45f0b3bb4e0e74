"""Which files a command may replace or delete. Every command checks this before any work.

- An input is never an output, and a read-only file is never replaced.
- A file that the user named as the output is replaced: `check_outputs`.
- Any other file is replaced or deleted only if a completion marker shows that we wrote it and
  that it is unchanged, or with `--force`: `OutputDirectory`.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..errors import VmweError, format_names
from .files import (
    StrPath,
    check_writable,
    create_temporary_directory,
    is_stream,
    remove_stale_temporary_files,
    replace_file,
    write_text,
)

MARKER_DIRECTORY = ".vmwe"
_MARKER_SUFFIX = ".done"
_NO_ORIGIN = "-"


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None] = ()) -> None:
    """Raise `VmweError` if one of `outputs` is an input, a directory, read-only or given twice.

    `-` is a standard stream, and None is ignored. Files are compared by inode, so links and shell
    redirections count. Temporary files that a killed run left beside `outputs` are deleted.
    """
    input_identities = {_get_identity(path, 0) for path in inputs if path is not None} - {None}
    resolved_paths: set[Path] = set()
    for output in outputs:
        if output is None:
            continue
        if _get_identity(output, 1) in input_identities:
            name = "standard output" if os.fspath(output) == "-" else output
            raise VmweError(f"{name} is also an input; choose another output")
        check_writable(output)
        if not is_stream(output):
            if (resolved := Path(output).resolve()) in resolved_paths:
                raise VmweError(f"{output} would be written twice; choose another output")
            resolved_paths.add(resolved)
    for directory in {path.parent for path in resolved_paths}:
        remove_stale_temporary_files(directory)


def _get_identity(path: StrPath, descriptor: int) -> tuple[int, int] | None:
    """Return the device and inode of a regular file. `-` stands for `descriptor`."""
    file = descriptor if os.fspath(path) == "-" else path
    return ((status := os.stat(file)).st_dev, status.st_ino) if os.path.isfile(file) else None


class _Marker(NamedTuple):
    """One line of a marker file. Markers of earlier releases have no `digest`."""

    origin: str
    state: str
    digest: str = ""

    def matches_file(self, path: Path) -> bool:
        state = get_file_state(path)
        if state == self.state:
            return True
        # Copying a directory changes the modification times but not the contents.
        same_size = state.partition(":")[0] == self.state.partition(":")[0]
        return same_size and bool(self.digest) and self.digest == hash_file(path)


class OutputDirectory:
    """A directory in which a command chooses the file names.

    Each file that we wrote has a completion marker, `.vmwe/NAME.done`. Every `name` parameter is
    a path relative to `path`. An `origin` is a string without whitespace, such as a digest of the
    inputs and options. `force` permits replacing files that we did not write or that changed.
    """

    def __init__(self, path: StrPath, *, force: bool = False) -> None:
        self.path, self.force = Path(path), force

    def check(self, names: Iterable[StrPath], inputs: Iterable[StrPath | None] = ()) -> None:
        """Raise `VmweError` unless all `names` may be replaced or deleted.

        The name of an existing subdirectory stands for every file in it.
        """
        if self.path.exists() and not self.path.is_dir():
            raise VmweError(f"{self.path} is a file; the output must be a directory")
        files = list(dict.fromkeys(file for name in names for file in self.list_files(name)))
        check_outputs([self.path / file for file in files], inputs)
        conflicts = [
            self.path / file
            for file in files
            if not self.force and os.path.lexists(self.path / file) and not self.is_unchanged(file)
        ]
        if conflicts:
            raise VmweError(
                f"{format_names(conflicts)}: not written by this program, or modified since. "
                "Choose another output directory, or give --force to overwrite."
            )
        remove_stale_temporary_files(self.path / MARKER_DIRECTORY)

    def list_files(self, name: StrPath) -> list[Path]:
        """Return `name`, or the names of all visible files below it if it is a subdirectory."""
        if not (self.path / name).is_dir():
            return [Path(name)]
        names = (path.relative_to(self.path) for path in (self.path / name).rglob("*"))
        return sorted(
            name
            for name in names
            if not (self.path / name).is_dir() and not any(p.startswith(".") for p in name.parts)
        )

    def has_marker(self, name: StrPath) -> bool:
        """Return whether we wrote the file `name`, even if it was modified since."""
        return self._get_marker_path(name).is_file()

    def is_unchanged(self, name: StrPath, origin: str | None = None) -> bool:
        """Return whether the file `name` is as we wrote it, and from `origin` if that is given."""
        marker = self._find_matching_marker(name)
        return marker is not None and origin in (None, marker.origin)

    def record(self, name: StrPath, origin: str = _NO_ORIGIN) -> None:
        """Write the markers of a file or subdirectory `name` that was just written in place."""
        for file in self.list_files(name):
            if (self.path / file).is_file():
                self._write_markers(file, [_build_marker(self.path / file, origin)])

    def commit(self, temporary_path: Path, name: StrPath, origin: str = _NO_ORIGIN) -> None:
        """Move the finished file `temporary_path` to `name`, and write its marker."""
        previous = self._find_matching_marker(name)
        if previous is None and not self.force and (self.path / name).exists():
            self.check([name])  # Raises: the file was created or edited during the run.
        check_writable(self.path / name)
        # Until the rename, the marker lists both versions, so an interrupted run can be resumed.
        marker = _build_marker(temporary_path, origin)
        self._write_markers(name, [marker, previous] if previous else [marker])
        replace_file(temporary_path, self.path / name)

    @contextmanager
    def create_temporary_directory(self) -> Iterator[Path]:
        """Yield a private directory on the same file system, for files to `commit` later."""
        with create_temporary_directory(self.path / MARKER_DIRECTORY) as directory:
            yield directory

    @contextmanager
    def write(self, name: StrPath, origin: str = _NO_ORIGIN) -> Iterator[Path]:
        """Yield a temporary path, with the file name of `name`, to write; then `commit` it."""
        with self.create_temporary_directory() as directory:
            yield directory / Path(name).name
            self.commit(directory / Path(name).name, name, origin)

    def remove(self, name: StrPath) -> None:
        """Delete the file or subdirectory `name` and its markers, if `check` permits it."""
        self.check([name])
        for file in self.list_files(name):
            (self.path / file).unlink(missing_ok=True)
            self._get_marker_path(file).unlink(missing_ok=True)
        directory = self.path / name
        if directory.is_dir(follow_symlinks=False) and all(map(Path.is_dir, directory.rglob("*"))):
            shutil.rmtree(directory)

    def _get_marker_path(self, name: StrPath) -> Path:
        if Path(name).is_absolute():
            raise ValueError(f"name must be relative to {self.path}, got {name}")
        return self.path / MARKER_DIRECTORY / f"{name}{_MARKER_SUFFIX}"

    def _find_matching_marker(self, name: StrPath) -> _Marker | None:
        if not (self.has_marker(name) and (self.path / name).is_file()):
            return None
        lines = self._get_marker_path(name).read_text("ascii", "replace").splitlines()
        markers = (_Marker(*fields) for fields in map(str.split, lines) if len(fields) in (2, 3))
        return next((marker for marker in markers if marker.matches_file(self.path / name)), None)

    def _write_markers(self, name: StrPath, markers: list[_Marker]) -> None:
        write_text(self._get_marker_path(name), "".join(" ".join(m) + "\n" for m in markers))


def _build_marker(path: Path, origin: str) -> _Marker:
    return _Marker(origin, get_file_state(path), hash_file(path))


def get_file_state(path: StrPath) -> str:
    """Return the size and modification time of `path` as one string, or "absent"."""
    if not os.path.exists(path):
        return "absent"
    return f"{(status := os.stat(path)).st_size}:{status.st_mtime_ns}"


def hash_file(path: StrPath) -> str:
    """Return the hexadecimal SHA-256 digest of the file `path`."""
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def hash_values(*values: object) -> str:
    """Return a digest of the `repr` of `values`, for use as an `origin`."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()
