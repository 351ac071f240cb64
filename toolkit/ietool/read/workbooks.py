"""Reads the rows of a workbook's sheet, from its header on."""

import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from ietool.errors import InputError
from ietool.read import limits
from ietool.read.delimited import Row
from ietool.read.files import kind_of, open_bytes, too_large
from ietool.read.headers import HEAD, column_key, count_expected, find_header, suggest
from ietool.read.jsonfiles import as_text
from ietool.read.opendocument import Merge, merged_cells


def workbook_rows(path: Path, sheet: str | None, expected: Sequence[str]) -> list[Row]:
    """With no sheet named, the first of those whose header has most of the expected names."""
    with open_bytes(path):
        try:
            _check_size(path)
            with CalamineWorkbook.from_path(path) as workbook:
                names = _choose(workbook.sheet_names, sheet, path)
                sheets = [_rows(*each, expected) for each in _sheets(workbook, names, path)]
        except (CalamineError, zipfile.BadZipFile, ParseError, ValueError) as error:
            remedy = "save it again as .xlsx with no password, or as CSV"
            raise InputError(f"cannot read the workbook: {error}", path, remedy) from None
    filled = filter(None, sheets)
    return max(filled, key=lambda rows: count_expected(rows[0].cells, expected), default=[])


def _check_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.EXPANDED_BYTES:
                raise too_large("the decompressed workbook", limits.EXPANDED_BYTES, "bytes", path)


def _choose(names: list[str], sheet: str | None, path: Path) -> list[str]:
    if sheet is None:
        return names
    if sheet in names:
        return [sheet]
    if alike := [name for name in names if column_key(name) == column_key(sheet)]:
        return alike
    raise InputError(f"there is no sheet `{sheet}`", path, suggest(sheet, names, "sheets"))


def _sheets(
    workbook: CalamineWorkbook, names: list[str], path: Path
) -> Iterator[tuple[CalamineSheet, list[Merge]]]:
    ours = merged_cells(path) if kind_of(path) == ".ods" else None
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=ours is None)
        yield sheet, sheet.merged_cell_ranges if ours is None else ours.get(name, [])


def _rows(sheet: CalamineSheet, merges: list[Merge], expected: Sequence[str]) -> list[Row]:
    """A cell that is merged down over several rows stands in each of them."""
    grid = [list(map(as_text, cells)) for cells in sheet.to_python(skip_empty_area=False)]
    filled = [at for at, cells in enumerate(grid) if any(map(str.strip, cells))]
    if not filled:
        return []
    header, *body = filled[find_header([grid[at] for at in filled[:HEAD]], expected) :]
    for (top, column), (bottom, _) in merges:
        if top > header and column < len(grid[header]):
            for cells in grid[top + 1 : bottom + 1]:
                cells[column] = grid[top][column]
    return [Row(at + 1, tuple(grid[at])) for at in (header, *body)]
