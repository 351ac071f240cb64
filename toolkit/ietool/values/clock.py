"""The `time` type: a time of day, printed on the 24-hour clock. Time zones are never converted."""

import re
from collections.abc import Iterator

import numpy as np

from ietool.text.english import TIME_ZONES
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.text.words import TOKEN, fold
from ietool.values.numbers import qualifier, tokens_of
from ietool.values.protocol import Candidate, Setting, Value, ValueType

_HOURS = "one two three four five six seven eight nine ten eleven twelve".split()
_NAMED = {"noon": 12, "midday": 12, "midnight": 0}
_HALF = r"(?:\s*(?P<half>[ap])(?:\.\s?m\b\.?|m\b))"
_CLOCK = re.compile(
    rf"""(?P<hour>[0-9][0-9]?|{"|".join(_HOURS)})
    (?: (?P<mark>[:.h]?) (?P<minute>[0-5][0-9]) (?::[0-5][0-9](?:\.[0-9]+)?)? )?
    (?![:.,]?\d) (?P<whole>\s*o['’]clock)? {_HALF}?""",
    re.IGNORECASE | re.VERBOSE,
)
_UNTIL = re.compile(
    rf"\s*(?:[-‐‑‒–—]|to|until|and)\s*(?P<hour>[0-9][0-9]?)(?:[:.][0-5][0-9])?{_HALF}",
    re.IGNORECASE,
)
_PARTS_OF_DAY = {"morning": "a", **dict.fromkeys(("afternoon", "evening", "tonight"), "p")}
_STAMP = re.compile(r".*?\d{4}(?:-\d\d-\d\d)?,?(?:T| at | )(?=\d\d?:)|(?:ca?\.?|~) ?(?=\d)")
"""What may stand before the time in a cell: the date of a timestamp, or "c." for about."""
_BARE = re.compile(r"([0-9][0-9]?)[:.h]?([0-5][0-9])(?::[0-9.]+)?(?:Z|[-+][0-9:]+)?")
_SHARE_OF_DAY = re.compile(r"0([.,][0-9]+)?")


class Time(ValueType):
    labels = frozenset({"TIME"})

    def __init__(self, setting: Setting) -> None:
        pass

    def read(self, text: str) -> Value | None:
        return _read(text)

    def heeds(self, alias: str) -> bool:
        return False

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        return _times(tokens)


def time_spellings(cell: str) -> list[str]:
    """The usual ways in which a text writes a cell's time, to search for."""
    if not (value := _read(cell)):
        return []
    hour, minute = divmod(int(value.number or 0), 60)
    twelve, half = (hour - 1) % 12 + 1, "ap"[hour >= 12]
    figures = [f"{twelve}{mark}{minute:02}" for mark in ":."] + [f"{twelve}"] * (not minute)
    return [
        *(f"{hour:{width}}:{minute:02}" for width in ("", "02")),
        *(f"{hour:02}{minute:02} {zone}" for zone in ("UTC", "GMT", "hours", "local")),
        *(f"{each}{end}" for each in figures for end in (f" {half}.m.", f" {half}m", f"{half}m")),
    ]


