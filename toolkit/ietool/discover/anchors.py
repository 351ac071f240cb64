"""Finds the documents of known rows by their keys and values, when nothing else links them.

Each value that a document states counts by how unlikely it is to be there by chance. A document
belongs to the row for which it has most of that evidence, if chance cannot account for it.
"""

import datetime
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ielang.plan import Query
from ietool.discover.triggers import may_trigger
from ietool.features.background import word_share
from ietool.mentions.schema import Schema
from ietool.read.cells import split_cell
from ietool.records import Event
from ietool.retrieve.index import Index
from ietool.retrieve.queries import Search, other_spellings
from ietool.text.words import name_key

_UNSEEN = 200
"""Documents added to the corpus's size, since in a small one everything looks common."""
_MARGIN = 3.0
_MOST = 7.0
"""The most that one name can count."""
_RARE = 100
_SAME_DAY = 6.0
_NO_TRIGGER = 4.0
_USUAL_LENGTH = 2500
_BY_DELAY = ((-2, -8.0), (3, _SAME_DAY), (14, 3.0), (60, 0.0), (math.inf, -2.0))
"""What a document's date counts, by the most days that it may lie after the row's."""


class Anchor(NamedTuple):
    evidence: float
    event: str


class _Spelling(NamedTuple):
    weight: float
    documents: dict[str, datetime.date | None]


class _Value(NamedTuple):
    column: str
    spellings: list[_Spelling]
    names: bool
    """Whether it is a key or a name, and no mere amount."""

    def weight(self, document: str | None = None) -> float:
        """What it counts in a document, or else the most that it could."""
        there = (s for s in self.spellings if document is None or document in s.documents)
        return max((spelling.weight for spelling in there), default=0)


def anchors(schema: Schema, events: Iterable[Event], index: Index) -> dict[str, Anchor]:
    """By document id. A document that fits two rows equally well belongs to neither."""
    seeker, best, tied = _Seeker(schema, index), dict[str, Anchor](), set[str]()
    for event in events:
        for name, evidence in seeker.documents(event):
            if name not in best or evidence > best[name].evidence:
                best[name] = Anchor(evidence, event.id)
                tied.discard(name)
            elif evidence == best[name].evidence:
                tied.add(name)
    return {name: best[name] for name in sorted(best.keys() - tied)}


class _Seeker:
    def __init__(self, schema: Schema, index: Index) -> None:
        self.schema, self.index, self.size = schema, index, len(index) + _UNSEEN
        self.spelling = lru_cache(512)(self._spelling)
        self.dates = [s.name for s in schema.slots if {c.name for c in s.type} == {"date"}]

    def documents(self, event: Event) -> Iterator[tuple[str, float]]:
        values = list(self._values(event))
        found = _proposed([spelling for value in values for spelling in value.spellings])
        naming = {value.column for value in values if value.names}
        column, day = self._day(event)
        if day and None in found.values():
            values.append(self._written_day(event, column))
        possible = sum(value.weight() for value in values if value.column != column)
        possible += _SAME_DAY * bool(day)
        # A row that has little to say is satisfied with all of that.
        needed = max(min(math.log(self.size) + _MARGIN, 0.9 * possible), 0.25 * possible, 4)
        for name, date in found.items():
            stated = [(value, weight) for value in values if (weight := value.weight(name))]
            timing = 0.0
            if day and date:
                timing = next(w for most, w in _BY_DELAY if date.toordinal() - day <= most)
            # Like events share a name and some numbers, so that alone is not enough.
            named = {value.column for value, _ in stated if value.names}
            if timing <= 0 and 2 * len(named) < len(naming):
                continue
            evidence = timing + sum(weight for _, weight in stated)
            if evidence >= needed and (evidence := evidence - self._doubt(name)) >= needed:
                yield name, evidence

    def _written_day(self, event: Event, column: str) -> _Value:
        query = Search(self.schema.plan, self.index).fill(Query("phrase", f"{{{column}}}"), event)
        found = (self.spelling(part.phrase).documents for part in query.parts)
        return _Value(column, [_Spelling(_SAME_DAY, documents) for documents in found], names=True)

    def _doubt(self, name: str) -> float:
        """A long document has more values by chance, and one with no trigger may be no report."""
        (document,), triggers = self.index.documents([name]), self.schema.plan.triggers
        silent = bool(triggers) and not may_trigger(document, triggers)
        return _NO_TRIGGER * silent + 4 * math.log(max(len(document.text) / _USUAL_LENGTH, 1))

    def _values(self, event: Event) -> Iterator[_Value]:
        """A spelling counts once, however many columns have it."""
        seen: set[str] = set()
        keys = {key: split_cell(text) for key, text in event.keys.items()}
        for column, cell in (*sorted(keys.items()), *sorted(event.cells.items())):
            many = self.schema.slots[self.schema.number[column]].many
            for names in () if column in self.dates else cell if many else [sum(cell, ())]:
                if phrases := {p for name in names for p in self._phrases(column, name)} - seen:
                    seen |= phrases
                    naming = column in keys or not names[0][:1].isdecimal()
                    yield _Value(column, list(map(self.spelling, sorted(phrases))), naming)

    def _phrases(self, column: str, name: str) -> set[str]:
        kind = self.schema.types[self.schema.number[column]]
        phrases = {name, *kind.aliases.spellings(name), *other_spellings(kind.slot, name)}
        if (value := kind.read(name)) and value.number is None:
            phrases |= {*kind.short_forms(value), *kind.part_keys(value)}
        elif name.isdecimal():
            phrases.add(f"{int(name):,}")
        return set(map(str.lower, phrases)) - {"0"}

    def _spelling(self, phrase: str) -> _Spelling:
        documents = self.index.candidates(phrase)
        if (digits := phrase.replace(",", "")).isdecimal():
            most = math.log(int(digits) + 1)
        else:
            most = sum(-math.log(word_share(word)) for word in name_key(phrase).split())
        return _Spelling(min(math.log(self.size / (len(documents) or 1)), most, _MOST), documents)

    def _day(self, event: Event) -> tuple[str, float | None]:
        """The row's first column with a full date, and that date's ordinal."""
        for column in self.dates:
            for names in split_cell(event.keys.get(column, "")) or event.cells.get(column, ()):
                value = self.schema.types[self.schema.number[column]].read(names[0])
                if value and value.key.count("-") == 2 and value.number:
                    return column, value.number
        return "", None


def _proposed(spellings: list[_Spelling]) -> dict[str, datetime.date | None]:
    """Only rare values propose documents, or every row would have to visit the whole corpus."""
    found = [spelling.documents for spelling in spellings if spelling.documents]
    rare = max(_RARE, min(map(len, found), default=0))
    return {name: date for some in found if len(some) <= rare for name, date in some.items()}
