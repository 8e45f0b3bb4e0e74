"""The steps of `project.yml`. They name their files by run, and skip work that is current."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import VmweError
from ..evaluation.card import experiment_card
from ..evaluation.official import format_report
from ..evaluation.page import render_page
from ..evaluation.run import read_json
from ..evaluation.scores import evaluate
from ..evaluation.signature import build_signature
from ..training.configs import build_config, find_config
from ..training.cross_validation import plan_model
from ..training.ensemble import plan_ensemble
from ..training.packaging import build_package
from ..training.prepare import PreparedCorpus, plan_preparation
from ..training.steps import Step, run_steps
from ..training.train import BEST_MODEL, Training, check_same_seed, define_training
from ..util.files import write_text
from ..util.output_policy import OutputDirectory
from .prediction import Tagger, write_baseline, write_predictions

_PREDICTIONS, _METRICS = Path("predictions"), Path("metrics")


@dataclass(frozen=True)
class ProjectRun:
    """The variables of `project.yml`, whose directory is the working directory.

    docs/train.md describes them. `report` receives the lines for the user.
    """

    corpora: Sequence[Path]
    lang: str
    config: str
    custom_name: str
    seed: int
    split: str
    train_on_dev: bool
    host: str
    edition: str
    fold_count: int | None
    ensemble_size: int
    encoder: str
    vectors: str
    overrides: Mapping[str, Any]
    gpu_id: int
    include_host: bool
    license: str
    force: bool
    report: Callable[[str], None]

    @property
    def name(self) -> str:
        """`custom_name`, or `LANG-CONFIG` with a suffix for another seed and another split."""
        suffix = f"-seed{self.seed}" * bool(self.seed) + f"-{self.split}" * (self.split != "test")
        return self.custom_name or f"{self.lang}-{self._config_name}{suffix}"

    def convert(self) -> None:
        if self.split not in ("test", "dev"):
            raise VmweError(f"split must be test or dev, got {self.split!r}")
        summary = self._corpus_directory / "corpus.json"
        previous = read_json(summary).get("split", self.split) if summary.is_file() else self.split
        if previous != self.split and not self.force:
            raise VmweError(
                f"the run {self.name} scores {previous}, not {self.split}. "
                "Choose another name, or give --force to replace it."
            )
        step = plan_preparation(
            self.corpora,
            self._corpus_directory,
            split=self.split,
            train_on_dev=self.train_on_dev,
            host=self.host,
            edition=self.edition,
        )
        self._run([step], self._derived_files)
        for line in self._read_corpus().describe():
            self.report(line)

    def train(self) -> None:
        corpus, training = self._read_corpus(), self._define_training()
        steps = plan_model(self._model.parent, training, corpus, self.fold_count)
        if fold_count := sum(step.is_training for step in steps) - 1:
            self.report(f"The threshold is pooled over {fold_count} folds. Set folds to 0 to skip.")
        self._run(steps, self._derived_files)

    def train_ensemble(self) -> None:
        seeds = range(self.seed, self.seed + self.ensemble_size)
        steps = plan_ensemble(self._model.parent, self._define_training(), seeds)
        self._run(steps, self._derived_files)

    def predict(self) -> None:
        if not self._model.is_dir():
            raise VmweError(f"{self._model} does not exist; run the step train first")
        name, tagger = self._predicted.name, Tagger.from_corpus(self._read_corpus(), self.gpu_id)
        arguments = name, tagger, self._model, self._gold
        step = Step(_PREDICTIONS, (name,), write_predictions, arguments)
        self._run([step], self._derived_files[1:])

    def evaluate(self) -> None:
        if self._is_scorable():
            name = f"{self.name}.txt"
            arguments = name, self._gold, self._predicted, self._seen
            self._run([Step(_METRICS, (name,), _write_report, arguments)])
            self.report((_METRICS / name).read_text("utf-8").partition("\n\n")[0])

    def write_reports(self) -> None:
        if not self._is_scorable():
            return
        name = f"{self.name}.baseline.cupt"
        arguments = name, self._read_corpus().training_files, self._gold
        baseline = Step(_PREDICTIONS, (name,), write_baseline, arguments)
        names = f"{self.name}.html", f"{self.name}.card.md"
        files = self._corpus_directory, self._model, self._gold, self._predicted, baseline.path
        self._run([baseline, Step(_METRICS, names, _write_analysis, (names, *files, self._seen))])

    def package(self) -> None:
        suffix = self.name.removeprefix(f"{self.lang}-") if not self.custom_name else None
        name = "vmwe_" + re.sub(r"[^a-z0-9]+", "_", (suffix or self._config_name).lower())
        wheel = build_package(
            self._model,
            Path("packages"),
            name.strip("_"),
            license=self.license,
            include_host=self.include_host,
            force=self.force,
        )
        self.report(f"Wrote {wheel}")

    def _run(self, steps: Sequence[Step], derived_files: Sequence[Path] = ()) -> None:
        """Run `steps`. If any was not current, delete `derived_files`, which are then outdated."""
        outputs = [(OutputDirectory(x.parent, force=self.force), x.name) for x in derived_files]
        if not all(step.is_current(step.compute_origin()) for step in steps):
            for directory, name in outputs:
                directory.check([name])
        if not run_steps(steps, self.force):
            self.report(f"{steps[-1].path} is up to date.")
            return
        for directory, name in outputs:
            directory.remove(name)
        self.report(f"Wrote {steps[-1].path}")

    def _define_training(self) -> Training:
        if not self.force:
            check_same_seed(self._model.parent, self.overrides.get("system.seed", self.seed))
        local = Path("configs", f"{self.config}.cfg")
        config = local if local.is_file() else find_config(self.config)
        overrides = {"system.seed": self.seed, "nlp.lang": self.lang}
        if self.encoder and "encoder" in build_config(config, {}).get("paths", {}):
            overrides["paths.encoder"] = self.encoder
        if self.vectors:
            overrides["paths.vectors"] = self.vectors
        overrides |= self.overrides
        return define_training(config, overrides, self._read_corpus(), gpu_id=self.gpu_id)

    def _is_scorable(self) -> bool:
        if is_blind := self._read_corpus().summary["blind"]:
            self.report(f"The test set is blind, so nothing is scored. Submit {self._predicted}.")
        return not is_blind

    def _read_corpus(self) -> PreparedCorpus:
        return PreparedCorpus(self._corpus_directory)

    @property
    def _config_name(self) -> str:
        return Path(self.config).name.removesuffix(".cfg")

    @property
    def _corpus_directory(self) -> Path:
        return Path("corpus", self.name)

    @property
    def _gold(self) -> Path:
        return self._corpus_directory / "gold.cupt"

    @property
    def _seen(self) -> Path:
        return self._corpus_directory / "seen.cupt"

    @property
    def _model(self) -> Path:
        return Path("training", self.name, BEST_MODEL)

    @property
    def _predicted(self) -> Path:
        return _PREDICTIONS / f"{self.name}.cupt"

    @property
    def _derived_files(self) -> list[Path]:
        """The predictions, followed by the files that are computed from them."""
        metrics = (_METRICS / f"{self.name}.{suffix}" for suffix in ("txt", "html", "card.md"))
        return [self._predicted, *metrics]


STEPS: dict[str, Callable[[ProjectRun], None]] = {
    "convert": ProjectRun.convert,
    "train": ProjectRun.train,
    "train-ensemble": ProjectRun.train_ensemble,
    "predict": ProjectRun.predict,
    "evaluate": ProjectRun.evaluate,
    "report": ProjectRun.write_reports,
    "package": ProjectRun.package,
}


def _write_report(output: Path, name: str, gold: Path, predicted: Path, seen: Path) -> None:
    write_text(output / name, format_report(evaluate(gold, predicted, [seen])))


def _write_analysis(
    output: Path,
    names: tuple[str, str],
    corpus: Path,
    model: Path,
    gold: Path,
    predicted: Path,
    baseline: Path,
    seen: Path,
) -> None:
    title, signature = (
        f"{predicted.name} against {gold.name}",
        build_signature(gold, [predicted], [seen]),
    )
    write_text(output / names[0], render_page(evaluate(gold, predicted, [seen]), title, signature))
    write_text(output / names[1], experiment_card(corpus, model, gold, predicted, baseline, [seen]))
