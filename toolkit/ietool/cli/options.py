"""The options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ietool.api import Resources

Spec = Annotated[str, typer.Argument(help="A spec's path, or a bundled domain's name.")]
Events = Annotated[Path | None, typer.Option(help="The table of events.", metavar="TABLE")]
Corpus = Annotated[
    list[Path] | None,
    typer.Option(help="A file, folder or glob of documents. May be repeated.", metavar="PATH"),
]
Model = Annotated[str | None, typer.Option(help="A model in place of the spec's.", metavar="NAME")]
WorkerCount = Annotated[
    int | None,
    typer.Option("--workers", min=1, help="Processes. By default, one a core.", metavar="N"),
]
Scheduler = Annotated[
    str | None, typer.Option(help="A Dask scheduler to work on.", metavar="ADDRESS")
]
CacheFolder = Annotated[
    Path | None, typer.Option("--cache", help="By default, .ietool/cache.", metavar="DIR")
]


@contextmanager
def resources(
    workers: int | None, cache: Path | None, scheduler: str | None = None
) -> Iterator[Resources]:
    """With progress bars for as long as the block lasts."""
    from ietool.api import Resources
    from ietool.cli.progress import progress_bars
    from ietool.runtime.cache import DEFAULT_FOLDER

    with progress_bars() as progress:
        yield Resources(
            workers=workers, scheduler=scheduler, cache=cache or DEFAULT_FOLDER, progress=progress
        )
