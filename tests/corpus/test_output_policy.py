"""The output policy, through `convert` and through `OutputDirectory`."""

import os
import shutil
import stat
import warnings

import pytest
from corpus_samples import CORPUS, save_text
from hypothesis import given
from hypothesis import strategies as st

from spacy_vmwe.cli import convert as convert_command
from spacy_vmwe.errors import VmweError
from spacy_vmwe.util.files import atomic_path, write_text
from spacy_vmwe.util.output_policy import OutputDirectory, check_outputs


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def write_output(directory, name, text, origin="run"):
    directory.check([name])
    with directory.write(name, origin) as temporary_path:
        write_text(temporary_path, text)


def test_trees_file_is_never_the_output(tmp_path, vmwe):
    source, trees = save_text(tmp_path, CORPUS), save_text(tmp_path, CORPUS + "\n", "trees.cupt")
    (tmp_path / "link.cupt").symlink_to(trees)
    for target in (trees, tmp_path / "link.cupt"):
        assert "is also an input" in vmwe("convert", source, target, "--trees", trees).stderr
    assert trees.read_text() == CORPUS + "\n"


def test_redirected_standard_input_is_never_the_output(tmp_path, vmwe):
    path, saved_descriptor = save_text(tmp_path, CORPUS), os.dup(0)
    try:
        with path.open() as stream:
            os.dup2(stream.fileno(), 0)
        result = vmwe("convert", "-", path, "--to", "bio", input=CORPUS)
    finally:
        os.dup2(saved_descriptor, 0)
        os.close(saved_descriptor)
    assert "is also an input" in result.stderr and path.read_text() == CORPUS


def test_named_output_is_replaced_unless_read_only(tmp_path, vmwe):
    source, target = save_text(tmp_path, CORPUS), save_text(tmp_path, "previous", "out.cupt")
    target.chmod(0o444)
    assert "out.cupt is read-only" in vmwe("convert", source, target).stderr
    assert target.read_text() == "previous"
    target.chmod(0o640)
    assert vmwe("convert", source, target).exit_code == 0
    assert (target.read_text(), get_mode(target)) == (CORPUS, 0o640)


def test_descriptor_output_is_appended_to(tmp_path, vmwe):
    log = save_text(tmp_path, "first\n", "log")
    with log.open("a") as stream:
        vmwe("convert", save_text(tmp_path, CORPUS), f"/dev/fd/{stream.fileno()}", "--to", "cupt")
    assert log.read_text() == "first\n" + CORPUS


def test_trailing_slash_creates_no_file(tmp_path, vmwe):
    result = vmwe("convert", save_text(tmp_path, CORPUS), f"{tmp_path}/new/", "--to", "cupt")
    assert "must be a file" in result.stderr and not (tmp_path / "new").exists()


def test_temporary_file_is_no_more_readable_than_its_target(tmp_path):
    target = save_text(tmp_path, "private")
    target.chmod(0o600)
    with atomic_path(target) as temporary_path:
        assert get_mode(temporary_path) == 0o600


def test_only_unlocked_temporary_files_are_removed(tmp_path):
    stale = save_text(tmp_path, "", ".partial-0123abcd.cupt")
    unrelated = save_text(tmp_path, "", ".partial-notes.txt")
    with atomic_path(tmp_path / "a.cupt") as active:
        check_outputs([tmp_path / "b.cupt"])
        assert (stale.exists(), unrelated.exists(), active.exists()) == (False, True, True)


def test_one_path_cannot_be_two_outputs(tmp_path):
    with pytest.raises(VmweError, match="written twice"):
        check_outputs([tmp_path / "a", tmp_path / "b" / ".." / "a"])


def test_messages_escape_control_characters(tmp_path, vmwe):
    path = save_text(tmp_path, CORPUS.replace("1:VID", "1:V\x1b]0;title\x07"), "\x1b]0;a\x07.cupt")
    results = vmwe("validate", path), vmwe("convert", path, path), vmwe("validate", f"{path}.bio")
    for result in results:
        assert "\\u001b]0;" in result.output and not {"\x1b", "\x07"} & set(result.output)


def test_python_warning_is_printed_as_one_line(vmwe, monkeypatch):
    def warn(*args, **kwargs):
        warnings.simplefilter("always")
        warnings.warn("first\nsecond", stacklevel=1)

    monkeypatch.setattr(convert_command, "convert_corpus", warn)
    assert vmwe("convert", "a", "b").stderr.startswith("Warning: first second\n")


def test_copied_directory_is_still_unchanged(tmp_path):
    write_output(OutputDirectory(tmp_path / "a"), "train/1.cupt", "text")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    os.utime(tmp_path / "b" / "train" / "1.cupt", (0, 0))
    copy = OutputDirectory(tmp_path / "b")
    assert copy.is_unchanged("train/1.cupt", "run") and not copy.is_unchanged("train/1.cupt", "x")


def test_subdirectory_with_a_user_file_is_not_removed(tmp_path):
    directory = OutputDirectory(tmp_path)
    write_output(directory, "train/1.cupt", "text")
    notes = save_text(tmp_path / "train", "notes", "notes.txt")
    with pytest.raises(VmweError, match="notes.txt: not written by this program"):
        directory.remove("train")
    notes.unlink()
    directory.remove("train")
    assert not (tmp_path / "train").exists()


def test_file_created_during_the_run_is_not_replaced(tmp_path):
    with pytest.raises(VmweError, match="--force"), OutputDirectory(tmp_path).write("a") as path:
        path.write_text("output")
        save_text(tmp_path, "user", "a")
    assert (tmp_path / "a").read_text() == "user"


@given(st.lists(st.sampled_from(["write", "force", "edit", "delete", "remove"]), max_size=8))
def test_user_content_is_lost_only_with_force(tmp_path_factory, actions):
    root, author = tmp_path_factory.mktemp("policy"), None
    path = root / "a"
    for step, action in enumerate(actions, 1):
        directory = OutputDirectory(root, force=action == "force")
        if action == "edit":
            path.write_text("u" * step)
            author = "user"
        elif action == "delete":
            path.unlink(missing_ok=True)
            author = None
        elif author == "user" and action != "force":
            with pytest.raises(VmweError):
                directory.remove("a") if action == "remove" else write_output(directory, "a", "p")
        elif action == "remove":
            directory.remove("a")
            author = None
        else:
            write_output(directory, "a", "p" * step)
            author = "program"
        assert (path.read_text()[0] if path.exists() else None) == (author and author[0])
