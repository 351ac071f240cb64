"""The corpus as an SQLite index: documents by id, by a field's value and by phrase."""

import datetime
import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from ielang.plan import CorpusSource
from ietool import plugins
from ietool.errors import InputError
from ietool.read.corpus import field_values
from ietool.read.headers import column_key
from ietool.records import Document
from ietool.retrieve.phrases import Haystack, full_text_query, readable, searchable
from ietool.retrieve.update import BATCH, FORMAT, Update, body_hash, fact, set_fact
from ietool.runtime.database import connect, discard, explained

_DECODER = msgspec.msgpack.Decoder(Document)
_BODIES = "SELECT number, hash, body FROM documents LEFT JOIN bodies USING (number)"


class _DamageError(Exception):
    """A stored document is not what was stored, though SQLite found nothing amiss."""


class Index:
    """It reads from a snapshot, so another run that shares the cache cannot change what it sees."""

    digest: str
    """Of the documents' content, whatever their order and files."""
    added: int
    """How many documents were new to the index when it was opened."""
    skipped: tuple[str, ...]
    """The places that were passed over, each with its reason."""

    def __init__(self, path: Path, source: CorpusSource) -> None:
        self._path, self._source = path, source
        self._database = connect(path)
        self._lock = FileLock(path.with_suffix(".lock"))
        self._derived: set[str] = set()
        self._size = 0
        self.digest, self.added, self.skipped = "", 0, ()

    @classmethod
    @contextmanager
    def open(cls, cache_folder: Path, source: CorpusSource) -> Iterator[Index]:
        """Brings the index up to date, reading only the files that have changed."""
        # A corpus that gains a path keeps its index, so only the first path is in its name.
        first = [ascii(Path(path).absolute()) for path in source.paths[:1]]
        identity = (FORMAT, first, replace(source, paths=()), plugins.versions())
        name = hashlib.sha256(msgspec.json.encode(identity, order="sorted")).hexdigest()[:20]
        index = cls(Path(cache_folder) / "index" / f"{name}.sqlite", source)
        try:
            index._mending(index._update)
            yield index
        finally:
            index._database.close()

    def __len__(self) -> int:
        return self._size

    def __contains__(self, name: str) -> bool:
        return bool(self._rows("SELECT 1 FROM documents WHERE id = ?", name))

    def documents(self, ids: Iterable[str]) -> list[Document]:
        """In the order given. An id that the corpus does not have is a `KeyError`."""
        return [self._document(name) for name in ids]

    def ids(self) -> Iterator[str]:
        """In order."""
        last = ""
        page = f"SELECT DISTINCT id FROM documents WHERE id > ? ORDER BY id LIMIT {BATCH}"
        while rows := self._rows(page, last):
            yield from (name for (name,) in rows)
            last = rows[-1][0]

    def stream(self) -> Iterator[Document]:
        """Every document, in the order of their ids."""
        return map(self._document, self.ids())

    def search(self, phrase: str) -> list[str]:
        """The ids of the documents that have the phrase in their title or text, in order."""
        found = map(self._document, sorted(self.candidates(phrase)))
        return [d.id for d in found if Haystack(d.title, d.text).has(phrase)]

    def candidates(self, phrase: str) -> dict[str, datetime.date | None]:
        """The ids and dates of the documents with the phrase's words in a row, hits or not."""
        if not (query := full_text_query(phrase)):
            return {}

        def add(number: int, document: Document) -> None:
            row = (number, *(searchable(readable(t)) for t in (document.title, document.text)))
            self._database.execute("INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)", row)

        sql = "SELECT id, day FROM words JOIN documents ON number = words.rowid WHERE words MATCH ?"
        rows = self._derived_rows("words", add, sql, query)
        return {name: datetime.date.fromordinal(day) if day else None for name, day in rows}

    def having(self, field: str, value: str | None = None) -> list[str]:
        """The ids of the documents whose field has the value. With no value, one that has any."""
        key = column_key(field)

        def add(number: int, document: Document) -> None:
            rows = [(key, value, number) for value in field_values(document, field, self._source)]
            self._database.executemany("INSERT OR IGNORE INTO fields VALUES (?, ?, ?)", rows)

        sql = "SELECT id FROM fields JOIN documents ON number = document WHERE name = ?"
        tail, values = (" LIMIT 1", ()) if value is None else (" AND value = ?", (value,))
        rows = self._derived_rows(f"field {key}", add, sql + tail, key, *values)
        return sorted({name for (name,) in rows})

    def _document(self, name: str) -> Document:
        def load() -> list[Document]:
            rows = self._database.execute(f"{_BODIES} WHERE id = ? ORDER BY hash", (name,))
            return [_decoded(key, body) for _, key, body in rows]

        if not (copies := self._mending(load)):
            raise KeyError(name)
        return copies[0] if len(copies) == 1 else _merged(copies)

    def _rows(self, sql: str, *parameters: object) -> list[Any]:
        return self._mending(lambda: self._database.execute(sql, parameters).fetchall())

    def _derived_rows(
        self, name: str, add: Callable[[int, Document], None], sql: str, *parameters: object
    ) -> list[Any]:
        """Queries a table that is filled on first use, with only the documents that it lacks."""

        def query() -> list[Any]:
            if name not in self._derived:
                self._update(lambda: self._derive(name, add))
                self._derived.add(name)
            return self._database.execute(sql, parameters).fetchall()

        return self._mending(query)

    def _derive(self, name: str, add: Callable[[int, Document], None]) -> None:
        database = self._database
        page = f"{_BODIES} WHERE number > ? ORDER BY number LIMIT {BATCH}"
        while True:
            last = 0
            for last, key, body in database.execute(page, (int(fact(database, name) or 0),)):
                add(last, _decoded(key, body))
            if not last:
                return
            set_fact(database, name, last)
            database.commit()

    def _update(self, then: Callable[[], None] = lambda: None) -> None:
        """Leaves the snapshot, writes under the lock, and takes a new one of the same corpus."""
        database = self._database
        database.rollback()
        with self._lock:
            if not (self.digest and self._is_current()):
                update = Update(database, self._source)
                update.run()
                if not self.digest:
                    self.digest, self._size = fact(database, "digest"), int(fact(database, "size"))
                    self.added, self.skipped = update.added, tuple(update.skipped)
                elif not self._is_current():
                    problem = "the corpus changed while it was being read"
                    raise InputError(problem, self._source.paths[0], "run the command again")
                self._derived.clear()
            then()
            database.execute("BEGIN")
            self._is_current()  # A snapshot starts at its first read.

    def _is_current(self) -> bool:
        has_facts = self._database.execute("PRAGMA table_info(facts)").fetchall()
        return bool(has_facts) and fact(self._database, "digest") == self.digest

    def _mending[T](self, action: Callable[[], T]) -> T:
        """Does something, and if the database proves damaged, does it again on a new one."""
        # Damage shows in many ways, so any fault that is not the user's earns one fresh start.
        with (
            suppress(sqlite3.DatabaseError, msgspec.DecodeError, _DamageError),
            explained(self._path),
        ):
            return action()
        with explained(self._path):
            with self._lock:
                self._database.close()
                discard(self._path)
                self._database = connect(self._path)
                self._update()
            return action()


def _decoded(key: bytes, body: object) -> Document:
    if not isinstance(body, bytes) or body_hash(body) != key:
        raise _DamageError
    return _DECODER.decode(body)


def _merged(copies: list[Document]) -> Document:
    """One document from records that differ only in their other fields."""
    values: dict[str, set[str]] = {}
    for copy in copies:
        for name, value in copy.fields.items():
            values.setdefault(name, set()).update(value.split(" | "))
    return replace(copies[0], fields={n: " | ".join(sorted(v)) for n, v in sorted(values.items())})
