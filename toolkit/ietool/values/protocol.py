"""What a value type is. One is built as `Type(setting, **parameters)`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol

from ielang.plan import DateOrder, Slot
from ietool.text.tokens import Tokens


class Value(NamedTuple):
    key: str
    """Values with equal keys are the same value."""
    printed: str | int
    number: float | None = None
    """For ordered types: the amount, or the day's ordinal."""
    slack: float = 0.0
    """How far off another number may be and still match."""
    breadth: int = 0
    """Above zero it is true but vague, as a country is, and printed only for want of better."""
    wider: tuple[Value, ...] = ()
    """The broader values that follow from this one, as a town gives its region and country."""

    @property
    def unit(self) -> str:
        """What follows the number of an amount. Only amounts in one unit can be compared."""
        return str(self.printed).partition(" ")[2]


class Candidate(NamedTuple):
    """The tokens from `start` up to `end` may state `value`."""

    start: int
    end: int
    value: Value
    kind: str
    """How it was found, as a few space-separated words. Models learn a weight for each."""
    qualifier: str | None = None
    derived: bool = False
    """The words give the value without stating it, as a town gives its country."""
    label: str | None = None
    """Entity labels, one of which spaCy must confirm before the value is output."""


class Closeness(IntEnum):
    """How well a mention matches a known value. From `ALIAS` up it is a right answer."""

    NONE = 0
    PART = 1
    ALIAS = 2
    EXACT = 3


@dataclass(frozen=True)
class Setting:
    """What a type may know about the slot that it serves."""

    slot: Slot
    known: Mapping[str, int] = field(default_factory=dict)
    """The slot's names in the rows learned from, and in how many rows each stands."""
    dates: DateOrder | None = None


class ValueType(Protocol):
    """Subclass this to inherit the defaults."""

    labels: frozenset[str] = frozenset()
    """The spaCy entities that can hold such a value, for models that read entities only."""

    def read(self, text: str) -> Value | None:
        """The value that a table cell, or an entity's text, states."""
        ...

    def propose(self, tokens: Tokens) -> Iterable[Candidate]:
        """Every span that may state a value. Spans may overlap, but stay inside a sentence."""
        ...

    def short_forms(self, value: Value) -> Mapping[str, Closeness]:
        """The keys of less complete ways to state the value."""
        return {}

    def heeds(self, alias: str) -> bool:
        """Whether an alias with this name may change what `propose` finds, or only rename it."""
        return True
