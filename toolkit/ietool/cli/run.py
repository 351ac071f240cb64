"""`ietool run` and `ietool extract`."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ietool.cli import options
from ietool.cli.console import print_note, print_table, say
from ietool.errors import InputError

if TYPE_CHECKING:
    from ietool.report.results import Results
    from ietool.results import Answer, Evaluation

commands = typer.Typer()

SHOWN = 10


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
    plan = results.plan
    keys, slots = [k.name for k in plan.keys], [s.name for s in plan.slots if not s.internal]
    rows = [
        [
            *([event.keys.get(key, "") for key in keys] or [event.id]),
            *(_cell(event.slots[s]) for s in slots),
        ]
        for event in islice(results, SHOWN)
    ]
    title = f"{plan.domain}: {len(results)} events" + f", the first {SHOWN}" * (
        len(results) > SHOWN
    )
    print_table(title, [name.replace("_", " ") for name in (*(keys or ["id"]), *slots)], rows)
    if results.evaluation:
        show_scores(results.evaluation)
    for note in results.notes:
        print_note(note)
    say(f"Wrote {results.folder}. Open {results.folder / 'report.html'} to see the evidence.")


def show_scores(evaluation: Evaluation) -> None:
    tallies = {**evaluation.by_slot(), "all": evaluation.overall()}
    print_table(
        f"Scores ({evaluation.method})",
        ["slot", "precision", "recall", "F1", "known", "findable", "recall of findable"],
        [
            [slot, t.precision, t.recall, t.f1, t.known, t.findable, t.findable_recall]
            for slot, t in tallies.items()
            if t.known or t.guessed
        ],
    )


def _cell(answers: tuple[Answer, ...]) -> str:
    return " | ".join(f"{a.qualifier or ''} {a.value}".strip() for a in answers)
