"""Finds the documents of known rows by their keys and values, when nothing else links them.

Each value that a document states counts by how unlikely it is to be there by chance. A document
belongs to the row for which it has most of that evidence, if chance cannot account for it.
"""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ielang.plan import Query
from ietool.discover.background import word_share
from ietool.discover.triggers import may_trigger
from ietool.mentions.schema import Schema
from ietool.read.cells import split_cell
from ietool.records import Cell, Event
from ietool.retrieve.index import Index
from ietool.retrieve.queries import Search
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
        spellings = [spelling for value in values for spelling in value if spelling.documents]
        # Only rare values propose documents, or every row would have to visit the whole corpus.
        rare = max(_RARE, min((len(spelling.documents) for spelling in spellings), default=0))
        found = {
            n: d for s in spellings if len(s.documents) <= rare for n, d in s.documents.items()
        }
        column, day = self._day(event)
        if day and None in found.values():
            written = Search(self.schema.plan, self.index).fill(
                Query("phrase", f"{{{column}}}"), event
            )
            values.append(
                [self.spelling(part.phrase)._replace(weight=_SAME_DAY) for part in written.parts]
            )
        possible = sum(
            max((s.weight for s in value), default=0) for value in values
        ) + _SAME_DAY * bool(day)
        # A row that has little to say is satisfied with all of that.
        needed = max(min(math.log(self.size) + _MARGIN, 0.9 * possible), 0.25 * possible, 4)
        for name, date in found.items():
            evidence = sum(
                max((s.weight for s in value if name in s.documents), default=0) for value in values
            )
            if day and date:
                evidence += next(w for most, w in _BY_DELAY if date.toordinal() - day <= most)
            if evidence >= needed and (evidence := evidence - self._doubt(name)) >= needed:
                yield name, evidence

    def _doubt(self, name: str) -> float:
        """A long document has more values by chance, and one with no trigger may be no report."""
        (document,), triggers = self.index.documents([name]), self.schema.plan.triggers
        silent = bool(triggers) and not may_trigger(document, triggers)
        return _NO_TRIGGER * silent + 4 * math.log(max(len(document.text) / _USUAL_LENGTH, 1))

    def _values(self, event: Event) -> Iterator[list[_Spelling]]:
        """Each of the row's values once, however many columns have it, in all its spellings."""
        seen: list[set[str]] = []
        for column, cell in sorted(_cells(event).items()):
            if column not in self.dates:
                many = self.schema.slots[self.schema.number[column]].many
                for names in cell if many else [sum(cell, ())]:
                    phrases = {p for name in names for p in self._phrases(column, name)}
                    seen.append(phrases.difference(*seen))
        return ([self.spelling(phrase) for phrase in sorted(phrases)] for phrases in seen)

    def _phrases(self, column: str, name: str) -> set[str]:
        kind = self.schema.types[self.schema.number[column]]
        phrases = {name, *kind.aliases.spellings(name)}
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
            for names in _cells(event).get(column, ()):
                value = self.schema.types[self.schema.number[column]].read(names[0])
                if value and value.key.count("-") == 2 and value.number:
                    return column, value.number
        return "", None


def _cells(event: Event) -> dict[str, Cell]:
    return {**{key: split_cell(text) for key, text in event.keys.items()}, **event.cells}
