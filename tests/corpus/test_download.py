import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from corpus_samples import CORPUS, HEADER, PLAN, save_text

from spacy_vmwe.corpus import download

TRAIN, TEST = CORPUS.encode(), (HEADER + PLAN).encode()


def build_reply(body):
    return 200, body, len(body)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body, length = self.server.replies.get(self.path, (404, b"", 0))
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies = {
            "/1.1/EN/train.cupt": build_reply(TRAIN),
            "/1.1/EN/test.cupt": build_reply(TEST),
        }
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def run_download(server, vmwe, tmp_path):
    def run(*options, corpus=("1.1", "en"), base_url=f"http://127.0.0.1:{server.server_port}/"):
        return vmwe("download", *corpus, tmp_path / "corpus", "--base-url", base_url, *options)

    return run


def read_files(tmp_path):
    return {path.name: path.read_bytes() for path in (tmp_path / "corpus").glob("*")}


def test_download_writes_files_and_reusable_checksums(run_download, server, tmp_path):
    result = run_download()
    assert read_files(tmp_path) == {"train.cupt": TRAIN, "test.cupt": TEST}
    assert hashlib.sha256(TRAIN).hexdigest() in result.stdout
    assert "has no dev.cupt" in result.stderr
    sums = save_text(tmp_path, result.stdout, "sums")
    assert run_download("--checksums", sums).exit_code == 0
    server.replies["/1.1/EN/test.cupt"] = build_reply(TRAIN)
    assert "test.cupt: its SHA-256 is" in run_download("--checksums", sums, "--force").stderr
    assert read_files(tmp_path)["test.cupt"] == TEST


def test_edition_two_uses_language_subdirectory(run_download, server):
    server.replies = {k.replace("1.1", "2.0/subtask1"): v for k, v in server.replies.items()}
    assert run_download(corpus=("2.0", "EN")).exit_code == 0


@pytest.mark.parametrize(
    ("name", "reply", "message"),
    [
        ("test", (404, b"", 0), "HTTP 404"),
        ("dev", (500, b"", 0), "HTTP 500"),
        ("test", (200, TEST, len(TEST) + 9), "truncated, 9 bytes"),
        ("test", (200, TEST[:-1], None), "truncated"),
        ("dev", build_reply(b"<html>Sign in</html>"), ":1: not a CUPT file"),
        ("test", build_reply(b""), "not a CUPT file"),
        ("test", (200, TEST, download.MAX_BYTES + 1), "over the limit"),
    ],
)
def test_failed_download_leaves_no_files(run_download, server, tmp_path, name, reply, message):
    server.replies[f"/1.1/EN/{name}.cupt"] = reply
    result = run_download()
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert f"/1.1/EN/{name}.cupt" in result.stderr and message in result.stderr
    assert read_files(tmp_path) == {}


def test_file_with_checksum_must_exist(run_download, tmp_path):
    sums = save_text(tmp_path, f"{'0' * 64}  dev.cupt\n", "sums")
    assert "dev.cupt: HTTP 404" in run_download("--checksums", sums).stderr


@pytest.mark.parametrize("name", ["train.cupt", "dev.cupt"])
def test_existing_corpus_is_replaced_only_with_force(run_download, tmp_path, name):
    (tmp_path / "corpus").mkdir()
    save_text(tmp_path / "corpus", "mine", name)
    assert run_download().exit_code == 1
    assert read_files(tmp_path) == {name: b"mine"}
    assert run_download("--force").exit_code == 0
    assert read_files(tmp_path) == {"train.cupt": TRAIN, "test.cupt": TEST}


def test_invalid_arguments_are_named(run_download, tmp_path):
    assert "no edition '9'" in run_download(corpus=("9", "en")).stderr
    assert "not a language code" in run_download(corpus=("1.1", "en/x")).stderr
    assert "must start with https://" in run_download(base_url=str(tmp_path)).stderr
    assert (
        "sums:1: expected" in run_download("--checksums", save_text(tmp_path, "abc", "sums")).stderr
    )


def test_blind_test_file_suffices(run_download, server, tmp_path):
    server.replies["/1.1/EN/test.blind.cupt"] = server.replies.pop("/1.1/EN/test.cupt")
    assert "has no test.cupt" in run_download().stderr
    assert read_files(tmp_path).keys() == {"train.cupt", "test.blind.cupt"}


def test_read_only_file_is_kept_even_with_force(run_download, tmp_path):
    (tmp_path / "corpus").mkdir()
    save_text(tmp_path / "corpus", "previous", "train.cupt").chmod(0o444)
    assert "is read-only" in run_download("--force").stderr
    assert read_files(tmp_path) == {"train.cupt": b"previous"}
