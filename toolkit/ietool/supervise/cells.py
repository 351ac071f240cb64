"""A known cell, ready to say how well any value matches it."""

from ietool.records import Cell
from ietool.text.words import without_remark
from ietool.values.protocol import Closeness, Value
from ietool.values.slot_type import SlotType

NO_MATCH = (Closeness.NONE, -1)


class KnownCell:
    def __init__(self, cell: Cell, slot_type: SlotType) -> None:
        self.type = slot_type
        self.size = len(cell) if slot_type.slot.many else min(len(cell), 1)
        """How many values there are to find."""
        self.values = [
            (place, value)
            for place, names in enumerate(cell)
            for written in names
            for name in dict.fromkeys((written, without_remark(written)))
            if (value := slot_type.read(name))
        ]
        self.readable = bool(self.values) or not cell
        self.keys: dict[str, tuple[Closeness, int]] = {}
        for place, value in self.values:
            forms = {
                **slot_type.short_forms(value),
                **dict.fromkeys(slot_type.part_keys(value), Closeness.ALIAS),
                value.key: Closeness.EXACT,
            }
            for key, closeness in forms.items():
                if closeness > self.keys.get(key, NO_MATCH)[0]:
                    self.keys[key] = closeness, place
        self.numbers = [(place, value) for place, value in self.values if value.number is not None]
        self.openers = {value.key.partition(" ")[0] for _, value in self.values}

    def match(self, value: Value) -> tuple[Closeness, int]:
        """How close the value is, and the place in the cell of the one that it is close to."""
        if found := self.keys.get(value.key):
            return found
        if value.number is not None:
            for place, known in self.numbers:
                slack = max(value.slack, known.slack)
                if slack and abs(value.number - (known.number or 0)) <= slack:
                    return Closeness.EXACT, place
        elif value.key.partition(" ")[0] in self.openers:
            return self._match_longer(value)
        return NO_MATCH

    def _match_longer(self, value: Value) -> tuple[Closeness, int]:
        """The text may name a value more fully than the table does."""
        forms, stem = self.type.short_forms(value), self.type.aliases.stem
        for place, known in self.values:
            if forms.get(known.key) == Closeness.ALIAS or stem(known.key) == stem(value.key):
                return Closeness.ALIAS, place
        return NO_MATCH
