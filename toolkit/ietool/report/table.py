"""Filled events as one flat table, the same for the CSV file, the DataFrame and the workbook."""

from collections.abc import Callable, Iterable, Iterator

import msgspec

from ielang.plan import Plan, Slot
from ietool.report.sheets import Row
from ietool.results import Link


class _Shown(msgspec.Struct):
    value: int | float | str
    qualifier: str | None = None
    link: Link | None = None


class Outline(msgspec.Struct):
    """As much of a filled event as the table shows. Without evidence it is quick to read."""

    id: str
    keys: dict[str, str] = msgspec.field(default_factory=dict)
    slots: dict[str, list[_Shown]] = msgspec.field(default_factory=dict)


type Part = Callable[[_Shown], str | int | float | None]

_VALUE: dict[str, Part] = {"": lambda answer: answer.value}
_QUALIFIER: dict[str, Part] = {"_qualifier": lambda answer: answer.qualifier}
_LINK: dict[str, Part] = {
    "_id": lambda answer: answer.link.id if answer.link else None,
    "_latitude": lambda answer: answer.link.latitude if answer.link else None,
    "_longitude": lambda answer: answer.link.longitude if answer.link else None,
}


def printed(slots: Iterable[Slot]) -> list[str]:
    return [slot.name for slot in slots if not slot.internal]


def table_rows(plan: Plan, events: Iterable[Outline]) -> Iterator[Row]:
    """The header, then a row an event. `events` is read twice."""
    qualified = {
        slot
        for event in events
        for slot, answers in event.slots.items()
        if any(answer.qualifier for answer in answers)
    }
    keys = [key for key in printed(plan.keys) if key != "id"]
    taken = {"id", *keys, *printed(plan.slots)}
    header, columns = ["id", *keys], []
    for slot in (slot for slot in plan.slots if not slot.internal):
        parts = _VALUE | (_QUALIFIER if slot.name in qualified else {})
        for suffix, part in (parts | (_LINK if slot.link else {})).items():
            name = slot.name + suffix
            while suffix and name in taken:
                name += "_"
            header.append(name)
            columns.append((slot.name, part))
    yield header
    for event in events:
        cells = (_cell(map(part, event.slots.get(slot, ()))) for slot, part in columns)
        yield [event.id, *(event.keys.get(key) or None for key in keys), *cells]


def _cell(parts: Iterable[str | int | float | None]) -> str | int | float | None:
    """A missing part keeps its place, so that qualifiers and ids line up with their values."""
    found = list(parts)
    if all(part is None for part in found):
        return None
    return found[0] if len(found) == 1 else " | ".join("" if p is None else str(p) for p in found)
