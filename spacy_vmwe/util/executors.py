"""Executors for independent tasks: local worker processes, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager

from ..errors import VmweError
from .files import remove_active_temporary_files

_THREAD_COUNT_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class ExecutorError(VmweError):
    """The executor failed, as opposed to one task, so no further task can finish."""


def open_executor(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Executor]:
    """Open the Dask cluster at the address `scheduler`, or else `jobs` local processes."""
    return open_dask_executor(scheduler) if scheduler else open_local_executor(jobs)


def get_task_result[T](future: Future[T]) -> T:
    """Return the result of `future`. Raise the task's exception, or `ExecutorError`."""
    try:
        return future.result()
    except BrokenExecutor:
        raise ExecutorError(
            "a worker process died, perhaps for lack of memory. Run again with fewer --jobs; "
            "finished files are kept."
        ) from None
    except CancelledError:
        raise ExecutorError(
            "the connection to the Dask scheduler was lost, or it cancelled the tasks. "
            "Run again to resume; finished files are kept."
        ) from None


@contextmanager
def open_local_executor(jobs: int | None = None) -> Iterator[Executor]:
    """Start up to `jobs` single-threaded processes, by default one for each available core.

    The workers exit when this process does, even if it is killed with SIGKILL.
    """
    environment = dict(os.environ)
    # BLAS reads these as it loads, so the workers are spawned and not forked.
    os.environ.update(dict.fromkeys(_THREAD_COUNT_VARIABLES, "1"))
    # This starts multiprocessing's resource tracker, which must outlive a SIGHUP to the group.
    with _block_hangup():
        context = multiprocessing.get_context("spawn")
        executor = ProcessPoolExecutor(jobs, context, _initialize_worker)
    other_children = set(multiprocessing.active_children())
    try:
        yield executor
    except BaseException:
        for worker in set(multiprocessing.active_children()) - other_children:
            worker.terminate()
        raise
    finally:
        executor.shutdown(cancel_futures=True)
        for name in _THREAD_COUNT_VARIABLES:
            del os.environ[name]
            if name in environment:
                os.environ[name] = environment[name]


@contextmanager
def _block_hangup() -> Iterator[None]:
    """Block SIGHUP in this thread, and permanently in each process that it starts meanwhile."""
    if sys.platform == "win32":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker() -> None:
    # The terminal signals the whole process group. The parent then terminates the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _exit_worker)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _exit_worker()


def _exit_worker(*_: object) -> None:
    remove_active_temporary_files()
    os._exit(1)


@contextmanager
def open_dask_executor(scheduler: str) -> Iterator[Executor]:
    """Connect to the address `scheduler`. Its workers need this package and the same files."""
    try:
        from distributed import Client
    except ImportError:
        raise VmweError("--scheduler needs Dask: pip install 'spacy-vmwe[dask]'") from None
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VmweError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        executor = client.get_executor(pure=False)
        try:
            yield executor
        finally:
            executor.shutdown(wait=False)
