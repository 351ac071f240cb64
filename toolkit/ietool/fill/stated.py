"""Turning the text of a correction into values of its slot, printed as the results print them."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ielang.plan import Slot
from ietool.errors import InputError
from ietool.fill.corrections import Stated
from ietool.read.cells import MEASURES, Notation, read_cell, separators_of, split_cell

if TYPE_CHECKING:
    from ietool.values.slot_type import SlotType

_ORDERED = MEASURES | {"count", "date", "time"}


@dataclass(frozen=True)
class ValueReader:
    slot: Slot
    notation: Notation

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(choice.name for choice in self.slot.type) - {"known"}

    @property
    def numeric(self) -> bool:
        """Whether every value is a number, an amount, a date or a time."""
        return bool(self.kinds) and self.kinds <= _ORDERED

    def printed(self, text: str) -> list[Stated]:
        """A value that a run wrote is taken letter for letter."""
        if not text:
            return []
        first, *others = text.split(" ~ ")
        qualifier, value = self._qualified(first)
        return [Stated(self._counted(value), qualifier, tuple(others))]

    def typed(self, text: str, place: str) -> list[Stated]:
        values = [
            replace(self._value(first, place), other_names=tuple(others))
            for first, *others in split_cell(text, separators_of(self.slot))
        ]
        if len(values) > 1 and not self.slot.many:
            problem = f"`{self.slot.name}` takes one value, but `{text}` is several"
            raise InputError(problem, place, "give one, with ` ~ ` between its names")
        return values

    def _value(self, text: str, place: str) -> Stated:
        qualifier, text = self._qualified(text)
        try:
            alone = replace(self.slot, many=False, separators=())  # The list is split already.
            cell = read_cell(text, alone, self.notation, place)
        except InputError as error:
            # The reader's remedies are settings of the events table, which do not apply here.
            raise InputError(error.problem, place, self._remedy) from None
        plain = cell[0][0] if cell else ""
        if self.kinds == {"count"} and not plain.isdecimal():
            plain = _spelled(plain)
        elif self.kinds & {*MEASURES, "time"}:
            value = self._type.read(plain)
            plain = str(value.printed) if value else "" if self.numeric else plain
        if not plain:
            kind = " or ".join(sorted(self.kinds))
            problem = f"`{self.slot.name}` is of type {kind}, and `{text}` is not"
            raise InputError(problem, place, self._remedy)
        return Stated(self._counted(plain), qualifier)

    def _qualified(self, text: str) -> tuple[str | None, str]:
        """`over 100` is `at least` and `100`."""
        if self.kinds & _ORDERED and not text[0].isdecimal():
            from ietool.values.numbers import QUALIFIERS

            for words, name in QUALIFIERS.items():
                if found := re.match(rf"{' '.join(words)}(?:\s+|(?<=\W))(?=\S)", text, re.I):
                    return name, text[found.end() :]
        return None, text

    def _counted(self, text: str) -> int | str:
        return int(text) if "count" in self.kinds and re.fullmatch(r"\d{1,18}", text) else text

    @property
    def _remedy(self) -> str:
        if self.kinds == {"date"}:
            return "write the month's name, as in 4 March 2012"
        if self.kinds == {"time"}:
            return "write a time such as 15:45 or 3:45 pm"
        if self.kinds == {"count"}:
            return "write a whole number, such as 12 or at least 12, or write none"
        return "write a number with no thousands separators, and its unit"

    @cached_property
    def _type(self) -> SlotType:
        from ietool.values.protocol import Setting
        from ietool.values.slot_type import SlotType

        return SlotType(Setting(self.slot))


def _spelled(text: str) -> str:
    """The digits of a number in words, or nothing if the text is more than one number."""
    from text_to_num import text2num

    try:
        return str(text2num(text, "en"))
    except ValueError:
        return ""
