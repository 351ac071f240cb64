"""Decides which rows are learned from and which are filled, so that no cell informs itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ielang.plan import Plan
from ietool.records import Case, Cell, Event, stories


@dataclass(frozen=True)
class Division:
    learn: list[Event]
    fill: list[Event]
    method: Literal["test rows", "dev rows", "cross-validation"]
    """With `cross-validation` a row can be in both lists, and is then filled out of fold."""
    keep_known: bool = False
    """Whether the output has the table's own value wherever there is one."""
    recalled: frozenset[str] = frozenset()
    """Rows that were learned from and are output only because discovery met them again."""


def divide(
    plan: Plan, events: Sequence[Event], corrected: Mapping[str, dict[str, Cell]]
) -> Division:
    """A corrected cell is learned from, and is no longer scored."""
    splits = {event.split for event in events}
    if splits <= {None}:
        events = [replace(e, cells={**e.cells, **corrected.get(e.id, {})}) for e in events]
        slots = set(plan.sought)
        unfinished = [e for e in events if slots - set(e.cells) or e.id in corrected]
        known = [event for event in events if slots & set(event.cells)]
        return Division(known, unfinished or list(events), "cross-validation", bool(unfinished))

    held = {"test", None} if splits & {"test", None} else {"dev"}
    learn, fill = [], []
    for event in events:
        fixes = corrected.get(event.id, {})
        if event.split not in held:
            learn.append(replace(event, cells={**event.cells, **fixes}))
            continue
        fill.append(replace(event, cells={s: c for s, c in event.cells.items() if s not in fixes}))
        if fixes:
            learn.append(replace(event, cells=dict(fixes)))
    return Division(learn, fill, "test rows" if "test" in held else "dev rows")


class Fold(NamedTuple):
    learn: list[Case]
    held: list[Case]


def folds(cases: Sequence[Case], count: int | None = None) -> Iterator[Fold]:
    """Large tables need fewer."""
    numbered = list(zip(stories(cases), cases, strict=True))
    count = min(count or (5 if len(cases) < 300 else 3), len({story for story, _ in numbered}))
    for fold in range(count):
        learn = [case for story, case in numbered if story % count != fold]
        yield Fold(learn, [case for story, case in numbered if story % count == fold])
