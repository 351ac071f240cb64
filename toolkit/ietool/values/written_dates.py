"""Finds the calendar dates that a text writes out, in whole or in part."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ielang.plan import DateOrder
from ietool.read.dates import full_year
from ietool.text.english import FUNCTION_WORDS, MONTHS, TIME_ZONES
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.values.count import counts_things

_YEAR = re.compile(r"(1[5-9]|20|21)\d\d")
_NUMERIC = re.compile(r"(\d{1,4})([-/.‐‑‒–−])(\d{1,2})\2(\d{1,4})(?![\d/])")
_DAY_AND_YEAR = re.compile(rf"(\d\d?),({_YEAR.pattern})")
_SUFFIXES = ("st", "nd", "rd", "th")
_LINKS = ("-", "to", "and", "until", "through")
"""What joins two days that share a month or a year."""
_OUR_TIMES = range(1900, 2050)


class Written(NamedTuple):
    """A calendar date as the text has it. A missing part is zero."""

    start: int
    end: int
    year: int
    month: int
    day: int


def written_dates(tokens: Tokens, order: DateOrder | None) -> list[Written]:
    dates = sorted([*_numeric(tokens, order), *_named(tokens)])
    for at in range(len(dates) - 2, -1, -1):
        dates[at] = _with_shared_year(tokens, dates[at], dates[at + 1])
    return sorted([*dates, *_years(tokens, dates)])


def _with_shared_year(tokens: Tokens, first: Written, second: Written) -> Written:
    """In "December 28 to January 3, 2014", December is that of 2013."""
    linked = second.start == first.end + 1 and tokens.folded[first.end] in _LINKS
    if first.year or not (linked and second.year and tokens.joined(first.start, second.end)):
        return first
    return first._replace(year=second.year - (first.month > second.month))


def _numeric(tokens: Tokens, order: DateOrder | None) -> Iterator[Written]:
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
            yield Written(start, end, first, middle, last)
        elif len(found[4]) in (2, 4) and (order or first == middle or max(first, middle) > 12):
            day_first = first > 12 or (middle <= 12 and order == "day_first")
            year = full_year(last)
            yield Written(start, end, year, *((middle, first) if day_first else (first, middle)))


def _named(tokens: Tokens) -> Iterator[Written]:
    """Dates with a month's name: 24 March 2015, March 24th, Mar. 2015, 24-26 March."""
    for month in np.flatnonzero(tokens.among(MONTHS)).tolist():
        is_verb = tokens.words[tokens.word[month]] in ("may", "march", "mar")
        for date in _around_month(tokens, month):
            if date.year or (date.day and not is_verb):
                yield date


def _around_month(tokens: Tokens, month: int) -> Iterator[Written]:
    words, number = tokens.folded, MONTHS[tokens.folded[month]]

    def near(at: int) -> str:
        return words[at] if tokens.sentence[at] == tokens.sentence[month] else ""

    def day_at(at: int) -> int:
        return int(words[at]) if len(near(at)) <= 2 and near(at).isdecimal() else 0

    def past(day: int) -> int:
        return day + 1 + (near(day + 1) in _SUFFIXES)

    def year_at(at: int, short: tuple[str, ...] = ("'",)) -> tuple[int, int]:
        """The year that follows, if one does, and where the date ends."""
        year = at + (near(at) in (",", "of", "-"))
        year += near(year) == "'"
        two_digits = near(year - 1) in short and len(near(year)) == 2 and near(year).isdecimal()
        if two_digits or (_YEAR.fullmatch(near(year)) and not counts_things(tokens, year)):
            return full_year(int(words[year])), year + 1
        return 0, at

    def counts(at: int) -> bool:
        """Whether the word that follows a number may be what it counts."""
        return near(at).isalpha() and near(at) not in FUNCTION_WORDS

    after = month + 1 + (near(month + 1) == "." and len(words[month]) <= 4)
    before = month - 1 - (near(month - 1) in ("of", "-"))
    before -= near(before) in _SUFFIXES
    day = day_at(after) * (near(after + 1) != ":" and not counts_things(tokens, after))
    if both := _DAY_AND_YEAR.fullmatch(near(after)):
        yield Written(month, after + 1, int(both[2]), number, int(both[1]))
    elif day and not (day_at(before) and near(before - 1) == "on"):  # "On 5 May 30 died"
        year, end = year_at(first := past(after))
        last = day_at(first + 1) * (near(first) in _LINKS)
        if last > day and (near(first) == "-" or not counts(past(first + 1))):
            year, end = year_at(past(first + 1))
            yield Written(month, first, year, number, day)
            yield Written(first + 1, end, year, number, last)
        else:
            yield Written(month, end, year, number, day)
    else:
        year, end = year_at(after, ("'", "-") if near(month - 1) == "-" else ("'",))
        day, end = day_at(before), end if year else month + 1
        first = before - 2 - (near(before - 2) in _SUFFIXES)
        if near(before - 1) in _LINKS and 0 < day_at(first) < day and near(first - 1) not in MONTHS:
            yield Written(first, before - 1, year, number, day_at(first))
        yield Written(before if day else month, end, year, number, day)


def _years(tokens: Tokens, dates: list[Written]) -> Iterator[Written]:
    words, taken = tokens.folded, {at for date in dates for at in range(date.start, date.end)}
    for at in np.flatnonzero(tokens.where(_YEAR.fullmatch)).tolist():
        decade = words[at + 1] in ("s", "'s") and tokens.gap[at + 1] == Gap.NONE
        if (
            at not in taken
            and not _is_time(tokens, at)
            and not _is_label(tokens, at)
            and not counts_things(tokens, at)
            and not (decade and words[at][3] == "0")
        ):
            yield Written(at, at + 1, int(words[at]), 0, 0)


def _is_time(tokens: Tokens, at: int) -> bool:
    """As in "at 1830", "1930 local time" and "10:39 local time (1639)"."""
    words = tokens.folded
    local = words[at + 1 : at + 3] == ["local", "time"]
    restated = words[at - 1] == "(" and (
        words[at - 2] in TIME_ZONES or words[at - 3 : at - 1] == ["local", "time"]
    )
    return local or restated or words[at + 1] in TIME_ZONES or words[at - 1] == "at"


def _is_label(tokens: Tokens, at: int) -> bool:
    """As in "Resolution 1559" and "FM 2090", but not "Expo 2010"."""
    return int(tokens.folded[at]) not in _OUR_TIMES and ends_name(tokens, at)


def ends_name(tokens: Tokens, at: int) -> bool:
    """Whether a number follows a word that has a capital, and not for opening its sentence."""
    named = tokens.joined(at - 2, at + 1) and tokens.spell(at - 1, at)[:1].isupper()
    return named and not tokens.shouting[at] and tokens.folded[at - 1] not in FUNCTION_WORDS
