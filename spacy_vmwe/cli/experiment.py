"""`spacy vmwe experiment`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, BadParameter, Option

from . import Force, print_message, register_command
from .options import (
    Draws,
    Edition,
    Folds,
    GpuId,
    Holm,
    Overrides,
    TrainOn,
    parse_fold_count,
    parse_overrides,
    parse_train_on,
)
lazy from ..evaluation.tables import format_markdown_table
lazy from ..experiment import grid, tables
lazy from ..training.configs import find_config
lazy from ..util.executors import open_executor

_DATA = Argument(exists=True, file_okay=False, help="A corpus, or a directory of corpora.")
_LANG = Option(help="Corpora of DATA, joined by commas or repeated. The default is all.")
_CONFIG = Option(help="A shipped config's name, a file, or NAME=FILE. Repeatable.")
_HOST = Option(help="LANG=PIPELINE: train and predict on its parses. Repeatable.")
_SYSTEM = Option(help="NAME=FILE: outside predictions, with {lang} or {LANG} in FILE. Repeatable.")
_PUBLISHED = Option(help="NAME=SCORE: a published average, in percent. Repeatable.")
_MEASURE = Option(help="A line of the report, as for compare. Repeatable.")


@register_command
def experiment(
    data: Annotated[Path, _DATA],
    output: Annotated[Path, Argument(help="The directory for the models, results and tables.")],
    overrides: Overrides = None,
    lang: Annotated[list[str] | None, _LANG] = None,
    config: Annotated[list[str] | None, _CONFIG] = None,
    seeds: Annotated[int, Option(min=0, help="Train with the seeds from 0 to N - 1.")] = 3,
    folds: Folds = "auto",
    split: Annotated[str, Option(help="What to score: test, dev or folds.")] = "test",
    train_on: TrainOn = "train",
    edition: Edition = "1.1",
    host: Annotated[list[str] | None, _HOST] = None,
    ensemble: Annotated[bool, Option("--ensemble", help="Also score the joined seeds.")] = False,
    baseline: Annotated[bool, Option(help="Score the lexicon baseline.")] = True,
    system: Annotated[list[str] | None, _SYSTEM] = None,
    published: Annotated[list[str] | None, _PUBLISHED] = None,
    measure: Annotated[list[str] | None, _MEASURE] = None,
    draws: Draws = 10_000,
    holm: Holm = False,
    train: Annotated[bool, Option(help="With --no-train, use only finished models.")] = True,
    jobs: Annotated[int | None, Option(min=1, help="Processes. The default is all cores.")] = None,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    gpu_id: GpuId = -1,
    force: Force = False,
) -> None:
    """Train and score languages by configs by seeds, and write tables. A rerun resumes."""
    corpora = grid.find_corpora(data, [*value.split(",") for value in lang or ()])
    languages = {name.lower(): name for name in corpora}
    systems = [
        grid.System(
            name,
            path,
            parse_overrides(overrides),
            range(seeds),
            train_on_dev=parse_train_on(train_on),
            has_ensemble=ensemble,
            fold_count=parse_fold_count(folds),
        )
        for name, path in map(_parse_config, config or ["default"])
    ]
    hosts = {languages.get(x.lower(), x): name for x, name in _parse_pairs(host, "--host").items()}
    definition = grid.Experiment(
        output,
        corpora,
        systems,
        split=split,
        edition=edition,
        hosts=hosts,
        outside_systems=_parse_pairs(system, "--system"),
        has_baseline=baseline,
        gpu_id=gpu_id,
    )
    try:
        averages = {name: float(x) for name, x in _parse_pairs(published, "--published").items()}
    except ValueError:
        raise BadParameter("SCORE must be a number", param_hint="--published") from None
    directory, measures = output / "tables" / split, measure or ["MWE-based"]
    tables.check_table_outputs(directory, measures, force)
    jobs = jobs or (None if scheduler else 1 if gpu_id >= 0 else os.process_cpu_count())
    report = partial(print_message, err=True)
    with open_executor(jobs, scheduler) as executor:
        outcome = grid.run_experiment(
            definition, executor, report, max_pending=jobs, skip_training=not train, force=force
        )
    score_tables = tables.write_tables(
        directory, outcome.results, measures, averages, draws=draws, holm=holm, force=force
    )
    for name, table in zip(measures, score_tables, strict=False):
        print_message(f"{name}\n\n{format_markdown_table(*table)}")
    report(f"Runs: {len(outcome.finished)} finished, {outcome.unfinished_count} unfinished.")
    report(f"Tables: {directory}" if score_tables else f"Predictions: {output / 'results' / split}")
    if outcome.failures:
        raise typer.Exit(1)


def _parse_config(value: str) -> tuple[str, Path]:
    name, separator, location = value.partition("=")
    if separator and not os.path.exists(value):
        return name, find_config(location)
    return (path := find_config(value)).stem, path


def _parse_pairs(values: list[str] | None, option: str) -> dict[str, str]:
    pairs = {}
    for value in values or ():
        name, _, content = value.partition("=")
        if not name or not content or name in pairs:
            message = f"expected NAME=VALUE with a new NAME, got {value!r}"
            raise BadParameter(message, param_hint=option)
        pairs[name] = content
    return pairs
