"""Counts right and wrong values against the cells that the table knows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ielang.plan import Plan
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions
from ietool.records import Event
from ietool.results import Evaluation, Tally
from ietool.supervise.cells import KnownCell
from ietool.supervise.match import match
from ietool.values.protocol import Closeness


class Mark(NamedTuple):
    """How one known cell was filled."""

    tally: Tally
    judged: tuple[tuple[float, bool], ...]


type Marks = dict[str, Mark]
"""By slot."""


def mark(mentions: Mentions, options: Iterable[Option], events: Sequence[Event]) -> list[Marks]:
    """`events` has the answers for each case."""
    matches = match(mentions, events)
    chosen, findable = defaultdict(list), defaultdict(set)
    for option in sorted(options, key=lambda option: -option.confidence):
        if option.chosen:
            chosen[option.case, option.slot].append(option)
    for row, slot in np.argwhere(matches.closeness >= Closeness.ALIAS).tolist():
        findable[int(mentions.case[row]), slot].add(int(matches.place[row, slot]))
    slots = {name: mentions.schema.number[name] for name in mentions.schema.plan.sought}
    return [
        {
            name: _mark(cell, chosen[case, slot], findable[case, slot])
            for name, slot in slots.items()
            if (cell := cells[slot])
        }
        for case, cells in enumerate(matches.cells)
    ]


def evaluation(
    plan: Plan,
    marks: dict[str, Marks],
    method: Literal["test rows", "dev rows", "cross-validation"],
) -> Evaluation | None:
    """`marks` are by event. There is no evaluation if the filled rows hold no known values."""
    rows = {event: marks[event] for event in sorted(marks) if marks[event]}
    tallies = {
        event: {slot: mark.tally for slot, mark in row.items()} for event, row in rows.items()
    }
    judged = {
        slot: tuple(pair for row in rows.values() if slot in row for pair in row[slot].judged)
        for slot in plan.sought
    }
    return Evaluation(method, tallies, judged) if rows else None


def _mark(cell: KnownCell, options: list[Option], findable: set[int]) -> Mark:
    """Each known value earns one point. A slot with one value earns one for any alternative."""
    found: set[int] = set()
    judged = []
    for option in options:
        closeness, place = cell.match(option.value)
        right = closeness >= Closeness.ALIAS and not (cell.type.slot.many and place in found)
        judged.append((round(option.confidence, 3), right))
        if right:
            found.add(place)
    points, wrong = min(len(found), cell.size), sum(not right for _, right in judged)
    tally = Tally(points, points + wrong, cell.size, min(len(found | findable), cell.size))
    return Mark(tally, tuple(judged))
