"""`ietool wikipedia`: a table and a corpus from Wikipedia articles."""

from pathlib import Path
from typing import Annotated

import typer

from ietool.cli.console import print_note, say

commands = typer.Typer()


@commands.command()
def wikipedia(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="XML exports or dumps, wikitext files or folders."),
    ],
    infobox: Annotated[
        list[str], typer.Option(metavar="NAME", help="The infobox. Repeat for its other names.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the table and corpus.")],
) -> None:
    """Write a table of events from infoboxes, and a corpus from their articles' prose."""
    from ietool.wikipedia.importer import import_wikipedia

    imported = import_wikipedia(inputs, infobox, out)
    for note in imported.notes:
        print_note(note)
    for where, unknown in (
        ("infoboxes", imported.unknown_in_cells),
        ("prose", imported.unknown_in_prose),
    ):
        if unknown:
            names = ", ".join(f"{name} ({uses})" for name, uses in unknown.most_common())
            print_note(f"templates in the {where} that were not understood, and left out: {names}")
    say(f"Events: {imported.events:,}. Articles read: {imported.pages:,}.")
    say(f"Columns: {', '.join(imported.columns)}")
    say(f"Wrote {imported.table} and {imported.corpus}")
