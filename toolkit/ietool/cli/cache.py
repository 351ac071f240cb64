"""`ietool cache`: see what is kept between runs, and clear it."""

from typing import Annotated

import typer
from rich.filesize import decimal

from ietool.cli import options
from ietool.cli.console import print_table, say
from ietool.errors import InputError

commands = typer.Typer()
group = typer.Typer(help="Inspect or clear the work kept between runs.", no_args_is_help=True)
commands.add_typer(group, name="cache")


@group.command()
def show(cache: options.CacheFolder = None) -> None:
    """List the entries and the size of each stage."""
    from ietool.runtime.cache import DEFAULT_FOLDER, Cache

    with Cache(cache or DEFAULT_FOLDER) as kept:
        rows = [(usage.stage, usage.entries, decimal(usage.bytes)) for usage in kept.summary()]
    if rows:
        print_table(str(kept.folder), ("stage", "entries", "size"), rows)
    else:
        say(f"Nothing is cached in {kept.folder}.")


@group.command()
def clear(
    stage: Annotated[str | None, typer.Argument(help="By default, every stage.")] = None,
    cache: options.CacheFolder = None,
) -> None:
    """Delete cached work. Results are not touched."""
    from ietool.runtime.cache import DEFAULT_FOLDER, Cache

    with Cache(cache or DEFAULT_FOLDER) as kept:
        sizes = {usage.stage: usage.bytes for usage in kept.summary()}
        if stage and stage not in sizes:
            raise InputError(
                f"no stage `{stage}` is cached", kept.folder, "`ietool cache show` lists the stages"
            )
        kept.clear(stage)
    say(f"Cleared {decimal(sizes[stage] if stage else sum(sizes.values()))} from {kept.folder}.")
