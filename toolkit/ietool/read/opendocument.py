"""Finds the merged cells of an .ods workbook, which the library that reads it cannot list."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

type Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first cell, and of the last."""

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merged_cells(path: Path) -> dict[str, list[Merge]]:
    """By sheet: the cells that are merged over several rows."""
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml")
    sheets = fromstring(content).iter(f"{_TABLE}table") if b"rows-spanned" in content else ()
    return {sheet.get(f"{_TABLE}name", ""): list(_merges(sheet)) for sheet in sheets}


def _merges(sheet: Element) -> Iterator[Merge]:
    """A merge ends above the next visible value, since pandas writes spans that are too long."""
    spans: dict[int, tuple[int, int]] = {}
    top = 0
    for row in sheet.iter(f"{_TABLE}table-row"):
        column = 0
        for cell in row:
            if cell.tag == f"{_TABLE}table-cell" and len(cell):
                if span := spans.pop(column, None):
                    yield (span[0], column), (min(span[1], top - 1), column)
                if (rows := _number(cell, "rows-spanned")) > 1:
                    spans[column] = top, top + rows - 1
            column += _number(cell, "columns-repeated")
        top += _number(row, "rows-repeated")
    yield from (((first, column), (last, column)) for column, (first, last) in spans.items())


def _number(element: Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
