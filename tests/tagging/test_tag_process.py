"""Tests that need a subprocess: signals, closed pipes and full disks."""

import errno
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_vmwe.util.files import open_output


@pytest.fixture
def large_file(sample, tmp_path):
    (tmp_path / "in").mkdir()
    path = tmp_path / "in" / "large.cupt"
    path.write_text((sample / "train.cupt").read_text() * 600)
    return path


def reset_signals():
    """A background job ignores SIGINT, nohup ignores SIGHUP, and children inherit both."""
    for signal_number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(signal_number, signal.SIG_DFL)


@pytest.fixture
def start_command(tiny):
    def run(*args, **options):
        command = [sys.executable, "-m", "spacy", "vmwe", "tag", "-m", tiny, *args]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        options.setdefault("preexec_fn", reset_signals)
        return subprocess.Popen(command, start_new_session=True, **pipes, **options)

    return run


def wait_for_temporary_file(process, directory):
    while not any(directory.rglob(".partial-*.cupt")):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


def test_closed_pipe_exits_silently(start_command, large_file):
    with start_command(large_file) as process:
        assert process.stdout.readline().startswith("# global.columns")
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize(
    ("is_directory", "signal_number"),
    [(True, signal.SIGINT), (False, signal.SIGTERM), (True, signal.SIGHUP)],
)
def test_interruption_leaves_no_temporary_file_or_worker(
    start_command, large_file, tmp_path, is_directory, signal_number
):
    out = tmp_path / "out"
    with start_command(
        *([large_file.parent, "-o", out] if is_directory else [large_file, "-o", out / "a.cupt"])
    ) as run:
        wait_for_temporary_file(run, out)
        os.killpg(run.pid, signal_number)
        # Standard error ends only once every worker has gone too.
        assert run.stderr.read() == "Interrupted. No unfinished file was kept.\n"
    assert run.returncode == 130
    assert not any(path.is_file() for path in out.rglob("*"))


def test_workers_exit_with_killed_parent_and_resume_cleans_up(
    start_command, tag, sample, large_file, tmp_path, monkeypatch
):
    out = tmp_path / "out"
    with start_command(large_file.parent, "-o", out) as process:
        wait_for_temporary_file(process, out)
        process.kill()
        process.communicate(timeout=60)  # The pipes stay open while a worker lives.
    assert [path.is_dir() for path in out.rglob(".partial-*")] == [True]
    shutil.copyfile(sample / "test.cupt", large_file)
    monkeypatch.setattr("spacy_vmwe.cli.tag.open_executor", lambda *args: ThreadPoolExecutor(1))
    assert "1 tagged" in tag(large_file.parent, "-o", out).stderr
    assert not any(out.rglob(".partial-*"))


def test_full_disk_preserves_existing_output(start_command, large_file, tmp_path):
    out = tmp_path / "out.cupt"
    out.write_text("earlier")
    limit = (2_000_000, 2_000_000)
    run = start_command(
        large_file, "-o", out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert run.communicate()[1] == f"Error: {out}: File too large\n" and run.returncode == 1
    assert out.read_text() == "earlier" and not any(tmp_path.glob(".partial-*"))


def test_full_disk_in_a_worker_names_the_output(tag, sample, tmp_path, monkeypatch):
    def write_to_full_disk(pipeline, source, target, **options):
        with open_output(target):
            raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr("spacy_vmwe.tagging.directory.tag_file", write_to_full_disk)
    monkeypatch.setattr("spacy_vmwe.cli.tag.open_executor", lambda *args: ThreadPoolExecutor(1))
    error = tag(sample / "test.cupt", "-o", tmp_path, status=1).stderr
    assert error == f"Error: {tmp_path / 'test.cupt'}: No space left\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device that is always full")
def test_full_device_gives_error(tag, sample):
    assert (
        "/dev/full: No space left" in tag(sample / "test.cupt", "-o", "/dev/full", status=1).stderr
    )


def test_truncated_weights_give_error(vmwe, tiny, sample, tmp_path):
    model = shutil.copytree(tiny, tmp_path / "model")
    os.truncate(model / "vmwe_tree" / "model", 1000)
    result = vmwe("tag", sample / "test.cupt", "-m", model)
    assert result.exit_code == 1 and str(model / "vmwe_tree") in result.stderr
