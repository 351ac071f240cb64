"""`ietool run` and `ietool extract`."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ietool.cli import options
from ietool.cli.console import out as terminal
from ietool.cli.console import plain, print_note, print_table, say
from ietool.errors import InputError

if TYPE_CHECKING:
    from ietool.report.results import Results
    from ietool.results import Evaluation, FilledEvent

commands = typer.Typer()

SHOWN = 8


@commands.command()
def run(
    specs: Annotated[
        list[str] | None,
        typer.Argument(
            help="Specs or bundled domains. By default, those here that name their data."
        ),
    ] = None,
    events: options.Events = None,
    corpus: options.Corpus = None,
    out: Annotated[Path | None, typer.Option(help="By default, out/<spec>.", metavar="DIR")] = None,
    model: options.Model = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Learn from the known events, fill the others, and score them."""
    from ietool import api
    from ietool.specs import find_specs, load_plan

    named = specs or [str(path) for path in find_specs()]
    if twice := [name for name, count in Counter(Path(s).stem for s in named).items() if count > 1]:
        problem = f"two specs are named `{twice[0]}`, so their results would share a folder"
        raise InputError(problem, remedy="run them one at a time, each with its own --out")
    plans = {
        Path(s).stem: load_plan(s, events=events, corpus=corpus or (), model=model) for s in named
    }
    if not specs and not (plans := {n: plan for n, plan in plans.items() if plan.corpus.paths}):
        raise InputError(
            "no spec here names its data", remedy="name a spec: `ietool run planecrash`"
        )
    for name, plan in plans.items():
        folder = out if out and len(plans) == 1 else (out or Path("out")) / name
        with options.resources(workers, cache, scheduler) as resources:
            results = api.run(plan, out=folder, resources=resources)
        show(results)


@commands.command()
def extract(
    model: Annotated[
        Path, typer.Argument(help="The `model` folder of a run.", metavar="MODEL_DIR")
    ],
    corpus: Annotated[list[Path], typer.Option(help="The documents to read.", metavar="PATH")],
    out: Annotated[Path, typer.Option(help="Where the results go.", metavar="DIR")],
    events: options.Events = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Fill every row of a table with a saved model. With no table, find the events too."""
    from ietool import api

    with options.resources(workers, cache, scheduler) as resources:
        results = api.extract(model, corpus=corpus, events=events, out=out, resources=resources)
    show(results)


def show(results: Results) -> None:
    say(f"{results.plan.domain}: {len(results)} events", "bold")
    for event in islice(results, SHOWN):
        _show_event(event)
    say(f"... and {len(results) - SHOWN} more\n" if len(results) > SHOWN else "")
    if results.evaluation:
        show_scores(results.evaluation)
    for note in results.notes:
        print_note(note)
    say(f"Wrote {results.folder}. Open {results.folder / 'report.html'} to see the evidence.")


def show_scores(evaluation: Evaluation) -> None:
    tallies = {**evaluation.by_slot(), "all": evaluation.overall()}
    print_table(
        f"Scores ({evaluation.method})",
        ["slot", "precision", "recall", "F1", "known", "findable", "of findable"],
        [
            [slot, t.precision, t.recall, t.f1, t.known, t.findable, t.findable_recall]
            for slot, t in tallies.items()
            if t.known or t.guessed
        ],
    )


def _show_event(event: FilledEvent) -> None:
    """A row of many slots is too wide for a terminal, so its values flow over several lines."""
    keys = [f"{key} {text}" for key, text in event.keys.items() if text]
    say(f"\n{', '.join(keys) or event.id}", "bold cyan")
    line = plain("")
    for slot, answers in event.slots.items():
        if answers:
            values = " | ".join(f"{a.qualifier or ''} {a.value}".strip() for a in answers)
            sure = min(answer.confidence for answer in answers)
            cell = plain(f"  {slot} ", "dim") + plain(values) + plain(f" ({sure:.2f})", "dim")
            if line and len(line) + len(cell) > terminal.width:
                terminal.print(line, soft_wrap=True)
                line = plain("")
            line += cell
    terminal.print(line or plain("  nothing found", "dim"), soft_wrap=True)
