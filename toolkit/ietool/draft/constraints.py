"""Finds the sums and orders that the table obeys, and the totals that the text states."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np

from ietool.arrays import Floats
from ietool.draft.columns import unused
from ietool.draft.outline import Declaration, Remark
from ietool.draft.sample import Sample
from ietool.records import Event

FEWEST_ROWS = 8
MOST_COUNTS = 12
"""The search grows with the fourth power of the number of columns."""

type Side = tuple[str, ...]


def constraints(
    slots: Sequence[Declaration], events: Sequence[Event], sample: Sample
) -> Iterator[Remark]:
    counts = {s.name: _amounts(s, events, sample) for s in slots if s.type.startswith("count")}
    counts = dict(list(counts.items())[:MOST_COUNTS])
    taken = [declaration.name for declaration in sample.outline.declarations]
    summed: set[str] = set()
    for left, right in _equations(list(counts)):
        if {*left, *right} <= summed or not (rows := _obeying(left, right, counts)):
            continue
        summed |= {*left, *right}
        note = f"This holds in {rows[0]} of the {rows[1]} rows that have all these cells."
        statements: tuple[str, ...] = (f"constraint {_sum(left)} = {_sum(right)}",)
        if len(left) > 1:
            note += " A text may state the total, so that has a slot too, which is not printed."
            statements += _total(taken, left, right)
        yield Remark(note, statements)
    for pair in combinations(counts, 2):
        if summed.isdisjoint(pair) and _stated_together(pair, sample):
            summed.update(pair)
            note = "Texts often state the total of these. It has a slot, which is not printed."
            yield Remark(note, _total(taken, pair))
    days = {s.name: _amounts(s, events, sample) for s in slots if s.type == "date"}
    for first, second in permutations(days, 2):
        gaps = (days[second] - days[first])[~np.isnan(days[second] - days[first])]
        if (gaps > 0).sum() >= FEWEST_ROWS and (gaps >= 0).mean() >= 0.98:
            note = f"This holds in {(gaps >= 0).sum()} of the {len(gaps)} rows that have both."
            yield Remark(note, (f"constraint {first} <= {second}",))


def _amounts(slot: Declaration, events: Sequence[Event], sample: Sample) -> Floats:
    """By row: the cell's first value, or NaN."""
    read = sample.slot_type(slot).read
    values = (read(cell[0][0]) if (cell := e.cells.get(slot.name)) else None for e in events)
    return np.array([value.number if value else None for value in values], float)


def _equations(names: list[str]) -> Iterator[tuple[Side, Side]]:
    """The simplest first."""
    for on_left, on_right in ((1, 2), (2, 2), (1, 3), (1, 4)):
        for left in combinations(names, on_left):
            for right in combinations([name for name in names if name not in left], on_right):
                if on_left < on_right or names.index(left[0]) < names.index(right[0]):
                    yield left, right


def _obeying(left: Side, right: Side, counts: dict[str, Floats]) -> tuple[int, int] | None:
    """How many rows obey it, of how many, if nearly all do and not just by being zero."""
    terms = np.array([counts[name] for name in left] + [-counts[name] for name in right])
    terms = terms[:, ~np.isnan(terms).any(axis=0)]
    holds = terms.sum(axis=0) == 0
    if holds.sum() < FEWEST_ROWS or holds.mean() < 0.85:
        return None
    needed = all(term.any() and holds[term != 0].mean() >= 0.7 for term in terms)
    return (int(holds.sum()), len(holds)) if needed else None


def _stated_together(pair: Side, sample: Sample) -> bool:
    """Whether a row's text has its own total more often than it has another row's."""
    rows: dict[int, list[int]] = {}
    for case, cells in enumerate(zip(*map(sample.cells, pair), strict=True)):
        parts = [int(cell[0][0]) for cell in cells if cell and cell[0][0].isdecimal()]
        if len(parts) == 2 and all(parts):
            rows[case] = [*parts, sum(parts)]
    own = {case: numbers[-1] for case, numbers in rows.items()}
    # Small totals recur, so one that is among the row's own numbers is not there by chance.
    turned = zip(rows, np.roll(list(own.values()), 1).tolist(), strict=True)
    others = {case: total for case, total in turned if total not in rows[case]}

    def found(totals: dict[int, int]) -> float:
        cells = [((str(totals[n]),),) if n in totals else () for n in range(len(sample.cases))]
        return sample.trial(Declaration("total", "total", "count"), cells).share

    return len(others) >= FEWEST_ROWS and found(own) - found(others) >= 0.2


def _total(taken: list[str], *sides: Side) -> tuple[str, ...]:
    taken.append(name := unused("total", taken))
    sums = (f"constraint {name} = {_sum(side)}" for side in sides)
    return f"slot {name} : count {{ internal }}", *sums


def _sum(side: Side) -> str:
    return " + ".join(side)
