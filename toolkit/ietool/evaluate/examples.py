"""Runs a spec's `test` blocks with the model that a run would use."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

from ielang.plan import Example, Plan
from ietool import api
from ietool.extractor import Extractor
from ietool.mentions.schema import Schema
from ietool.records import Case, Document, Event, Excerpt
from ietool.results import FilledEvent
from ietool.supervise.cells import KnownCell
from ietool.values.protocol import Closeness


@dataclass(frozen=True)
class Outcome:
    name: str
    failures: tuple[str, ...]


def run_examples(plan: Plan, resources: api.Resources | None = None) -> list[Outcome]:
    """A spec that names no data is tested on its rules alone."""
    if plan.events.path and plan.corpus.paths:
        with api.open_job(plan, resources) as job:
            lessons = list(job.cases(job.division().learn))
            extractor = Extractor.restore(job.workshop.train(plan, lessons))
    else:
        extractor = Extractor.train(plan, [])
    filled = extractor.fill([_case(example) for example in plan.examples])
    schema = Schema(plan, (*plan.slots, *plan.keys), extractor.schema.known)
    return [
        Outcome(
            example.name, (*_wrong_aliases(example, schema), *_wrong_slots(example, event, schema))
        )
        for example, event in zip(plan.examples, filled, strict=True)
    ]


def _case(example: Example) -> Case:
    date = datetime.date.fromisoformat(example.date) if example.date else None
    documents = (Document(f"text {n}", text, date=date) for n, text in enumerate(example.texts, 1))
    return Case(Event(example.name, example.keys), tuple(map(Excerpt, documents)), discovered=True)


def _wrong_slots(example: Example, event: FilledEvent, schema: Schema) -> Iterator[str]:
    for slot, expected in example.expected.items():
        if slot in event.slots:
            found = [str(answer.value) for answer in event.slots[slot]]
        else:
            found = [event.keys[slot]] if event.keys.get(slot) else []
        matched = all(
            any(_same(schema, slot, e, f, Closeness.EXACT) for f in found) for e in expected
        )
        if not matched or len(found) != len(expected):
            reason = f" (lost at: {event.lost[slot]})" if slot in event.lost else ""
            wanted, got = (", ".join(values) or "none" for values in (expected, found))
            yield f"{slot}: expected {wanted}, found {got}{reason}"


def _wrong_aliases(example: Example, schema: Schema) -> Iterator[str]:
    for slot, first, second in example.aliases:
        if not any(
            _same(schema, name, *pair, Closeness.ALIAS)
            for name in ([slot] if slot else schema.number)
            for pair in ((first, second), (second, first))
        ):
            yield f'{slot or "any slot"}: "{first}" and "{second}" are not names of one value'


def _same(schema: Schema, slot: str, known: str, found: str, least: Closeness) -> bool:
    slot_type = schema.types[schema.number[slot]]
    value = slot_type.read(found)
    return bool(value and KnownCell(((known,),), slot_type).match(value)[0] >= least)
