"""Adjusts pooled options by what the spec and common sense say, before anything is learned."""

from ietool.fill.pool import SUPPORTED, Field, strongest_first
from ietool.fill.protocol import Option
from ietool.mentions.schema import Schema
from ietool.mentions.table import Mentions
from ietool.supervise.complete import holds

HANDED_OVER = 0.8
"""The part of its confidence that a superseded value gives to its successor."""


def adjust(field: Field, mentions: Mentions) -> None:
    schema = mentions.schema
    for (_, slot), options in field.items():
        _widen(options, many=schema.slots[slot].many)
        if len(options) > 1 and not schema.slots[slot].many:
            best = max(option.signals["best"] for option in options)
            serious = [o for o in options if o.signals["best"] >= SUPPORTED * best]
            if pick := schema.slots[slot].pick:
                _pick([o for o in serious if _in_range(o, schema)], pick, mentions)
            _bounds(serious, mentions)
            options[:] = strongest_first(options)
    for slot, default in enumerate(schema.defaults):
        for number, case in enumerate(mentions.tokens.cases if default else ()):
            if default and case.excerpts:
                _add_default(
                    field[number, slot], Option(number, slot, default, [], source="default")
                )


def _widen(options: list[Option], *, many: bool) -> None:
    """Several towns may be in doubt while their country is not. It has a chance of its own."""
    by_key = {option.value.key: option for option in options}
    for option in [o for o in options if o.value.wider and o.confidence > 0.02]:
        for value in option.value.wider:
            if (wide := by_key.get(value.key)) is None:
                wide = by_key[value.key] = Option(option.case, option.slot, value, option.rows[:1])
                wide.source, wide.signals = "derived", {"best": 0.0}
                options.append(wide)
            wide.signals["narrower"] = wide.signals.get("narrower", 0) + option.signals["pooled"]
    for option in options:
        if share := option.signals.get("narrower", 0) * (0.1 if many else 0.5):
            option.confidence += min(share, 0.5) * (1 - option.confidence)


def _hand_over(old: Option, new: Option) -> None:
    moved = HANDED_OVER * old.confidence
    old.confidence, new.confidence = old.confidence - moved, new.confidence + moved


def _bounds(options: list[Option], mentions: Mentions) -> None:
    """An early "over 100" is no rival to a later 154, but supports it."""
    for bound in options:
        for exact in options if bound.qualifier else ():
            if (
                exact.qualifier in (None, "at least")
                and _within(bound, exact.value.number)
                and _times(exact, mentions)[1] >= _times(bound, mentions)[0]
            ):
                _hand_over(bound, exact)
                break


def _within(bound: Option, number: float | None) -> bool:
    if not (limit := bound.value.number) or number in (None, limit) or number is None:
        return False
    low, high = {"at least": (1, 3), "up to": (0.5, 1)}.get(str(bound.qualifier), (0.85, 1.15))
    return low <= number / limit <= high


def _in_range(option: Option, schema: Schema) -> bool:
    """Whether it meets the constraints on its slot alone. An outlier would be the first pick."""
    name, number = schema.slots[option.slot].name, option.value.number
    own = (c for c in schema.plan.constraints if dict(c.terms).keys() == {name})
    return number is None or all(holds(constraint, {name: number}) for constraint in own)


def _pick(options: list[Option], pick: str, mentions: Mentions) -> None:
    sign = 1 if pick in ("latest", "largest") else -1
    if pick in ("latest", "earliest"):
        order = {o: sign * _times(o, mentions)[pick == "latest"] for o in options}
    else:
        alike = (o for o in options if o.value.unit == options[0].value.unit)
        order = {o: sign * o.value.number for o in alike if o.value.number is not None}
    if order:
        picked = max(order, key=order.__getitem__)
        for option in order:
            if order[option] < order[picked]:
                _hand_over(option, picked)


def _times(option: Option, mentions: Mentions) -> tuple[float, float]:
    """The days of its first and last documents. Undated ones count as the oldest."""
    dates = (mentions.tokens.document_of(mentions.start[row]).date for row in option.rows)
    days = [date.toordinal() if date else 0 for date in dates]
    return min(days), max(days)


def _add_default(options: list[Option], default: Option) -> None:
    """The default takes the chance that nothing is stated."""
    unstated = max(0.0, 1 - sum(option.confidence for option in options))
    stated = next((option for option in options if option.value.key == default.value.key), None)
    if stated and stated.confidence >= unstated:
        stated.confidence += unstated
        stated.signals["default"] = 1
    else:
        default.confidence = unstated + (stated.confidence if stated else 0)
        default.signals = {"default": 1, "pooled": default.confidence}
        options[:] = [option for option in options if option is not stated] + [default]
    options[:] = strongest_first(options)
