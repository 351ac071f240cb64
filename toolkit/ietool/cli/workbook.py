"""`ietool workbook`: the results as one Excel file."""

from pathlib import Path
from typing import Annotated

import typer

from ietool.cli.console import say

commands = typer.Typer()


@commands.command()
def workbook(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of results.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file to write.", show_default="DIR/events.xlsx"),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Write over an existing file.")
    ] = False,
) -> None:
    """Write the results as an Excel workbook: the table, the review sheet and the scores."""
    from ietool.report.results import Results

    path = out or folder / "events.xlsx"
    Results.open(folder).to_workbook(path, replace=replace)
    say(f"Wrote {path}")
