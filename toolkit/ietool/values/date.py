"""The `date` type: full, partial and relative dates, resolved against the document."""

from __future__ import annotations

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ielang.plan import DateOrder
from ietool.text.english import MONTHS, WEEKDAYS
from ietool.text.tokens import Tokens
from ietool.values.numbers import find_numbers, tokens_of
from ietool.values.protocol import Candidate, Closeness, Setting, Value, ValueType

_FROM_TODAY = {
    **dict.fromkeys(("today", "tonight", "overnight"), 0),
    **dict.fromkeys(("this morning", "this afternoon", "this evening"), 0),
    **{"yesterday": -1, "last night": -1, "tomorrow": 1},
}
_FROM_LAST_DATE = {
    **dict.fromkeys(("that day", "same day", "that night", "hours later"), 0),
    **dict.fromkeys(("next day", "following day", "next morning", "a day later"), 1),
    **dict.fromkeys(("previous day", "day before"), -1),
}
_YEAR = re.compile(r"(1[5-9]|20|21)\d\d")
_ISO = re.compile(r"(?:(\d{4})|-(?=-))(?:-(\d\d)(?:-(\d\d))?)?")
_NUMERIC = re.compile(r"(\d{1,4})([-/.‐‑‒–−])(\d{1,2})\2(\d{1,4})(?![\d/])")
_DAY_AND_YEAR = re.compile(rf"(\d\d?),({_YEAR.pattern})")
_SUFFIXES = ("st", "nd", "rd", "th")
_CLOCKS = frozenset("utc gmt z hours hrs bst cet ist jst hkt est edt cst cdt pst pdt".split())
"""Before one of these, 1800 is a time of day."""
_ELSEWHEN = frozenset("since until than surpassed behind equivalent".split())
"""Soon after one of these, a year is seldom the year of the story."""
_AHEAD = 30
"""How many days after its document a date with no year may lie."""


class _Written(NamedTuple):
    """A calendar date as the text has it. A missing part is zero."""

    start: int
    end: int
    year: int
    month: int
    day: int


class Date(ValueType):
    labels = frozenset({"DATE"})

    def __init__(self, setting: Setting) -> None:
        self.order = setting.dates

    def read(self, text: str) -> Value | None:
        if iso := _ISO.fullmatch(text):
            return _value(*(int(part or 0) for part in iso.groups()))
        return next((found.value for found in self.propose(tokens_of(text))), None)

    def short_forms(self, value: Value) -> dict[str, Closeness]:
        key = value.key
        parts = (f"-{key[4:]}", key[:7]) if key[0] != "-" else ()
        return {part: Closeness.PART for part in parts if part not in (key, "-")}

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        written = sorted([*_numeric(tokens, self.order), *_named(tokens)])
        written = sorted([*written, *_years(tokens, written)])
        stated = list(_resolve(tokens, written))
        yield from stated
        # The weekday of "Tuesday, March 3" need not be the last one.
        spoken_for = {
            c.start - (tokens.folded[c.start - 1] == ",") for c in stated if c.kind != "year"
        }
        for found in _from_today(tokens):
            if found.end not in spoken_for or not tokens.joined(found.start, found.end + 1):
                yield found
        yield from _last_period(tokens)
        yield from _from_last_date(tokens, [c for c in stated if len(c.value.key) == 10])


def _value(year: int, month: int, day: int) -> Value | None:
    try:
        ordinal = datetime.date(year or 2000, month or 1, day or 1).toordinal()
    except ValueError:
        return None
    parts = [f"{year:04}" if year else "-", *(f"{part:02}" for part in (month, day) if part)]
    return Value("-".join(parts), "-".join(parts), ordinal if year else None)


def _day(ordinal: float) -> Value | None:
    inside = 1 <= ordinal <= datetime.date.max.toordinal()
    return _value(*datetime.date.fromordinal(int(ordinal)).timetuple()[:3]) if inside else None


