"""Reads a number in digits, which may run over several tokens: "10 000", ".5", "12-1/2"."""

import re
from functools import lru_cache
from typing import NamedTuple

from ietool.text.english import CURRENCY_SIGNS, FUNCTION_WORDS
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.text.words import TOKEN

_GROUPED = re.compile(r"\d{1,3}(,\d\d)*([,\s]\d{3})+(\.\d+)?|\d{1,18}(\.\d{1,18})?")
_DECIMAL_COMMA = re.compile(r"\d{1,3}(\.\d{3})*,\d\d?|\d{1,3}(\.\d{3}){2,}")
_FRACTION = re.compile(r"(?<![/\d])(?:([0-9]{1,3})[ -])?([1-7])/([2348])(?![\w/]|[.,-]\d)")
_SPACED = re.compile(r"[1-9]\d{0,2}(?:(?:\s{1,2}|['’])\d{3})+(?:\.\d+)?(?![.,:/-]?\d)")
_LETTERED = re.compile(r"[a-z]+(\d{1,3})")


class Digits(NamedTuple):
    start: int
    end: int
    amount: float
    step: float


@lru_cache(4096)
def read_digits(word: str) -> tuple[float, float] | None:
    """The amount that a token of digits states, and its step."""
    if len(word) > 30 or not _GROUPED.fullmatch(word):
        return None
    digits = re.sub(r"[,\s]", "", word)
    whole, _, fraction = digits.partition(".")
    zeros = min(len(whole) - len(whole.rstrip("0")), 1)
    return float(digits), 10.0 ** (-len(fraction) if fraction else zeros)


def digits_at(tokens: Tokens, at: int) -> Digits | None:
    words = tokens.folded
    if "/" in words[at + 1 : at + 4] and (fraction := _fraction(tokens, at)):
        return fraction
    start, end, written = at, at + 1, words[at]
    if words[at - 1] == "." and tokens.gap[at] == Gap.NONE and tokens.joined(at - 1, at + 1):
        start, written = _with_point(tokens, at)
    elif (words[end][:1].isdecimal() or words[end] == "'") and (spaced := _spaced(tokens, at)):
        end, written = at + len(TOKEN.findall(spaced)), re.sub(r"[\s'’]", "", spaced)
    elif _DECIMAL_COMMA.fullmatch(written):
        written = written.replace(".", "").replace(",", ".")
    return (read := read_digits(written)) and Digits(start, end, *read)


def _fraction(tokens: Tokens, at: int) -> Digits | None:
    """Halves, thirds, quarters and eighths. In "9/11" the slash means something else."""
    found = _FRACTION.match(tokens.text, tokens.start[at])
    if not found or int(found[2]) >= int(found[3]):
        return None
    amount = int(found[1] or 0) + int(found[2]) / int(found[3])
    return Digits(at, at + len(TOKEN.findall(found[0])), amount, 0.1)


def _with_point(tokens: Tokens, at: int) -> tuple[int, str]:
    """The digits after a point are a fraction in ".5" and "M6.4", but not in "No.5"."""
    before, digits = tokens.folded[at - 2], tokens.folded[at]
    if tokens.gap[at - 1] != Gap.NONE or before in CURRENCY_SIGNS:
        return at - 1, f"0.{digits}"
    if (lettered := _LETTERED.fullmatch(before)) and tokens.joined(at - 2, at):
        return at - 2, f"{lettered[1]}.{digits}"
    return at, digits


def _spaced(tokens: Tokens, at: int) -> str | None:
    """Thousands set apart by spaces, unless they may be two numbers: "runway 27 300 metres on"."""
    stop = tokens.end[tokens.sentence_span(int(tokens.sentence[at]))[1] - 1]
    if not (found := _SPACED.match(tokens.text, tokens.start[at], stop)):
        return None
    before = tokens.folded[at - 1] if tokens.joined(at - 1, at + 1) else ""
    verb = before.endswith(("ed", "ing")) and not tokens.spell(at - 1, at).istitle()
    mark = not before.isalnum() and before not in ("-", ":", "/")
    plain = re.search(r"\s0|['’]|\s\d+\s", found[0])
    return found[0] if plain or verb or mark or before in FUNCTION_WORDS else None