def _read(text: str) -> Value | None:
    if _SHARE_OF_DAY.fullmatch(text):  # A spreadsheet's time that has lost its format.
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return _value(*divmod(seconds // 60, 60))
    text = text[stamp.end() :] if (stamp := _STAMP.match(text)) else text
    if bare := _BARE.fullmatch(text):
        return _value(int(bare[1]), int(bare[2]))
    return next((found.value for found in _times(tokens_of(text))), None)


def _times(tokens: Tokens) -> Iterator[Candidate]:
    opens = tokens.where(lambda word: word[:1].isdecimal()) | tokens.among({*_HOURS, *_NAMED})
    reach = 0
    for start in np.flatnonzero(opens).tolist():
        for found in _readings(tokens, start) if start >= reach else ():
            reach = found.end
            yield found._replace(qualifier=_rounding(tokens, found))


def _value(hour: int, minute: int) -> Value | None:
    if hour * 60 + minute > 24 * 60:
        return None
    printed = f"{hour % 24:02}:{minute:02}"
    return Value(printed, printed, hour % 24 * 60 + minute)


def _readings(tokens: Tokens, start: int) -> Iterator[Candidate]:
    words = tokens.folded
    named = start + (words[start] == "12" and tokens.joined(start, start + 2))
    if words[named] in _NAMED and (value := _value(_NAMED[words[named]], 0)):
        yield Candidate(start, named + 1, value, "named")
    elif (found := _CLOCK.match(tokens.text, tokens.start[start])) and _alone(tokens, start):
        end = start + len(TOKEN.findall(found[0]))
        end -= words[end - 1] == "."  # The full stop after "p. m." may have ended the sentence.
        if tokens.end[end - 1] <= found.end() and tokens.joined(start, end):
            for hour, kind in _hours(tokens, found, start, end):
                if value := _value(hour, int(found["minute"] or 0)):
                    yield Candidate(start, end, value, kind)


def _alone(tokens: Tokens, start: int) -> bool:
    """Whether it is no later part of a longer figure, as "30:15" is of "99:30:15"."""
    before = tokens.folded[start - 1]
    return before not in (":", "+", "$") or tokens.gap[start] != Gap.NONE


def _hours(tokens: Tokens, found: re.Match[str], start: int, end: int) -> list[tuple[int, str]]:
    """Each hour that a figure may mean, and on what grounds. Most figures mean none."""
    written = fold(found["hour"])
    hour = int(written) if written.isdecimal() else _HOURS.index(written) + 1
    words, twelve = tokens.folded, 1 <= hour <= 12
    if found["half"]:
        return [(_in_half(hour, found["half"]) if twelve else hour, "half")]
    if twelve and (half := _shared_half(tokens, found, end, hour)):
        return [(_in_half(hour, half), "shared-half")]
    zoned = words[end] in TIME_ZONES or words[end : end + 2] == ["local", "time"]
    zoned &= tokens.joined(start, end + 1)
    if found["mark"] == "":  # "1830" is more often a year or a count.
        timed = zoned and (words[end] != "hours" or words[start - 1] in ("at", "about", "around"))
        return [(hour, "figures")] * (len(written) == 2 and timed)
    if not (found["whole"] or found["mark"] in (":", "h") or (found["mark"] and zoned)):
        return []
    if not twelve or written[0] == "0":
        return [(hour, "full")]
    after = (at for at in range(end, end + 4) if tokens.joined(start, at + 1))
    if half := next(filter(None, (_PARTS_OF_DAY.get(words[at]) for at in after)), None):
        return [(_in_half(hour, half), "part-of-day")]
    if zoned and words[end] in ("utc", "gmt", "z"):
        return [(hour, "full")]
    return [(hour, "open"), ((hour + 12) % 24, "open other-half")]


def _shared_half(tokens: Tokens, found: re.Match[str], end: int, hour: int) -> str | None:
    """In "3:30-5 p.m.", both are after noon. In "11-1 p.m.", the first is before it."""
    stop = tokens.end[tokens.sentence_span(int(tokens.sentence[end - 1]))[1] - 1]
    if found["mark"] == "" or not (until := _UNTIL.match(tokens.text, found.end(), stop)):
        return None
    later = until["half"].lower() == "p"
    return "ap"[later != (hour % 12 > int(until["hour"]) % 12)]


def _in_half(hour: int, half: str) -> int:
    return hour % 12 + 12 * (half.lower() == "p")


def _rounding(tokens: Tokens, found: Candidate) -> str | None:
    """A time may be "about" three, but "over" and "up to" do not bound one."""
    return "about" if qualifier(tokens, found.start, found.end) == "about" else None