def _numeric(tokens: Tokens, order: DateOrder | None) -> Iterator[_Written]:
    """An ambiguous 3/4/2012 is passed over unless the spec gives the order."""
    words = tokens.folded
    slashed = np.roll(tokens.among({"/", "-"}), -1) | tokens.where(
        lambda word: word.count(".") == 2
    )
    for start in np.flatnonzero(slashed & tokens.where(lambda w: w[:1].isdecimal())).tolist():
        if not (found := _NUMERIC.match(tokens.text, tokens.start[start])):
            continue
        first, middle, last = int(found[1]), int(found[3]), int(found[4])
        end = start + (1 if "." in words[start] else 5)
        if not tokens.joined(start, end):
            continue
        if len(found[1]) == 4:
            yield _Written(start, end, first, middle, last)
        elif len(found[4]) in (2, 4) and (order or first == middle or max(first, middle) > 12):
            day_first = first > 12 or (middle <= 12 and order == "day_first")
            year = last if last > 99 else last + (2000 if last < 69 else 1900)
            yield _Written(start, end, year, *((middle, first) if day_first else (first, middle)))


def _named(tokens: Tokens) -> Iterator[_Written]:
    """Dates with a month's name: 24 March 2015, March 24th, Mar. 2015, 24-26 March."""
    for month in np.flatnonzero(tokens.among(MONTHS)).tolist():
        is_verb = tokens.words[tokens.word[month]] in ("may", "march", "mar")
        for date in _around_month(tokens, month):
            if date.year or (date.day and not is_verb):
                yield date


def _around_month(tokens: Tokens, month: int) -> Iterator[_Written]:
    words, number = tokens.folded, MONTHS[tokens.folded[month]]

    def near(at: int) -> str:
        return words[at] if tokens.sentence[at] == tokens.sentence[month] else ""

    def day_at(at: int) -> int:
        return int(words[at]) if len(near(at)) <= 2 and near(at).isdecimal() else 0

    def year_at(at: int) -> tuple[int, int]:
        """The year that follows, if one does, and where the date ends."""
        year = at + (near(at) in (",", "of", "-"))
        return (int(words[year]), year + 1) if _YEAR.fullmatch(near(year)) else (0, at)

    after = month + 1 + (near(month + 1) == "." and len(words[month]) <= 4)
    before = month - 1 - (near(month - 1) in ("of", "-"))
    before -= near(before) in _SUFFIXES
    if both := _DAY_AND_YEAR.fullmatch(near(after)):
        yield _Written(month, after + 1, int(both[2]), number, int(both[1]))
    elif (day := day_at(after)) and near(after + 1) != ":":
        first = after + 1 + (near(after + 1) in _SUFFIXES)
        if near(first) == "-" and (last := day_at(first + 1)) > day:
            year, end = year_at(first + 2)
            yield _Written(month, first, year, number, day)
            yield _Written(first + 1, end, year, number, last)
        else:
            year, end = year_at(first)
            yield _Written(month, end, year, number, day)
    else:
        year, end = year_at(after)
        day, end = day_at(before), end if year else month + 1
        if near(before - 1) == "-" and 0 < day_at(before - 2) < day:
            yield _Written(before - 2, before - 1, year, number, day_at(before - 2))
        yield _Written(before if day else month, end, year, number, day)


def _years(tokens: Tokens, written: list[_Written]) -> Iterator[_Written]:
    taken = {at for date in written for at in range(date.start, date.end)}
    for at in np.flatnonzero(tokens.where(_YEAR.fullmatch)).tolist():
        if at not in taken and tokens.folded[at + 1] not in _CLOCKS:
            yield _Written(at, at + 1, int(tokens.folded[at]), 0, 0)


def _resolve(tokens: Tokens, written: list[_Written]) -> Iterator[Candidate]:
    """A missing year comes from the document's date, or else from the years in its text."""
    first_token, _ = tokens.document_bounds
    dated: dict[int, list[_Written]] = defaultdict(list)
    for date in written:
        if date.year:
            dated[first_token[date.start]].append(date)
    likely = cache(lambda document, month: _likely_years(tokens, dated[document], month))
    for start, end, year, month, day in written:
        today = tokens.document_of(start).date
        if year:
            readings = [(year, "full" if day else "month" if month else "year")]
        elif today:
            ahead = (month - today.month) * 30.5 + day - today.day
            readings = [(today.year - (ahead > _AHEAD) + (ahead < _AHEAD - 365), "dated")]
        else:
            years = likely(first_token[start], month)
            readings = list(zip(years, ("likeliest-year", "other-year"), strict=False))
        for year, kind in readings:
            if value := _value(year, month, day):
                yield Candidate(start, end, value, kind)


