"""Reads the usual spellings of a date in a cell or a field, as ISO. Partial dates stay partial."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache

from ielang.plan import DateOrder
from ietool.errors import InputError
from ietool.text.words import without_remark

_TIME = r"(?:(?:T|,? (?:at )?)\d{1,2}:?\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/. ] ?(\d\d?)(?:[-/. ] ?(\d\d?)\.?{_TIME})?)?")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:T\d{4,6}Z?|\d{6})?")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{{4}}|\d\d){_TIME}")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_TIMESTAMP = re.compile(r"(-?\d{9,19})(\.\d+)?")
_SERIAL = re.compile(r"([1-6]\d{4}|(?:2[2-9]|[3-9]\d)\d\d)(\.\d+)?")
"""Days since 1900, as a spreadsheet shows a date that has lost its format. Fewer are a year."""
_LATER_DAY = re.compile(
    r"(?<![\d:])(\d\d?)(?:st|nd|rd|th)? ?(?:[-/&]|to|and) ?\d\d?(?:st|nd|rd|th)?(?=,| [A-Za-z\d])"
)
"""The rest of a range of days, as in `21-22 May 2016` and `May 21 to 22, 2016`."""
_MARKS = str.maketrans(dict.fromkeys("‐‑‒–—−年月", "-") | {"日": ""})


class AmbiguousDateError(InputError):
    """The day and the month could be either way round."""


def date_order(texts: Iterable[str]) -> DateOrder | None:
    """The order that dates such as 24/3/2015 show, if they all show the same."""
    orders: set[DateOrder] = set()
    for text in texts:
        if found := _YEAR_LAST.fullmatch(_tidy(text)):
            first, second = int(found[1]), int(found[2])
            if min(first, second) <= 12 < max(first, second):
                orders.add("day_first" if first > 12 else "month_first")
    return orders.pop() if len(orders) == 1 else None


def read_date(text: str, order: DateOrder | None = None, place: object = "") -> str:
    """`2015-03-24`, `2015-03` or `2015`. A time of day is dropped, with no change of zone."""
    try:
        parts = _parts(_tidy(text), order)
        if parts:
            whole = datetime.date(*(*parts, 1, 1)[:3]).isoformat()
            return whole[: 1 + 3 * len(parts)]
    except ValueError, ArithmeticError:
        remedy = "write it as 2015-03-24, 2015-03 or 2015, or leave it blank"
        raise InputError(f"`{text[:60]}` is not a date", place, remedy) from None
    raise AmbiguousDateError(
        f"`{text}` is ambiguous: no other date says whether the day or the month comes first",
        place,
        "add { dates day_first } or { dates month_first } after the file's path in the spec",
    )


def _tidy(text: str) -> str:
    return " ".join(without_remark(text).translate(_MARKS).split()).removesuffix(".0")


@lru_cache(4096)
def _parts(text: str, order: DateOrder | None) -> tuple[int, ...]:
    """Year, month and day as far as they are given, or nothing if their order is in doubt."""
    if found := _SERIAL.fullmatch(text):
        return (datetime.date(1899, 12, 30) + datetime.timedelta(int(found[1]))).timetuple()[:3]
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        parts = [int(part) for part in found.groups() if part]
        while len(parts) > 1 and not parts[-1]:  # Databases write an unknown day as 00.
            parts.pop()
        return tuple(parts)
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[2]), full_year(int(found[3]))
        if first != second and max(first, second) <= 12 and not order:
            return ()
        day_first = first > 12 or (second <= 12 and order == "day_first")
        return (year, second, first) if day_first else (year, first, second)
    if found := _MONTH_YEAR.fullmatch(text):
        return int(found[2]), int(found[1])
    if found := _TIMESTAMP.fullmatch(text):
        seconds = int(found[1])
        while abs(seconds) >= 10**10:  # Milliseconds, microseconds or nanoseconds.
            seconds //= 1000
        return (datetime.date(1970, 1, 1) + datetime.timedelta(seconds=seconds)).timetuple()[:3]
    return _named_month(text)


def _named_month(text: str) -> tuple[int, ...]:
    from dateutil import parser

    if len(text) > 80 or not re.search("[A-Za-z]{3}", text):
        raise ValueError(text)
    if years := re.findall(r"(?<![\d+:])(?<! -)[12]\d{3}(?!\d)", text):
        text = _LATER_DAY.sub(r"\1", text, count=1)
    # The parser fills in what is missing, so a part was given if two defaults agree on it.
    one, other = (
        parser.parse(text, default=datetime.datetime(*default), ignoretz=True).timetuple()[:3]
        for default in ((2000, 1, 1), (2004, 3, 2))
    )
    # It takes a stray number for the year, and the year for a time.
    if one[:2] != other[:2] or (years and str(one[0]) not in years):
        raise ValueError(text)
    year = one[0] if str(one[0]) in text else full_year(one[0] % 100)
    return (year, one[1], one[2]) if one[2] == other[2] else (year, one[1])


def full_year(year: int) -> int:
    """Events lie in the past, so two digits are the latest such year up to next year."""
    latest = datetime.date.today().year + 1
    return year if year > 99 else latest - (latest - year) % 100
