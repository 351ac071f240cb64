"""Turns the text of a cell into values: blanks, separators, and numbers and dates in one form."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ielang.plan import DateOrder, Slot, TableSource
from ietool.errors import InputError
from ietool.read.dates import date_order, read_date
from ietool.read.jsonfiles import Exact
from ietool.read.numbers import DecimalMark, decimal_mark, plain_numbers
from ietool.read.tables import Table
from ietool.records import Cell

_BLANKS = frozenset(
    r"""- -- --- ‐ – — − ? ?? ??? . n/a n.a. n.a <na> null \n none unknown unk tbd (blank) (unknown)
    #n/a #div/0! #value! #ref! #name? #num!""".split()
) | {"", "not known", "not available", "not applicable", "not stated"}
_CASED_BLANKS = frozenset({"NA", "na", "NaN", "nan", "NaT"})
"""In another case these are names."""
MEASURES = frozenset({"number", "money", "quantity"})
_NUMERIC = MEASURES | {"count", "date"}
_FIGURE = r"(?:[0-9]++(?:\.[0-9]++)?|(?<!\w)\.[0-9]++)"
_BARE = re.compile(rf"\D*{_FIGURE}(?:(?:\W+|\W*to\W*){_FIGURE})?")
"""A number or a range with nothing after it, though a sign or "about" may go before."""
LISTED = r"(?<!&amp);(?: and )?|\n"
"""What people put between the members of a list, and hardly ever inside one."""
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


@dataclass(frozen=True)
class Notation:
    """How a column writes its dates and numbers, as far as that is known."""

    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    english: bool = True
    """False for a file with semicolons, which spreadsheets write where the comma is decimal."""


def is_blank(text: str) -> bool:
    text = text.strip()
    return text.casefold() in _BLANKS or text in _CASED_BLANKS


def split_cell(text: str, separators: Iterable[str] = ()) -> Cell:
    """A cell's values and their names, as written. A blank cell has none.

    `separators` are patterns, which stand for `|` in a cell that has none.
    """
    if isinstance(text, Exact):
        return ((text,),)
    if "|" not in text and (pattern := "|".join(separators)):
        text = re.sub(pattern, "|", text)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    values = (
        tuple(dict.fromkeys(name.strip() for name in value.split(" ~ ") if not is_blank(name)))
        for value in map(str.strip, text.split("|"))
    )
    return tuple(dict.fromkeys(filter(None, values)))


def separators_of(slot: Slot) -> list[str]:
    """A word, such as `and`, must stand alone."""
    words = (re.escape(mark) for mark in slot.separators)
    own = [rf"(?<!\S){word}(?!\S)" if word.isalpha() else word for word in words]
    return [LISTED, *own] if slot.many else own


def join_cell(cell: Cell) -> str:
    return " | ".join(" ~ ".join(names) for names in cell)


def notation_of(texts: Iterable[str], fallback: Notation | None = None) -> Notation:
    """What some cells show of their notation."""
    fallback = fallback or Notation()
    names = [name for text in texts for value in split_cell(text) for name in value]
    return Notation(
        date_order(names) or fallback.dates,
        decimal_mark(names) or fallback.decimal,
        fallback.english,
    )


def read_cell(text: str, slot: Slot, notation: Notation | None = None, place: object = "") -> Cell:
    """The values of a cell, with the dates and numbers of the slot's type in their plain form."""
    kinds, notation = _kinds(slot), notation or Notation()
    try:
        return tuple(
            tuple(_plain(name, kinds, notation) for name in names)
            for names in split_cell(text, separators_of(slot))
        )
    except InputError as error:
        raise InputError(f"in `{slot.column}`, {error.problem}", place, error.remedy) from None


def read_columns(table: Table, slots: Sequence[Slot], source: TableSource) -> dict[str, list[Cell]]:
    """Each slot's cells. The spec settles a notation, or else the column, or else its fellows."""
    texts = {slot.name: table.column(slot.column) for slot in slots}
    typed = [slot.name for slot in slots if _kinds(slot) & _NUMERIC]
    shared = _shared([text for name in typed for text in texts[name]], table)
    columns = {}
    for slot in slots:
        own = notation_of(texts[slot.name], shared) if slot.name in typed else shared
        notation = Notation(source.dates or own.dates, source.decimal or own.decimal, own.english)
        columns[slot.name] = [
            rescaled(read_cell(text, slot, notation, table.place(row)), slot.scale)
            for text, row in zip(texts[slot.name], table.rows, strict=True)
        ]
    return columns


def rescaled(cell: Cell, scale: float) -> Cell:
    """Only bare numbers are multiplied. `$2 million` means that in any column."""
    if scale == 1:
        return cell

    def multiplied(figure: re.Match[str]) -> str:
        return f"{(Decimal(figure[0]) * Decimal(repr(scale))).normalize():f}"

    return tuple(
        tuple(re.sub(_FIGURE, multiplied, n) if _BARE.fullmatch(n) else n for n in names)
        for names in cell
    )


def _shared(texts: list[str], table: Table) -> Notation:
    shared = notation_of(texts, Notation(english=table.separator != ";"))
    if shared.english or shared.decimal != "point":
        return shared
    # A spreadsheet writes its numbers the local way, but leaves `$1.5 billion` as it was typed.
    bare = notation_of(text for text in texts if not any(map(str.isalpha, text)))
    return replace(shared, decimal=bare.decimal)


def _kinds(slot: Slot) -> set[str]:
    return {choice.name for choice in slot.type} - {"known"}


def _plain(name: str, kinds: set[str], notation: Notation) -> str:
    if not name.isascii() and kinds & {"code", *_NUMERIC}:
        name = name.translate(_FULL_WIDTH)
    if kinds == {"date"}:
        return read_date(name, notation.dates)
    if kinds == {"count"}:
        count = plain_numbers(name, notation.decimal, whole=True, english=notation.english)
        if re.fullmatch(r"\d+\.\d+|[-−]\d+", count):
            remedy = "write a whole number, with ` | ` between alternatives"
            raise InputError(f"`{name}` is not a count", remedy=remedy)
        return count
    if kinds & MEASURES:
        return plain_numbers(name, notation.decimal, english=notation.english)
    # A column of codes or flags with a gap in it comes back from a data frame as 967.0.
    return re.sub(r"^(\d+)\.0$", r"\1", name) if kinds in ({"code"}, {"category"}) else str(name)
