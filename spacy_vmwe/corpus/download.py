"""Download of an official PARSEME corpus. No file is installed until all are verified."""

import filecmp
import re
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from ..errors import InputError, VmweError, format_names
from ..util.files import (
    DISK_FULL_ERRNOS,
    create_temporary_directory,
    remove_stale_temporary_files,
    replace_file,
)
from ..util.output_policy import check_outputs, hash_file
from ..util.textio import StrPath, read_lines
from .cupt import read_cupt
from .sentence import MWE

BASE_URL = "https://gitlab.com/parseme/sharedtask-data/-/raw/master"
EDITIONS = {"1.1": "1.1", "1.2": "1.2", "2.0": "2.0/subtask1"}
# The README states the licence. A running shared task publishes only the blind test file.
FILE_NAMES = ("train.cupt", "test.cupt", "dev.cupt", "test.blind.cupt", "README.md")
_TEST_NAMES = ("test.cupt", "test.blind.cupt")
MAX_BYTES = 1_000_000_000
TIMEOUT_SECONDS = 60


def download(
    edition: str,
    lang: str,
    directory: StrPath,
    *,
    base_url: str = BASE_URL,
    checksums: Mapping[str, str] | None = None,
    force: bool = False,
) -> dict[str, str]:
    """Download the corpus of `edition` and `lang` to `directory`. Return each file's SHA-256.

    `checksums` maps file names to the SHA-256 that they must have. Without `force`, a directory
    with other files of these names is rejected.
    """
    address, checksums = _build_url(base_url, edition, lang), checksums or {}
    if unknown := sorted(set(checksums) - set(FILE_NAMES)):
        raise VmweError(f"a checksum is given for {unknown[0]}, which is not a file of a corpus")
    directory = Path(directory)
    remove_stale_temporary_files(directory)
    digests = {}
    with create_temporary_directory(directory) as temporary_directory:
        for name in FILE_NAMES:
            url, path = f"{address}/{name}", temporary_directory / name
            if _fetch_file(url, path, required=name == "train.cupt" or name in checksums):
                digests[name] = _verify_file(url, path, checksums.get(name))
        if digests.keys().isdisjoint(_TEST_NAMES):
            raise VmweError(f"{address}/test.cupt: HTTP 404, and there is no test.blind.cupt")
        _install_files(temporary_directory, directory, force)
    return digests


def read_checksums(path: StrPath) -> dict[str, str]:
    """Return the checksums in the `sha256sum` output `path`, by base name."""
    checksums = {}
    for number, line in read_lines(path):
        if parts := re.fullmatch(r"([0-9a-fA-F]{64})\s+\*?(.+)", line.strip()):
            checksums[Path(parts[2]).name] = parts[1]
        elif line.strip():
            raise InputError(path, number, "expected a SHA-256 checksum, a space and a file name")
    if not checksums:
        raise InputError(path, None, "no checksums")
    return checksums


def _build_url(base_url: str, edition: str, lang: str) -> str:
    if edition not in EDITIONS:
        raise VmweError(f"no edition {edition!r}; choose from {', '.join(EDITIONS)}")
    if not re.fullmatch("[A-Za-z]{2,3}", lang):
        raise VmweError(f"{lang!r} is not a language code such as DE")
    if not base_url.startswith(("https://", "http://")):
        raise VmweError(f"the base URL must start with https:// or http://, unlike {base_url!r}")
    return f"{base_url.rstrip('/')}/{EDITIONS[edition]}/{lang.upper()}"


def _fetch_file(url: str, temporary_path: Path, required: bool) -> bool:
    """Download `url` to `temporary_path`. Return False for HTTP 404, unless `required`."""
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response, temporary_path.open("wb") as output:
            while chunk := response.read(1 << 20):
                output.write(chunk)
                if output.tell() + (response.length or 0) > MAX_BYTES:
                    raise VmweError(f"over the limit of {MAX_BYTES:,} bytes")
            if response.length:
                raise VmweError(f"truncated, {response.length:,} bytes are missing")
    except HTTPError as error:
        error.close()
        if error.code == 404 and not required:
            return False
        raise VmweError(f"{url}: HTTP {error.code} {error.reason}") from None
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, OSError) and error.errno in DISK_FULL_ERRNOS:
            directory = temporary_path.parent.parent
            raise OSError(error.errno, error.strerror, directory / temporary_path.name) from None
        cause = " ".join(str(getattr(error, "reason", error)).split())
        raise VmweError(f"{url}: download failed: {cause}") from None
    return True


def _verify_file(url: str, temporary_path: Path, expected: str | None) -> str:
    digest = hash_file(temporary_path)
    with temporary_path.open("rb") as content:
        content.seek(max(0, temporary_path.stat().st_size - 4))
        ending = content.read().replace(b"\r", b"")
    if expected and digest != expected.lower():
        raise VmweError(f"{url}: its SHA-256 is {digest}, not {expected}")
    if temporary_path.suffix == ".cupt":
        try:
            has_codes = {MWE in sentence.columns for sentence in read_cupt(temporary_path)}
        except InputError as error:
            raise InputError(url, error.line, f"not a CUPT file: {error.message}") from None
        if has_codes != {True}:
            raise VmweError(f"{url}: not a CUPT file: no sentence with an MWE column")
        if not expected and not ending.endswith(b"\n\n"):
            raise VmweError(f"{url}: truncated: no empty line closes its last sentence")
    return digest


def _install_files(temporary_directory: Path, directory: Path, force: bool) -> None:
    """Move the files to `directory`. A split of another corpus is deleted, as training reads it."""
    names = [name for name in FILE_NAMES if (temporary_directory / name).exists()]
    present = [directory / name for name in FILE_NAMES if (directory / name).exists()]
    stale = [path for path in present if path.name not in names and path.suffix == ".cupt"]
    changed = [
        path
        for path in present
        if path.name in names
        and not filecmp.cmp(path, temporary_directory / path.name, shallow=False)
    ]
    if (conflicts := changed + stale) and not force:
        raise VmweError(
            f"{format_names(conflicts)}: not from this corpus; choose another directory, or give "
            "--force to overwrite"
        )
    check_outputs(conflicts)
    for path in stale:
        path.unlink()
    for name in names:
        if directory / name in changed or directory / name not in present:
            replace_file(temporary_directory / name, directory / name)
