"""`spacy vmwe step`."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from . import print_message, register_command
from .options import (
    Edition,
    Folds,
    GpuId,
    Host,
    License,
    Overrides,
    TrainOn,
    parse_corpora,
    parse_fold_count,
    parse_overrides,
    parse_train_on,
)
lazy from ..experiment import project


@register_command
def step(
    step_name: Annotated[str, Argument(metavar="STEP", help="A command of project.yml.")],
    corpus: Annotated[str, Option(help="A corpus directory, or several joined by commas.")],
    lang: Annotated[str, Option(help="spaCy's code for the language.")],
    overrides: Overrides = None,
    config: Annotated[str, Option(help="A config's name, or a file.")] = "default",
    name: Annotated[str, Option(help="The name of the run's files.")] = "",
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
    split: Annotated[str, Option(help="What to score: test, or dev.")] = "test",
    train_on: TrainOn = "train",
    host: Host = "",
    edition: Edition = "1.1",
    folds: Folds = "auto",
    ensemble_size: Annotated[int, Option(min=1, help="How many models to join.")] = 3,
    encoder: Annotated[str, Option(help="The pretrained encoder, if the config has one.")] = "",
    vectors: Annotated[str, Option(help="A pipeline with static vectors.")] = "null",
    gpu_id: GpuId = -1,
    license: License = "",
    # The last two take a value, because project.yml cannot leave out a flag.
    include_host: Annotated[str, Option(help="true puts the host into the package.")] = "false",
    force: Annotated[str, Option(help="true overwrites modified or foreign files.")] = "false",
) -> None:
    """Run one step of project.yml in the working directory, unless it is up to date."""
    if step_name not in project.STEPS:
        raise BadParameter(f"expected one of {', '.join(project.STEPS)}", param_hint="STEP")
    run = project.ProjectRun(
        corpora=parse_corpora(corpus),
        lang=lang,
        config=config,
        custom_name=name,
        seed=seed,
        split=split,
        train_on_dev=parse_train_on(train_on),
        host=host,
        edition=edition,
        fold_count=parse_fold_count(folds),
        ensemble_size=ensemble_size,
        encoder=encoder,
        vectors="" if vectors == "null" else vectors,
        overrides=parse_overrides(overrides),
        gpu_id=gpu_id,
        include_host=_parse_boolean(include_host, "--include-host"),
        license=license,
        force=_parse_boolean(force, "--force"),
        report=print_message,
    )
    project.STEPS[step_name](run)


def _parse_boolean(value: str, option: str) -> bool:
    if value.lower() not in ("true", "false"):
        raise BadParameter("expected true or false", param_hint=option)
    return value.lower() == "true"
