"""`ietool labels` and `ietool export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ietool.cli import options
from ietool.cli.console import print_table, say

commands = typer.Typer()


class Format(StrEnum):
    JSONL = "jsonl"
    BRAT = "brat"
    CONLL = "conll"
    DOCBIN = "docbin"


@commands.command()
def labels(
    spec: options.Spec,
    events: options.Events = None,
    corpus: options.Corpus = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
) -> None:
    """Count the distant labels that the table gives to the entities in the training text."""
    from ietool.evaluate.training import label_frequencies, labelled
    from ietool.specs import load_plan

    plan = load_plan(spec, events=events, corpus=corpus or ())
    with options.resources(workers, cache) as resources:
        rows = label_frequencies(labelled(plan, resources))
    print_table("Distant labels", ["label", "mentions", "after subsampling", "entity type"], rows)


@commands.command()
def export(
    spec: options.Spec,
    out: Annotated[Path, typer.Option(help="A file, or for brat a new folder.", metavar="PATH")],
    form: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.JSONL,
    events: options.Events = None,
    corpus: options.Corpus = None,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
) -> None:
    """Write the distant labels as stand-off JSON Lines, brat, CoNLL BIO or a spaCy DocBin."""
    from ietool.errors import InputError
    from ietool.evaluate.training import labelled
    from ietool.specs import load_plan
    from ietool.supervise.export import export

    plan = load_plan(spec, events=events, corpus=corpus or ())
    inputs = filter(None, (spec, plan.events.path, *plan.corpus.paths))
    if any(out.resolve().is_relative_to(Path(path).resolve()) for path in inputs):
        raise InputError("this would write over or into an input", str(out), "choose another --out")
    with options.resources(workers, cache) as resources:
        count = export(labelled(plan, resources), form.value, out)
    say(f"Wrote the labels of {count} texts to {out}.")
