"""What an aggregator is. One is built as `Aggregator(**parameters)`."""

from dataclasses import dataclass, field
from typing import Protocol

from ietool.arrays import Floats
from ietool.mentions.table import Mentions
from ietool.models.protocol import Lesson, State
from ietool.results import Source
from ietool.values.protocol import Value


@dataclass(slots=True, eq=False)
class Option:
    """A value that one slot of one case might take."""

    case: int
    slot: int
    value: Value
    rows: list[int]
    """The mentions that it rests on, strongest first."""
    confidence: float = 0.0
    chosen: bool = False
    source: Source = "text"
    qualifier: str | None = None
    certainty: float | None = None
    constraints: tuple[str, ...] = ()
    signals: dict[str, float] = field(default_factory=dict)
    """What the steps that led here noticed, for a learned aggregator to weigh."""


class Aggregator(Protocol):
    """Subclass this to inherit the defaults, which suit one that learns nothing."""

    def aggregate(self, mentions: Mentions, scores: Floats) -> list[Option]:
        """The values to output, marked `chosen`, and their rivals."""
        ...

    def fit(self, lesson: Lesson, scores: Floats) -> None:
        return None

    def state(self) -> State:
        return {}

    def restore(self, state: State) -> None:
        return None
