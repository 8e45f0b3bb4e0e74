"""The workflow's command line. project.yml runs these commands in order."""

from pathlib import Path
from typing import Annotated

import typer

from .cards import write_documents
from .measure import measure_model
from .paths import Paths
from .prepare import prepare_data
from .recipes import get_recipe_class
from .stand_in import train_host
from .train import train_model

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def load_recipe(
    context: typer.Context,
    language: str,
    data: Annotated[Path, typer.Option(envvar="VMWE_CORPORA")] = Path(
        "workflows/bundled/work/data"
    ),
    build: Annotated[Path, typer.Option(envvar="VMWE_BUILD")] = Path(
        "workflows/bundled/work/build"
    ),
    hosts: Annotated[Path, typer.Option(envvar="VMWE_HOSTS")] = Path(
        "workflows/bundled/work/hosts"
    ),
    weights: Path = Paths.weights,
) -> None:
    """Build the bundled model of LANGUAGE."""
    is_bundled = weights.resolve() == Paths.weights.resolve()
    fixtures = Paths.fixtures if is_bundled else build / "fixtures"
    context.obj = get_recipe_class(language)(Paths(data, build, hosts, weights, fixtures))


@app.command("host")
def run_host(context: typer.Context) -> None:
    """Train the stand-in host, if the language needs one and has none yet."""
    train_host(context.obj)


@app.command("prepare")
def run_prepare(context: typer.Context, only: list[str] | None = None) -> None:
    """Write the parsed data sets and the lexicon. --only takes a glob pattern, such as 'raw/*'."""
    prepare_data(context.obj, only or ["*"])


@app.command("train")
def run_train(context: typer.Context, seed: int = 0, dev_only: bool = False) -> None:
    """Train the prepared data. With --dev-only, print the dev scores and write no weights."""
    train_model(context.obj, seed=seed, dev_only=dev_only)


@app.command("measure")
def run_measure(context: typer.Context) -> None:
    """Score the weights on the test sets, and update the manifest, the cards and the README."""
    measure_model(context.obj)
    write_documents(context.obj.paths.weights)


if __name__ == "__main__":
    app()
