"""CSV files whose cells a spreadsheet shows as text and never runs as formulas."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from ietool.read.formulas import guard

type Row = Sequence[str | int | float | None]


def write_csv(path: Path, rows: Iterable[Row], *, encoding: str = "utf-8") -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        guarded = ([guard(c) if isinstance(c, str) else c for c in row] for row in rows)
        csv.writer(file).writerows(guarded)
