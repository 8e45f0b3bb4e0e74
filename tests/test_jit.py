"""Kernels with a damaged or unwritable cache."""

import importlib.util
from unittest.mock import Mock

import numba
import numpy as np
import pytest

SOURCE = """
from spacy_vmwe.util.jit import kernel

@kernel
def increment_first(values):
    values[0] += 1
"""


@pytest.fixture
def run_kernel(tmp_path, monkeypatch):
    """Import the kernel anew, as a new process would, and return its result for 0."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "kernels.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)

    def run():
        spec = importlib.util.spec_from_file_location("kernels", tmp_path / "kernels.py")
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        module.increment_first(values := np.zeros(1))
        return values[0]

    return run


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("size", [0, 40])
def test_truncated_cache_file_is_rebuilt(run_kernel, tmp_path, pattern, size):
    assert run_kernel() == 1
    [path] = tmp_path.rglob(pattern)
    path.write_bytes(path.read_bytes()[:size])
    assert run_kernel() == 1 and path.stat().st_size > size


@pytest.mark.parametrize("function", ["tempfile.TemporaryFile", "os.replace"])
def test_kernel_runs_without_a_writable_cache(run_kernel, tmp_path, monkeypatch, function):
    # numba probes each cache directory with the first function, and saves with the second.
    monkeypatch.setattr(function, Mock(side_effect=PermissionError))
    assert run_kernel() == 1 and not any(tmp_path.rglob("*.nbi"))
