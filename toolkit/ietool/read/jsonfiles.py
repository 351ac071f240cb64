"""Streams the objects of JSON Lines and JSON files, and spells their values as text."""

from __future__ import annotations

import datetime
import json
import math
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from ietool.errors import InputError
from ietool.read import limits
from ietool.read.files import encoding_fault, lines_of, open_text, too_large

Numbered = tuple[int, dict[str, Any]]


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
                record = json.loads(line, strict=False)
            except (ValueError, RecursionError) as error:
                reason = error
                if isinstance(error, json.JSONDecodeError):
                    reason = ValueError(f"{error.msg.removesuffix(' at')} at column {error.colno}")
                remedy = "mend the line, so that it holds one whole object"
                yield InputError(f"the line is not JSON: {reason}", place, remedy)
            else:
                yield (number, record) if isinstance(record, dict) else _not_an_object(place)


def json_objects(
    path: Path, encoding: str, is_record_field: Callable[[str], bool], *, limit: int | None = None
) -> Iterator[Numbered | InputError]:
    """The objects of an array, of an array inside one object, or one after another, counted."""
    import ijson

    count = 0
    options = {"multiple_values": True, "use_float": True, "buf_size": 1 << 20}
    try:
        with open_text(path, encoding, limit=limit) as stream:
            events = ijson.parse(_Feed(stream, path, encoding, metered=False), **options)
            prefix = _records_prefix(events, is_record_field)
        with open_text(path, encoding, limit=limit) as stream:
            feed = _Feed(stream, path, encoding)
            for count, record in enumerate(ijson.items(feed, prefix, **options), 1):
                feed.pending = 0
                place = f"{path}, record {count}"
                yield (count, record) if isinstance(record, dict) else _not_an_object(place)
    except ijson.JSONError as error:
        raise _locate(path, encoding, count, error) from None


def _records_prefix(events: Iterator[Any], is_record_field: Callable[[str], bool]) -> str:
    """Where the records are, in ijson's notation."""
    inner = ""
    for prefix, event, value in events:
        if not prefix and event == "start_array":
            return "item"
        if not prefix and event == "map_key" and is_record_field(value):
            return ""
        if not prefix and event == "end_map":
            break
        if event == "start_map" and prefix.endswith(".item"):
            inner = inner or prefix
    return inner


def _locate(path: Path, encoding: str, count: int, error: Exception) -> InputError:
    """The streaming parser knows no line numbers, so a small file is parsed again to get one."""
    place, reason = f"{path}, record {count + 1}", str(error).splitlines()[0]
    with open_text(path, encoding) as stream:
        text = stream.read(limits.RECORD_CHARACTERS // 8)
        whole = not stream.read(1)
    try:
        json.loads(text if whole else "0")
    except json.JSONDecodeError as found:
        if found.msg != "Extra data":
            place, reason = f"{path}:{found.lineno}", found.msg
    except (ValueError, RecursionError):
        pass
    return InputError(f"the file is not JSON: {reason}", place, "mend it, or export it again")


def _not_an_object(place: str) -> InputError:
    remedy = 'write each record with named fields, as in {"id": "a1", "text": "..."}'
    return InputError("the record is not a JSON object", place, remedy)


class _Feed:
    """Gives the parser UTF-8, and stops a record that never ends."""

    def __init__(self, stream: IO[str], path: Path, encoding: str, *, metered: bool = True) -> None:
        self._stream, self._path, self._encoding, self._metered = stream, path, encoding, metered
        self.pending = 0

    def read(self, size: int) -> bytes:
        text = self._stream.read(size)
        if self._metered or "," not in text:
            self.pending += len(text)
        if self.pending > limits.RECORD_CHARACTERS:
            raise too_large("a record", limits.RECORD_CHARACTERS, "characters", self._path)
        if fault := encoding_fault(text, self._encoding, self._path):
            raise fault
        return text.encode("utf-8")
