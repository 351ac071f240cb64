"""The `count` type: "1,200", "a dozen", "both", "no one", "a boy"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from ietool.text.english import CLAUSE_WORDS, CURRENCY_SIGNS, FUNCTION_WORDS, MONTHS
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.values.digits import read_digits
from ietool.values.numbers import (
    NUMBER_WORDS,
    bare_amount,
    find_numbers,
    qualifier,
    scaled,
    short_scale,
    tokens_of,
)
from ietool.values.protocol import Candidate, Setting, Value, ValueType

_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()
_FRACTIONS = frozenset(f"{part}{s}" for part in (*_ORDINALS[1:], "quarter") for s in ("", "s"))
_SHORTENED = re.compile(r"[\d.]+ ?[kKmMbB]")
_NO_YEAR = re.compile(r"(?!1900|2000)\d\d00")
_OLD_YEAR, _BEFORE_YEAR = re.compile(r"1[5-8]\d\d"), ("the", "in", "since", "by")
"""Before a plural, such a number is a year only after one of these: "the 1887 floods"."""
_SMALL = 9
"""Up to this, a list's first number may equal the rest by chance: "2 men, a woman and a boy"."""
_PLURALS = ("people", "children", "men", "women")
_IDIOMS = {
    **dict.fromkeys(("no", "no one", "no-one", "nobody", "none"), 0),
    **dict.fromkeys(("sole", "lone", "single", "another"), 1),
    **dict.fromkeys(("both", "couple", "pair", "twins"), 2),
    "trio": 3,
}


@lru_cache(4096)
def count(amount: int) -> Value:
    return Value(str(amount), amount, float(amount))


class Count(ValueType):
    labels = frozenset({"CARDINAL", "QUANTITY"})

    def __init__(self, setting: Setting, *, least: int = 0) -> None:
        self.least = least
        rules = setting.slot.alias_rules
        self.units = [word for rule in rules if rule.kind == "one" for word in rule.arguments]

    def read(self, text: str) -> Value | None:
        if digits := read_digits(text):
            value = _whole(digits[0])
        elif _SHORTENED.fullmatch(text):
            value = _whole(bare_amount(tokens_of(text)))
        else:
            value = next((found.value for found in _stated(tokens_of(text))), None)
        return value if value and int(value.printed) >= self.least else None

    def heeds(self, alias: str) -> bool:
        return False

    def propose(self, tokens: Tokens) -> list[Candidate]:
        terms = sorted([*tokens.once(_stated), *self._ones(tokens)], key=lambda c: c[:2])
        ordinals = (
            Candidate(
                start,
                end,
                count(_ORDINALS.index(tokens.folded[start]) + 2),
                "ordinal",
                derived=True,
            )
            for start, end in tokens.find(_ORDINALS)
            if not _is_fraction(tokens, start)
        )
        return [c for c in (*terms, *_sums(tokens, terms), *ordinals) if _of(c) >= self.least]

    def _ones(self, tokens: Tokens) -> Iterator[Candidate]:
        """A singular noun counts one. The span takes in its article: "a 9-year-old boy"."""
        words = tokens.folded
        for noun, end in tokens.find(self.units):
            if (
                words[noun] != words[end - 1]
                and words[end] in self.units
                and tokens.joined(noun, end + 1)
            ):
                continue  # The noun of "a 9-year-old boy" is "boy".
            start = noun - 1
            while noun - start < 8 and ("-" in words[start : start + 2] or _modifier(words[start])):
                start -= 1
            if words[start] in ("a", "an", "the") and tokens.joined(start, end):
                yield Candidate(
                    start, end, count(1), "the-one" if words[start] == "the" else "a-one"
                )
            else:
                yield Candidate(noun, end, count(1), "bare-one")


def _is_count(amount: float) -> bool:
    """Longer runs of digits are serial numbers, and would not survive as floats."""
    return amount.is_integer() and amount < 1e15


def _whole(amount: float | None) -> Value | None:
    return count(int(amount)) if amount is not None and _is_count(amount) else None


def _modifier(word: str) -> bool:
    return word.isalnum() and word not in FUNCTION_WORDS and word not in NUMBER_WORDS


def _stated(tokens: Tokens) -> list[Candidate]:
    found = []
    for start, end, amount, spelled, _, bound in tokens.once(find_numbers):
        kind = "spelled" if spelled else "digits"
        glued = tokens.folded[end] in ("k", "m") and tokens.gap[end] == Gap.NONE
        if glued and _before_plural(tokens, end) and (scale := short_scale(tokens, end)):
            amount, end, kind = scaled(amount, scale), end + 1, "short-scale"
        if _is_count(amount) and not _in_code(tokens, start, end, ranged=bool(bound)):
            bound = bound or qualifier(tokens, start, end)
            found.append(Candidate(start, end, count(int(amount)), kind, bound))
    for start, end in tokens.find(_IDIOMS):
        word = tokens.folded[start]
        # A bare "no" counts only plurals, as in "no deaths".
        if (word, end - start) != ("no", 1) or _before_plural(tokens, start):
            found.append(Candidate(start, end, count(_IDIOMS[word]), "idiom"))
    return found


