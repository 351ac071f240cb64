"""The `quantity(unit)` type: a measurement in any unit of that dimension, printed in that one."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from ietool.errors import InputError
from ietool.text.tokens import Tokens
from ietool.text.words import REMEMBERED, tidy
from ietool.values.numbers import (
    find_numbers,
    plain_number,
    qualifier,
    read_digits,
    signed,
    tokens_of,
    without_repeats,
)
from ietool.values.protocol import Candidate, Setting, Value, ValueType

_UNIT = re.compile(
    r"[°%]?[^\W\d_]*(?: ?/ ?[a-z]+| (?:per|an) [a-z]+)?|(?:square|cubic|nautical|degrees?) \w+"
)
_SHOUTED = {unit.lower(): unit for unit in "hPa kPa MPa kW MW GW kWh MWh Hz kHz MHz GHz".split()}
_NOT_UNITS = frozenset("a in at as am pm are us".split())


class Quantity(ValueType):
    labels = frozenset({"QUANTITY", "CARDINAL"})

    def __init__(self, setting: Setting, *, unit: str, within: float = 0.0) -> None:
        self.unit, self.within = unit, within
        self._line = lru_cache(REMEMBERED)(self._read_unit)
        self.spellings: dict[str, list[str]] = {}
        for pair in setting.slot.alias_pairs:
            for name, other in (pair, pair[::-1]):
                self.spellings.setdefault(name.lower(), []).append(other)
        self.target = next(filter(_is_unit, [unit, *self.spellings.get(unit.lower(), ())]), "")
        if not self.target:
            raise InputError(
                f"`{unit}` is not a unit",
                f"slot {setting.slot.name}",
                f'use a unit such as km, mph or hPa, or add `alias "{unit}" <-> "UNIT"`',
            )

    def read(self, text: str) -> Value | None:
        if digits := read_digits(text):
            return self._value(digits[0], 0.0)
        tokens = tokens_of(text)
        if found := next(self._amounts(tokens), None):
            return found.value
        bare = [signed(tokens, n) for n in find_numbers(tokens) if not tokens.folded[n.end]]
        return self._value(bare[0].amount, 0.0) if bare else None

    def propose(self, tokens: Tokens) -> list[Candidate]:
        return without_repeats(tokens, self._amounts(tokens), "native")

    def _amounts(self, tokens: Tokens) -> Iterator[Candidate]:
        words = tokens.folded
        for number in tokens.once(find_numbers):
            first = number.end + (words[number.end] == "-")
            for stop in range(first + 3, first, -1):
                if not words[stop - 1][-1:].isalnum() and words[stop - 1] not in ("%", "°"):
                    continue
                if line := self._line(tokens.text[tokens.start[first] : tokens.end[stop - 1]]):
                    start, _, amount, _, step, bound = signed(tokens, number)
                    if tokens.joined(start, stop):
                        slope, offset = line
                        converted = line != (1, 0)
                        value = self._value(amount * slope + offset, converted * slope * step / 2)
                        kind = "converted" if converted else "native"
                        bound = bound or qualifier(tokens, start, stop)
                        yield Candidate(start, stop, value, kind, bound)
                    break

    def _read_unit(self, written: str) -> tuple[float, float] | None:
        plain = (written := tidy(written)).lower()
        if plain in _NOT_UNITS or not _UNIT.fullmatch(plain):
            return None
        for name in (*self.spellings.get(plain, ()), written, _SHOUTED.get(plain, plain)):
            if line := _conversion(re.sub("^degrees? ", "", name), self.target):
                return line
        return None

    def _value(self, amount: float, rounding: float) -> Value:
        """A converted amount is printed no more precisely than it was stated."""
        if rounding:
            amount = round(amount, max(0, -round(math.log10(2 * rounding))))
        printed = f"{plain_number(amount)} {self.unit}"
        return Value(printed, printed, amount, max(rounding, self.within))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def _is_unit(name: str) -> bool:
    return _conversion(name, name) is not None


@lru_cache(1 << 15)
def _conversion(source: str, target: str) -> tuple[float, float] | None:
    """The slope and offset that turn one unit into another, if they measure the same thing."""
    units = _registry()
    try:
        unit = units.parse_units(source.replace("nautical ", "nautical_").replace(" an ", " per "))
        zero, one = (units.Quantity(amount, unit).m_as(target) for amount in (0.0, 1.0))
    except Exception:  # Prose reaches pint's expression parser, which raises errors of any kind.
        return None
    return round(one - zero, 12), round(zero, 9)
