"""Finds how rows and documents name each other: `documents by` and `documents listed in`."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ielang.plan import CorpusSource
from ietool.draft.columns import Column
from ietool.draft.sample import haystack, spread
from ietool.read.corpus import field_values
from ietool.read.events import plain_id
from ietool.read.numbers import ungrouped
from ietool.retrieve.index import Index
from ietool.text.quoting import quote


@dataclass(frozen=True)
class Link:
    statement: str
    note: str
    keys: tuple[str, ...] = ()
    """The columns that it needs as keys."""
    spent: str = ""
    """A column that serves the link alone."""


@dataclass(frozen=True)
class Survey:
    """What one pass over the corpus shows."""

    days: Counter[datetime.date]
    named: dict[Link, dict[int, list[str]]]
    """For each link that some document bears out: the documents of each row."""


def survey(columns: Sequence[Column], index: Index, source: CorpusSource) -> Survey:
    own_id = [column for column in columns if column.name == "id"]
    ids, listed = defaultdict(list), defaultdict(list)
    for column in columns:
        can_be_id = column in own_id if own_id else _identifies(column)
        for row, cell in enumerate(column.cells):
            for text in (text for names in cell for text in names):
                if can_be_id:
                    for spelling in {plain_id(text), ungrouped(text)}:
                        ids[spelling].append((column, row))
                if column not in own_id and column.distinct > 0.3 and column.given:
                    for piece in {text, *re.split(r"[;,]", text)}:
                        listed[_short(piece)].append((column, row))

    days = Counter[datetime.date]()
    named: dict[Link, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for document in index.stream():
        days.update([document.date] if document.date else [])
        for field in (*document.fields, "id", "title", "url"):
            for value in field_values(document, field, source):
                for column, row in ids.get(value, ()):
                    named[_by(field, column)][row].append(document.id)
        for name in {_short(document.id), _short(document.url)} - {""}:
            for column, row in listed.get(name, ()):
                statement = f"documents listed in {_name(column.header)}"
                link = Link(statement, "Each row names its documents.", spent=column.name)
                named[link][row].append(document.id)
    return Survey(days, named)


def named_link(columns: Sequence[Column], found: Survey, index: Index) -> Link | None:
    """The link whose documents state the most of their rows' values."""
    merits = {}
    for link, documents in found.named.items():
        reach = len(documents) / len(columns[0].cells)
        others = [c for c in columns if c.name not in ("id", link.spent, *link.keys)]
        agreement = _agreement(others, documents, index)
        # Rows and documents that are both numbered from 1 match without being related.
        numbered = all(c.shape == "whole" for c in columns if c.name in _read(link))
        # A listed document that is missing stops a run, so a column must hold little else.
        if reach >= (0.5 if link.spent else 0.1) and (agreement > 0.05 or not numbered):
            merits[link] = (
                reach * (0.1 + agreement),
                not link.spent,
                link.statement != "documents by id",
            )
    return max(merits, key=merits.__getitem__, default=None)


def _agreement(columns: Sequence[Column], documents: dict[int, list[str]], index: Index) -> float:
    """How much more often the best column's values are in a row's documents than in the next's."""
    rows = spread(sorted(documents), 60)
    texts = [haystack(index.documents(documents[row][:3])) for row in rows]
    lifts = (
        sum(
            texts[at].has(cell[0][0]) - texts[at - 1].has(cell[0][0])
            for at, row in enumerate(rows)
            if (cell := column.cells[row])
        )
        for column in columns
        if not column.useless
    )
    return max(lifts, default=0) / len(rows)


def _by(field: str, column: Column) -> Link:
    """A row's id is in the column `id`, or else in its one key."""
    note = f"A document's `{field}` holds the `{column.header}` of its row."
    return Link(f"documents by {_name(field)}", note, () if column.name == "id" else (column.name,))


def _identifies(column: Column) -> bool:
    return column.distinct == 1 and len(column.texts) == len(column.cells)


def _read(link: Link) -> tuple[str, ...]:
    return link.keys or (link.spent or "id",)


def _short(name: str) -> str:
    name = plain_id(name.strip(" '\"[]"))
    return name if "://" in name else PurePosixPath(name.replace("\\", "/")).stem


def _name(text: str) -> str:
    return text if text.isidentifier() else quote(text)