def _before_plural(tokens: Tokens, at: int) -> bool:
    word = tokens.folded[at + 1]
    plural = word.isalpha() and word.endswith("s") and not word.endswith("ss")
    return (plural or word in _PLURALS) and tokens.joined(at, at + 2)


def counts_things(tokens: Tokens, at: int) -> bool:
    """Whether a number is no part of a date: "In March 20 people", "On 9 May 1500 people"."""
    word = tokens.folded[at]
    opens = tokens.folded[at - 2] == "in" and not tokens.joined(at - 3, at)
    unlikely = (opens and len(word) <= 2) or bool(_NO_YEAR.fullmatch(word))
    if _OLD_YEAR.fullmatch(word) and (before := tokens.folded[at - 1]).isalpha():
        unlikely |= not (before in _BEFORE_YEAR or before in MONTHS)
    if not unlikely or tokens.folded[at + 1] in FUNCTION_WORDS:
        return False
    return _before_plural(tokens, at)


def _is_fraction(tokens: Tokens, at: int) -> bool:
    words = tokens.folded
    return words[at] in _FRACTIONS and words[at + 1] == "of" and tokens.joined(at, at + 2)


def _in_code(tokens: Tokens, start: int, end: int, *, ranged: bool) -> bool:
    """Whether a number is part of something else: 737-800, DC-3, 13th, 3 p.m., June 5, $5."""
    words, gap = tokens.folded, tokens.gap

    def tied(mark: int) -> bool:
        return words[mark] in ("-", ":", "/") and gap[mark] == gap[mark + 1] == Gap.NONE

    before = words[start - 1] if tokens.joined(start - 1, end) else ""
    after = words[end] if tokens.joined(start, end + 1) else ""
    if words[start][0].isalpha() and words[start][-1].isdigit():
        return True
    if gap[end] == Gap.NONE and (after[:1].isalpha() or after == "%"):
        return True
    if tied(end) and ((words[end + 1][:1].isdigit() and not ranged) or words[end + 1] == "year"):
        return True
    if after == "percent" or (after, words[end + 1]) == ("per", "cent"):
        return True
    if tied(end) and (words[end + 1] in _FRACTIONS or words[end + 1] in ("first", "second")):
        return words[end + 1] != "second" or words[end - 1].endswith("ty")
    if after in ("a.m.", "p.m.") or (after and _is_fraction(tokens, end + tied(end))):
        return True
    if before in MONTHS and before != "may":
        day_or_year = len(words[start]) != 3 and "," not in words[start]
        return day_or_year and not counts_things(tokens, start)
    if before and words[start] == "one" and words[start - 1 - tied(start - 1)] == "no":
        return True
    if tied(start - 1) and not ranged:
        return words[start - 2][-1:].isalnum() and words[start][0].isdigit()
    return before in CURRENCY_SIGNS


def _sums(tokens: Tokens, terms: list[Candidate]) -> Iterator[Candidate]:
    """Lists add up: "two men, a woman and a boy" is four."""
    ranged = {number.start for number in tokens.once(find_numbers) if number.bound}
    terms = [t for t in terms if t.kind in ("digits", "spelled", "a-one") and 0 < _of(t) < 1000]
    terms = [t for t in terms if tokens.folded[t.end] != "-" and t.start not in ranged]
    parts: list[Candidate] = []
    for left, right in pairwise(terms):
        follows = tokens.folded[right.start - 1] in ("and", ",")
        if not (follows and 0 < right.start - left.end <= 6 and _one_clause(tokens, left, right)):
            parts = []
            continue
        if not parts:
            parts, total = [left], _of(left)
        parts.append(right)
        total += _of(right)
        if tokens.folded[right.start - 1] == "and":
            first, amount = parts[0], total
            if _restated(tokens, parts, total):
                first, amount = parts[1], _of(first)
            # With its last noun, so that a rule for "6 crew" does not take the whole list.
            counts_next = right.kind != "a-one" and _modifier(tokens.folded[right.end])
            end = right.end + (counts_next and tokens.joined(right.start, right.end + 1))
            yield Candidate(first.start, end, count(amount), "sum", first.qualifier, True)


def _restated(tokens: Tokens, parts: list[Candidate], total: int) -> bool:
    """In "all 29 aboard, 15 passengers and 14 crew", the first number is the sum of the rest."""
    whole = parts[0]
    leads = tokens.folded[whole.start - 1] in ("all", "the") or _of(whole) > _SMALL
    return leads and len(parts) > 2 and total == 2 * _of(whole)


def _one_clause(tokens: Tokens, left: Candidate, right: Candidate) -> bool:
    between = tokens.folded[left.end : right.start]
    if len(between) == 1 and left.kind != "a-one":
        return False  # "Aged 4, 7 and 12" counts nothing.
    if len(between) > 1 and between[-2].endswith("ed"):
        return False  # "Eight stayed and two left" says two things.
    return tokens.joined(left.start, right.end) and CLAUSE_WORDS.isdisjoint(between)


def _of(candidate: Candidate) -> int:
    return int(candidate.value.printed)
