"""The table's columns, each with a slot name and the shape in which its values are written."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from statistics import median
from typing import Literal

from ielang.plan import TableSource
from ietool.errors import InputError
from ietool.read.cells import LISTED, is_blank, split_cell
from ietool.read.dates import read_date
from ietool.read.numbers import plain_numbers
from ietool.read.tables import Table, column_key
from ietool.records import Cell
from ietool.text.english import MONTHS
from ietool.text.words import fold, folded_words, name_key

type Shape = Literal["date", "whole", "decimal", "amount", "code", "name"]
"""An `amount` is a number with words or signs beside it, which may be a unit or a currency."""

LISTS = 0.08
"""A column is `many` if this share of its cells hold several different values."""
FREE_TEXT = 10
"""Values of more words than this are descriptions, which no text would repeat."""

_NUMBER = r"[-−+]?\d+(?:[,. '’]\d+)*"
_WHOLE = re.compile(r"(?:[1-9]\d{0,2}(?:[,. '’]\d{3})+|[1-9]\d*|0)(?:\.0)?")
_FLOAT = re.compile(r"\d+(\.00?|(\.\d+)?[eE][-+]\d\d?)")
"""As a data frame saves 5 in a column with gaps, or a spreadsheet a billion."""
_LEAD = r"[A-Z]{0,3}[^\w\s] ?|[A-Z]{3} |(?:[a-z]+ ){1,2}"
_AMOUNT = re.compile(rf"(?:{_LEAD})?{_NUMBER}\D{{0,30}}")
_CODE = re.compile(r"(?=.*\d)[A-Z\d]+(?:[-/][A-Z\d]+)*")
_FIGURES = re.compile(r"\d{4}[-/.]\d\d?(?:[-/.]\d\d?\b.*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}\b.*")
_SERIAL = frozenset({"id", "no", "ref", "reference"})
_ADDRESS = re.compile(r"(?:https?|ftp)://|www\.")


@dataclass(frozen=True)
class Column:
    name: str
    header: str
    cells: tuple[Cell, ...]
    """One for each row that may be learned from."""
    given: bool
    """Whether the rows to be filled have it too, so that it could find their documents."""
    listed: bool
    """Whether it has lists with semicolons or line breaks, which only a `many` slot splits."""

    @cached_property
    def texts(self) -> list[str]:
        """The first name of every value."""
        return [_unpadded(names[0]) for cell in self.cells for names in cell]

    @cached_property
    def shape(self) -> Shape:
        shapes = Counter(map(shape_of, self.texts))
        total = shapes.total()
        if shapes["date"] > 0.2 * total and shapes["date"] + shapes["whole"] > 0.7 * total:
            return "date"  # The whole numbers among dates are years.
        if shapes["code"] > 0.1 * total and shapes["code"] + shapes["whole"] > 0.8 * total:
            return "code"
        if shapes["whole"] + shapes["decimal"] + shapes["amount"] < 0.4 * total:
            return "name"
        if shapes["amount"] > 0.3 * total:
            return "amount"
        return "decimal" if shapes["decimal"] else "whole"

    @property
    def distinct(self) -> float:
        """The share of the rows that it could tell apart."""
        return len(set(self.cells) - {()}) / len(self.cells)

    @cached_property
    def _rows(self) -> Counter[str]:
        return Counter(map(name_key, self.texts))

    @property
    def recurring(self) -> float:
        """The share of its values that stand in more than one row."""
        return sum(times for times in self._rows.values() if times > 1) / self._rows.total()

    @property
    def closed(self) -> bool:
        """Whether the same few values recur, so that a new row will hardly have another."""
        return len(self._rows) <= 12 and self.recurring > 0.9

    @property
    def serial(self) -> bool:
        """Whether its header and its cells say that it numbers the rows."""
        return self.distinct == 1 and self.name.lower().split("_")[-1] in _SERIAL

    @property
    def useless(self) -> str | None:
        """Why no text could fill it."""
        if not self.texts:
            return "it has no values to learn from"
        if len(set(self.cells)) == 1 and len(self.cells) >= 5:
            return "it is the same in every row"
        if sum(bool(_ADDRESS.match(text)) for text in self.texts) > len(self.texts) / 2:
            return "it holds web addresses"
        if median(len(text.split()) for text in self.texts) > FREE_TEXT:
            return "it is free text"
        return None


def read_columns(table: Table, source: TableSource) -> list[Column]:
    """All but `split`. Of the rows to be filled, only which cells are blank is looked at."""
    held = [False] * len(table.rows)
    if has_splits(table):
        held = [text.casefold() not in ("train", "dev") for text in table.column("split")]
    if all(held):
        remedy = "add some known events, with `train` as their split if the table has splits"
        raise InputError("the table has no rows to learn from", source.path, remedy)
    wanted = held if any(held) else [_mostly_blank(row.cells) for row in table.rows]
    columns: list[Column] = []
    for header in dict.fromkeys(table.columns):
        if header and column_key(header) != "split":
            texts = table.column(header)
            known = [text for at, text in enumerate(texts) if not held[at]]
            listed = _holds_lists(known)
            cells = tuple(split_cell(text, [LISTED] * listed) for text in known)
            blanks = list(map(is_blank, compress(texts, wanted)))
            name = unused(slot_name(header), [column.name for column in columns])
            columns.append(Column(name, header, cells, sum(blanks) <= 0.8 * len(blanks), listed))
    return columns


def _holds_lists(texts: Sequence[str]) -> bool:
    cells = [(plain, split_cell(text, [LISTED])) for text in texts if (plain := split_cell(text))]
    return sum(len(split) > len(plain) for plain, split in cells) >= max(2, LISTS * len(cells))


def _unpadded(text: str) -> str:
    return plain_numbers(text, "point") if _FLOAT.fullmatch(text) else text


def _mostly_blank(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_blank, cells)) >= len(cells)


def has_splits(table: Table) -> bool:
    return table.find("split") is not None and not all(map(is_blank, table.column("split")))


def slot_name(header: str) -> str:
    """A header that is a valid name stays as it is, so that the results have the same one."""
    if column_key(header) == "id":
        return "id"
    if re.fullmatch(r"[^\W\d]\w*", header):
        return header
    name = "_".join(re.findall(r"[^\W_]+", fold(header)))
    return name if name[:1].isalpha() else f"column_{name}".rstrip("_")


def unused(name: str, taken: Sequence[str]) -> str:
    names = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 3)))
    return next(free for free in names if free not in taken)


def shape_of(text: str) -> Shape:
    if _WHOLE.fullmatch(text):
        return "whole"
    if (_FIGURES.fullmatch(text) or MONTHS.keys() & folded_words(text)) and is_date(text):
        return "date"
    if _CODE.fullmatch(text):
        return "code"
    if re.fullmatch(_NUMBER, text):
        return "decimal"
    return "amount" if _AMOUNT.fullmatch(text) else "name"


def is_date(text: str) -> bool:
    try:
        return bool(read_date(text, "day_first"))
    except InputError:
        return False
