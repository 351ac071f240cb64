"""Finds the numbers in text, in digits or in words, with the words that bound them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from text_to_num import text2num

from ietool.records import Case, Document, Event, Excerpt
from ietool.text.english import SCALES, SHORT_SCALES
from ietool.text.sentences import Gap
from ietool.text.tokens import MARGIN, Tokens
from ietool.values.digits import digits_at
from ietool.values.protocol import Candidate
from ietool.values.ranges import is_range

NUMBER_WORDS = frozenset(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion""".split()
)
_BEFORE = {
    "at least": "at least,more than,over,above,in excess of,upwards of,no fewer than,"
    "no less than,not less than,not fewer than,exceeding,exceeded,topped,surpassed,>",
    "about": "about,around,some,roughly,approximately,nearly,almost,estimated,estimated at,"
    "close to,~",
    "up to": "up to,as many as,as much as,at most,fewer than,less than,under,no more than,"
    "not more than,<",
}
QUALIFIERS = {tuple(p.split()): name for name, text in _BEFORE.items() for p in text.split(",")}
_QUALIFIER_ENDS = frozenset(words[-1] for words in QUALIFIERS)
_AFTER = {
    **dict.fromkeys((("or", "more"), ("-", "plus")), "at least"),
    **dict.fromkeys((("or", "so"), ("-", "odd")), "about"),
    **dict.fromkeys((("or", "fewer"), ("or", "less")), "up to"),
}
_VAGUE = frozenset({"several", "few", "many", "couple", "multi"})
_SHARES = [
    (lead.split(), share)
    for share, leads in {
        0.75: "three quarters of a,three - quarters of a",
        0.25: "a quarter of a,quarter of a,a quarter,quarter -",
        0.5: "half a,half -,half",
        1: "a",
    }.items()
    for lead in leads.split(",")
]
"""What may stand before a scale, longest first."""


class Number(NamedTuple):
    start: int
    end: int
    amount: float
    spelled: bool
    step: float
    """The size of its last significant digit: 10 for 260, 0.01 for 29.92."""
    bound: str | None = None
    """Its qualifier, if it is one end of a range."""


def find_numbers(tokens: Tokens) -> list[Number]:
    begins = tokens.where(lambda word: word[:1].isdecimal()) | tokens.among(
        NUMBER_WORDS | {"dozen"}
    )
    numbers: list[Number] = []
    for start in np.flatnonzero(begins).tolist():
        if (not numbers or start >= numbers[-1].end) and (number := _number_at(tokens, start)):
            if numbers and number.start < numbers[-1].end:
                numbers.pop()  # The "three" of "three quarters of a million".
            if numbers and number.start - numbers[-1].end <= 2:
                numbers[-1], number = _as_range(tokens, numbers[-1], number)
            numbers.append(number)
    return numbers


def lead_of(tokens: Tokens, start: int) -> int:
    """Where the qualifier before a token starts, or the token itself if it has none."""
    words = tokens.folded
    if words[start - 1] in _QUALIFIER_ENDS:
        for lead in range(start - 3, start):
            if tuple(words[lead:start]) in QUALIFIERS and tokens.joined(lead, start + 1):
                return lead
    return start


def qualifier(tokens: Tokens, start: int, end: int) -> str | None:
    """How the words around a span bound or round it."""
    words = tokens.folded
    if (lead := lead_of(tokens, start)) < start:
        return QUALIFIERS[tuple(words[lead:start])]
    after = "at least" if words[end] == "+" else _AFTER.get((words[end], words[end + 1]))
    return after if after and tokens.joined(start, end + 1 + (words[end] != "+")) else None


def signed(tokens: Tokens, number: Number) -> Number:
    """A dash is a minus if it touches the number, and nothing before it but a bracket."""
    words, sign = tokens.folded, number.start - 1
    apart = tokens.gap[sign] != Gap.NONE or words[sign - 1] in ("", "(")
    dashed = words[sign] == "-" and apart and tokens.gap[number.start] == Gap.NONE
    if (dashed or words[sign] == "minus") and tokens.joined(sign, number.end):
        return number._replace(start=sign, amount=-number.amount)
    return number


def without_repeats(
    tokens: Tokens, amounts: Iterable[Candidate], preferred: str
) -> list[Candidate]:
    """Joins "215 km/h (135 mph)" into one candidate, with the value of the preferred kind."""
    words, kept = tokens.folded, list[Candidate]()
    for found in amounts:
        last = kept[-1] if kept else found
        between = words[last.end : found.start] if 0 < found.start - last.end <= 3 else []
        if "(" in between and tokens.joined(last.start, found.end + 1):
            better = found if found.kind == preferred != last.kind else last
            end = found.end + (words[found.end] == ")")
            kept[-1] = better._replace(start=last.start, end=end, qualifier=last.qualifier)
        else:
            kept.append(found)
    return kept


