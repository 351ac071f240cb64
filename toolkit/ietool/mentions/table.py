"""The mention table: one row for each span that may state a value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ietool.arrays import Flags, Ints
from ietool.mentions.schema import Schema
from ietool.text.tokens import Tokens
from ietool.values.numbers import lead_of
from ietool.values.protocol import Candidate, Value


@dataclass(frozen=True)
class Manner:
    """All that a candidate says besides its span and its value. Few distinct ones occur."""

    kind: str
    qualifier: str | None
    derived: bool
    label: str | None


@dataclass(frozen=True)
class Mentions:
    """Rows are in order of family, then of position. Arrays have one element, or row, a mention."""

    schema: Schema
    tokens: Tokens
    values: list[Value]
    """Each under the printed name of its alias class."""
    as_read: list[Value]
    """The same before that. Features use these, so a new alias leaves most of a model as it is."""
    manners: list[Manner]
    start: Ints
    end: Ints
    lead: Ints
    """`start`, or the start of the qualifier before it, as in "at least"."""
    value: Ints
    """Indexes `values`."""
    identity: Ints
    """Equal for mentions of one family whose values were read with one key."""
    manner: Ints
    """Indexes `manners`."""
    family: Ints
    slots: Flags
    """By slot: whether the mention is of that slot's type."""
    rules: Flags
    """By rule of the plan: whether it fires here."""

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def case(self) -> Ints:
        return self.tokens.case[self.start]

    @cached_property
    def sentence(self) -> Ints:
        return self.tokens.sentence[self.start]

    @cached_property
    def allowed(self) -> Flags:
        """By slot: of its type, and not forbidden."""
        return self.slots & ~self.fired("forbid")

    def fired(self, kind: str) -> Flags:
        """By slot: whether a rule of this kind fires."""
        fired = np.zeros_like(self.slots)
        for number, rule in enumerate(self.schema.plan.rules):
            if rule.kind == kind:
                fired[:, self.schema.number[rule.slot]] |= self.rules[:, number]
        return fired

    def of_kind(self, kind: str) -> Flags:
        kinds = np.array([kind in manner.kind.split() for manner in self.manners], bool)
        return np.asarray(kinds[self.manner])

    def value_at(self, row: int) -> Value:
        return self.values[int(self.value[row])]

    def manner_at(self, row: int) -> Manner:
        return self.manners[int(self.manner[row])]

    def content(self) -> object:
        """The rows' spans, values and manners, in a form that does not depend on other rows."""
        parts: list[object] = [np.stack([self.start, self.end, self.lead])]
        for numbers, things in ((self.value, self.as_read), (self.manner, self.manners)):
            used, places = np.unique(numbers, return_inverse=True)
            parts += [places, [things[number] for number in used.tolist()]]
        return parts

    def select(self, rows: Ints | Flags | slice) -> Mentions:
        arrays = ((f.name, getattr(self, f.name)) for f in fields(self))
        cut: dict[str, Any] = {n: a[rows] for n, a in arrays if isinstance(a, np.ndarray)}
        return replace(self, **cut)


@dataclass(frozen=True)
class Block:
    """Some candidates of one family, in a form that the cache can keep."""

    values: list[Value]
    manners: list[Manner]
    rows: Ints
    """Each has a start, an end, a lead, and a place in `values` and in `manners`."""

    @staticmethod
    def of(tokens: Tokens, candidates: Iterable[Candidate]) -> Block:
        values: dict[Value, int] = {}
        manners: dict[tuple[Any, ...], int] = {}
        rows = [
            (
                *(c[0], c[1], lead_of(tokens, c[0]) if c[4] else c[0]),
                *(values.setdefault(c[2], len(values)), manners.setdefault(c[3:], len(manners))),
            )
            for c in candidates
        ]
        table = np.fromiter(chain.from_iterable(rows), np.int32, 5 * len(rows)).reshape(-1, 5)
        return Block(list(values), [Manner(*manner) for manner in manners], table)


def _renamed(values: list[Value], schema: Schema, family: int) -> list[Value]:
    if family == len(schema.families):  # Entities that fit no slot.
        return values
    aliases = schema.types[schema.families[family][0]].aliases
    return [aliases.canonical(v) if v.key in aliases.same else v for v in values]


def tabulate(schema: Schema, tokens: Tokens, families: Sequence[Sequence[Block]]) -> Mentions:
    """A table of each family's candidates, in which no rule has fired yet."""
    values: list[Value] = []
    renamed: list[Value] = []
    manners: list[Manner] = []
    parts: list[Ints] = [np.zeros((0, 6), np.int32)]
    for number, blocks in enumerate(families):
        for block in blocks:
            shift = np.array([0, 0, 0, len(values), len(manners), number], np.int32)
            parts.append(np.pad(block.rows, ((0, 0), (0, 1))) + shift)
            values += block.values
            renamed += _renamed(block.values, schema, number)
            manners += block.manners
    start, end, lead, value, manner, family = np.concatenate(parts).T

    keys: dict[str, int] = {}
    key = np.array([keys.setdefault(v.key, len(keys)) for v in values], np.int64)
    members = np.zeros((len(families), len(schema.slots)), bool)
    for number, slots in enumerate(schema.families):
        members[number, slots] = True
    return Mentions(
        *(schema, tokens, renamed, values, manners),
        *(start, end, lead, value, key[value] * len(families) + family, manner, family),
        slots=members[family],
        rules=np.zeros((len(start), len(schema.plan.rules)), bool),
    ).select(np.lexsort((end, start, family)))
