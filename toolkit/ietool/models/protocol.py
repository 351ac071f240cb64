"""What a model is. One is built as `Model(groups, **parameters)`, given its feature groups."""

from dataclasses import dataclass
from typing import Protocol

from ietool.arrays import Floats
from ietool.mentions.table import Mentions
from ietool.runtime.cache import State as State
from ietool.runtime.workers import Workers
from ietool.supervise.match import Matches
from ietool.text.parser import Parser


@dataclass(frozen=True)
class Lesson:
    """What there is to learn from."""

    mentions: Mentions
    matches: Matches
    parser: Parser

    @property
    def workers(self) -> Workers:
        return self.mentions.tokens.workers


class Model(Protocol):
    """Subclass this to inherit the defaults."""

    entities_only: bool = False
    """Whether its mentions are spaCy's entities, with all text parsed, or typed candidates."""

    def fit(self, lesson: Lesson) -> Floats:
        """Learn, and return the scores of the lesson's own mentions, out of fold if it can."""
        ...

    def score(self, mentions: Mentions, parser: Parser) -> Floats:
        """By mention and slot: the chance that the mention fills the slot."""
        ...

    def state(self) -> State: ...

    def restore(self, state: State) -> None: ...

    def explain(self, mentions: Mentions, row: int, slot: int) -> list[tuple[str, float]]:
        """The features of a mention that has been scored, with their weights for a slot."""
        return []
