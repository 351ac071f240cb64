"""Gives a known event the cells that follow from its others: keys, totals and empty lists."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, product
from statistics import fmean

from ielang.plan import Constraint
from ietool.mentions.schema import Schema
from ietool.records import Cell, Event
from ietool.values.numbers import plain_number

RARER = 8
"""A column depends on a count if it is filled this many times less often where that is zero."""


def with_keys(event: Event) -> Event:
    """Keys are learned like slots, so that a discovered event can be given them."""
    keys = {key: ((text,),) for key, text in event.keys.items() if text}
    return replace(event, cells={**keys, **event.cells})


def with_internal(event: Event, schema: Schema) -> Event:
    cells = dict(event.cells)
    for slot in schema.slots:
        for constraint in schema.plan.constraints if slot.internal else ():
            if constraint.relation == "=" and slot.name in dict(constraint.terms):
                others = [name for name, _ in constraint.terms if name != slot.name]
                readings = product(*(numbers_in(event, name, schema) for name in others))
                amounts = {
                    solve(constraint, slot.name, dict(zip(others, r, strict=True)))
                    for r in readings
                }
                if amounts:
                    cells.setdefault(slot.name, tuple((plain_number(a),) for a in sorted(amounts)))
    return replace(event, cells=cells)


def with_nothing_counted(events: Sequence[Event], schema: Schema) -> list[Event]:
    """Where a count is zero, a blank in a column that depends on it says that there is none."""
    none: list[dict[str, Cell]] = [{} for _ in events]
    filled = {slot.name: [bool(e.cells.get(slot.name)) for e in events] for slot in schema.slots}
    for count in schema.slots:
        zero = [event.cells.get(count.name) == (("0",),) for event in events]
        for name, given in filled.items() if any(zero) else ():
            if RARER * (sum(compress(given, zero)) + 1) <= sum(zero) * fmean(given):
                for cells in compress(none, zero):
                    cells[name] = ()
    return [replace(e, cells=cells | e.cells) for e, cells in zip(events, none, strict=True)]


def numbers_in(event: Event, slot: str, schema: Schema) -> list[float]:
    """The alternatives of a cell of an ordered slot."""
    read = schema.types[schema.number[slot]].read
    values = (read(names[0]) for names in event.cells.get(slot, ()))
    return [value.number for value in values if value and value.number is not None]


def solve(constraint: Constraint, slot: str, others: dict[str, float]) -> float:
    """The amount of `slot` that makes both sides equal."""
    weights = dict(constraint.terms)
    rest = constraint.constant + sum(weights[name] * amount for name, amount in others.items())
    return -rest / weights[slot] + 0.0


def holds(constraint: Constraint, amounts: dict[str, float]) -> bool:
    total = constraint.constant + sum(weight * amounts[name] for name, weight in constraint.terms)
    return total <= 1e-6 and (constraint.relation == "<=" or total >= -1e-6)
