"""Selects the threshold and the training length by k-fold cross-validation."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np
import spacy
from spacy.language import Language
from spacy.vocab import Vocab

from ..corpus import docbin
from ..corpus.cupt import read_cupt, write_cupt
from ..corpus.formats import list_corpus_files
from ..errors import VmweError
from ..evaluation.run import META_KEY, OFFICIAL_DEV, read_json
from ..pipeline.component import VmweTree
from ..util.files import write_text
from .prepare import PreparedCorpus, split_fold
from .steps import Step
from .train import (
    BEST_MODEL,
    LAST_MODEL,
    Training,
    plan_training,
    read_dev_examples,
    train_pipeline,
)
from .tuning import count_pipeline_matches, tune_from_counts, update_performance

DEFAULT_FOLD_COUNT = 5
FOLD_FILE = "fold.json"

# The limits of cross-validation by default. See `choose_fold_count`.
_MIN_DEV_EXPRESSIONS = 200
_MIN_TRAIN_TO_DEV_RATIO = 5
_MAX_TRAINING_WORDS = 100_000


def choose_fold_count(training: Training, corpus: PreparedCorpus) -> int:
    """Return the default number of folds, which is 0 unless the dev set is too small to tune on.

    Cross-validation multiplies the training time, so it is the default only for a small corpus
    and a config that tunes and has neither a parser nor a pretrained encoder.
    """
    config, sizes = training.build_config(), corpus.summary["sizes"]
    dev_count, train_count = sizes["dev"]["expressions"], sizes["train"]["expressions"]
    is_dev_small = dev_count < _MIN_DEV_EXPRESSIONS and (
        corpus.summary["dev"] != OFFICIAL_DEV or train_count >= _MIN_TRAIN_TO_DEV_RATIO * dev_count
    )
    is_fast = (
        sizes["train"]["words"] <= _MAX_TRAINING_WORDS
        and config["nlp"]["pipeline"] == ["vmwe_tree"]
        and config["components"]["vmwe_tree"].get("factory") == "vmwe_tree"
        and "encoder" not in config.get("paths", {})
    )
    is_tuned = config["training"].get("before_to_disk") is not None
    return DEFAULT_FOLD_COUNT if train_count and is_dev_small and is_fast and is_tuned else 0


def plan_model(
    directory: Path, training: Training, corpus: PreparedCorpus, fold_count: int | None = None
) -> list[Step]:
    """Return the steps that train a model into `directory`. The last one writes the model.

    `fold_count` is 0 for no cross-validation, and None for `choose_fold_count`.
    """
    fold_count = choose_fold_count(training, corpus) if fold_count is None else fold_count
    if not fold_count:
        return [plan_training(directory, training)]
    steps = plan_folds(directory, training, corpus, fold_count)
    fold_files = [step.directory / FOLD_FILE for step in steps if step.is_training]
    if corpus.can_train_on_dev:
        steps.append(_plan_fold_corpus(corpus, "all", None, fold_count))
        training = training.override({"paths.train": steps[-1].path})
    arguments = training, fold_files, corpus.can_train_on_dev
    return [*steps, Step(directory, training.outputs, _train_final, arguments, is_training=True)]


def plan_folds(
    directory: Path, training: Training, corpus: PreparedCorpus, fold_count: int
) -> list[Step]:
    """Return the steps that train a model for each fold, into `directory/folds`."""
    sentence_count = corpus.summary["files"]["train.cupt"]["sentences"]
    if not 2 <= fold_count <= sentence_count // 2:
        raise VmweError(f"folds must be 0, or from 2 to {sentence_count // 2}, got {fold_count}")
    steps = []
    for index in range(fold_count):
        name = f"{index + 1}-of-{fold_count}"
        data = _plan_fold_corpus(corpus, name, index, fold_count)
        fold = training.override({f"paths.{part}": data.directory / part for part in data.outputs})
        outputs = *fold.outputs, FOLD_FILE
        steps += [data, Step(directory / "folds" / name, outputs, _train_fold, (fold,), True)]
    return steps


def apply_pooled_parameters(
    nlp: Language, fold_files: Sequence[Path], *, include_dev: bool = False
) -> None:
    """Tune `nlp` on the summed counts of `fold_files` and, with `include_dev`, of its dev set."""
    tables = [read_json(path, "counts")["counts"] for path in fold_files]
    if include_dev:
        tables.append(_count_dev_matches(nlp))
    for name in tables[0]:
        component = nlp.get_pipe(name)
        assert isinstance(component, VmweTree)
        pooled = np.sum([table[name] for table in tables], axis=0)
        tune_from_counts(component, pooled[None], len(fold_files))


def _plan_fold_corpus(corpus: PreparedCorpus, name: str, index: int | None, count: int) -> Step:
    parts = [corpus.directory / part for part in corpus.training_parts]
    pooled_name = Path(corpus.summary["parts"][0]).name
    outputs = ("train",) if index is None else ("train", "dev")
    arguments = parts, pooled_name, index, count
    return Step(corpus.directory / "folds" / name, outputs, _write_fold_corpus, arguments)


def _write_fold_corpus(
    output: Path, parts: list[Path], pooled_name: str, index: int | None, count: int
) -> None:
    """Split the files `pooled_name` of the directories `parts`. Other training files are copied."""
    is_docbin, vocab = pooled_name.endswith(".spacy"), Vocab()
    files = [part / pooled_name for part in parts]
    items: list = [*(docbin.read_docs(x, vocab) if is_docbin else read_cupt(x)) for x in files]
    train, dev = (items, []) if index is None else split_fold(items, index, count)
    for name, subset in {"train": train, "dev": dev}.items():
        if subset:
            (docbin.write_docs if is_docbin else write_cupt)(subset, output / name / pooled_name)
    for file in list_corpus_files(parts[0]):
        if file.name != pooled_name:
            shutil.copyfile(file, output / "train" / file.name)


def _train_fold(output: Path, training: Training) -> None:
    log = output / "evaluations.jsonl"
    logger = {"@loggers": "spacy.ConsoleLogger.v3", "output_file": str(log)}
    train_pipeline(output, training.override({"training.logger": logger}))
    best = max(map(json.loads, log.read_text().splitlines()), key=lambda line: line["score"])
    log.unlink()
    shutil.rmtree(output / LAST_MODEL)
    counts = _count_dev_matches(spacy.load(output / BEST_MODEL))
    write_text(output / FOLD_FILE, json.dumps({"best_step": best["step"], "counts": counts}))


def _count_dev_matches(nlp: Language) -> dict[str, list]:
    """Return the counts of each tunable component, as lists with shape (costs, thresholds, 4)."""
    matches = count_pipeline_matches(nlp, read_dev_examples(nlp))
    return {component.name: counts.sum(axis=0).tolist() for component, counts in matches}


def _train_final(
    output: Path, training: Training, fold_files: list[Path], is_trained_on_dev: bool
) -> None:
    if is_trained_on_dev:
        _train_without_dev(output, training, [read_json(path)["best_step"] for path in fold_files])
    else:
        train_pipeline(output, training)
    nlp = spacy.load(output / BEST_MODEL)
    apply_pooled_parameters(nlp, fold_files, include_dev=not is_trained_on_dev)
    nlp.meta[META_KEY] |= {"folds": len(fold_files), "trained_on_dev": is_trained_on_dev}
    if is_trained_on_dev:
        nlp.meta["performance"] = {}  # No data is held out. `cfg["tuning"]` has the folds' scores.
    else:
        update_performance(nlp, read_dev_examples(nlp))
    nlp.to_disk(output / BEST_MODEL)


def _train_without_dev(output: Path, training: Training, best_steps: list[int]) -> None:
    """Train for the median of `best_steps`, scaled to the larger training set."""
    # Interpolating first keeps a learning rate schedule that refers to `max_steps` as it was.
    config = training.build_config().interpolate()
    settings = config["training"]
    step_count = round(median(best_steps) * len(best_steps) / (len(best_steps) - 1))
    step_count = max(step_count, settings.get("eval_frequency", 1))
    step_count = min(step_count, settings.get("max_steps") or step_count)
    (output / "empty").mkdir()
    config["corpora"]["none"] = {"@readers": "spacy_vmwe.ParsedCorpus.v1"}
    config["corpora"]["none"]["path"] = str(output / "empty")
    settings |= {"max_steps": step_count, "eval_frequency": step_count, "patience": 0}
    settings |= {"dev_corpus": "corpora.none", "before_to_disk": None}
    train_pipeline(output, training, config)
    shutil.rmtree(output / BEST_MODEL)
    (output / LAST_MODEL).rename(output / BEST_MODEL)
