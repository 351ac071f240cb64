"""Progress bars on standard error, one a stage."""

from collections.abc import Iterator
from contextlib import contextmanager

from ietool.cli.console import err
from ietool.runtime.progress import Progress


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """They vanish when the block ends, and are never written to a file or a pipe."""
    from rich import progress

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=err,
        transient=True,
        disable=not err.is_terminal,
    )
    tasks: dict[str, progress.TaskID] = {}

    def advance(stage: str, done: int, total: int | None) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage, total=total)
        bars.update(tasks[stage], completed=done, total=total)

    with bars:
        yield advance
