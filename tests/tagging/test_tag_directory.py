"""Directory runs on threads, local processes and a Dask cluster."""

import gzip
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def corpus(sample, tmp_path):
    directory = tmp_path / "in"
    (directory / "deep").mkdir(parents=True)
    shutil.copyfile(sample / "test.cupt", directory / "a.cupt")
    (directory / "deep" / "b.cupt.gz").write_bytes(
        gzip.compress((sample / "dev.cupt").read_bytes())
    )
    (directory / "README.md").write_text("Not to be tagged.")
    return directory


@pytest.fixture
def threads(monkeypatch):
    """Use threads, which start faster than processes."""
    monkeypatch.setattr(
        "spacy_vmwe.cli.tag.open_executor", lambda jobs, scheduler: ThreadPoolExecutor(2)
    )


def list_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file() and path.suffix != ".done")
    return {str(path.relative_to(directory)): path.read_bytes() for path in paths}


def test_workers_write_one_output_per_file_and_report_failures(tag, corpus, tmp_path):
    (corpus / "bad.cupt").write_text("1\tbroken\n")
    environment = dict(os.environ)
    report = tag(corpus, "-o", tmp_path / "out", "--jobs", 2, status=1).stderr
    assert "bad.cupt:1: expected 11" in report
    assert "2 tagged, 1 failed, 1 of no known format" in report and "README.md" in report
    written = list_files(tmp_path / "out")
    assert set(written) == {"a.cupt", "deep/b.cupt.gz"}
    assert written["a.cupt"].decode() == tag(corpus / "a.cupt").stdout
    assert dict(os.environ) == environment


def test_only_stale_outputs_are_regenerated(vmwe, tiny, sample, corpus, threads, tmp_path):
    model, out = shutil.copytree(tiny, tmp_path / "model"), corpus / "out"

    def run(*options):
        return vmwe("tag", corpus, "-m", model, "-o", out, *options).stderr

    assert "2 tagged" in run()
    assert run().startswith("Files: 2 up to date")
    shutil.copyfile(sample / "dev.cupt", corpus / "a.cupt")
    os.utime(corpus / "a.cupt", (0, 0))  # As when an older file is extracted over it.
    assert "1 tagged, 1 up to date" in run()
    (out / "a.cupt").unlink()
    assert "1 tagged, 1 up to date" in run()
    os.utime(model / "vmwe_tree" / "model", (0, 0))
    assert "2 tagged" in run()
    assert "2 tagged" in run("--threshold", 0.9)
    for entry in ("give up", "wake up"):
        (tmp_path / "block.txt").write_text(entry)
        assert "2 tagged" in run("--block", tmp_path / "block.txt")


def test_inputs_are_never_overwritten(tag, corpus, threads, tmp_path):
    shutil.copyfile(corpus / "a.cupt", corpus / "deep" / "a.cupt")
    (tmp_path / "linked").mkdir()
    os.link(corpus / "a.cupt", tmp_path / "linked" / "a.cupt")
    before = list_files(corpus)
    for output in (corpus, corpus / "deep", tmp_path / "linked", corpus / "a.cupt"):
        assert "output" in tag(corpus, "-o", output, status=1).stderr
    for source, more in ((corpus / "a.cupt", []), (corpus, ["--frequencies"])):
        output = tmp_path / "linked" / "a.cupt"
        assert "is also an input" in tag(source, "-o", output, *more, status=1).stderr
    assert list_files(corpus) == before


@pytest.mark.parametrize("is_edited_output", [False, True])
def test_user_file_is_replaced_only_with_force(tag, corpus, threads, tmp_path, is_edited_output):
    out = tmp_path / "out"
    out.mkdir()
    if is_edited_output:
        tag(corpus / "a.cupt", "-o", out)
    (out / "a.cupt").write_text("annotated")
    (out / "a.cupt").chmod(0o600)
    error = tag(corpus, "-o", out, status=1).stderr
    assert f"{out / 'a.cupt'}: not written by this program" in error and "--force" in error
    assert list_files(out) == {"a.cupt": b"annotated"}
    assert "2 tagged" in tag(corpus, "-o", out, "--force").stderr
    assert (out / "a.cupt").stat().st_mode & 0o777 == 0o600


