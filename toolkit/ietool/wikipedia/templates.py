"""What the common templates of English Wikipedia stand for, as plain text."""

import calendar
import re
from collections.abc import Callable
from typing import NamedTuple

from ietool.errors import InputError
from ietool.read.dates import read_date


class Call(NamedTuple):
    """A use of a template, with its arguments already as text."""

    name: str
    arguments: list[str]
    named: dict[str, str]
    in_cell: bool


def expand(call: Call) -> str | None:
    """The text of a template, with a line for each item of a list. None if it is not understood."""
    if call.name in _SYMBOLS:
        return _SYMBOLS[call.name]
    for names, template in _TEMPLATES:
        if names.fullmatch(call.name):
            try:
                return template(call)
            except IndexError, ValueError, InputError:
                return None
    return None


def is_silent(name: str) -> bool:
    """Whether a template is a citation, a note, a picture or page furniture."""
    return _SILENT.fullmatch(name) is not None


def _date(call: Call) -> str:
    given = call.arguments or [call.named.get(part, "") for part in ("year", "month", "day")]
    iso = read_date((" " if not "".join(given[:3]).isdecimal() else "-").join(_filled(given[:3])))
    if call.in_cell:
        return iso
    year, month, day = iso[:4], calendar.month_name[int(iso[5:7] or 0)], iso[8:].lstrip("0")
    return " ".join(_filled([day, month, year]))


def _written_date(call: Call) -> str:
    return _date(call._replace(arguments=call.arguments[:1]))


def _convert(call: Call) -> str:
    """The measure as its author gave it, without the conversion."""
    amount, *rest = call.arguments
    while rest[0] in _RANGES:
        amount, rest = f"{amount}{_RANGES[rest[0]]}{rest[1]}", rest[2:]
    scale = _POWERS.get(rest[0][:2], "")
    unit = rest[0][2:] if scale else rest[0]
    measure = " ".join(_filled([amount, scale, _UNITS.get(unit, unit)]))
    in_two_units = len(rest) > 2 and rest[1][:1].isdecimal() and rest[2].isalpha()
    return f"{measure} {rest[1]} {rest[2]}" if in_two_units else measure


def _value(call: Call) -> str:
    power = f"e{call.named['e']}" if "e" in call.named else ""
    unit = call.named.get("u") or call.named.get("ul", "")
    return f"{call.named.get('p', '')}{call.arguments[0]}{power} {unit}".strip()


def _money(call: Call) -> str:
    if call.name == "currency":
        code = call.named.get("code") or (call.arguments[1:] or ["USD"])[0]
        return f"{call.named.get('amount') or call.arguments[0]} {code.upper()}"
    return _CURRENCIES[call.name] + "".join(call.arguments[:1])


def _coordinates(call: Call) -> str:
    """Decimal degrees, north and east."""
    found = re.match(r"([\d. ]+) ([NS]) ([\d. ]+) ([EW])", " ".join(call.arguments).upper())
    if not found:
        return f"{float(call.arguments[0])}, {float(call.arguments[1])}"
    degrees = (
        sum(float(part) / 60**at for at, part in enumerate(parts.split())) * (-1) ** (side in "SW")
        for parts, side in (found.group(1, 2), found.group(3, 4))
    )
    return ", ".join(str(round(angle, 5)) for angle in degrees)


def _list(call: Call) -> str:
    items = _filled(call.arguments)
    return "\n" + "\n".join(items) + "\n" if call.in_cell else ", ".join(items)


def _fraction(call: Call) -> str:
    *whole, above, below = ["1", *call.arguments] if len(call.arguments) == 1 else call.arguments
    return " ".join([*whole, f"{above}/{below}"])


def _ship(call: Call) -> str:
    words = call.arguments[:2] if call.name == "ship" else [call.name.upper(), call.arguments[0]]
    return " ".join(_filled(words))


def _filled(texts: list[str]) -> list[str]:
    return [text for text in texts if text]


_RANGES = {"-": "–", "–": "–", "to": " to ", "to(-)": " to ", "and": " and ", "or": " or "}
_RANGES |= {"and(-)": " and ", "by": " by ", "x": " by ", "+/-": " ± "}
_POWERS = {"e3": "thousand", "e6": "million", "e9": "billion"}
_UNITS = {"C": "°C", "F": "°F", "kn": "knots", "kmh": "km/h", "sqmi": "sq mi", "km2": "km²"}
_CURRENCIES = {"us$": "US$", "usd": "US$", "gbp": "£", "£": "£", "euro": "€", "eur": "€", "€": "€"}
_CURRENCIES |= {"jpy": "¥", "¥": "¥", "inr": "₹", "aud": "A$", "a$": "A$", "cad": "C$"}
_SYMBOLS = {
    **dict.fromkeys(("nbsp", "sp", "space", "spaces", "thinsp"), " "),
    **dict.fromkeys(("snd", "spnd", "spaced ndash", "spaced en dash", "dash"), " – "),
    **dict.fromkeys(("br", "break", "clear", "-", "·", "dot", "•"), "\n"),
    **{"ndash": "–", "en dash": "–", "mdash": "—", "em dash": "—", "nbhyph": "-"},
    **{"'": "'", "'s": "'s", "=": "=", "!": "/"},
}
_SILENT = re.compile(
    r"(cite|use|pp|infobox|campaignbox|navbox|sidebar|portal|commons|wikinews|ipac?|harv\w*)\b.*"
    r"|.*\b(stub|navbox|sidebar|needed|citations|icon|image|map|article)"
    r"|citation|cn|fact|sfn\w*|efn.*|refn|rp?|ref\w*|note\w*|#tag|clarify|when|who|by whom|dubious"
    r"|dead link|webarchive|failed verification|better source|short description|main|see also"
    r"|further|about|for|other uses|redirect|distinguish|hatnote|authority control|anchor|toc.*"
    r"|defaultsort|displaytitle|flagicon|flagdeco|update|respell|audio|listen|gallery"
)
_TEMPLATES: list[tuple[re.Pattern[str], Callable[[Call], str]]] = [
    (re.compile(names), template)
    for names, template in {
        r"(start|end|birth|death|film) date( and (age|years ago))?|dts|bda|dob": _date,
        r"date|(start|end|birth|death)-date": _written_date,
        r"as of": lambda call: ("" if call.in_cell else "As of ") + _date(call),
        r"convert|cvt": _convert,
        r"val": _value,
        r"currency|" + "|".join(map(re.escape, _CURRENCIES)): _money,
        r"coord": lambda call: _coordinates(call) if call.in_cell else "",
        r"(plain|flat|unbulleted|bulleted|collapsible|ordered) ?list|ubl|ubil|[hu]list": _list,
        r"s?frac|fraction": _fraction,
        r"ship|uss|hms|ss|mv|ms|rms": _ship,
        r"circa|c\.|approx": lambda call: f"about {''.join(call.arguments[:1])}",
        r"lang|transl|transliteration|sort|resize|colou?r": lambda call: call.arguments[-1],
        r"sortname": lambda call: " ".join(call.arguments[:2]),
        r"ill|interlanguage link": lambda call: call.named.get("lt") or call.arguments[0],
        r"(block)?quote": lambda call: call.named.get("text") or call.arguments[0],
        r"formatnum|nts|format ?price|number table sorting|nowrap|nobr|nobold|noitalic|small|big"
        r"|center|em|strong|abbr|tooltip|flag|flagu|flagcountry|flag country|lang-.*|nihongo|url"
        r"|sic|w|marriage|nowr|sub": lambda call: "".join(call.arguments[:1]),
    }.items()
]
