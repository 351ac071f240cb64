"""Reads units as prose writes them. Pint alone would take "12th" for twelve thou of an inch."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, product
from typing import Any

type Line = tuple[float, float]
"""The slope and offset that turn one unit into another."""

_SHORT_FORMS = """
    mm cm m km kms=km nm µm μm in ft yd yds mi nmi NM=nmi nm=nmi AU=au ly ha
    mg g kg kgs=kg kilo=kg kilos=kg t mt=t MT=t Mt Gt lb lbs oz ozs ml ML cl L cc gal bbl
    ms s sec secs min mins h hr hrs yr yrs mph kph kmh=kph kmph=kph kn kt kts fps rpm
    Pa hPa kPa MPa mbar mbars psi atm inHg mmHg N kN
    W kW MW GW TW hp Wh kWh MWh GWh TWh J kJ MJ kcal BTU Hz kHz MHz GHz V kV
    kB MB GB TB Sv Gy Bq Ci rem K C=degC F=degF centigrade=degC ° deg % pct=% ppm
"""
"""The short forms that are trusted, with what pint calls them if that differs."""
_SYMBOLS = [(form.split("=")[0], form.split("=")[-1]) for form in _SHORT_FORMS.split()]
_WORDS = frozenset(
    """alpha are bag barn chain circle count cycle fifth grade hand lambda link mass perch point
    pole quarter revolution section shot strain thou turn""".split()
)
"""Pint knows these as units, but prose seldom means one."""
_INNER_CAPITAL = re.compile(r"[a-zµμMGT][A-Z][a-z]*(?<!s)")
"""No word or acronym looks like "kBq"."""
_PER = re.compile(r" ?/ ?| (?:per|an) ", re.IGNORECASE)
_TERM = re.compile(r"(?:(square|sq\.?) |(cubic|cu\.?) )?([^\d ]+?)([23²³])?", re.IGNORECASE)
_KINDS = "nautical metric short long light fluid troy watt".split()
_OPENERS = frozenset({*_KINDS, *"per square sq cubic cu º".split()})
_PHRASES = {
    re.compile(phrase, re.IGNORECASE): plain
    for phrase, plain in {
        r"per ?cent\b": "%",
        r"(?:degrees? |[°º] ?)(?=[cf]$|celsius|centigrade|fahrenheit|kelvin)": "",
        r"metric[ -]tonne": "tonne",
        rf"({'|'.join(_KINDS)})[ -]": r"\1_",
    }.items()
}


@lru_cache(1 << 15)
def may_open(word: str) -> bool:
    """Whether a unit can start with this word. Few that follow a number do."""
    return word.lower() in _OPENERS or any(meanings(word))


def meanings(written: str) -> Iterator[str]:
    """What some words may stand for, in pint's notation."""
    for phrase, plain in _PHRASES.items():
        written = phrase.sub(plain, written)
    if len(terms := _PER.split(written)) <= 2:
        yield from map(" / ".join, product(*map(_term, terms)))


def _term(written: str) -> list[str]:
    if not (found := _TERM.fullmatch(written)):
        return []
    square, cubic, word, raised = found.groups()
    power = 2 if square else 3 if cubic else unicodedata.digit(raised or "1")
    return [f"{name} ** {power}" for name in _names(word)]


def _names(word: str) -> list[str]:
    """Case tells ml from ML, but text in capitals has lost it."""
    if exact := _listed(word):
        return exact
    if _INNER_CAPITAL.fullmatch(word) and _is_unit(word):
        return [word]
    plain = word.lower()
    alike = [name for short, name in _SYMBOLS if short.lower() == plain]
    return alike or [plain] * _is_spelled_out(plain)


def _listed(word: str) -> list[str]:
    return [name for short, name in _SYMBOLS if short == word]


def _is_spelled_out(word: str) -> bool:
    """True of "kilometres", but not of "cats", which pint reads as hundredths of an atmosphere."""
    if not re.fullmatch(r"\w{3,30}", word) or word.removesuffix("s") in _WORDS:
        return False
    return any(
        len(rest := word.removeprefix(prefix)) > 4 or rest.removesuffix("s") in (unit, "feet")
        for prefix, unit, _ in _registry().parse_unit_name(word)
        if word.startswith(prefix)
    )


def declared(unit: str) -> str | None:
    """A spec may name any unit that pint knows, as well as those of prose."""
    return next(filter(_is_unit, chain(_listed(unit), [unit], meanings(unit))), None)


def _is_unit(name: str) -> bool:
    return conversion(name, name) is not None


@lru_cache(1 << 15)
def conversion(source: str, target: str) -> Line | None:
    """Between two units in pint's notation, if they measure the same thing."""
    units = _registry()
    try:
        unit = units.parse_units(source)
        # Angles, bits and percentages have no dimension, yet are not one another.
        if units.get_root_units(unit)[1] != units.get_root_units(target)[1]:
            return None
        zero, one, two = (units.Quantity(amount, unit).m_as(target) for amount in (0.0, 1.0, 2.0))
    except Exception:  # Prose reaches pint's expression parser, which raises errors of any kind.
        return None
    straight = math.isclose(two - one, one - zero)  # Decibels are not.
    return (float(f"{one - zero:.12g}"), round(zero, 9)) if straight else None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
