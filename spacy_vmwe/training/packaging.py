"""Builds the wheel of a trained pipeline, with its host and its terms on record."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.cli.package import package
from spacy.language import Language

from ..errors import VmweError
from ..evaluation.run import META_KEY, read_json
from ..pipeline.component import VmweTree
from .loading import load_pipeline
from .prepare import TERMS_FILE
from .steps import Step, identify_resource, run_steps

_PACKAGE_NAME = re.compile(r"[a-zA-Z](\w*[a-zA-Z0-9])?", re.ASCII)


def build_package(
    model: Path,
    output: Path,
    name: str,
    *,
    license: str = "",
    include_host: bool = False,
    force: bool = False,
) -> Path:
    """Package the pipeline at `model` as `LANG_name` in the directory `output`; return the wheel.

    `license` states the terms of the weights. With `include_host`, the package contains the host
    that the model was trained behind, and so reads raw text.
    """
    if not _PACKAGE_NAME.fullmatch(name):
        raise VmweError(f"a package name has ASCII letters, digits and underscores, got {name!r}")
    meta = read_json(model / "meta.json", "lang")
    host = meta.get(META_KEY, {}).get("host")
    if include_host and not host:
        raise VmweError(f"{model} records no host to include; train it with a host")
    name = name.removeprefix(f"{meta['lang']}_")
    directory = f"{meta['lang']}_{name}-{meta.get('version', '0.0.0')}"
    arguments = model, name, license, include_host, identify_resource(host)
    run_steps([Step(output, (directory,), _write_package, arguments)], force)
    return next((output / directory).glob("dist/*.whl"))


def add_host(nlp: Language, host_name: str) -> Language:
    """Return the pipeline `host_name` with the VMWE components and the metadata of `nlp` added."""
    host = load_pipeline(host_name)
    host_license = host.meta.get(META_KEY, {}).get("host_license") or host.meta.get("license")
    for name, pipe in nlp.pipeline:
        for listener in list(getattr(pipe, "listening_components", ())):
            nlp.replace_listeners(name, listener, ["model.tok2vec"])
    if len(nlp.vocab.vectors) and nlp.vocab.vectors.shape != host.vocab.vectors.shape:
        raise VmweError(f"the model has other word vectors than {host_name}, so it cannot join it")
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, VmweTree):
            if name in host.component_names:
                host.remove_pipe(name)
            host.add_pipe(name, source=nlp)
    requirements = {*host.meta.get("requirements", ()), *nlp.meta.get("requirements", ())}
    # The host's authors, address and scores must not be attributed to the new pipeline.
    for key in ("name", "version", "description", "author", "email", "url", "performance"):
        host.meta[key] = nlp.meta.get(key, {} if key == "performance" else "")
    host.meta["requirements"] = sorted(requirements)
    host.meta[META_KEY] = nlp.meta.get(META_KEY, {}) | {"includes_host": True}
    host.meta[META_KEY]["host_license"] = host_license
    host.meta["license"] = ""
    return host


def collect_terms(*directories: Path | None) -> bytes:
    """Return the distinct licence files of the pipeline `directories`, joined."""
    files = (path / name for path in directories if path for name in (TERMS_FILE, "LICENSE"))
    return b"\n".join(dict.fromkeys(file.read_bytes() for file in files if file.is_file()))


def _write_package(
    output: Path, model: Path, name: str, license: str, include_host: bool, host_identity: object
) -> None:
    """`host_identity` only makes the step depend on the host's version or files."""
    nlp = load_pipeline(str(model))
    record = nlp.meta.get(META_KEY, {})
    host, terms = record.get("host"), collect_terms(model)
    if include_host and not record.get("includes_host"):
        nlp = add_host(nlp, host)
        record, terms = nlp.meta[META_KEY], collect_terms(model, nlp.path)
    license = license or nlp.meta.get("license") or f"That of the training data; see {TERMS_FILE}"
    if record.get("includes_host"):
        description = f"Includes its host, {host}."
        license += f". The host: {record['host_license'] or 'not stated'}"
    elif host:
        description = f"Trained on the parses of {host}: add the component to that pipeline."
    else:
        description = "Trained on the trees of its corpus."
    description = (
        nlp.meta.get("description") or f"Finds verbal multiword expressions. {description}"
    )
    nlp.meta |= {"license": license, "description": description}
    with TemporaryDirectory() as directory:
        nlp.to_disk(directory)
        Path(directory, TERMS_FILE).write_bytes(terms or b"The training data is not recorded.\n")
        package(Path(directory), output, name=name, create_sdist=False, create_wheel=True)
    for build_directory in output.glob("*/build"):
        shutil.rmtree(build_directory)
    if not any(output.glob("*/dist/*.whl")):
        raise VmweError("the wheel could not be built; see the messages above")
