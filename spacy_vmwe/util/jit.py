"""Just-in-time compilation of the few loops that numpy cannot express."""

import functools
import gc
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

lazy import numba

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Decorate `function` so that numba compiles it on its first call and caches it on disk.

    A kernel fills arrays that the caller allocated, and calls no other kernel. Allocating, slicing
    or calling numpy inside it would multiply the compile time.
    """
    dispatcher = None

    @functools.wraps(function)
    def run_kernel(*args: Any) -> Any:
        nonlocal dispatcher
        if dispatcher is None:
            with _pause_garbage_collection():
                dispatcher = _create_dispatcher(function)
                return run_kernel(*args)
        # These errors come from the cache, before the kernel has modified any array.
        try:
            return dispatcher(*args)
        except EOFError, pickle.UnpicklingError, OSError:
            with suppress(EOFError, pickle.UnpicklingError, OSError):
                dispatcher.recompile()  # Also discards the truncated cache files.
                return dispatcher(*args)
            dispatcher = numba.jit(**_OPTIONS)(function)
            return dispatcher(*args)

    return run_kernel


def _create_dispatcher(function: Callable[..., Any]) -> Any:
    try:
        return numba.jit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # Neither the package's directory nor the user's cache is writable.
        return numba.jit(**_OPTIONS)(function)


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """numba's start-up allocates many long-lived objects, which trigger useless collections."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
