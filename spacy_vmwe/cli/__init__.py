"""`spacy vmwe ...`. Every `spacy` command imports these modules, so they import lazily."""

import functools
import importlib
import pkgutil
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

import typer
from spacy.cli import app

from ..errors import VmweError
lazy from ..util.terminal import escape_control_characters

Force = Annotated[
    bool,
    typer.Option("--force", help="Overwrite files that were modified or have another origin."),
]

vmwe = typer.Typer(help="Find and evaluate verbal multiword expressions.", no_args_is_help=True)
app.add_typer(vmwe, name="vmwe")


def print_message(message: object = "", *, err: bool = False) -> None:
    """Print `message` with its control characters escaped, to standard error if `err` is true."""
    text = escape_control_characters(str(message))
    typer.echo(text.encode(errors="backslashreplace").decode(), err=err)


def register_command(function: Callable[..., None]) -> Callable[..., None]:
    """Register `function` as a command that reports invalid input without a traceback."""

    @functools.wraps(function)
    def run_command(*args: Any, **kwargs: Any) -> None:
        try:
            with _interrupt_on_termination(), warnings.catch_warnings():
                warnings.showwarning = _print_warning
                function(*args, **kwargs)
        except BrokenPipeError:
            raise  # The reader closed the pipe; typer exits quietly.
        except (VmweError, OSError) as error:
            print_message(f"Error: {_format_error(error)}", err=True)
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            with suppress(OSError):  # After SIGHUP, there is no terminal.
                print_message("Interrupted. No unfinished file was kept.", err=True)
            raise typer.Exit(130) from None

    return vmwe.command()(run_command)


def _print_warning(message: Warning | str, *args: Any, **kwargs: Any) -> None:
    print_message(f"Warning: {' '.join(str(message).split())}", err=True)


def _format_error(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename2 or error.filename}: {error.strerror}"
    return str(error)


@contextmanager
def _interrupt_on_termination() -> Iterator[None]:
    """Raise `KeyboardInterrupt` on SIGTERM and SIGHUP, so that cleanup code runs."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [
        number
        for number in signal.Signals
        # A signal that is ignored, as under nohup, stays ignored.
        if is_main_thread
        and number.name in ("SIGTERM", "SIGHUP")
        and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
