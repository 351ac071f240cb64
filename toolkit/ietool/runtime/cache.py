"""Finished work, kept under the digest of everything that it depended on."""

import hashlib
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePath
from typing import Any, Self

import msgspec

from ietool.runtime import database

type State = dict[str, Any]
"""What has been learned. Each value is a NumPy array, or something that JSON can hold."""

type Memo = Callable[[str, Callable[[], State]], State]
"""`memo(key, work)` is `work()`, perhaps from the cache. The key must cover all that it reads."""

DEFAULT_FOLDER = Path(".ietool/cache")
LIMIT = 8 * 2**30
"""Bytes of values kept when a cache is closed. The least recently used go first."""
INDEX = "index"
"""The subfolder of corpus indexes, which is shown and cleared as a stage."""

_SHIPPED = (".py", ".npz", ".toml", ".html", ".css", ".js")
"""The kinds of file in our packages that can change a result."""

# The time of use has a table of its own, because SQLite rewrites a whole row to update it.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, stage TEXT, key TEXT, size INTEGER, used REAL, UNIQUE (stage, key));
CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, checksum INTEGER, value BLOB);
CREATE TRIGGER IF NOT EXISTS forget AFTER DELETE ON entries
    BEGIN DELETE FROM contents WHERE id = old.id; END;
"""


def digest(*parts: object) -> str:
    """128 bits that depend on the parts' contents alone, not on the order of dicts or sets."""
    hashed = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            kind, data = b"s", part.encode(errors="surrogatepass")
        elif isinstance(part, bytes):
            kind, data = b"b", part
        else:
            kind, data = b"m", msgspec.msgpack.encode(part, enc_hook=_plain, order="deterministic")
        hashed.update(b"%b%d:" % (kind, len(data)))
        hashed.update(data)
    return hashed.hexdigest()[:32]


def _plain(value: Any) -> object:
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    view = memoryview(value)
    return view.format, view.shape, view.tobytes()


@cache
def code_version() -> str:
    """Changes with any edit to the toolkit or the language, and with any plugin's version."""
    import ielang
    import ietool
    from ietool import plugins

    roots = [Path(root) for package in (ielang, ietool) for root in package.__path__]
    files = (file for root in roots for file in sorted(root.rglob("*")) if file.suffix in _SHIPPED)
    return digest(*map(Path.read_bytes, files), plugins.versions())


@dataclass(frozen=True)
class Usage:
    stage: str
    entries: int
    bytes: int


class Cache:
    """Safe to share between threads and between runs. Whatever is damaged is a miss."""

    def __init__(self, folder: Path, *, limit: int = LIMIT) -> None:
        self.folder = folder
        self._limit = limit
        self._path = folder / "stages-1.sqlite"
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._grown = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if self._grown and kind is None:
                self._trim()
        finally:
            self._close()

    def get(self, stage: str, key: str) -> bytes | None:
        return self.get_many(stage, [key]).get(key)

    def put(self, stage: str, key: str, value: bytes) -> None:
        self.put_many(stage, {key: value})

    def get_many(self, stage: str, keys: Iterable[str]) -> dict[str, bytes]:
        wanted = list(keys)

        def read(connection: sqlite3.Connection) -> dict[str, bytes]:
            query = """SELECT id, checksum, CAST(value AS BLOB)
                FROM entries JOIN contents USING (id) WHERE stage = ? AND key = ?"""
            found, used = {}, []
            for key in wanted:
                for row, checksum, value in connection.execute(query, (stage, key)).fetchall():
                    if value is not None and checksum == _checksum(key, value):
                        found[key] = value
                        used.append((time.time(), row))
            connection.executemany("UPDATE entries SET used = ? WHERE id = ?", used)
            return found

        return self._transact(read)

    def put_many(self, stage: str, values: Mapping[str, bytes]) -> None:
        def write(connection: sqlite3.Connection) -> None:
            for key, value in values.items():
                connection.execute("DELETE FROM entries WHERE stage = ? AND key = ?", (stage, key))
                entry = (stage, key, len(value), time.time())
                row = connection.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?)", entry)
                content = (row.lastrowid, _checksum(key, value), value)
                connection.execute("INSERT OR REPLACE INTO contents VALUES (?, ?, ?)", content)
                self._grown = True

        self._transact(write)

    def summary(self) -> list[Usage]:
        query = "SELECT stage, count(*), sum(size) FROM entries GROUP BY stage ORDER BY stage"
        rows = self._transact(lambda c: c.execute(query).fetchall()) if self._path.exists() else []
        if indexes := self._indexes():
            rows.append((INDEX, len(indexes), sum(path.stat().st_size for path in indexes)))
        return [Usage(*row) for row in rows]

    def clear(self, stage: str | None = None) -> None:
        """Empties one stage, or all. Other files in the folder are left alone."""
        if self._path.exists():
            self._delete("DELETE FROM entries WHERE stage = coalesce(?, stage)", stage)
        if stage in (None, INDEX):
            for path in self._indexes():
                database.discard(path)

    def _indexes(self) -> list[Path]:
        """An index is named by a digest, which tells it from a database of the user's."""
        return sorted((self.folder / INDEX).glob("*" + "[0-9a-f]" * 16 + "*.sqlite"))

    def _trim(self) -> None:
        self._delete(
            """DELETE FROM entries WHERE id IN (SELECT id FROM (
                SELECT id, sum(size) OVER (ORDER BY used DESC, id DESC) AS kept FROM entries
            ) WHERE kept > ?)""",
            self._limit,
        )

    def _delete(self, statement: str, parameter: object) -> None:
        def delete(connection: sqlite3.Connection) -> None:
            if connection.execute(statement, (parameter,)).rowcount:
                connection.executescript("PRAGMA incremental_vacuum")

        self._transact(delete)

    def _transact[T](self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._lock, database.explained(self._path):
            try:
                return self._attempt(work)
            except sqlite3.DatabaseError as error:
                if not database.is_damage(error):
                    raise
            self._close()
            database.discard(self._path)
            return self._attempt(work)

    def _attempt[T](self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._connection is None:
            self._connection = database.connect(self._path)
            self._connection.executescript(_SCHEMA)
        with self._connection:
            return work(self._connection)

    def _close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))
