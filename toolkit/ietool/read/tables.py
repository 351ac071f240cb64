"""The one reader of tables: CSV, workbooks and JSON, as rows of strings under a header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ielang.plan import TableSource
from ietool.errors import InputError
from ietool.read import limits
from ietool.read.delimited import Delimited, Row
from ietool.read.files import kind_of
from ietool.read.formulas import unguard
from ietool.read.headers import column_key, suggest
from ietool.read.jsonfiles import Exact, Numbered, as_text, flatten, json_lines, json_objects

__all__ = ["Row", "Table", "column_key", "read_header", "read_table"]

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_JSON_LINES = (".jsonl", ".ndjson")
_NOTE = re.compile(r"(?:sources?|notes?|exported|generated)\b[^:]{0,20}:|[*#†] |```|©", re.I)
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum):?", re.I)


@dataclass(frozen=True)
class Table:
    """Each row has one cell a column, with no spaces around it. Empty rows are left out."""

    path: Path
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    separator: str = ""
    """Of a CSV file."""

    def find(self, name: str) -> int | None:
        """The position of a column, whatever its case, spaces and punctuation."""
        alike = [at for at, own in enumerate(self.columns) if column_key(own) == column_key(name)]
        found = [at for at in alike if self.columns[at] == name] or alike
        if any(row.cells[at] != row.cells[found[0]] for at in found[1:] for row in self.rows):
            raise InputError(
                f"columns {found[0] + 1} and {found[1] + 1} are both named `{name}`",
                self.path,
                "rename or remove one of them",
            )
        return found[0] if found else None

    def require(self, name: str) -> int:
        if (at := self.find(name)) is None:
            remedy = suggest(name, self.columns, "columns")
            raise InputError(f"the table has no column `{name}`", self.path, remedy)
        return at

    def column(self, name: str) -> list[str]:
        at = self.require(name)
        return [row.cells[at] for row in self.rows]

    def place(self, row: Row) -> str:
        return f"{self.path}:{row.line}"


def read_table(source: TableSource, expected: Sequence[str] = ()) -> Table:
    """`expected` names some of the columns, which helps to find the header under a title."""
    path, header, rows = _open(source, expected)
    # Exports joined end to end repeat their header.
    body = [row for row in rows if row.cells != header]
    while body and _is_footer(body[-1]):
        body.pop()
    is_csv = kind_of(path) not in (*WORKBOOKS, *_JSON_LINES, ".json")
    separator = Delimited(path, source.encoding, expected).separator() if is_csv else ""
    return Table(path, header, tuple(body), separator)


def read_header(source: TableSource, expected: Sequence[str] = ()) -> tuple[str, ...]:
    """The names of the columns. Of a CSV file, only the top is read."""
    return _open(source, expected)[1]


def _open(
    source: TableSource, expected: Sequence[str]
) -> tuple[Path, tuple[str, ...], Iterator[Row]]:
    if source.path is None:
        remedy = 'add `events "table.csv"` to the spec, or pass --events'
        raise InputError("no table of events is named", remedy=remedy)
    path = Path(source.path)
    rows = map(_trimmed, _rows(path, source, expected))
    if (header := next(rows, None)) is None:
        raise InputError("the table is empty", path, "give it a header, and a row for each event")
    return path, header.cells, rows


def _rows(path: Path, source: TableSource, expected: Sequence[str]) -> Iterable[Row | InputError]:
    kind, limit = kind_of(path), limits.TABLE_BYTES
    if kind in WORKBOOKS:
        from ietool.read.workbooks import workbook_rows

        return workbook_rows(path, source.sheet, expected)
    if kind in _JSON_LINES:
        return _object_rows(json_lines(path, source.encoding, limit=limit))
    if kind == ".json":
        keys = set(map(column_key, expected))
        objects = json_objects(path, source.encoding, lambda f: column_key(f) in keys, limit=limit)
        return _object_rows(objects)
    return Delimited(path, source.encoding, expected, padded=True, limit=limit).rows()


def _object_rows(objects: Iterable[Numbered | InputError]) -> Iterator[Row]:
    records = []
    for found in objects:
        if isinstance(found, InputError):
            raise found
        records.append((found[0], flatten(found[1])))
    if columns := tuple({name: None for _, record in records for name in record}):
        yield Row(0, columns)
    for line, record in records:
        if any(cells := tuple(as_text(record.get(name)) for name in columns)):
            yield Row(line, cells)


def _is_footer(row: Row) -> bool:
    """A note under the table, or a row of totals."""
    first, *rest = [cell for cell in row.cells if cell] or [""]
    if not rest:
        return not first or _NOTE.match(first) is not None
    return bool(_TOTAL.fullmatch(first)) and all(re.match(r"\W*\d", cell) for cell in rest)


def _trimmed(row: Row | InputError) -> Row:
    if isinstance(row, InputError):
        raise row
    return Row(row.line, tuple(c if isinstance(c, Exact) else _bare(c) for c in row.cells))


def _bare(cell: str) -> str:
    return unguard(cell.strip("\0\ufeff\u200b").strip())
