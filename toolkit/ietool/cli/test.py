"""`ietool test`."""

from typing import Annotated

import typer

from ietool.cli import options
from ietool.cli.console import say

commands = typer.Typer()


@commands.command()
def test(
    specs: Annotated[list[str], typer.Argument(help="Specs or bundled domains.")],
    events: options.Events = None,
    corpus: options.Corpus = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
) -> None:
    """Run the `test` blocks of some specs."""
    from ietool.evaluate.examples import run_examples
    from ietool.specs import load_plan

    passed = failed = 0
    for spec in specs:
        plan = load_plan(spec, events=events, corpus=corpus or ())
        with options.resources(workers, cache) as resources:
            outcomes = run_examples(plan, resources)
        for outcome in outcomes:
            verdict, style = ("FAIL", "red") if outcome.failures else ("ok  ", "green")
            say(f"{verdict} {spec}: {outcome.name}", style)
            for failure in outcome.failures:
                say(f"       {failure}")
            passed, failed = passed + (not outcome.failures), failed + bool(outcome.failures)
    say(f"{passed} passed, {failed} failed")
    if failed:
        raise typer.Exit(1)
