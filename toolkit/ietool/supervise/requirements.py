"""Holds a spec's `require` lines against the known events, which may overrule them."""

from collections.abc import Iterator
from dataclasses import dataclass

from ietool.mentions.table import Mentions
from ietool.text.patterns import count_triggers

MOST_LACKING = 0.15
"""Some known events have only a stray for a document. With more than this, the line is at fault."""


@dataclass(frozen=True)
class RequirementCheck:
    words: tuple[str, ...]
    lacking: int
    """The known events whose documents have none of the words."""
    events: int

    @property
    def holds(self) -> bool:
        return self.lacking <= MOST_LACKING * self.events


def check_requirements(mentions: Mentions) -> Iterator[RequirementCheck]:
    for words in mentions.schema.plan.requirements:
        counts = count_triggers(mentions.tokens, words)
        yield RequirementCheck(words, int((counts == 0).sum()), len(counts))