def test_marker_of_the_first_release_permits_replacing(tag, corpus, threads, tmp_path):
    (tmp_path / "out" / ".vmwe").mkdir(parents=True)
    (output := tmp_path / "out" / "a.cupt").write_text("earlier")
    marker = f"{'0' * 64} 7:{output.stat().st_mtime_ns}\n"
    (tmp_path / "out" / ".vmwe" / "a.cupt.done").write_text(marker)
    assert "2 tagged" in tag(corpus, "-o", tmp_path / "out").stderr


def test_earlier_outputs_are_not_inputs(tag, corpus, threads):
    expected = tag(corpus, "--frequencies").stdout
    tag(corpus, "-o", corpus / "tagged")
    tag(corpus / "a.cupt", "-o", corpus / "a.jsonl")
    result = tag(corpus, "--frequencies")
    assert result.stdout == expected
    assert f"earlier outputs: {corpus / 'tagged' / 'a.cupt'}" in result.stderr
    assert tag(corpus / "tagged", "--frequencies").stdout == expected


def test_outputs_of_several_inputs_mirror_their_common_directory(tag, corpus, threads, tmp_path):
    tag(corpus / "deep", corpus / "a.cupt", corpus / "a.cupt", "-o", tmp_path / "several")
    assert list_files(tmp_path / "several").keys() == {"a.cupt", "deep/b.cupt.gz"}
    tag(corpus / "a.cupt", "-o", f"{tmp_path}/new/")
    assert list_files(tmp_path / "new").keys() == {"a.cupt"}


def test_two_inputs_do_not_share_an_output(tag, corpus, threads, tmp_path):
    (corpus / "A.conllu").touch()
    assert "would both be written" in tag(corpus, "-o", tmp_path / "out", status=1).stderr
    assert not (tmp_path / "out").exists()


def test_directory_gives_one_frequency_list(tag, sample, corpus, threads):
    both = (sample / "test.cupt").read_text() + (sample / "dev.cupt").read_text()
    expected = tag("-", "--from", "cupt", "--frequencies", input=both).stdout
    assert tag(corpus, "--frequencies").stdout == expected and "give up" in expected


def test_dask_survives_killed_worker(tag, sample, tmp_path):
    distributed = pytest.importorskip("distributed")
    corpus, killed = tmp_path / "in", []
    corpus.mkdir()
    for number in range(8):
        (corpus / f"{number}.cupt").write_text((sample / "train.cupt").read_text() * (1 + number))
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **local
    ) as cluster:

        class KillWorkerPlugin(distributed.SchedulerPlugin):
            def transition(self, key, start, finish, *args, worker=None, **kwargs):
                if finish == "memory" and not killed:
                    killed.append(len(cluster.scheduler.workers[worker].processing))
                    [nanny] = [n for n in cluster.workers.values() if n.worker_address == worker]
                    os.kill(nanny.pid, signal.SIGKILL)

        cluster.scheduler.add_plugin(KillWorkerPlugin())
        result = tag(corpus, "-o", tmp_path / "out", "--scheduler", cluster.scheduler_address)
    assert killed[0] > 0 and "Files: 8 tagged." in result.stderr
    assert list_files(tmp_path / "out") == {
        p.name: tag(p).stdout.encode() for p in corpus.iterdir()
    }


def test_lost_dask_scheduler_is_one_error(tag, corpus, tmp_path):
    dask, distributed = pytest.importorskip("dask"), pytest.importorskip("distributed")
    # Closing the cluster waits this long for the lost scheduler.
    short_timeout = dask.config.set({"distributed.comm.timeouts.connect": "3s"})
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        short_timeout,
        distributed.LocalCluster(
            n_workers=0, scheduler_kwargs={"dashboard": False}, **options
        ) as cluster,
    ):

        class CloseSchedulerPlugin(distributed.SchedulerPlugin):
            def update_graph(self, scheduler, **kwargs):
                if len(scheduler.tasks) == 2:
                    scheduler.loop.add_callback(scheduler.close)

        cluster.scheduler.add_plugin(CloseSchedulerPlugin())
        address = cluster.scheduler_address
        error = tag(corpus, "-o", tmp_path / "out", "--scheduler", address, status=1).stderr
    assert error.count("Error: ") == 1 and "connection to the Dask scheduler was lost" in error