def _likely_years(tokens: Tokens, dated: list[_Written], month: int) -> list[int]:
    """The dates of a document vote on the year of a month that it names without one."""
    votes: dict[int, float] = defaultdict(float)
    opening = True
    for date in dated:
        year, weight = date.year, 1.0 + (date.month > 0) + 9 * tokens.in_title[date.start]
        if _elsewhen(tokens, date):
            weight /= 10
        elif opening:
            weight, opening = weight + 3, False
        if date.month and min(apart := abs(date.month - month), 12 - apart) <= 1:
            year, weight = year + (date.month - month) // 11 * (apart == 11), weight + 2
        elif _season(tokens, date) and month <= 6:
            year += 1
        votes[year] += weight
    return sorted(votes, key=lambda year: -votes[year])[:2] or [0]


def _elsewhen(tokens: Tokens, date: _Written) -> bool:
    first = max(date.start - 8, tokens.sentence_start[tokens.sentence[date.start]])
    return not _ELSEWHEN.isdisjoint(tokens.folded[first : date.start])


def _season(tokens: Tokens, date: _Written) -> bool:
    """Whether a year opens a span such as 2002-03, in which May is May 2003."""
    dash, other = tokens.folded[date.end : date.end + 2]
    return dash == "-" and other in (str(date.year + 1), str(date.year + 1)[2:])


def _from_today(tokens: Tokens) -> Iterator[Candidate]:
    words = tokens.folded
    for start, end in tokens.find([*WEEKDAYS, *_FROM_TODAY]):
        if not (today := tokens.document_of(start).date):
            continue
        if words[start] in WEEKDAYS:
            shift = -((today.weekday() - WEEKDAYS[words[start]]) % 7)
            if words[start - 1] == "next":
                shift += 7
            elif words[start - 1] == "last" and not shift:
                shift = -7
            kind = f"weekday{shift:+}"
        else:
            shift, kind = _FROM_TODAY[" ".join(words[start:end])], "relative"
        if value := _day(today.toordinal() + shift):
            yield Candidate(start, end, value, kind)
    for start, end, days in _stretches(tokens, "ago"):
        if (today := tokens.document_of(start).date) and (value := _day(today.toordinal() - days)):
            yield Candidate(start, end, value, "ago")


def _last_period(tokens: Tokens) -> Iterator[Candidate]:
    for start, end in tokens.find(("last month", "last year")):
        if today := tokens.document_of(start).date:
            year, month = divmod(today.year * 12 + today.month - 2, 12)
            parts = (year, month + 1) if tokens.folded[end - 1] == "month" else (today.year - 1, 0)
            if parts[0] and (value := _value(*parts, 0)):
                yield Candidate(start, end, value, "period")


def _from_last_date(tokens: Tokens, stated: list[Candidate]) -> Iterator[Candidate]:
    """Phrases such as "two days later" count from the date before, which may be one too."""
    steps = [
        *(
            (s, e, _FROM_LAST_DATE[" ".join(tokens.folded[s:e])])
            for s, e in tokens.find(_FROM_LAST_DATE)
        ),
        *_stretches(tokens, "later"),
    ]
    dates = {c.start: c.value for c in stated if c.kind != "other-year"}
    last, last_at = None, 0
    for start, end, days in sorted([*steps, *((at, at, 0) for at in dates)]):
        if start == end:
            last, last_at = dates[start], start
        elif tokens.passage[start] == tokens.passage[last_at]:
            last = _day(last.number + days) if last and last.number else None
            if last:
                yield Candidate(start, end, last, "stepped")


def _stretches(tokens: Tokens, word: str) -> Iterator[tuple[int, int, int]]:
    """The spans of "three days <word>", and their lengths in days."""
    words = tokens.folded
    for start, end, amount, *_ in tokens.once(find_numbers):
        if (
            words[end + 1] == word
            and words[end] in ("day", "days")
            and tokens.joined(start, end + 2)
        ):
            yield start, end + 2, int(amount)
