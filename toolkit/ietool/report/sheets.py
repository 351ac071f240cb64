"""CSV files whose cells a spreadsheet shows as text and never runs as formulas."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

Row = Sequence[str | int | float | None]

# Apostrophes that are already there count too, so that the guard can always be taken off again.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?( [\w°/]+)?")


def guard(text: str) -> str:
    """Puts an apostrophe before text that would begin a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text


def write_csv(path: Path, rows: Iterable[Row], *, encoding: str = "utf-8") -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        guarded = ([guard(c) if isinstance(c, str) else c for c in row] for row in rows)
        csv.writer(file).writerows(guarded)
