"""What comes out: filled events, with the evidence for each value."""

from dataclasses import dataclass, field
from typing import Literal

type Source = Literal["text", "derived", "default", "manual"]
type Loss = Literal["document", "subject", "candidate", "type", "rule", "threshold"]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Slicing the document's `title` or `text` by `start` and `end` gives `text`."""

    document: str
    field: Literal["title", "text"]
    start: int
    end: int
    text: str
    sentence: tuple[int, int]
    """The offsets of the sentence around it, in the same field."""


@dataclass(frozen=True, slots=True)
class Link:
    """The entity that a value names."""

    id: str
    name: str
    latitude: float | None = None
    longitude: float | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """A value for a slot. Counts are integers; everything else is printed text."""

    value: int | float | str
    confidence: float
    source: Source = "text"
    evidence: tuple[Evidence, ...] = ()
    """Strongest first."""
    qualifier: str | None = None
    """`at least`, `about` or `up to`."""
    certainty: float | None = None
    """How firmly the text states it, from -3 (denied) to +3 (asserted)."""
    link: Link | None = None
    rules: tuple[str, ...] = ()
    """The rules and constraints that bear on it."""


@dataclass(frozen=True, slots=True)
class FilledEvent:
    id: str
    documents: tuple[str, ...] = ()
    slots: dict[str, tuple[Answer, ...]] = field(default_factory=dict)
    """Every slot, most confident value first. A blank slot has no values."""
    keys: dict[str, str] = field(default_factory=dict)
    rivals: dict[str, tuple[Answer, ...]] = field(default_factory=dict)
    """The best values that were not chosen, among them those that a rule forbids."""
    lost: dict[str, Loss] = field(default_factory=dict)
    """For each blank slot, the stage that left it blank."""


@dataclass(frozen=True, slots=True)
class Tally:
    """The counts behind precision and recall. Tallies add up over events and slots."""

    right: int = 0
    guessed: int = 0
    known: int = 0
    findable: int = 0
    """Known values that some candidate mention matches."""

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.right + other.right,
            self.guessed + other.guessed,
            self.known + other.known,
            self.findable + other.findable,
        )

    @property
    def precision(self) -> float:
        return self.right / (self.guessed or 1)

    @property
    def recall(self) -> float:
        return self.right / (self.known or 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.guessed + self.known or 1)

    @property
    def findable_recall(self) -> float:
        return self.right / (self.findable or 1)

    @property
    def findable_f1(self) -> float:
        return 2 * self.right / (self.guessed + self.findable or 1)


@dataclass(frozen=True, slots=True)
class Evaluation:
    """How the filled rows compare with the cells that the table knows."""

    method: Literal["test rows", "dev rows", "cross-validation"]
    tallies: dict[str, dict[str, Tally]]
    """By event, then by slot."""
    judged: dict[str, tuple[tuple[float, bool], ...]]
    """By slot: the confidence of each value that was given, and whether it was right."""

    def by_slot(self) -> dict[str, Tally]:
        rows = self.tallies.values()
        return {slot: sum((r[slot] for r in rows if slot in r), Tally()) for slot in self.judged}

    def overall(self) -> Tally:
        return sum(self.by_slot().values(), Tally())
