"""The slots to fill, with their types ready to use."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ielang.plan import Plan, Slot
from ietool.errors import InputError
from ietool.records import Event
from ietool.values.protocol import Setting, Value
from ietool.values.slot_type import SlotType, needs_known, reads_table

type Known = Mapping[str, Mapping[str, int]]
"""By slot: each name in the rows learned from, and in how many rows it stands."""


class Schema:
    """Slots are numbered by their place in `slots`; every by-slot array uses that order."""

    def __init__(self, plan: Plan, slots: Sequence[Slot], known: Known) -> None:
        self.plan, self.slots, self.known = plan, tuple(slots), known
        self.number = {slot.name: number for number, slot in enumerate(slots)}
        self.types = [
            SlotType(Setting(slot, known.get(slot.name, {}), plan.corpus.dates)) for slot in slots
        ]
        self.defaults = [
            None if slot.default is None else self.value(slot.name, slot.default) for slot in slots
        ]
        families: dict[str, list[int]] = {}
        for number, slot in enumerate(slots):
            families.setdefault(_family(slot), []).append(number)
        self.families = list(families.values())
        """Groups of slots that have the same candidates, and so share their mentions."""

    def value(self, slot: str, text: str) -> Value:
        """A value that the spec gives."""
        if value := self.types[self.number[slot]].read(text):
            return value
        raise InputError(
            f"`{text}` is not a value of the type of `{slot}`",
            f"domain {self.plan.domain}",
            "write it as the table would have it",
        )


def known_names(slots: Iterable[Slot], events: Sequence[Event]) -> Known:
    return {
        slot.name: dict(sorted(Counter(_names(slot, events)).items()))
        for slot in slots
        if needs_known(slot)
    }


def _names(slot: Slot, events: Sequence[Event]) -> Iterable[str]:
    for event in events:
        yield from {name for names in event.cells.get(slot.name, ()) for name in names}


def _family(slot: Slot) -> str:
    shared = Slot("", slot.type, "", slot.many, alias_pairs=slot.alias_pairs)
    return repr((replace(shared, alias_rules=slot.alias_rules), reads_table(slot) and slot.name))
