"""The `ietool` command. Only this package prints."""

import atexit
import gc
import sys

import typer

from ietool.cli import (
    cache,
    check,
    component,
    experiments,
    init,
    labels,
    language,
    run,
    test,
    why,
    wikipedia,
    workbook,
)
from ietool.cli.console import print_error
from ietool.errors import InputError
from ietool.runtime.memory import fewer_collections

app = typer.Typer(
    help="Turn text into a table of events.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _module in (
    *(language, run, init, check, test, why, workbook),
    *(experiments, labels, component, wikipedia, cache),
):
    app.add_typer(_module.commands)


def _skip_last_collection() -> None:
    """It would only cost time. But torch's Triton reports what is not collected as leaks."""
    if "triton" not in sys.modules:
        gc.freeze()


def main() -> None:
    atexit.register(_skip_last_collection)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        with fewer_collections():
            app()
    except InputError as error:
        print_error(error)
        sys.exit(1)
    except OSError as error:
        print_error(InputError(error.strerror or str(error), error.filename or ""))
        sys.exit(1)
