"""The user's corrections: values that stand, whatever the model says, and that it learns from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ielang.plan import Plan
from ietool.records import Cell
from ietool.results import Answer, FilledEvent

REJECTED = "marked wrong in the corrections"
"""Stands among the rules of a value that a correction took out."""


@dataclass(frozen=True)
class Stated:
    """A value as the corrections give it, in the form in which results print it."""

    value: int | float | str
    qualifier: str | None = None
    other_names: tuple[str, ...] = ()

    def __str__(self) -> str:
        first = f"{self.qualifier} {self.value}" if self.qualifier else str(self.value)
        return " ~ ".join((first, *self.other_names))


def same_value(one: Stated | Answer, other: Stated | Answer) -> bool:
    return str(one.value).casefold().split() == str(other.value).casefold().split()


@dataclass(frozen=True)
class Ruling:
    """All that the corrections say about one slot of one event."""

    accepted: tuple[Stated, ...] = ()
    rejected: tuple[Stated, ...] = ()
    closed: bool = False
    """The slot has no values but the accepted ones."""
    complete: bool = False
    """No value that the user was shown is left unjudged, so the accepted ones make a whole cell."""
    many: bool = False


@dataclass(frozen=True)
class Corrections:
    rulings: dict[str, dict[str, Ruling]] = field(default_factory=dict)
    """By event id, then by slot."""
    notes: tuple[str, ...] = ()

    @staticmethod
    def read(plan: Plan) -> Corrections:
        """Empty if the spec names no corrections, or if nobody has saved them yet."""
        if plan.corrections is None:
            return Corrections()
        if not Path(plan.corrections).exists():
            return Corrections(notes=(f"there are no corrections at {plan.corrections} yet",))
        from ietool.fill.marks import read_corrections

        return read_corrections(plan.corrections, plan)

    @property
    def ids(self) -> frozenset[str]:
        return frozenset(self.rulings)

    @cached_property
    def cells(self) -> dict[str, dict[str, Cell]]:
        """The cells to learn from. That a value is wrong does not say what the cell holds."""
        cells: dict[str, dict[str, Cell]] = {}
        for id, rulings in self.rulings.items():
            for slot, ruling in rulings.items():
                if ruling.closed or (ruling.accepted and ruling.complete):
                    cell = tuple((str(s.value), *s.other_names) for s in ruling.accepted)
                    cells.setdefault(id, {})[slot] = cell
        return cells

    def apply(self, event: FilledEvent) -> FilledEvent:
        if event.id not in self.rulings:
            return event
        slots, rivals, lost = dict(event.slots), dict(event.rivals), dict(event.lost)
        for slot, ruling in self.rulings[event.id].items():
            slots[slot], rivals[slot] = _rule(ruling, slots.get(slot, ()), rivals.get(slot, ()))
            if slots[slot]:
                lost.pop(slot, None)
            elif event.slots.get(slot):
                lost[slot] = "rule"
        return replace(event, slots=slots, rivals=rivals, lost=lost)

    def verdicts(self) -> Iterator[tuple[str, str, str, str]]:
        """An id, a slot, a value and a verdict: rows that read back as these corrections."""
        for id, rulings in self.rulings.items():
            for slot, ruling in rulings.items():
                for stated in ruling.accepted:
                    yield (
                        id,
                        slot,
                        str(stated),
                        "only" if ruling.closed and ruling.many else "right",
                    )
                if ruling.closed and not ruling.accepted:
                    yield id, slot, "", "right"
                yield from ((id, slot, str(stated), "wrong") for stated in ruling.rejected)


def _rule(
    ruling: Ruling, chosen: tuple[Answer, ...], rivals: tuple[Answer, ...]
) -> tuple[tuple[Answer, ...], tuple[Answer, ...]]:
    """The slot's values and rivals once the ruling is applied."""

    def among(answer: Answer, values: tuple[Stated, ...]) -> bool:
        return any(same_value(answer, stated) for stated in values)

    values = [_manual(stated, (*chosen, *rivals)) for stated in ruling.accepted]
    others = []
    for answer in (*chosen, *rivals):
        if among(answer, ruling.rejected):
            others.append(replace(answer, rules=tuple(dict.fromkeys((*answer.rules, REJECTED)))))
        elif not among(answer, ruling.accepted):
            (values if answer in chosen and not ruling.closed else others).append(answer)
    return tuple(values), tuple(others)


def _manual(stated: Stated, found: tuple[Answer, ...]) -> Answer:
    """A value that the text states too keeps its evidence and its link."""
    basis = next((answer for answer in found if same_value(answer, stated)), Answer("", 1.0))
    return Answer(stated.value, 1.0, "manual", basis.evidence, stated.qualifier, link=basis.link)
