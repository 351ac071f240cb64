"""Rewrites the numbers in a cell as plain digits, with a point and no thousands separators."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from ietool.errors import InputError
from ietool.read.jsonfiles import Exact
from ietool.text.english import SCALES, SHORT_SCALES

type DecimalMark = Literal["point", "comma"]

_NUMBER = re.compile(
    r"(?<![\d.,])(?:\d{1,3}(?:[\s'’]\d{3}(?!\d))+|\d+)(?:[.,]\d+)*(?P<power>[eE][-+]?\d\d?\b)?"
)
_GROUPS = {mark: re.compile(rf"[1-9]\d{{0,2}}(\{mark}\d\d)*(\{mark}\d{{3}})+") for mark in ".,"}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*")
_SCALES = sorted({*SCALES, *SHORT_SCALES} - {"t", "mm"})  # Tonnes and millimetres are likelier.
_SCALED = re.compile(rf"\s*({'|'.join(_SCALES)})\b", re.I)
_MARKS: dict[DecimalMark, str] = {"point": ".", "comma": ","}


def decimal_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The mark that numbers such as 1,5 and 1,200,000 show, if they all show the same."""
    shown = {
        next(iter(readings))
        for text in {text for text in texts if not isinstance(text, Exact)}
        for found in _NUMBER.finditer(text)
        if len(readings := _readings(found[0])) == 1
    }
    return shown.pop() if len(shown) == 1 else None


def plain_numbers(
    text: str,
    decimal: DecimalMark | None = None,
    place: object = "",
    *,
    whole: bool = False,
    english: bool = True,
) -> str:
    """Everything but the numbers stays as it is.

    With no `decimal`, 1,200 and 1.200 are ambiguous. They are both 1200 where numbers are `whole`,
    and the first is 1200 unless the file may not be written the `english` way.
    """

    def rewrite(found: re.Match[str]) -> str:
        readings = _readings(found[0])
        if len(set(readings.values())) < 2:
            return next(iter(readings.values()), found[0])
        grouped: DecimalMark = "point" if "," in found[0] else "comma"
        scaled = found["power"] or _SCALED.match(text, found.end())
        if whole and not scaled and not (decimal and found[0].endswith("000")):
            return readings[grouped]
        if decimal:
            return readings[decimal]
        if (english and grouped == "point") or (scaled and grouped == "comma"):
            return readings["point"]
        raise InputError(
            f"`{found[0]}` is ambiguous: it could be {' or '.join(readings.values())}",
            place,
            "add { decimal point } or { decimal comma } after the table's path in the spec",
        )

    return str(text) if isinstance(text, Exact) else _NUMBER.sub(rewrite, text)


def ungrouped(code: str) -> str:
    """A code as it was before a spreadsheet took it for a number, and made 1492 into 1,492."""
    return code.replace(found[1], "") if (found := _GROUPED.fullmatch(code)) else code


def _readings(written: str) -> dict[DecimalMark, str]:
    """The number under each decimal mark with which it is well formed."""
    digits, _, power = re.sub(r"[\s'’]", "", written).lower().partition("e")
    readings = {}
    for name, mark in _MARKS.items():
        other = "," if mark == "." else "."
        whole, _, fraction = digits.partition(mark)
        if len(digits) > 28 or (fraction and not fraction.isdecimal()):
            continue
        if whole.isdecimal() or _GROUPS[other].fullmatch(whole):
            amount = Decimal(f"{whole.replace(other, '')}.{fraction}e{power or 0}")
            readings[name] = f"{amount.normalize():f}"
    return readings
