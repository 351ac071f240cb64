"""The types that look for listed names: a word list, and the table's own `known` values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from ietool.records import Cell, Event
from ietool.text.tokens import Tokens
from ietool.text.words import SIGNS, name_key
from ietool.values.entity import Name
from ietool.values.names import name, named, signs
from ietool.values.protocol import Candidate, Setting, Value

_TRIMMINGS = re.compile(r"""^["'“‘]*(?:(?:an?|the) )?|["'”’]+$""", re.IGNORECASE)


class Words(Name):
    """A listed name is printed as the list spells it."""

    def __init__(self, setting: Setting, *, words: Sequence[str]) -> None:
        self.words = words
        self.values = {value.key: value for word in words if (value := name(word))}

    def read(self, text: str) -> Value | None:
        return (value := name(text)) and self.values.get(value.key, value)

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        for found in _spelled(tokens, self.words, "listed"):
            yield found._replace(value=self.values.get(found.value.key, found.value))


class Known(Name):
    def __init__(self, setting: Setting) -> None:
        self.names = {_TRIMMINGS.sub("", known) for known in setting.known}
        self.table = TableValues(setting)

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        for found in _spelled(tokens, self.names, "known"):
            if self.table.rows_with(found.value.key, tokens.cases[tokens.case[found.start]].event):
                yield found


class TableValues:
    def __init__(self, setting: Setting) -> None:
        self.slot, self.rows = setting.slot.name, Counter[str]()
        for known, rows in setting.known.items():
            self.rows[name_key(known)] += rows

    def rows_with(self, key: str, event: Event) -> int:
        """The event's own row does not count, or learning would see a hint that use never has."""
        if rows := self.rows.get(key, 0):
            rows -= _keys(event.cells.get(self.slot, ()))[key]
        return rows


def _spelled(tokens: Tokens, names: Iterable[str], kind: str) -> Iterator[Candidate]:
    """`BB+` has no `BB` in it, and `BB-rated` has no `BB-`."""
    sign = tokens.once(signs)
    may_end = ~np.roll(sign, -1) & (sign | ~tokens.among(SIGNS))
    return named(tokens, ((*span, kind) for span in tokens.find(names) if may_end[span[1] - 1]))


@lru_cache(256)
def _keys(cell: Cell) -> Counter[str]:
    return Counter(map(name_key, {name for names in cell for name in names}))
