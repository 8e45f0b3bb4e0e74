"""Makes spaCy's own commands report this package's errors in one line."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer
from spacy.cli import app

from ..errors import VmweError
from . import print_message

_SCORING_HINT = (
    "This command starts from raw text. Without a parser in the pipeline, run `spacy vmwe tag` "
    "on a file with trees, or with --host, and then `spacy vmwe evaluate`."
)
_HINTS = {
    "apply": "`spacy vmwe tag` also reads files with trees, and takes a --host.",
    "assemble": "Give vmwe_tree a `source`, or use `spacy vmwe package --include-host`.",
    "find-threshold": f"{_SCORING_HINT} `spacy vmwe train` tunes the threshold itself.",
    **dict.fromkeys(("evaluate", "accuracy", "speed"), _SCORING_HINT),
    **dict.fromkeys(("train", "data", "model"), ""),
}


def _report_errors(callback: Callable[..., Any], hint: str) -> Callable[..., Any]:
    @functools.wraps(callback)
    def run_command(*args: Any, **kwargs: Any) -> Any:
        try:
            return callback(*args, **kwargs)
        except VmweError as error:
            print_message(f"Error: {error} {hint}".rstrip(), err=True)
            raise typer.Exit(1) from None

    return run_command


def _escape_project_variables(callback: Callable[..., Any]) -> Callable[..., Any]:
    """weasel pastes a variable into JSON without escaping it, so a double quote crashes it."""

    @functools.wraps(callback)
    def run_command(*args: Any, **kwargs: Any) -> Any:
        context, project = kwargs.get("ctx"), Path(kwargs.get("project_dir", "")) / "project.yml"
        if context and project.is_file() and b"spacy vmwe " in project.read_bytes():
            context.args = [x.replace("\\", "\\\\").replace('"', '\\"') for x in context.args]
        return callback(*args, **kwargs)

    return run_command


def _wrap_commands(group: typer.Typer, group_name: str | None = None) -> None:
    for command in group.registered_commands:
        if command.callback and (group_name, command.name) == ("project", "run"):
            command.callback = _escape_project_variables(command.callback)
        elif command.callback and command.name in _HINTS:
            command.callback = _report_errors(command.callback, _HINTS[command.name])
    for subgroup in group.registered_groups:
        if subgroup.typer_instance and subgroup.name != "vmwe":
            name = subgroup.name if isinstance(subgroup.name, str) else None
            _wrap_commands(subgroup.typer_instance, name)


_wrap_commands(app)
