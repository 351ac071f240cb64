"""The results as an Excel workbook, in which text is always text and is never cut."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ietool.errors import InputError
from ietool.fill.corrections import Corrections
from ietool.report.lines import scratch_faults
from ietool.report.results import Results
from ietool.report.review import review_rows
from ietool.report.sheets import Row
from ietool.results import Evaluation
from ietool.runtime.atomic import atomic_file

_MAX_ROWS, _MAX_CHARACTERS = 1_048_576, 32_767
_EXACT_DIGITS = 15
_WIDTHS = {"sentence": 90, "headline": 45, "url": 30}
_HIDDEN = ("filled", "exact")


def write_workbook(results: Results, path: Path) -> None:
    """The `review` sheet can be marked up and named in `corrections`, as `review.csv` can."""
    sheets = {
        "events": results.table(),
        "review": review_rows(results, Corrections.read(results.plan)),
    }
    if results.evaluation:
        sheets["accuracy"] = _score_rows(results.evaluation)
    with scratch_faults(), atomic_file(path) as staging:
        try:
            with xlsxwriter.Workbook(staging, {"constant_memory": True}) as workbook:
                workbook.set_properties({"created": datetime(2000, 1, 1)})
                for name, rows in sheets.items():
                    _write_sheet(workbook, name, rows, path)
        except FileCreateError as error:
            raise error.args[0] from None


def _score_rows(evaluation: Evaluation) -> Iterator[Row]:
    yield "slot", "known", "given", "precision", "recall", "F1"
    for slot, tally in (*evaluation.by_slot().items(), ("all slots", evaluation.overall())):
        shares = (round(share, 3) for share in (tally.precision, tally.recall, tally.f1))
        yield slot, tally.known, tally.guessed, *shares


def _write_sheet(workbook: Any, name: str, rows: Iterable[Row], path: Path) -> None:
    sheet = workbook.add_worksheet(name)
    bold = workbook.add_format({"bold": True, "bottom": 1, "bg_color": "#F2F2F2"})
    header: Row = ()
    widths: dict[int, int] = {}
    for line, row in enumerate(rows):
        header = header or row
        for column, cell in enumerate(row):
            text = "" if cell is None else str(cell)
            if line >= _MAX_ROWS or len(text) > _MAX_CHARACTERS:
                problem = f"row {line + 1} of the sheet `{name}` does not fit in a workbook"
                limits = f"{_MAX_ROWS:,} rows and {_MAX_CHARACTERS:,} characters a cell"
                raise InputError(problem, path, f"use the CSV files: Excel holds only {limits}")
            if isinstance(cell, float) or (isinstance(cell, int) and len(text) <= _EXACT_DIGITS):
                sheet.write_number(line, column, cell)
            elif text.startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter would take this for its own markup, unless it comes in pieces.
                sheet.write_rich_string(line, column, text[0], text[1], text[2:])
            elif text:
                sheet.write_string(line, column, text, None if line else bold)
            widths[column] = max(widths.get(column, 0), len(text) + 4)
        sheet.autofilter(0, 0, line, len(header) - 1)
    for column, title in enumerate(map(str, header)):
        hidden = name == "review" and title in _HIDDEN
        width = min(widths[column], _WIDTHS.get(title, 36))
        sheet.set_column(column, column, width, None, {"hidden": hidden})
    sheet.freeze_panes(1, 1)
