"""Finds a table's header, and a column by its name however that is spelled."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

HEAD = 40
"""The header is among this many rows at the top."""


@lru_cache(4096)
def column_key(name: str) -> str:
    """`Start Date` and `start_date` have one key."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, folded)) or folded.strip()


def count_expected(cells: Sequence[str], expected: Sequence[str]) -> int:
    keys = {column_key(cell) for cell in cells if 0 < len(cell) < 200}
    return len(keys.intersection(map(column_key, expected)))


def find_header(rows: Sequence[Sequence[str]], expected: Sequence[str]) -> int:
    """Which of a table's first rows names its columns. Those above it are a title and notes."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    widest = max(map(len, filled))

    def merit(at: int) -> tuple[int, bool, bool]:
        cells = filled[at]
        wide = len(cells) > widest / 2
        # A note such as "Exported:, 2024-01-05" is narrower than a header, and looks like data.
        note = len(cells) < widest and any(c[0].isdecimal() or c[-1] == ":" for c in cells)
        return count_expected(cells, expected), wide, wide and not note

    return max(range(len(rows)), key=merit)


def suggest(name: str, names: Iterable[str], what: str) -> str:
    """A remedy for a name that is not among `names`."""
    by_key = {column_key(other): other for other in names if other}
    if close := difflib.get_close_matches(column_key(name), by_key, 1):
        return f"did you mean `{by_key[close[0]]}`?"
    return f"the {what} are {', '.join(list(by_key.values())[:30])}"
