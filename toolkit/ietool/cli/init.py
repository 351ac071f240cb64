"""`ietool init`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from ietool.cli import options
from ietool.cli.console import say
from ietool.errors import InputError

commands = typer.Typer()


@commands.command()
def init(
    name: Annotated[str, typer.Argument(help="The spec to write, as NAME.ie.")],
    events: Annotated[Path, typer.Option(help="The table of known events.", metavar="TABLE")],
    corpus: Annotated[
        list[Path], typer.Option(help="The documents. May be repeated.", metavar="PATH")
    ],
    dates: Annotated[
        Literal["day_first", "month_first"] | None, typer.Option(help="How to read 3/4/2012.")
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, typer.Option(help="How to read 1,234 in the table.")
    ] = None,
    encoding: Annotated[str, typer.Option(help="The table's encoding.")] = "utf-8",
    corpus_encoding: Annotated[str, typer.Option(help="The documents' encoding.")] = "utf-8",
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    text: Annotated[
        str | None, typer.Option(help="The field that holds a document's text.", metavar="FIELD")
    ] = None,
    cache: options.CacheFolder = None,
) -> None:
    """Write a spec that is inferred from a table and a corpus, and ready to run."""
    from ielang.plan import CorpusSource, TableSource
    from ietool.draft import spec

    table = TableSource(str(events), encoding, dates, decimal, sheet)
    fields = {"text": text} if text else {}
    documents = CorpusSource(tuple(map(str, corpus)), corpus_encoding, dates, fields)
    try:
        with options.resources(None, cache) as resources:
            path = spec.init(
                name, table, documents, cache=resources.cache, progress=resources.progress
            )
    except InputError as error:
        if "{ " not in error.remedy:
            raise
        remedy = f"{error.remedy}; there is no spec yet, so give it as an option of `ietool init`"
        raise InputError(error.problem, error.place, remedy) from None
    say(path.read_text(encoding="utf-8"))
    word = shlex.quote(str(path))
    say(f"Wrote {path}. Next: `ietool check {word}`, then `ietool run {word}`.", "bold")
