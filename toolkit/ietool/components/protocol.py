"""What a component is.

Each kind has a module, listed in `KINDS`, with the three functions of `Kind`. The frame reads
the files, hides from `predict` all that the task does not give, puts the other fields back
afterwards, and saves the folder atomically under a format version.
"""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, cast

from ietool.components.standoff import Record
from ietool.errors import InputError
from ietool.runtime.progress import Progress, silent

KINDS = {
    kind: f"ietool.components.{kind}"
    for kind in ("triggers", "coreference", "factuality", "linking", "entities", "relations")
}
TAGGERS = ("triggers", "entities")
"""These find their own spans. The other kinds are given spans, and return each in its place."""


@dataclass(frozen=True, kw_only=True)
class Options:
    entities: Path | None = None
    """A table: the entities to link to, or the names or seed words that stand in for labels."""
    column: str | None = None
    """The column of that table that has the names or seed words. None is `name`."""
    neural: bool = False
    encoder: str | None = None
    """A pretrained encoder's name or folder. None is the kind's default."""
    epochs: int | None = None
    """Passes of neural training over the data. None is the kind's default."""
    progress: Progress = silent


class Component(Protocol):
    def predict(self, records: Sequence[Record]) -> list[Record]:
        """The records in order, with the predicted fields.

        They arrive with only their text and span offsets, and span labels for `relations`.
        `coreference` gets all of a file at once; the other kinds get it in batches.
        """

    def save(self, folder: Path) -> None:
        """Writes to an empty folder, with no pickle. `state.save_state` serves most kinds."""


class Kind(Protocol):
    """The module of one kind."""

    def train(self, train: Sequence[Record], dev: Sequence[Record], options: Options) -> Component:
        """`dev` may be empty. An option that makes no sense for the kind is an `InputError`."""

    def load(self, folder: Path) -> Component:
        """What `Component.save` wrote. The frame has checked the files' checksums."""

    def score(self, gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
        """Figures by name, the kind's main metric first."""


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise InputError(f"there is no component `{name}`", remedy=f"choose {', '.join(KINDS)}")
    return cast(Kind, importlib.import_module(KINDS[name]))
