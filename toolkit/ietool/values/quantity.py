"""The `quantity(unit)` type: a measurement in any unit of that dimension, printed in that one."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from ietool.errors import InputError
from ietool.text.english import CURRENCY_SIGNS, FUNCTION_WORDS
from ietool.text.tokens import Tokens
from ietool.text.words import REMEMBERED, folded_words, tidy
from ietool.values.digits import read_digits
from ietool.values.numbers import (
    Number,
    find_numbers,
    plain_number,
    qualifier,
    signed,
    tokens_of,
    without_repeats,
)
from ietool.values.protocol import Candidate, Setting, Value, ValueType
from ietool.values.units import Line, conversion, declared, may_open, meanings

_LONGEST = 4
"""Tokens in a unit, as in "cubic metres per second"."""
_GOES_ON = re.compile(r"(?i: ?(/ ?|per |an? )(h|hr|hour|min|minute|s|sec|second)\b)|(?<= [A-Z])-\d")
"""What makes a unit part of something else: "80 km/h" is no length, nor "two F-16s" a heat."""
_DECADE = re.compile(r"\d+0[sS]")


type _Measure = tuple[Number, Line]
"""A number whose span takes in its unit, and how that unit converts."""


class Quantity(ValueType):
    labels = frozenset({"QUANTITY", "CARDINAL"})

    def __init__(self, setting: Setting, *, unit: str, within: float = 0.0) -> None:
        self.unit, self.within = unit, within
        stem = unit.lower().removesuffix("s")
        self.own = {stem, f"{stem}s"} if len(stem) > 3 else {unit.lower()} - FUNCTION_WORDS
        """The spec's word is a unit, whatever else it may mean."""
        self._line = lru_cache(REMEMBERED)(self._read_unit)
        self.spellings: dict[str, list[str]] = {}
        for pair in setting.slot.alias_pairs:
            for name, other in (pair, pair[::-1]):
                self.spellings.setdefault(name.lower(), []).append(other)
        self.openers = {
            word for name in (*self.own, *self.spellings) for word in folded_words(name)
        }
        longest_first = sorted((unit, *self.spellings.get(unit.lower(), ())), key=len, reverse=True)
        self.target = next(filter(None, map(declared, longest_first)), "")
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
        for number in tokens.once(find_numbers):
            # The column says that this is a measurement, so even a rare short form is trusted.
            written = tokens.text[tokens.end[number.end - 1] :].strip()
            unit = declared(written) if written.isalpha() else None if written else self.target
            if unit and (line := conversion(unit, self.target)):
                return self._converted(signed(tokens, number).amount, number.step, line)
        return None

    def heeds(self, alias: str) -> bool:
        plain = alias.replace(" ", "").isalpha() and alias.lower() != self.unit.lower()
        return not plain or declared(alias) is not None

    def propose(self, tokens: Tokens) -> list[Candidate]:
        return without_repeats(tokens, self._amounts(tokens), "native")

    def _amounts(self, tokens: Tokens) -> Iterator[Candidate]:
        measures: list[_Measure] = []
        for number in tokens.once(find_numbers):
            if measure := self._measure(tokens, number):
                if measures and (whole := _added(tokens, measures[-1], measure)):
                    measures[-1] = whole
                else:
                    measures.append(measure)
        for (start, stop, amount, _, step, bound), line in measures:
            value = self._converted(amount, step, line)
            kind = "native" if line == (1, 0) else "converted"
            yield Candidate(start, stop, value, kind, bound or qualifier(tokens, start, stop))

    def _measure(self, tokens: Tokens, number: Number) -> _Measure | None:
        """A number with the longest unit that follows it."""
        words, text = tokens.folded, tokens.text
        first = number.end + (words[number.end] == "-")
        if words[first] not in self.openers and not may_open(tokens.words[tokens.word[first]]):
            return None
        start = (number := signed(tokens, number)).start
        if words[start - 1] in CURRENCY_SIGNS and tokens.joined(start - 1, number.end):
            return None
        for stop in range(first + _LONGEST, first, -1):
            if not words[stop - 1][-1:].isalnum() and words[stop - 1] not in ("%", "°"):
                continue
            goes_on = words[stop] not in "().,;" and tokens.joined(start, stop + 1)
            if words[stop - 1] == "in" and goes_on:  # It means inches only before a mark.
                continue
            if line := self._line(text[tokens.start[first] : (edge := tokens.end[stop - 1])]):
                if _GOES_ON.match(text, edge) or _DECADE.fullmatch(text, tokens.start[start], edge):
                    return None
                return (number._replace(end=stop), line) if tokens.joined(start, stop) else None
        return None

    def _read_unit(self, written: str) -> Line | None:
        """Of two meanings, as "nm" has, the one nearer in size to the slot's unit."""
        plain = (written := tidy(written)).lower()
        for names in (self.spellings.get(plain, ()), meanings(written)):
            if lines := [line for name in names if (line := conversion(name, self.target))]:
                return min(lines, key=lambda line: abs(math.log(line[0])))
        return (1, 0) if plain in self.own else None

    def _converted(self, amount: float, step: float, line: Line) -> Value:
        slope, offset = line
        return self._value(amount * slope + offset, (line != (1, 0)) * slope * step / 2)

    def _value(self, amount: float, rounding: float) -> Value:
        """A converted amount is printed as precisely as it was stated, but to two figures."""
        if rounding:
            places = -round(math.log10(2 * rounding)), 1 - math.floor(math.log10(abs(amount) or 10))
            amount = round(amount, max(0, *places))
        printed = f"{plain_number(amount)} {self.unit}"
        return Value(printed, printed, amount, max(rounding, self.within))


def _added(tokens: Tokens, first: _Measure, second: _Measure) -> _Measure | None:
    """The sum of "5 ft 6 in" or "two hours and ten minutes", in the smaller unit."""
    (large, (size, _)), (small, line) = first, second
    parts = round(size / line[0], 6)
    follows = small.start - large.end == (tokens.folded[large.end] == "and")
    fits = parts.is_integer() and 0 < small.amount < parts <= 60
    if follows and fits and tokens.joined(large.start, small.end):
        amount = large.amount * parts + small.amount
        return small._replace(start=large.start, amount=amount, step=min(small.step, 1)), line
    return None
