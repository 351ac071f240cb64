"""Streams the objects of JSON Lines and JSON files, and spells their values as text."""

import datetime
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from ietool.errors import InputError
from ietool.read import limits
from ietool.read.files import encoding_fault, lines_of, open_text, too_large

type Numbered = tuple[int, dict[str, Any]]

_DECODER = json.JSONDecoder(strict=False)
_MARK = re.compile(r"[^\s,]")
_WINDOW = 1 << 20


class Exact(str):
    """A number that its file stored as a number, so that its point is surely a decimal point."""

    __slots__ = ()


def as_text(value: object) -> str:
    """A typed value as a cell would have it: `8.0` is `8`, and a list has ` | ` between items."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if not math.isfinite(value):
            return ""
        case float() if not value.is_integer():
            return Exact(f"{Decimal(f'{value:.15g}'):f}")
        case int() | float():
            return Exact(int(value))
        case Decimal():
            return Exact(f"{value.normalize():f}")
        case datetime.datetime() if value.time() == datetime.time.min:
            return value.date().isoformat()
        case list() | tuple():
            return " | ".join(filter(None, map(as_text, value)))
        case bytes():
            return value.decode("utf-8")
    return str(value)


def flatten(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """The fields of nested objects, under names such as `meta.date`."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 8:
            flat |= flatten(value, f"{prefix}{name}.")
        else:
            flat[f"{prefix}{name}"] = value
    return flat


def json_lines(
    path: Path, encoding: str, *, limit: int | None = None
) -> Iterator[Numbered | InputError]:
    """Each object with its line, or the fault that stands in its place."""
    with open_text(path, encoding, limit=limit) as stream:
        for number, line in enumerate(lines_of(stream, path), 1):
            place = f"{path}:{number}"
            # Files joined end to end keep their byte order marks.
            if not (line := line.lstrip("\ufeff").strip()):
                continue
            if fault := encoding_fault(line, encoding, place):
                yield fault
                continue
            try:
                record = _DECODER.decode(line.removesuffix(","))
            except (ValueError, RecursionError) as error:
                reason = error
                if isinstance(error, json.JSONDecodeError):
                    reason = ValueError(f"{error.msg.removesuffix(' at')} at column {error.colno}")
                remedy = "mend the line, so that it holds one whole object"
                yield InputError(f"the line is not JSON: {reason}", place, remedy)
            else:
                yield (number, record) if isinstance(record, dict) else _not_an_object(place)


def starts_an_array(path: Path, encoding: str) -> bool:
    with open_text(path, encoding) as stream:
        return re.match(r"\s*\[\s*\{", stream.read(1000)) is not None


def json_objects(
    path: Path, encoding: str, is_record_field: Callable[[str], bool], *, limit: int | None = None
) -> Iterator[Numbered | InputError]:
    """The objects of an array, of an array inside one object, or one after another, counted."""
    with open_text(path, encoding, limit=limit) as stream:
        records = (
            record
            for value, in_array in _Scanner(stream, path, encoding).values()
            for record in (not in_array and _wrapped(value, is_record_field)) or [value]
        )
        for count, record in enumerate(records, 1):
            place = f"{path}, record {count}"
            yield (count, record) if isinstance(record, dict) else _not_an_object(place)


def _wrapped(value: object, is_record_field: Callable[[str], bool]) -> list[Any]:
    """The records in an answer such as {"status": "ok", "articles": [...]}."""
    if not isinstance(value, dict) or any(map(is_record_field, fields := flatten(value))):
        return []
    arrays = [v for v in fields.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    return max(arrays, key=len, default=[])


def _not_an_object(place: str) -> InputError:
    remedy = 'write each record with named fields, as in {"id": "a1", "text": "..."}'
    return InputError("the record is not a JSON object", place, remedy)


class _Scanner:
    """Hands the standard decoder one value at a time, from a window that slides over the file.

    Streaming parsers refuse the NaN that Python writes for a gap, and know no line numbers.
    """

    def __init__(self, stream: IO[str], path: Path, encoding: str) -> None:
        self._stream, self._path, self._encoding = stream, path, encoding
        self._window, self._at, self._line = "", 0, 1

    def values(self) -> Iterator[tuple[object, bool]]:
        """Each value at the top of the file or in an array there, and whether it is in one."""
        in_array = False
        while mark := self._next_mark():
            if mark == "[]"[in_array]:
                in_array, self._at = not in_array, self._at + 1
            else:
                yield self._value(), in_array
        if in_array:
            raise self._fault("it ends inside its array", self._at)

    def _next_mark(self) -> str:
        while not (found := _MARK.search(self._window, self._at)):
            self._at = len(self._window)
            if not self._slide():
                return ""
        self._at = found.start()
        return found[0]

    def _value(self) -> object:
        while True:
            try:
                value, self._at = _DECODER.raw_decode(self._window, self._at)
            except json.JSONDecodeError as error:
                fault = self._fault(error.msg.removesuffix(" starting at"), error.pos)
                at_the_edge = error.pos > len(self._window) - 20 or "Unterminated" in error.msg
                if not (at_the_edge and self._slide()):
                    raise fault from None
            except (ValueError, RecursionError) as error:
                raise self._fault(str(error), self._at) from None
            else:
                return value

    def _slide(self) -> bool:
        """Drops what has been decoded and reads on. False at the end of the file."""
        self._line += self._window.count("\n", 0, self._at)
        self._window, self._at = self._window[self._at :], 0
        room = limits.RECORD_CHARACTERS - len(self._window)
        if room <= 0:
            raise too_large("the record", limits.RECORD_CHARACTERS, "characters", self._place(0))
        more = self._stream.read(min(room, max(_WINDOW, len(self._window))))
        if fault := encoding_fault(more, self._encoding, self._path):
            raise fault
        self._window += more
        return bool(more)

    def _place(self, at: int) -> str:
        line = self._line + self._window.count("\n", 0, at)
        return f"{self._path}:{line}"

    def _fault(self, reason: str, at: int) -> InputError:
        remedy = "mend it, or export it again"
        return InputError(f"the file is not JSON: {reason}", self._place(at), remedy)
