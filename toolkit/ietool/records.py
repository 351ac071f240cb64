"""What goes in: documents and known events."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Split = Literal["train", "dev", "test"]

type Cell = tuple[tuple[str, ...], ...]
"""The values of a cell (` | `), each with its names (` ~ `). Empty means "there is none"."""


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    title: str = ""
    date: datetime.date | None = None
    url: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    """The record's other short fields, for `documents by FIELD`. Never used as features."""


@dataclass(frozen=True, slots=True)
class Event:
    """A row of the table, with numbers as plain digits and dates as ISO."""

    id: str
    keys: dict[str, str] = field(default_factory=dict)
    cells: dict[str, Cell] = field(default_factory=dict)
    """The known slots. A slot whose value is unknown is absent."""
    split: Split | None = None
    listed: tuple[str, ...] = ()
    """The documents that the row names, for `documents listed in`."""
    place: str = ""
    """`file:line`, for messages."""
    digits: str = ""
    """The id as it was before a spreadsheet made it `1,492`, unless that is another row's."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A document, or as much of it as concerns one event."""

    document: Document
    ranges: tuple[tuple[int, int], ...] | None = None
    """The stretches of `text` to read, if the rest is about other events."""
    title: bool = True
    """Whether the title concerns this event."""


@dataclass(frozen=True, slots=True)
class Case:
    """An event and what there is to read about it, oldest first."""

    event: Event
    excerpts: tuple[Excerpt, ...]
    discovered: bool = False
    """The event was found in the corpus, so its keys are to be filled too."""


def stories(cases: Sequence[Case]) -> list[int]:
    """Numbers the cases from zero, alike if they have the same text.

    Folds go by these. A row that was entered twice would otherwise be tested on its own lesson.
    """
    numbers: dict[object, int] = {}
    texts = (
        tuple((each.document.title, each.document.text, each.ranges) for each in case.excerpts)
        for case in cases
    )
    return [numbers.setdefault(text or at, len(numbers)) for at, text in enumerate(texts)]
