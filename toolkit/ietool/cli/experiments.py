"""`ietool compare`, `ablate`, `tune` and `weights`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from ietool.cli import options
from ietool.cli.console import print_table, say
from ietool.errors import InputError

if TYPE_CHECKING:
    from ielang.plan import Argument
    from ietool.evaluate.experiments import Trial

commands = typer.Typer()

PAPER_MODELS = ("majority", "local", "memm", "crf", "searn")


@commands.command()
def compare(
    spec: options.Spec,
    model: Annotated[
        list[str] | None,
        typer.Option(help="May be repeated. By default, the paper's five.", metavar="NAME"),
    ] = None,
    events: options.Events = None,
    corpus: options.Corpus = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
) -> None:
    """Score several models, and test each against the best with a paired bootstrap."""
    from ietool.evaluate import experiments
    from ietool.specs import load_plan

    plans = {
        name: load_plan(spec, events=events, corpus=corpus or (), model=name)
        for name in model or PAPER_MODELS
    }
    with options.resources(workers, cache) as resources:
        trials = experiments.compare(plans, resources)
    _show("model", trials)
    say("p: the share of 10,000 resamplings of the events in which the best model is not ahead.")


@commands.command()
def ablate(
    spec: options.Spec,
    each: Annotated[bool, typer.Option("--each", help="Leave out one group at a time.")] = False,
    events: options.Events = None,
    corpus: options.Corpus = None,
    model: options.Model = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
) -> None:
    """Take the feature groups away one after another, from the last, and score what is left."""
    from ietool.evaluate import experiments
    from ietool.specs import load_plan

    plan = load_plan(spec, events=events, corpus=corpus or (), model=model)
    with options.resources(workers, cache) as resources:
        trials = experiments.ablate(plan, resources, cumulative=not each)
    _show("features", trials)
    reference = "first row" if each else "row before"
    say(f"p: the share of 10,000 resamplings of the events in which the {reference} is not ahead.")


@commands.command()
def tune(
    spec: options.Spec,
    tries: Annotated[
        list[str] | None,
        typer.Option(
            "--try",
            help="A setting and its values. May be repeated. By default, ten thresholds.",
            metavar="NAME=A,B",
        ),
    ] = None,
    folds: Annotated[int | None, typer.Option(min=2, help="By default, 3 or 5.")] = None,
    events: options.Events = None,
    corpus: options.Corpus = None,
    model: options.Model = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
) -> None:
    """Find the best settings by cross-validation. Test rows are never read."""
    from ietool.evaluate import experiments
    from ietool.specs import load_plan

    plan = load_plan(spec, events=events, corpus=corpus or (), model=model)
    with options.resources(workers, cache) as resources:
        trials = experiments.tune(
            plan, dict(map(_values, tries or ())), resources, fold_count=folds
        )
    _show("settings", trials)
    say(f"Best: {trials[0].name}")


@commands.command()
def weights(
    spec: options.Spec,
    top: Annotated[int, typer.Option(min=1, help="Features for each slot.")] = 10,
    events: options.Events = None,
    corpus: options.Corpus = None,
    model: options.Model = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
) -> None:
    """Show the features that speak most for each slot, and the strongest label transitions."""
    from ietool.evaluate.training import strongest_weights
    from ietool.specs import load_plan

    plan = load_plan(spec, events=events, corpus=corpus or (), model=model)
    with options.resources(workers, cache) as resources:
        found = strongest_weights(plan, resources, top=top)
    for slot, features in found.features.items():
        print_table(slot, ["feature", "weight"], features)
    if found.transitions:
        print_table("Transitions", ["labels", "weight"], found.transitions)


def _values(text: str) -> tuple[str, list[Argument]]:
    name, _, values = text.partition("=")
    if not values:
        raise InputError(f"`{text}` has no values", "--try", "write it as threshold=0.5,0.9")
    return name.strip(), [_value(value.strip()) for value in values.split(",")]


def _value(text: str) -> Argument:
    try:
        value = json.loads(text)
    except ValueError:
        return text
    return value if isinstance(value, int | float) else text


def _show(subject: str, trials: list[Trial]) -> None:
    header = [subject, "precision", "recall", "F1", "findable recall", "findable F1", "p"]
    width = len(header) - all(trial.p_value is None for trial in trials)
    rows = []
    for trial in trials:
        t, p = trial.evaluation.overall(), "" if trial.p_value is None else trial.p_value
        rows.append([trial.name, t.precision, t.recall, t.f1, t.findable_recall, t.findable_f1, p])
    print_table(
        f"Scores ({trials[0].evaluation.method})", header[:width], [r[:width] for r in rows]
    )
