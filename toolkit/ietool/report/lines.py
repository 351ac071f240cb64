"""JSON Lines files of filled events and documents, read without holding them in memory."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from ietool.errors import InputError
from ietool.records import Document
from ietool.results import Answer, FilledEvent


class _Identified(msgspec.Struct):
    id: str


def event_line(event: FilledEvent) -> bytes:
    record: dict[str, Any] = {
        "id": event.id,
        "documents": event.documents,
        "slots": {slot: list(map(_fields, answers)) for slot, answers in event.slots.items()},
    }
    rivals = {slot: list(map(_fields, found)) for slot, found in event.rivals.items() if found}
    optional = {"keys": event.keys, "rivals": rivals, "lost": event.lost}
    return msgspec.json.encode(record | {k: v for k, v in optional.items() if v}) + b"\n"


def document_line(document: Document) -> bytes:
    return msgspec.json.encode(document) + b"\n"


def _fields(answer: Answer) -> dict[str, Any]:
    fields = {
        "value": answer.value,
        "confidence": float(answer.confidence),
        "source": answer.source,
        "evidence": answer.evidence,
        "qualifier": answer.qualifier,
        "certainty": None if answer.certainty is None else float(answer.certainty),
        "link": answer.link,
        "rules": answer.rules or None,
    }
    return {name: value for name, value in fields.items() if value is not None}


def scratch_database(owner: object, schema: str) -> sqlite3.Connection:
    """A database that spills to a temporary file as it grows, and goes when its owner does."""
    database = sqlite3.connect("", check_same_thread=False)
    database.execute(schema)
    weakref.finalize(owner, database.close)
    return database


@contextmanager
def scratch_faults() -> Iterator[None]:
    """Explains a scratch database that has run out of room."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise
        remedy = "free some disk space, or set TMPDIR to a folder that has room"
        raise InputError(f"cannot write a temporary file ({error})", remedy=remedy) from None


class Lines[Record]:
    """One record a line. The first look-up by id indexes the file."""

    def __init__(self, path: Path, kind: type[Record]) -> None:
        self.path = path
        self._kind = kind

    def __iter__(self) -> Iterator[Record]:
        return (record for _, record in self._scan(self._kind))

    def ids(self) -> Iterator[str]:
        return (record.id for _, record in self._scan(_Identified))

    def __contains__(self, id: str) -> bool:
        return self._offset(id) is not None

    def find(self, ids: Iterable[str]) -> list[Record]:
        """The records with those ids that the file has."""
        records = []
        with self.path.open("rb") as file:
            for offset in map(self._offset, ids):
                if offset is not None:
                    file.seek(offset)
                    records.append(self._decode(file.readline(), self._kind, self.path))
        return records

    def _offset(self, id: str) -> int | None:
        query = "SELECT offset FROM lines WHERE id = ?"
        row = self._index.execute(query, (id.encode(errors="replace"),)).fetchone()
        return row[0] if row else None

    @cached_property
    def _index(self) -> sqlite3.Connection:
        index = scratch_database(self, "CREATE TABLE lines (id PRIMARY KEY, offset) WITHOUT ROWID")
        rows = ((record.id.encode(), offset) for offset, record in self._scan(_Identified))
        index.executemany("INSERT OR IGNORE INTO lines VALUES (?, ?)", rows)
        return index

    def _scan[Shape](self, shape: type[Shape]) -> Iterator[tuple[int, Shape]]:
        offset = 0
        with self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if line.strip():
                    yield offset, self._decode(line, shape, f"{self.path}:{number}")
                offset += len(line)

    @staticmethod
    def _decode[Shape](line: bytes, shape: type[Shape], place: object) -> Shape:
        try:
            return msgspec.json.decode(line, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            problem = f"this line of the results is damaged ({error})"
            raise InputError(problem, place, "run again to write the results afresh") from None
