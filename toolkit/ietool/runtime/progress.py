"""How long work tells its caller how far it has come."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int | None, /) -> None:
        """`done` counts from the start of the stage. `total` is None while it is unknown."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Tells nobody."""
