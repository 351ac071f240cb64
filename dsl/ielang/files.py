"""Reads the files that go into a plan: specs, word lists and alias tables."""

import csv
import io
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ielang import limits, mistakes
from ielang.diagnostics import Code, Report, suggest
from ielang.source import Source, Span
from ielang.syntax import Atom

if TYPE_CHECKING:
    from _csv import Reader

_SAVE_AS_UTF8 = "save the file as plain text with the encoding UTF-8"


def read_source(path: Path, report: Report) -> Source | None:
    """The spec in a file, or None if the report says why there is none."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.SPEC_BYTES + 1)
    except OSError as error:
        message = f"cannot read the spec: {error.strerror}"
        report.add(Code.MISSING_FILE, Span(Source(path, "")), message, similar_file(path))
        return None
    if len(content) > limits.SPEC_BYTES:
        raise report.stop(*mistakes.too_long(Source(path, "")))
    return _decode(content, path, report)


def read_words(file: Atom, report: Report) -> tuple[str, ...]:
    """One word or phrase a line."""
    source = _read_list(file, report)
    return tuple(filter(None, map(str.strip, source.lines))) if source else ()


def read_rows(file: Atom, report: Report) -> list[list[str]]:
    """The rows of an alias table that hold two names or more."""
    if not (source := _read_list(file, report)):
        return []
    text = re.sub(r"\Asep=.\n", "\n", source.text)
    reader = _reader(text, ",")
    try:
        # Names hold commas more often than tabs or semicolons, so the comma loses a tie.
        delimiter = max("\t;,", key=lambda mark: len(_rows(_reader(text, mark))))
        rows = _rows(reader := _reader(text, delimiter, strict=True))
    except csv.Error as error:
        message = f"a quote is out of place or never closed, by line {reader.line_num}: {error}"
        report.add(Code.BAD_FILE, file.span, message, 'quote whole names only, as in "A, B",C')
        return []
    if not rows:
        remedy = "give each row two names or more, separated by commas, semicolons or tabs"
        report.add(Code.BAD_FILE, file.span, "this table holds no aliases", remedy)
    return rows


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, false for a name that the system refuses."""
    return os.path.exists(path)  # noqa: PTH110


def similar_file(path: Path) -> str:
    siblings = sorted(each.name for each in path.parent.glob("*")) if exists(path.parent) else []
    others = (name for name in siblings if name != path.name and Path(name).suffix == path.suffix)
    return suggest(path.name, others, f"check the path, which leads to {path}")


def _reader(text: str, delimiter: str, *, strict: bool = False) -> Reader:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _rows(reader: Reader) -> list[list[str]]:
    rows = ([" ".join(cell.split()) for cell in row if cell.strip()] for row in reader)
    return [names for names in rows if len(names) > 1]


def _read_list(file: Atom, report: Report) -> Source | None:
    path = file.path
    if not os.path.isfile(path):  # noqa: PTH113
        report.add(Code.MISSING_FILE, file.span, "there is no such file", similar_file(path))
        return None
    if path.stat().st_size > limits.LIST_BYTES:
        message = f"a word list or alias table may be at most {limits.LIST_BYTES // 10**6} MB"
        raise report.stop(file.span, message, "keep the names that your documents can hold")
    try:
        source = _decode(path.read_bytes(), path, report)
    except OSError as error:
        report.add(Code.BAD_FILE, file.span, "cannot read this file", str(error.strerror))
        return None
    if source and not source.text.strip():
        report.add(Code.BAD_FILE, file.span, "this file is empty", "add one entry a line")
        return None
    return source


def _decode(content: bytes, path: Path, report: Report) -> Source | None:
    source = Source.of(content.decode("utf-8", errors="surrogateescape"), path)
    return source if is_text(source, report) else None


def is_text(source: Source, report: Report) -> bool:
    """Bytes that are not UTF-8 arrive as lone surrogates. UTF-16 is full of NULs."""
    if bad := re.search("[\0\ud800-\udfff]", source.text):
        span = Span(source, *bad.span())
        report.add(Code.NOT_TEXT, span, "this file is not UTF-8 text", _SAVE_AS_UTF8)
    return not bad
