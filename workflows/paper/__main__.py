"""Trains the systems of the results page and rewrites its tables. Finished runs are kept."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from spacy_vmwe.errors import VmweError
from spacy_vmwe.experiment.grid import Experiment, Outcome, find_corpora, run_experiment
from spacy_vmwe.training.steps import run_steps
from spacy_vmwe.util.executors import open_executor
from spacy_vmwe.util.files import write_text

from .systems import (
    ABLATIONS,
    PAPER_LANGUAGES,
    SEED_COUNT,
    TRANSFORMER,
    VECTOR_CONFIGS,
    define_systems,
)
from .tables import fill_page
from .vectors import plan_vectors

_PAGE = Path(__file__).parents[2] / "docs" / "results.md"


def regenerate_results(
    data: Annotated[Path, typer.Argument(help="The directory that holds parseme-1.1/DE etc.")],
    work: Annotated[Path, typer.Argument(help="The directory for models and predictions.")],
    systems: Annotated[str, typer.Option(help="Those to train: all, none, or a list.")] = "all",
    languages: Annotated[str, typer.Option(help="Those to train: all, or a list.")] = "all",
    seeds: Annotated[
        int, typer.Option(min=1, max=SEED_COUNT, help="How many seeds to train.")
    ] = SEED_COUNT,
    transformer: Annotated[
        str, typer.Option(help="The test predictions of vmwe_tree_trf, with {LANG} in the path.")
    ] = "",
    page: Annotated[Path, typer.Option(exists=True, help="The page to rewrite.")] = _PAGE,
    jobs: Annotated[int | None, typer.Option(min=1, help="The default is all cores.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
) -> None:
    """Train the selected systems, then fill the page from every finished run in WORK."""
    corpora = find_corpora(data / "parseme-1.1")
    selected_languages = list(corpora) if languages == "all" else languages.upper().split(",")
    complete = _define_experiments(corpora, work, transformer, SEED_COUNT)
    known = list({x.name: x for experiment in complete for x in experiment.systems})
    names = {"all": known, "none": []}.get(systems, systems.split(","))
    names = [*(ABLATIONS if name == "ablations" else [name]) for name in names]
    if unknown := {*names, *selected_languages} - {*known, *corpora}:
        raise VmweError(f"unknown name {min(unknown)}; expected {', '.join([*known, *corpora])}")
    if any(name.startswith(VECTOR_CONFIGS) for name in names):
        for language in set(PAPER_LANGUAGES).intersection(selected_languages):
            run_steps([plan_vectors(corpora[language], work / "vectors" / language)])
    jobs = jobs or (None if scheduler else os.process_cpu_count())
    outcomes: list[Outcome] = []
    with open_executor(jobs, scheduler) as executor:
        for experiment in _define_experiments(corpora, work, "", seeds) if names else ():
            selection = replace(
                experiment,
                corpora={k: v for k, v in experiment.corpora.items() if k in selected_languages},
                systems=[x for x in experiment.systems if x.name in names],
            )
            outcomes.append(run_experiment(selection, executor, typer.echo, max_pending=jobs))
        by_split = {
            experiment.split: run_experiment(experiment, executor, typer.echo, skip_training=True)
            for experiment in complete
        }
    write_text(page, fill_page(page.read_text("utf-8"), by_split))
    if any(outcome.failures for outcome in [*outcomes, *by_split.values()]):
        raise typer.Exit(1)


def _define_experiments(
    corpora: dict[str, Path], work: Path, transformer: str, seed_count: int
) -> list[Experiment]:
    """Return the experiment on test, and that on the dev sets of the paper's languages."""
    systems = define_systems(work / "vectors", seed_count)
    outside_systems = {TRANSFORMER: transformer} if transformer else {}
    paper_corpora = {name: path for name, path in corpora.items() if name in PAPER_LANGUAGES}
    return [
        Experiment(work, corpora, systems["test"], outside_systems=outside_systems),
        Experiment(work, paper_corpora, systems["dev"], split="dev", has_baseline=False),
    ]


def main() -> None:
    try:
        typer.run(regenerate_results)
    except VmweError as error:
        raise SystemExit(f"Error: {error}") from None


if __name__ == "__main__":
    main()
