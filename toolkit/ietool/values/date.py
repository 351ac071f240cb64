"""The `date` type: full, partial and relative dates, resolved against the document."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ietool.text.english import WEEKDAYS
from ietool.text.tokens import Tokens
from ietool.values.numbers import find_numbers, tokens_of
from ietool.values.protocol import Candidate, Closeness, Setting, Value, ValueType
from ietool.values.written_dates import Written, ends_name, written_dates

_FROM_TODAY = {
    **dict.fromkeys(("today", "tonight", "overnight"), 0),
    **dict.fromkeys(("this morning", "this afternoon", "this evening"), 0),
    **{"yesterday": -1, "last night": -1, "tomorrow": 1},
    **{"day before yesterday": -2, "day after tomorrow": 2},
}
_FROM_LAST_DATE = {
    **dict.fromkeys(("that day", "same day", "that night", "hours later"), 0),
    **dict.fromkeys(("next day", "following day", "next morning"), 1),
    **dict.fromkeys(("previous day", "day before"), -1),
}
_DAYS = {"day": 1, "days": 1, "week": 7, "weeks": 7}
_YEARS = {"last": -1, "this": 0, "next": 1}
_ISO = re.compile(r"(?:(\d{4})|-(?=-))(?:-(\d\d)(?:-(\d\d))?)?")
_ELSEWHEN = frozenset("since until than surpassed behind equivalent".split())
"""Soon after one of these, a year is seldom the year of the story."""
_AHEAD = 30
"""How many days after its document a date with no year may lie."""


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

    def heeds(self, alias: str) -> bool:
        return False

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        stated = list(_resolve(tokens, written_dates(tokens, self.order)))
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


def _resolve(tokens: Tokens, written: list[Written]) -> Iterator[Candidate]:
    """A missing year comes from the document's date, or else from the years in its text."""
    first_token, _ = tokens.document_bounds
    dated: dict[int, list[Written]] = defaultdict(list)
    for date in written:
        if date.year:
            dated[first_token[date.start]].append(date)
    likely = cache(lambda document, month: _likely_years(tokens, dated[document], month))
    for start, end, year, month, day in written:
        today = tokens.document_of(start).date
        if year:
            readings = [(year, "full" if day else "month" if month else "year")]
        elif today and (named := _named_year(tokens, end)):
            readings, end = [(today.year + named[0], "dated")], named[1]
        elif today:
            ahead = (month - today.month) * 30.5 + day - today.day
            readings = [(today.year - (ahead > _AHEAD) + (ahead < _AHEAD - 365), "dated")]
        else:
            years = likely(first_token[start], month)
            readings = list(zip(years, ("likeliest-year", "other-year"), strict=False))
        for year, kind in readings:
            if value := _value(year, month, day):
                yield Candidate(start, end, value, kind)


def _named_year(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """For "last year" after a date: how many years from the document's it is, and its end."""
    words, first = tokens.folded, at + (tokens.folded[at] == "of")
    named = words[first] in _YEARS and words[first + 1] == "year"
    return (_YEARS[words[first]], first + 2) if named and tokens.joined(at - 1, first + 2) else None


def _likely_years(tokens: Tokens, dated: list[Written], month: int) -> list[int]:
    """The dates of a document vote on the year of a month that it names without one."""
    votes: dict[int, float] = defaultdict(float)
    opening, near = True, False
    for date in dated:
        year, weight = date.year, 1.0 + (date.month > 0) + 9 * tokens.in_title[date.start]
        if not (elsewhen := _elsewhen(tokens, date)) and opening:
            weight, opening = weight + 3, False
        if date.month and min(apart := abs(date.month - month), 12 - apart) <= 1:
            year, weight = year + (date.month - month) // 11 * (apart == 11), weight + 2
            near = True
        elif _season(tokens, date) and month <= 6:
            year += 1
        votes[year] += weight / 10 if elsewhen else weight
    # If every year is of another time, the story's own is unknown.
    return ([0] * (opening and not near) + sorted(votes, key=lambda year: -votes[year]))[:2]


def _elsewhen(tokens: Tokens, date: Written) -> bool:
    if not date.month and ends_name(tokens, date.start):  # "Route 1951" may be no year at all.
        return True
    first = max(date.start - 8, tokens.sentence_start[tokens.sentence[date.start]])
    return not _ELSEWHEN.isdisjoint(tokens.folded[first : date.start])


def _season(tokens: Tokens, date: Written) -> bool:
    """Whether a year opens a span such as 2002-03, in which May is May 2003."""
    dash, other = tokens.folded[date.end : date.end + 2]
    return dash == "-" and other in (str(date.year + 1), str(date.year + 1)[2:])


def _from_today(tokens: Tokens) -> Iterator[Candidate]:
    words = tokens.folded
    for start, end in tokens.find([*WEEKDAYS, *_FROM_TODAY]):
        if not (today := tokens.document_of(start).date) or _in_phrase(tokens, start):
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


def _in_phrase(tokens: Tokens, at: int) -> bool:
    """The "Today" of "USA Today" is no day, nor the last word of "the day before yesterday"."""
    words = tokens.folded
    if " ".join(words[at - 2 : at + 1]) in _FROM_TODAY:
        return tokens.joined(at - 2, at + 1)
    titled = (
        words[at] == "today" and tokens.spell(at, at + 1) == "Today" and words[at - 1].isalpha()
    )
    return titled and tokens.joined(at - 1, at + 1) and not tokens.shouting[at]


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
            if tokens.folded[e] != "yesterday"
        ),
        *_stretches(tokens, "later"),
        *((start, end, -days) for start, end, days in _stretches(tokens, "earlier")),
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
    """The spans of "three days <word>" and "a week <word>", and their lengths in days."""
    words = tokens.folded
    ones = ((start, start + 1, 1) for start, _ in tokens.find((f"a day {word}", f"a week {word}")))
    for start, end, amount in (*(number[:3] for number in tokens.once(find_numbers)), *ones):
        if words[end + 1] == word and words[end] in _DAYS and tokens.joined(start, end + 2):
            yield start, end + 2, int(amount * _DAYS[words[end]])
