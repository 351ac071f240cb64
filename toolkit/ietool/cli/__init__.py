"""The `ietool` command. Only this package prints."""

from __future__ import annotations

import atexit
import gc
import importlib
import pkgutil
import sys

import typer

from ietool.cli.console import print_error
from ietool.errors import InputError

app = typer.Typer(
    help="Turn text into a table of events.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _module in pkgutil.iter_modules(__path__):
    if _commands := getattr(importlib.import_module(f"{__name__}.{_module.name}"), "commands", 0):
        app.add_typer(_commands)


def main() -> None:
    # The stages make millions of small tuples and few cycles, so most collections are wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except InputError as error:
        print_error(error)
        sys.exit(1)
    except OSError as error:
        print_error(InputError(error.strerror or str(error), error.filename or ""))
        sys.exit(1)
