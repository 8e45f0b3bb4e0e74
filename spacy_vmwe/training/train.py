"""Trains one pipeline with spaCy's loop, and records what it was trained on."""

import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import spacy
from spacy.language import Language
from spacy.training import Example, loop
from spacy.training.initialize import init_nlp
from spacy.util import resolve_dot_names
from thinc.api import Config, ConfigValidationError

from ..errors import InputError, VmweError
from ..evaluation.run import META_KEY, read_json
from ..pipeline.component import VmweTree
from .configs import build_config, resolve_language
from .prepare import TERMS_FILE, PreparedCorpus
from .steps import Step, identify_resource

BEST_MODEL, LAST_MODEL, LOG_FILE = "model-best", "model-last", "train.log"


class Training(NamedTuple):
    """Everything that determines a trained pipeline.

    `overrides` change the file `config`. `trees` and `terms` come from the prepared corpus, and
    `resources` identifies the files and packages that the config names. With `is_logged`, progress
    goes to `train.log` and not to standard output.
    """

    config: Path
    overrides: dict[str, Any]
    resources: tuple[object, ...] = ()
    trees: str | None = None
    host: str | None = None
    terms: Path | None = None
    gpu_id: int = -1
    is_logged: bool = False

    def override(self, overrides: Mapping[str, Any]) -> Training:
        """Return a copy with further `overrides`."""
        return self._replace(overrides={**self.overrides, **overrides})

    def build_config(self) -> Config:
        return build_config(self.config, self.overrides)

    @property
    def outputs(self) -> tuple[str, ...]:
        return BEST_MODEL, LAST_MODEL, *([LOG_FILE] if self.is_logged else [])


def define_training(
    config: Path,
    overrides: Mapping[str, Any],
    corpus: PreparedCorpus | None = None,
    **options: Any,
) -> Training:
    """Return the training of `config` on `corpus`, or else on the paths that the config names.

    `options` are further fields of `Training`.
    """
    training = Training(config, dict(overrides), **options)
    settings = training.build_config().interpolate()
    paths = dict(settings.get("paths", {}))
    if corpus:
        training = training._replace(
            trees=corpus.summary["trees"], host=corpus.host, terms=corpus.directory / TERMS_FILE
        )
        for part in ("train", "dev"):
            paths.pop(part, None)
            path = Path(overrides.get(f"paths.{part}", corpus.directory / part))
            training = training.override({f"paths.{part}": path})
    names = [
        *paths.values(),
        settings.get("initialize", {}).get("vectors"),
        *(component.get("source") for component in settings.get("components", {}).values()),
    ]
    return training._replace(resources=tuple(map(identify_resource, names)))


def plan_training(directory: Path, training: Training) -> Step:
    """Return the step that writes `model-best` and `model-last` to `directory`."""
    return Step(directory, training.outputs, train_pipeline, (training,), is_training=True)


def check_same_seed(directory: Path, seed: int) -> None:
    """Raise `VmweError` if `directory` has a model that was trained with another `seed`."""
    if (path := directory / BEST_MODEL / "meta.json").is_file():
        previous, *_ = read_json(path).get(META_KEY, {}).get("seeds", [seed])
        if previous != seed:
            raise VmweError(
                f"{directory} has the run with seed {previous}, not {seed}. "
                "Choose another name, or give --force to replace it."
            )


def train_pipeline(output: Path, training: Training, config: Config | None = None) -> None:
    """Train into the directory `output`. `config` replaces the one that `training` builds."""
    config = (config or training.build_config()).copy()
    requested = config["nlp"]["lang"]
    config["nlp"]["lang"] = resolve_language(requested)
    select_device(training.gpu_id)
    with _open_log(output, training.is_logged) as log, _attribute_config_errors(training.config):
        if config["nlp"]["lang"] == "xx" != requested.lower():
            print(f"spaCy cannot load the language {requested!r}, so xx is used.", file=log)
        nlp = init_nlp(config, use_gpu=training.gpu_id)
        run_training_loop(nlp, output, training, log)


def run_training_loop(nlp: Language, output: Path, training: Training, log: TextIO) -> None:
    """Train the initialized `nlp` into `output`, and write progress to the text stream `log`."""
    settings = nlp.config.interpolate()["training"]
    nlp.meta[META_KEY] = {**nlp.meta.get(META_KEY, {}), "seeds": [settings["seed"]]}
    nlp.meta[META_KEY] |= {"trees": training.trees, "host": training.host}
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, VmweTree) and pipe.cfg and name not in settings["frozen_components"]:
            pipe.cfg["host"] = training.host
    loop.train(nlp, output, use_gpu=training.gpu_id, stdout=log, stderr=log)
    for name in (BEST_MODEL, LAST_MODEL) if training.terms else ():
        shutil.copyfile(str(training.terms), output / name / TERMS_FILE)


def _open_log(output: Path, is_logged: bool) -> AbstractContextManager[TextIO]:
    """Return a context manager for `train.log` in `output`, or for standard output."""
    return (output / LOG_FILE).open("w", encoding="utf-8") if is_logged else nullcontext(sys.stdout)


def select_device(gpu_id: int) -> None:
    """Use the GPU `gpu_id` if that is not negative."""
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise VmweError(f"--gpu-id {gpu_id}: {error}") from None


def read_dev_examples(nlp: Language) -> list[Example]:
    """Return the examples of the dev corpus that the config of `nlp` names."""
    config = nlp.config.interpolate()
    name = config["training"]["dev_corpus"]
    # The reader that tunes would modify the pipeline, so the one that it wraps is used.
    name = "corpora.dev" if name == "corpora.tuned_dev" else name
    (reader,) = resolve_dot_names(config, [name])
    return list(reader(nlp))


@contextmanager
def _attribute_config_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except ConfigValidationError as error:
        raise InputError(path, None, " ".join(str(error).split())) from None
    except ValueError as error:
        if "[E150]" not in str(error):
            raise
        raise VmweError(f"the vectors must be made for the model's language. {error}") from None