def tokens_of(text: str) -> Tokens:
    """A table cell as tokens, so that cells and prose go through the same readers."""
    return Tokens([Case(Event(""), (Excerpt(Document("", text)),))])


def bare_amount(tokens: Tokens) -> float | None:
    """The number that ends a cell. A column says what it is of, so "1.2M" is no length there."""
    for number in tokens.once(find_numbers):
        scale = short_scale(tokens, number.end)
        if not tokens.folded[number.end + bool(scale)]:
            return scaled(number.amount, scale or 1)
    return None


def plain_number(amount: float) -> str:
    return np.format_float_positional(round(amount, 6), trim="-")


def short_scale(tokens: Tokens, at: int) -> float | None:
    """What the "m" of "5m" multiplies by, if it is a scale. Only a type can tell."""
    return SHORT_SCALES.get(tokens.folded[at]) if tokens.joined(at - 1, at + 1) else None


def _number_at(tokens: Tokens, start: int) -> Number | None:
    words = tokens.folded
    spelled, whole = not words[start][0].isdecimal(), 1.0
    if not spelled:
        if not (digits := digits_at(tokens, start)):
            return None
        start, end, amount, step = digits
    else:
        (end, amount), step = _spelled_at(tokens, start), 1.0
        whole = SCALES.get(words[end - 1], 1.0)
        if words[start] in SCALES:
            if _is_vague(tokens, start):
                return None
            start, share = _share_before(tokens, start)
            amount *= share
    if words[end : end + 3] == ["and", "a", "half"] and tokens.joined(start, end + 3):
        amount, step, end = amount + whole / 2, whole / 2, end + 3
    scale = 1.0
    while SCALES.get(words[at := end + (words[end] == "-")], 0) > scale:
        if not tokens.joined(start, at + 1):
            break
        scale, end = SCALES[words[at]], at + 1
        amount, step = scaled(amount, scale), step * scale
    return Number(start, end, amount, spelled, step)


def _is_vague(tokens: Tokens, scale: int) -> bool:
    """Whether a scale multiplies something unread: "several hundred thousand", "US20 million"."""
    words, before = tokens.folded, scale - 1
    while words[before] in SCALES or words[before] == "-":
        before -= 1
    unread = words[before] in _VAGUE or (
        words[before][:1].isalpha() and words[before][-1].isdigit()
    )
    return unread and tokens.joined(before, scale + 1)


def _share_before(tokens: Tokens, scale: int) -> tuple[int, float]:
    """Where "a dozen" or "half a dozen" starts, and how much of a dozen it is."""
    for lead, share in _SHARES:
        start = scale - len(lead)
        if tokens.folded[start:scale] == lead and tokens.joined(start, scale + 1):
            return start, share
    return scale, 1


def scaled(amount: float, scale: float) -> float:
    """In binary, 8.2 million is not a whole number."""
    return float(f"{amount * scale:.15g}")


def _as_range(tokens: Tokens, first: Number, second: Number) -> tuple[Number, Number]:
    """Marks the ends of a range. They share the scale in "2 to 3 million" and "2 or 3 million"."""
    low, scale = first, SCALES.get(tokens.folded[second.end - 1], 1)
    if tokens.folded[first.end - 1] not in SCALES and first.amount * scale < second.amount:
        low = first._replace(amount=scaled(first.amount, scale), step=first.step * scale)
    if tokens.folded[first.end : second.start] == ["or"] and second.amount <= 2 * low.amount:
        return low, second
    if first.bound or not is_range(tokens, low, second):
        return first, second
    return low._replace(bound="at least"), second._replace(bound="up to")


def _spelled_at(tokens: Tokens, start: int) -> tuple[int, float]:
    """The longest run of words from `start` that is one number."""
    words, end = tokens.folded, start + 1
    while end < start + MARGIN and (
        words[end] in NUMBER_WORDS
        or (words[end] == "-" and tokens.gap[end] == Gap.NONE)
        or (words[end] == "and" and words[end - 1] in SCALES)
    ):
        end += 1
    for stop in range(end, start, -1):
        if words[stop - 1] in NUMBER_WORDS and tokens.joined(start, stop):
            amount = _read_words(" ".join(word for word in words[start:stop] if word != "-"))
            if amount is not None:
                return stop, amount
    return start + 1, SCALES[words[start]]


@lru_cache(4096)
def _read_words(text: str) -> float | None:
    try:
        return float(text2num(text, "en"))
    except ValueError:
        return None
