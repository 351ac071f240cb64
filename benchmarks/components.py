"""Trains and scores every component: `components.py DATA [SET...] [--neural] [--listed]`."""

import argparse
import csv
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ietool.components import Record, apply_component, read_records, train_component, write_records
from ietool.components.api import task_input
from ietool.components.factuality import certainty
from ietool.components.protocol import kind_named
from ietool.text.words import name_key, symbol
from sets import print_header, print_row


class Task(NamedTuple):
    kind: str
    light_bar: float
    neural_bar: float | None = None


TASKS = {
    "litbank_events": Task("triggers", 0.62, 0.72),
    "casie_triggers": Task("triggers", 0.55, 0.65),
    "ecbplus": Task("coreference", 0.78),
    "factuality_uw": Task("factuality", 0.71, 0.80),
    "factuality_uds": Task("factuality", 0.72, 0.87),
    "lgl": Task("linking", 0.88, 0.88),
    "semeval2010_relations": Task("relations", 0.78),
    "wnut17": Task("entities", 0.28, 0.42),
}
type Row = tuple[str, str, str, float, object, str]


def trained(folder: Path, task: Task, scratch: Path, *, neural: bool) -> Row:
    """The component is applied to the dev records stripped to what its task gives."""
    gold, table = list(read_records(folder / "dev.jsonl.gz")), folder / "entities.csv"
    model, given, out = scratch / folder.name, scratch / "in.jsonl", scratch / "out.jsonl"
    began = time.process_time()
    train_component(
        task.kind,
        folder / "train.jsonl.gz",
        dev=folder / "dev.jsonl.gz",
        out=model,
        entities=table if table.exists() else None,
        neural=neural,
    )
    seconds = time.process_time() - began
    write_records((task_input(task.kind, record) for record in gold), given)
    apply_component(model, given, out=out)
    metric, figure = _main_figure(task.kind, gold, list(read_records(out)))
    version, bar = ("neural", task.neural_bar) if neural else ("light", task.light_bar)
    return folder.name, version, metric, figure, bar, f"{seconds:.0f} s"


def untrained(folder: Path) -> Row:
    """The factuality that a spec gets out of the box."""
    gold = list(read_records(folder / "dev.jsonl.gz"))
    spans = [(record.text, span.start, span.end) for record in gold for span in record.spans]
    began = time.process_time()
    ratings = iter(certainty(spans))
    each = (time.process_time() - began) / len(spans)
    rated = [
        replace(r, spans=tuple(replace(s, fields={"factuality": next(ratings)}) for s in r.spans))
        for r in gold
    ]
    figure = _main_figure("factuality", gold, rated)
    return folder.name, "cue lists", *figure, "", f"{each * 1e6:.0f} µs a span"


def listed(folder: Path, scratch: Path) -> Iterator[Row]:
    """Half of lgl's place names stand in for its labels, and the dev names are to be found."""
    train, gold = (list(read_records(folder / f"{part}.jsonl.gz")) for part in ("train", "dev"))
    names = {r.text[span.start : span.end] for r in train for span in r.spans}
    keys = {key for key in map(name_key, names) if symbol(key) % 2}
    with (table := scratch / "names.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["name"], *([n] for n in sorted(names) if name_key(n) in keys)])
    began = time.process_time()
    made = train_component("entities", folder / "train.jsonl.gz", entities=table, out=scratch / "t")
    seconds = f"{time.process_time() - began:.0f} s"
    found = made.component.predict([task_input("entities", record) for record in gold])

    def unlisted(records: list[Record]) -> list[Record]:
        return [
            Record(
                r.text, tuple(s for s in r.spans if name_key(r.text[s.start : s.end]) not in keys)
            )
            for r in records
        ]

    for metric, figure in kind_named("entities").score(unlisted(gold), unlisted(found)).items():
        yield folder.name, "from a list", f"{metric}, unlisted names", figure, "", seconds


def _main_figure(kind: str, gold: list[Record], predicted: list[Record]) -> tuple[str, float]:
    return next(iter(kind_named(kind).score(gold, predicted).items()))


def rows(options: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    if options.listed:
        yield from listed(options.data / "lgl", scratch)
        return
    for name in options.sets or TASKS:
        task = TASKS[name]
        if task.neural_bar or not options.neural:
            yield trained(options.data / name, task, scratch, neural=options.neural)
        if task.kind == "factuality" and not options.neural:
            yield untrained(options.data / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", metavar="set", help=", ".join(TASKS))
    parser.add_argument("--neural", action="store_true", help="the neural versions")
    parser.add_argument("--listed", action="store_true", help="tagging from a list of names")
    options = parser.parse_args()
    if unknown := set(options.sets) - TASKS.keys():
        parser.error(f"there is no set {min(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        print_header("Set", "Version", "Metric", "Dev", "Bar", "Processor time")
        for row in rows(options, Path(scratch)):
            print_row(*row)


if __name__ == "__main__":
    main()
