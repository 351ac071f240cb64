"""How certain a text is that something happened, from -3 (it did not) to +3 (it did)."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

from ietool.components.factuality.regressor import load, score, train
from ietool.components.factuality.scope import rate
from ietool.components.folder import shared_component
from ietool.components.standoff import Record, Span

__all__ = ["certainty", "load", "score", "train"]


def certainty(
    spans: Iterable[tuple[str, int, int]], folder: Path | str | None = None
) -> list[float]:
    """For each sentence and the offsets of a value in it, the factuality of what is said of it.

    Word lists and their scopes decide, with no parse. A trained component's `folder` takes their
    place, and has each sentence parsed.
    """
    if not folder:
        return [round(rate(*span), 2) for span in spans]
    regressor = shared_component(folder, "factuality", load=load)
    records = [Record(text, (Span(start, end),)) for text, start, end in spans]
    return cast(list[float], regressor.rate(records, governing=True).round(2).tolist())
