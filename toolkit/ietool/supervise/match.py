"""The match matrix: how well each mention matches each known cell of its event."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ietool.arrays import Flags, Ints
from ietool.mentions.table import Mentions
from ietool.records import Event
from ietool.supervise.cells import KnownCell


@dataclass(frozen=True)
class Matches:
    cells: list[list[KnownCell | None]]
    """By case, then by slot. None where the table does not know."""
    known: Flags
    """By case and slot: whether there is a cell to learn from."""
    closeness: Ints
    """By mention and slot: a `Closeness`."""
    place: Ints
    """By mention and slot: which of the cell's values it matches, or -1."""

    def select(self, rows: Ints | Flags | slice) -> Matches:
        return replace(self, closeness=self.closeness[rows], place=self.place[rows])


def match(mentions: Mentions, events: Sequence[Event]) -> Matches:
    """`events` has one event for each case."""
    schema = mentions.schema
    prepared = cache(KnownCell)  # Many rows have the same count, state or day.
    cells = [
        [
            prepared(event.cells[slot.name], slot_type) if slot.name in event.cells else None
            for slot, slot_type in zip(schema.slots, schema.types, strict=True)
        ]
        for event in events
    ]
    found = np.zeros((2, *mentions.slots.shape), np.int16)
    found[1] = -1
    width = len(mentions.values) + 1
    for slot in range(len(schema.slots)):
        column = [row[slot] for row in cells]
        filled = np.array([bool(cell and cell.values) for cell in column], bool)
        rows = np.flatnonzero(mentions.slots[:, slot] & filled[mentions.case])
        pairs = mentions.case[rows].astype(np.int64) * width + mentions.value[rows]
        distinct, back = np.unique(pairs, return_inverse=True)
        hits = np.full((len(distinct), 2), (0, -1), np.int16)
        cases, values = (part.tolist() for part in np.divmod(distinct, width))
        for at, (case, value) in enumerate(zip(cases, values, strict=True)):
            if (cell := column[case]) and (hit := cell.match(mentions.values[value]))[0]:
                hits[at] = hit
        found[:, rows, slot] = hits[back].T
    known = np.array([[bool(cell and cell.readable) for cell in row] for row in cells], bool)
    return Matches(cells, known.reshape(len(cells), len(schema.slots)), found[0], found[1])
