"""Fills a `mentioning` query with an event's keys, and finds the documents that satisfy it."""

import calendar
import datetime
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice, product

from ielang.plan import Plan, Query, Slot, Window
from ietool.errors import InputError
from ietool.read.cells import split_cell
from ietool.read.dates import read_date
from ietool.read.events import HOLE
from ietool.read.numbers import ungrouped
from ietool.records import Event
from ietool.retrieve.index import Index
from ietool.retrieve.phrases import Haystack
from ietool.text.words import given_name_first
from ietool.values.clock import time_spellings

type Names = Callable[[str, str], Iterable[str]]
"""From a column and one of its values to the other names of that value."""

MOST_PHRASES = 5000


@dataclass(frozen=True)
class Search:
    """Makes and runs the queries of one plan."""

    plan: Plan
    index: Index
    names: Names | None = None

    def hits(self, event: Event, query: Query) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each document that satisfies the query, with the phrases through which it does."""
        query = self.fill(query, event)
        first, last = _days(event, self.plan.documents.window)
        for name, date in sorted(self._candidates(query).items()):
            if date is None or first <= date.toordinal() <= last:
                (document,) = self.index.documents([name])
                if phrases := matched(query, Haystack(document.title, document.text)):
                    yield name, phrases

    def fill(self, query: Query, event: Event) -> Query:
        """A phrase becomes an `or` of its spellings. With a blank key, it has none."""
        if query.operator != "phrase":
            return Query(query.operator, parts=tuple(self.fill(p, event) for p in query.parts))
        pieces = HOLE.split(query.phrase)
        choices = [self._spellings(p, event) if at % 2 else [p] for at, p in enumerate(pieces)]
        phrases = list(islice(map("".join, product(*choices)), MOST_PHRASES + 1))
        if len(phrases) > MOST_PHRASES:
            problem = f'"{query.phrase}" has more spellings than the limit of {MOST_PHRASES:,}'
            raise InputError(problem, event.place, "give its keys phrases of their own, with `and`")
        return Query("or", parts=tuple(Query("phrase", phrase) for phrase in phrases))

    def _spellings(self, column: str, event: Event) -> list[str]:
        slot = next(slot for slot in (*self.plan.keys, *self.plan.slots) if slot.name == column)
        kinds, spellings = {choice.name for choice in slot.type}, []
        for value in _values(event, column):
            if kinds == {"date"}:
                spellings += _date_spellings(read_date(value, place=event.place))
            else:
                spellings += [value, *(self.names(column, value) if self.names else ())]
            spellings += other_spellings(slot, value)
        return list(dict.fromkeys(filter(str.strip, spellings)))

    def _candidates(self, query: Query) -> dict[str, datetime.date | None]:
        if query.operator == "phrase":
            return self.index.candidates(query.phrase)
        parts = map(self._candidates, query.parts)
        if query.operator == "or":
            return {name: date for part in parts for name, date in part.items()}
        return reduce(lambda kept, part: {n: d for n, d in kept.items() if n in part}, parts)


def matched(query: Query, haystack: Haystack) -> tuple[str, ...]:
    """The phrases through which a text satisfies a filled query. None, if it does not."""
    if query.operator == "phrase":
        return (query.phrase,) if haystack.has(query.phrase) else ()
    parts = [matched(part, haystack) for part in query.parts]
    if query.operator == "and" and not all(parts):
        return ()
    return tuple(phrase for part in parts for phrase in part)


def _values(event: Event, column: str) -> list[str]:
    cell = split_cell(event.keys[column]) if column in event.keys else event.cells.get(column, ())
    return [name for names in cell for name in names]


def other_spellings(slot: Slot, value: str) -> Iterator[str]:
    """How a text may write what the table writes otherwise."""
    for choice in slot.type:
        if choice.name == "code":
            yield ungrouped(value)
        elif choice.name == "time":
            yield from time_spellings(value)
        elif choice.parameters.get("label") == "PERSON":
            yield given_name_first(value)


def _days(event: Event, window: Window | None) -> tuple[int, int]:
    """The first and last day of the window, as ordinals. A partial date counts in full."""
    if window is None or not (values := _values(event, window.key)):
        return 0, datetime.date.max.toordinal()
    days = []
    for value in values:
        year, month, day = _date_parts(read_date(value, place=event.place))
        last = day or calendar.monthrange(year, month or 12)[1]
        days += [datetime.date(year, month or 1, day or 1), datetime.date(year, month or 12, last)]
    return min(days).toordinal() - window.before, max(days).toordinal() + window.after


def _date_parts(iso: str) -> tuple[int, int, int]:
    return int(iso[:4]), int(iso[5:7] or 0), int(iso[8:] or 0)


def _date_spellings(iso: str) -> list[str]:
    """A date in figures is sought only where its day and month cannot be mistaken."""
    year, month, day = _date_parts(iso)
    if not month:
        return [iso]
    name = calendar.month_name[month]
    months = [name, f"{name[:3]}.", *(["Sept."] if month == 9 else [])]
    if not day:
        return [iso, f"{name} of {year}", *(f"{month}, {year}" for month in months)]
    ending = "th" if 3 < day < 21 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    spellings = [iso, f"{year}/{month:02}/{day:02}", f"{day}{ending} of {name}, {year}"]
    for m, d in product(months, (f"{day}", f"{day:02}", f"{day}{ending}")):
        spellings += [f"{d} {m}, {year}", f"{m} {d}, {year}"]
    if day > 12 or day == month:
        for m in (f"{month}", f"{month:02}"):
            spellings += [f"{day}/{m}/{year}", f"{day}.{m}.{year}", f"{m}/{day}/{year}"]
    return spellings
