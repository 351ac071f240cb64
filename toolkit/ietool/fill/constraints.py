"""Lets soft constraints favour values that agree with each other, and derive missing ones."""

import math
from collections import defaultdict
from itertools import product

from ielang.plan import Constraint
from ietool.fill.pool import Field, strongest_first
from ietool.fill.protocol import Option
from ietool.mentions.schema import Schema
from ietool.supervise.complete import holds, solve
from ietool.values.numbers import plain_number

WELL_STATED = 0.7
"""Nothing is derived for a slot whose best value is this sure."""
_PLAUSIBLE = 0.03
_MOST_READINGS = 256


def constrain(field: Field, schema: Schema) -> None:
    for case in sorted({case for case, _ in field}) if schema.plan.constraints else ():
        # Every constraint sees the options as they were stated, so their order does not matter.
        stated = {
            name: [
                o
                for o in field[case, slot]
                if o.value.number is not None and o.confidence > _PLAUSIBLE
            ]
            for name, slot in schema.number.items()
        }
        for constraint in schema.plan.constraints:
            for name, _ in constraint.terms:
                _weigh(constraint, name, stated, field[case, schema.number[name]], case, schema)
        for slot in range(len(schema.slots)):
            _reweigh(field[case, slot])


def _weigh(
    constraint: Constraint,
    name: str,
    stated: dict[str, list[Option]],
    options: list[Option],
    case: int,
    schema: Schema,
) -> None:
    """Notes how the other slots' options bear on those of one slot."""
    others = [other for other, _ in constraint.terms if other != name]
    width = max(1, min(4, int(_MOST_READINGS ** (1 / max(len(others), 1)))))
    support: dict[Option, float] = defaultdict(float)
    total = 0.0
    for reading in product(*(stated[other][:width] for other in others)):
        chance = math.prod(option.confidence for option in reading)
        amounts = {o: option.value.number or 0.0 for o, option in zip(others, reading, strict=True)}
        total += chance
        agreeing = [
            option
            for option in options
            if option.value.number is not None
            and holds(constraint, {**amounts, name: option.value.number})
        ]
        may_derive = not stated[name] or stated[name][0].confidence < WELL_STATED
        if not agreeing and may_derive and constraint.relation == "=" and chance > _PLAUSIBLE:
            agreeing = _derive(solve(constraint, name, amounts), reading, case, name, schema)
            options += agreeing
        for option in agreeing:
            support[option] += chance
    for option in options:
        agrees, signals = support.get(option, 0.0), option.signals
        signals["conflict"] = max(signals.get("conflict", 0), total - agrees)
        if constraint.relation == "=":
            signals["support"] = max(signals.get("support", 0), agrees)
            option.constraints += (constraint.text,) * (agrees > _PLAUSIBLE)


def _derive(
    amount: float, reading: tuple[Option, ...], case: int, name: str, schema: Schema
) -> list[Option]:
    slot, rows = schema.number[name], [option.rows[0] for option in reading if option.rows]
    units = {option.value.unit for option in reading}
    text = " ".join((plain_number(amount), *filter(None, units)))
    value = schema.types[slot].read(text) if amount >= 0 and rows and len(units) < 2 else None
    if not value or value.number is None or abs(value.number - amount) > 1e-6:
        return []
    qualifier = "about" if any(option.qualifier for option in reading) else None
    return [Option(case, slot, value, rows, source="derived", qualifier=qualifier)]


def _reweigh(options: list[Option]) -> None:
    if not any("conflict" in option.signals for option in options):
        return
    unstated = max(0.0, 1 - sum(option.confidence for option in options))
    derived = 0.0
    for option in options:
        support, conflict = (option.signals.get(name, 0) for name in ("support", "conflict"))
        share = 0.9 * unstated * support
        option.confidence = option.confidence * (1 + 4 * support) * (1 - conflict / 2) + share
        derived += share
    total = sum(option.confidence for option in options) + max(unstated - derived, 0) + 1e-9
    for option in options:
        option.confidence /= total
    options[:] = strongest_first(options)
