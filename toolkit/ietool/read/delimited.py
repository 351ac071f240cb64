"""Streams the rows of a CSV file from its header on, whichever separator it has."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ietool.errors import InputError
from ietool.read import limits
from ietool.read.files import encoding_fault, lines_of, open_text
from ietool.read.headers import HEAD, count_expected, find_header

_SAMPLE_LINES = 200


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


class _Dialect(NamedTuple):
    separator: str
    quoted: bool = True
    padded: bool = True


# Programs that write tab-separated text often leave quotation marks as they are.
_DIALECTS = (_Dialect(","), _Dialect(";"), _Dialect("\t"), _Dialect("\t", quoted=False))
_PIPES = _Dialect("|")


@dataclass(frozen=True)
class Delimited:
    """A CSV file. Spaces after a separator are dropped if it is `padded`, or if its header is."""

    path: Path
    encoding: str
    expected: Sequence[str] = ()
    padded: bool = False
    limit: int | None = None

    def rows(self) -> Iterator[Row | InputError]:
        """The header, then each row that is not empty, or the fault that stands in its place."""
        csv.field_size_limit(limits.RECORD_CHARACTERS)
        with open_text(self.path, self.encoding, limit=self.limit) as stream:
            lines = lines_of(stream, self.path)
            sample = list(islice(lines, _SAMPLE_LINES))
            if sample and (fault := encoding_fault(sample[0], self.encoding, f"{self.path}:1")):
                raise fault
            dialect, header_line = self._sniff(sample)
            width = 0
            for row in self._parse(chain(sample, lines), dialect):
                if isinstance(row, InputError):
                    if not width:
                        raise row
                    yield row
                elif row.line >= header_line:
                    width = width or len(row.cells)
                    yield self._fit(row, width, dialect)

    def separator(self) -> str:
        with open_text(self.path, self.encoding) as stream:
            return self._sniff(list(islice(lines_of(stream, self.path), _SAMPLE_LINES)))[0][0]

    def _sniff(self, sample: list[str]) -> tuple[_Dialect, int]:
        """The dialect whose header has most of the expected names and fits most rows; its line."""
        best, choice = (-1, False, 0.0, 0), (_DIALECTS[0], 1)
        for dialect in (*_DIALECTS, _PIPES):
            parsed = list(islice(self._parse(sample, dialect), HEAD))
            if len(sample) == _SAMPLE_LINES and parsed and isinstance(parsed[-1], InputError):
                parsed.pop()  # The sample may end inside a quoted cell.
            if not (rows := [row for row in parsed if isinstance(row, Row)]):
                continue
            at = find_header([row.cells for row in rows], self.expected)
            line, header = rows[at]
            named = count_expected(header, self.expected)
            fitting = sum(len(row.cells) == len(header) for row in rows[at:]) / len(parsed)
            merit = (named, len(header) > 1, fitting, len(header))
            # A bar also separates the values of one cell, so it needs the header's word for it.
            if merit > best and (dialect != _PIPES or named > 1 or (at == 0 and fitting == 1)):
                padded = self.padded or f"{dialect.separator} " in sample[line - 1]
                best, choice = merit, (dialect._replace(padded=padded), line)
        return choice

    def _parse(self, lines: Iterable[str], dialect: _Dialect) -> Iterator[Row | InputError]:
        reader = csv.reader(
            lines,
            delimiter=dialect.separator,
            quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
            skipinitialspace=dialect.padded,
            strict=True,
        )
        while True:
            line = reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                yield InputError(
                    f"the row's quotation marks do not pair up ({error})",
                    f"{self.path}:{line}",
                    'close the quoted cell, and write a quotation mark inside one as ""',
                )
            else:
                if any(map(str.strip, cells)):
                    yield Row(line, tuple(cells))

    def _fit(self, row: Row, width: int, dialect: _Dialect) -> Row | InputError:
        line, cells = row
        place = f"{self.path}:{line}"
        if fault := encoding_fault("".join(cells), self.encoding, place):
            return fault
        if any(map(str.strip, cells[width:])):
            return InputError(
                f"the row has {len(cells)} cells, but the header has {width}",
                place,
                f"put quotation marks around a cell that has {dialect.separator!r} in it",
            )
        return Row(line, cells[:width] + ("",) * (width - len(cells)))
