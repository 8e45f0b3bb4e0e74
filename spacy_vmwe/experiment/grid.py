"""Runs languages by systems by seeds, and collects the scores of the finished runs."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import VmweError
from ..evaluation.results import Results
from ..evaluation.run import OFFICIAL_DEV
from ..evaluation.scores import SentenceCounts
from ..training.cross_validation import DEFAULT_FOLD_COUNT, plan_folds, plan_model
from ..training.ensemble import plan_merge
from ..training.prepare import PreparedCorpus, plan_preparation
from ..training.steps import Step, schedule_steps
from ..training.train import Training, define_training
from . import prediction
from .prediction import COUNTS_FILE, PREDICTIONS_FILE, REPORT_FILE, Tagger

BASELINE = "baseline"
ENSEMBLE_SUFFIX = "-ensemble"

_NAME = re.compile(r"\w[\w.+-]*")


@dataclass(frozen=True)
class System:
    """The file `config` with `overrides`, trained once for each of `seeds`.

    In a string of `overrides`, `{lang}` and `{LANG}` stand for the corpus's name. `languages`
    restricts the corpora. `has_ensemble` adds the system `NAME-ensemble`, which joins the seeds.
    `fold_count` is as in `plan_model`.
    """

    name: str
    config: Path
    overrides: Mapping[str, Any] = field(default_factory=dict)
    seeds: Sequence[int] = (0,)
    languages: Sequence[str] | None = None
    train_on_dev: bool = False
    has_ensemble: bool = False
    fold_count: int | None = None


@dataclass(frozen=True)
class Experiment:
    """The `systems` on the `corpora`, by language, with all files in `directory`.

    `split` and `edition` are as in `plan_preparation`; the split `folds` scores cross-validation
    on the training data. `hosts` maps languages to pipelines. `outside_systems` maps names to the
    path of their predictions, with `{lang}` or `{LANG}` in it.
    """

    directory: Path
    corpora: Mapping[str, Path]
    systems: Sequence[System]
    split: str = "test"
    edition: str = "1.1"
    hosts: Mapping[str, str] = field(default_factory=dict)
    outside_systems: Mapping[str, str] = field(default_factory=dict)
    has_baseline: bool = True
    gpu_id: int = -1

    def __post_init__(self) -> None:
        for names in (self.system_names, list(self.corpora)):
            for name in names:
                if not _NAME.fullmatch(name):
                    raise VmweError(f"the name {name!r} may have only letters, digits and _.+-")
                if [other.lower() for other in names].count(name.lower()) > 1:
                    raise VmweError(f"the name {name!r} is used twice")
        if unknown := set(self.hosts).difference(self.corpora):
            raise VmweError(f"a host is given for {min(unknown)}, which is not one of the corpora")
        fold_counts = {system.fold_count or DEFAULT_FOLD_COUNT for system in self.systems}
        if self.split == "folds" and (
            len(fold_counts) > 1 or any(x.has_ensemble or x.fold_count == 0 for x in self.systems)
        ):
            raise VmweError("the split folds needs one number of folds above 0, and no ensemble")

    @property
    def system_names(self) -> list[str]:
        names = [BASELINE] if self.has_baseline else []
        for system in self.systems:
            names += [system.name, *[system.name + ENSEMBLE_SUFFIX] * system.has_ensemble]
        return [*names, *self.outside_systems]


class Run(NamedTuple):
    """The `steps` of one cell and `seed`. The last one scores, unless the gold is blind."""

    system: str
    language: str
    seed: int | None
    steps: list[Step]


class Outcome(NamedTuple):
    """The `results`, the `finished` runs, the number that are not, and the failed steps."""

    results: Results
    finished: list[Run]
    unfinished_count: int
    failures: list[Step]


def find_corpora(data: Path, languages: Sequence[str] = ()) -> dict[str, Path]:
    """Return the subdirectories of `data` that have a `train.cupt`, or those named in `languages`.

    If `data` is itself a corpus, it is returned under the one name in `languages`, or its own.
    """
    if (data / "train.cupt").is_file():
        if len(languages) > 1:
            raise VmweError(f"{data} is one corpus, but {len(languages)} languages are given")
        return {languages[0] if languages else data.resolve().name: data}
    corpora = {path.parent.name: path.parent for path in sorted(data.glob("*/train.cupt"))}
    if not corpora:
        raise VmweError(f"{data} has no train.cupt, and no subdirectory with one")
    names = {name.lower(): name for name in corpora}
    if missing := [language for language in languages if language.lower() not in names]:
        raise VmweError(f"{data} has no corpus {missing[0]}; it has {', '.join(corpora)}")
    return {name: corpora[name] for name in [names[x.lower()] for x in languages] or corpora}


def run_experiment(
    experiment: Experiment,
    executor: Executor,
    report: Callable[[str], None],
    *,
    max_pending: int | None = None,
    skip_training: bool = False,
    force: bool = False,
) -> Outcome:
    """Run the steps of `experiment` that are not current on `executor`.

    `report` receives a line for each step that ran. A failed step stops only the runs that need
    it. With `skip_training`, only existing models are used. See `schedule_steps` for the rest.
    """
    root, failures = experiment.directory.resolve(), []

    def report_step(step: Step, error: Exception | None) -> None:
        name = step.path.relative_to(root)
        if error:
            failures.append(step)
            is_expected = isinstance(error, VmweError | OSError)
            report(f"Error: {name}: {error if is_expected else repr(error)}")
        elif step.path.name == "corpus.json":
            for line in PreparedCorpus(step.directory).describe():
                report(f"{name.parent}: {line}")
        else:
            report(f"{name}: {step.read_record()['cpu_seconds']:.1f} s")

    def run_on_executor(steps: list[Step]) -> set[Path]:
        return schedule_steps(
            steps,
            executor,
            report_step,
            max_pending=max_pending,
            skip_training=skip_training,
            force=force,
        )

    preparations = _plan_preparations(experiment)
    current = run_on_executor(list(preparations.values()))
    corpora = {
        key: PreparedCorpus(step.directory)
        for key, step in preparations.items()
        if step.path in current
    }
    runs = list(_Planner(experiment, corpora, report).plan_runs())
    current = run_on_executor([*run.steps for run in runs])
    finished = [run for run in runs if run.steps[-1].path in current]
    results = Results(experiment.system_names, experiment.corpora)
    for system, language, seed, steps in finished:
        if steps[-1].path.name == REPORT_FILE:
            counts = SentenceCounts.from_json((steps[-1].directory / COUNTS_FILE).read_bytes())
            results.runs[system][language][seed] = counts
    return Outcome(results, finished, len(runs) - len(finished), failures)


def _plan_preparations(experiment: Experiment) -> dict[tuple[str, bool], Step]:
    """Return a step for each language and each value of `train_on_dev` that it needs."""
    keys = [(language, False) for language in experiment.corpora]
    for system in experiment.systems:
        keys += [(x, system.train_on_dev) for x in _list_languages(experiment, system)]
    directory = experiment.directory.resolve() / "corpus" / experiment.split
    return {
        (language, train_on_dev): plan_preparation(
            [experiment.corpora[language].resolve()],
            directory / ("train+dev" if train_on_dev else "train") / language,
            split=experiment.split,
            train_on_dev=train_on_dev,
            host=experiment.hosts.get(language),
            edition=experiment.edition,
        )
        for language, train_on_dev in keys
    }


def _list_languages(experiment: Experiment, system: System) -> list[str]:
    return [x for x in experiment.corpora if system.languages is None or x in system.languages]


def _substitute_language(value: Any, language: str) -> Any:
    if not isinstance(value, str):
        return value
    return value.replace("{lang}", language.lower()).replace("{LANG}", language.upper())


class _Planner:
    """Builds the runs of `experiment` on the prepared `corpora`."""

    def __init__(
        self,
        experiment: Experiment,
        corpora: Mapping[tuple[str, bool], PreparedCorpus],
        report: Callable[[str], None],
    ) -> None:
        self.experiment, self.corpora, self.report = experiment, corpora, report
        self.root = experiment.directory.resolve()

    def plan_runs(self) -> Iterator[Run]:
        """Yield the untrained systems, then every first seed, so that a table fills early."""
        experiment = self.experiment
        for (language, train_on_dev), corpus in self.corpora.items():
            if not train_on_dev:
                yield from self._plan_untrained(language, corpus)
        models: dict[tuple[str, str], list[Path]] = {}
        for index in range(max((len(system.seeds) for system in experiment.systems), default=0)):
            for system in experiment.systems:
                for language in _list_languages(experiment, system):
                    key = language, system.train_on_dev
                    if key in self.corpora and index < len(system.seeds):
                        members = models.setdefault((system.name, language), [])
                        yield from self._plan_seed(system, language, self.corpora[key], members)

    def _plan_untrained(self, language: str, corpus: PreparedCorpus) -> Iterator[Run]:
        experiment, gold = self.experiment, corpus.directory / "gold.cupt"
        if experiment.has_baseline:
            directory = self._get_results_directory(BASELINE, language, None)
            if experiment.split == "folds":
                counts = [system.fold_count for system in experiment.systems if system.fold_count]
                folds = [None] * max(counts, default=DEFAULT_FOLD_COUNT)
                step = self._plan_fold_predictions(directory, corpus, folds)
            else:
                arguments = PREDICTIONS_FILE, corpus.training_files, gold
                step = Step(directory, (PREDICTIONS_FILE,), prediction.write_baseline, arguments)
            steps = [step, *self._plan_scoring(directory, corpus, step.path)]
            yield Run(BASELINE, language, None, steps)
        for name, pattern in experiment.outside_systems.items():
            path = Path(_substitute_language(pattern, language)).resolve()
            directory = self._get_results_directory(name, language, None)
            if not path.is_file():
                self.report(f"Warning: {name} has no predictions for {language}: {path}")
            elif steps := self._plan_scoring(directory, corpus, path):
                yield Run(name, language, None, steps)

    def _plan_seed(
        self, system: System, language: str, corpus: PreparedCorpus, members: list[Path]
    ) -> Iterator[Run]:
        """Yield the next seed's run, and any ensemble. Its model is appended to `members`."""
        seed = system.seeds[len(members)]
        training = self._define_training(system, language, seed, corpus)
        directory = self._get_model_directory(system.name, language, f"seed-{seed}", corpus)
        if self.experiment.split == "folds":
            steps = plan_folds(directory, training, corpus, system.fold_count or DEFAULT_FOLD_COUNT)
            folds = [prediction.get_fold_paths(x.directory) for x in steps if x.is_training]
            results = self._get_results_directory(system.name, language, seed)
            steps.append(self._plan_fold_predictions(results, corpus, folds))
            members.append(directory)
            steps += self._plan_scoring(results, corpus, steps[-1].path)
            yield Run(system.name, language, seed, steps)
            return
        steps = plan_model(directory, training, corpus, system.fold_count)
        members.append(steps[-1].path)
        yield self._plan_evaluation(system.name, language, seed, corpus, steps)
        if system.has_ensemble and len(members) == len(system.seeds):
            name = system.name + ENSEMBLE_SUFFIX
            directory = self._get_model_directory(system.name, language, "ensemble", corpus)
            merge = plan_merge(directory, list(members), self.experiment.gpu_id)
            yield self._plan_evaluation(name, language, system.seeds[0], corpus, [merge])

    def _define_training(
        self, system: System, language: str, seed: int, corpus: PreparedCorpus
    ) -> Training:
        overrides = {
            name: _substitute_language(x, language) for name, x in system.overrides.items()
        }
        overrides = {"nlp.lang": language.lower(), **overrides, "system.seed": seed}
        return define_training(
            system.config.resolve(),
            overrides,
            corpus,
            gpu_id=self.experiment.gpu_id,
            is_logged=True,
        )

    def _plan_evaluation(
        self, name: str, language: str, seed: int, corpus: PreparedCorpus, steps: list[Step]
    ) -> Run:
        """Return the run that tags and scores with the model that the last of `steps` writes."""
        directory = self._get_results_directory(name, language, seed)
        tagger = Tagger.from_corpus(corpus, self.experiment.gpu_id)
        arguments = PREDICTIONS_FILE, tagger, steps[-1].path, corpus.directory / "gold.cupt"
        step = Step(directory, (PREDICTIONS_FILE,), prediction.write_predictions, arguments)
        scoring = self._plan_scoring(directory, corpus, step.path)
        return Run(name, language, seed, [*steps, step, *scoring])

    def _plan_fold_predictions(
        self, directory: Path, corpus: PreparedCorpus, folds: Sequence[tuple[Path, Path] | None]
    ) -> Step:
        arguments = Tagger.from_corpus(corpus, self.experiment.gpu_id), folds, corpus.training_files
        return Step(directory, (PREDICTIONS_FILE,), prediction.write_fold_predictions, arguments)

    def _plan_scoring(self, directory: Path, corpus: PreparedCorpus, predicted: Path) -> list[Step]:
        if corpus.summary["blind"]:
            return []
        gold, seen = [corpus.directory / "gold.cupt"], [corpus.directory / "seen.cupt"]
        if self.experiment.split == "folds":
            gold, seen = corpus.training_files, []
        outputs = REPORT_FILE, COUNTS_FILE
        return [Step(directory, outputs, prediction.write_scores, (gold, predicted, seen))]

    def _get_model_directory(
        self, system: str, language: str, name: str, corpus: PreparedCorpus
    ) -> Path:
        # The splits share their models, unless scoring dev takes sentences from the training data.
        is_held_out = corpus.summary["dev"] != OFFICIAL_DEV and not corpus.can_train_on_dev
        return self.root / "models" / system / language / (name + "-dev" * is_held_out)

    def _get_results_directory(self, system: str, language: str, seed: int | None) -> Path:
        directory = self.root / "results" / self.experiment.split / system / language
        return directory if seed is None else directory / f"seed-{seed}"
