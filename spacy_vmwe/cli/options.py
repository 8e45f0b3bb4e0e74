"""Options and helpers that the training and scoring commands share."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from spacy.util import import_file
from typer import Argument, BadParameter, Option
from weasel.util import parse_config_overrides

lazy from ..util.textio import write_chunks

Gold = Annotated[Path, Option("--gold", help="The annotated corpus.")]
Predicted = Annotated[Path, Option("--pred", help="A system's output for it.")]
Train = Annotated[
    list[Path] | None,
    Option("--train", help="A training file, to tell seen from unseen. Repeatable."),
]
Output = Annotated[str, Option("--output", "-o", help="A file, or - for standard output.")]
AsJson = Annotated[bool, Option("--json", help="Write JSON, with unrounded figures.")]
Draws = Annotated[int, Option(min=1, max=10_000_000, help="How many test sets to resample.")]
Holm = Annotated[bool, Option("--holm", help="Correct the p-values for multiple comparisons.")]
Overrides = Annotated[
    list[str] | None, Argument(help="After --, settings as `spacy train` takes them.")
]
GpuId = Annotated[int, Option(help="A GPU's number, or -1 for none.")]
Folds = Annotated[
    str, Option(help="Cross-validation folds: a number, 0 for none, or auto for a small dev set.")
]
TrainOn = Annotated[str, Option(help="train, or train+dev.")]
Edition = Annotated[str, Option(help="1.1, or 1.2 or 2.0, in which dev counts as seen.")]
Host = Annotated[str, Option(help="A pipeline whose tokens and parse to train on.")]
License = Annotated[str, Option(help="The terms of the weights.")]
IncludeHost = Annotated[bool, Option("--include-host", help="Put the host into the package.")]


def write_result(result: object, output: str) -> None:
    """Write `result` to the path `output`: a string as it is, and anything else as JSON."""
    if not isinstance(result, str):
        result = json.dumps(result, indent=2, ensure_ascii=False) + "\n"
    write_chunks([result], output)


def parse_overrides(arguments: Sequence[str] | None) -> dict[str, Any]:
    """Return the config overrides in `arguments`, and import the file that `--code` names."""
    arguments = list(arguments or ())
    for flag in ("--code", "-c"):
        if flag in arguments[:-1]:
            arguments.pop(index := arguments.index(flag))
            import_file("python_code", Path(arguments.pop(index)))
    return parse_config_overrides(arguments, env_var="SPACY_CONFIG_OVERRIDES")


def parse_fold_count(folds: str) -> int | None:
    """Return the number in `folds`, or None for `auto`."""
    if folds != "auto" and not folds.isdecimal():
        raise BadParameter("expected a number or auto", param_hint="--folds")
    return None if folds == "auto" else int(folds)


def parse_train_on(train_on: str) -> bool:
    """Return whether `train_on` includes the dev set."""
    if train_on not in ("train", "train+dev"):
        raise BadParameter("expected train or train+dev", param_hint="--train-on")
    return train_on != "train"


def parse_corpora(corpus: str) -> list[Path]:
    """Return the directory `corpus`, or the directories that commas separate in it."""
    return [Path(corpus)] if Path(corpus).is_dir() else list(map(Path, corpus.split(",")))


def get_distinct_names(paths: Sequence[Path]) -> list[str]:
    """Return the stems of `paths`, or longer names if two are equal."""
    for names in ([path.stem for path in paths], [str(path) for path in paths]):
        if len(set(names)) == len(paths):
            return names
    return [f"{path} ({number})" for number, path in enumerate(paths, 1)]
