"""Atomic writes, and the temporary files that they need."""

import errno
import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
lazy import fcntl

from ..errors import VmweError

type StrPath = str | os.PathLike[str]

DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_TEMPORARY_NAME = re.compile(r"\.partial-[0-9a-f]{8}(\.\w+)?")
_DESCRIPTOR_PATH = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")
_STANDARD_DESCRIPTORS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}

_active_temporary_paths: set[Path] = set()


def get_descriptor(path: StrPath) -> int | None:
    """Return the file descriptor that `path` names, such as 1 for /dev/stdout, or None."""
    name = os.path.abspath(path)
    match = _DESCRIPTOR_PATH.fullmatch(name)
    return int(match[1]) if match else _STANDARD_DESCRIPTORS.get(name)


def is_stream(path: StrPath) -> bool:
    """Return whether `path` is `-`, a file descriptor, a device or a pipe."""
    if os.fspath(path) == "-" or get_descriptor(path) is not None:
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def check_writable(path: StrPath) -> None:
    """Raise `VmweError` if `path` is a directory, ends in a separator or is a read-only file."""
    if is_stream(path):
        return
    if os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep)):
        raise VmweError(f"{path} is a directory path; the output must be a file")
    # os.access alone would let the superuser replace a file without write permission bits.
    if os.path.exists(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        raise VmweError(f"{path} is read-only; make it writable or choose another output")


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path that replaces the file `path` if the block raises no exception."""
    if is_stream(path):
        yield Path(path)
        return
    check_writable(path)
    target = Path(path).resolve()
    with attribute_write_errors(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        with _create_temporary(target.parent, target.suffix, private=target.exists()) as temporary:
            yield temporary
            replace_file(temporary, target)


@contextmanager
def open_output(path: StrPath) -> Iterator[BinaryIO]:
    """Open `path` for writing bytes. A file is replaced atomically; `-` is standard output."""
    with attribute_write_errors("standard output" if os.fspath(path) == "-" else path):
        if os.fspath(path) == "-":
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif (descriptor := get_descriptor(path)) is not None:
            # Opening it by name would truncate a file that the shell opened for appending.
            with open(descriptor, "wb", closefd=False) as stream:
                yield stream
        else:
            with atomic_path(path) as temporary, temporary.open("wb") as stream:
                yield stream


def write_text(path: StrPath, text: str) -> None:
    """Write `text` to `path` as UTF-8, atomically."""
    with open_output(path) as stream:
        stream.write(text.encode())


def replace_file(source: Path, target: Path) -> None:
    """Rename `source` to `target`. An existing `target` keeps its mode, owner and symlinks."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():
        if sys.platform != "win32":
            status = target.stat()
            with suppress(OSError):  # Only the superuser may set the owner, so it comes last.
                os.chown(source, -1, status.st_gid)
                os.chown(source, status.st_uid, -1)
        shutil.copymode(target, source)
    source.replace(target)


@contextmanager
def attribute_write_errors(path: StrPath) -> Iterator[None]:
    """Make an `OSError` about a temporary file or a full disk name the output `path`."""
    try:
        yield
    except OSError as error:
        is_temporary = ".partial-" in str(error.filename)
        if is_temporary or (error.filename is None and error.errno in DISK_FULL_ERRNOS):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


@contextmanager
def create_temporary_directory(parent: Path) -> Iterator[Path]:
    """Yield a new hidden directory in `parent` that only its owner can read, then delete it."""
    parent.mkdir(parents=True, exist_ok=True)
    with _create_temporary(parent, None, private=True) as directory:
        yield directory


@contextmanager
def _create_temporary(parent: Path, suffix: str | None, *, private: bool) -> Iterator[Path]:
    """Yield a locked file with the given `suffix`, or a locked directory if `suffix` is None."""
    path = parent / f".partial-{uuid.uuid4().hex[:8]}{suffix or ''}"
    _active_temporary_paths.add(path)
    try:
        if suffix is None:
            path.mkdir(0o700)
        else:
            path.touch(0o600 if private else 0o666, exist_ok=False)
        with _try_lock(path):
            yield path
    finally:
        _remove_path(path)
        _active_temporary_paths.discard(path)


def remove_active_temporary_files() -> None:
    """Delete this process's temporary files, before an exit that skips `finally` blocks."""
    for path in list(_active_temporary_paths):
        _remove_path(path)


def remove_stale_temporary_files(directory: Path) -> None:
    """Delete the temporary files in `directory` that no running process has locked."""
    for path in directory.glob(".partial-*"):
        if _TEMPORARY_NAME.fullmatch(path.name):
            with suppress(OSError), _try_lock(path) as is_locked:
                if is_locked:
                    _remove_path(path)


@contextmanager
def _try_lock(path: Path) -> Iterator[bool]:
    """Yield whether `path` could be locked. The kernel releases the lock of a killed process."""
    if sys.platform == "win32":
        yield False
        return
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        is_locked = False
        with suppress(OSError):  # Locked by another process, or a file system without locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_locked = True
        yield is_locked
    finally:
        os.close(descriptor)


def _remove_path(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
