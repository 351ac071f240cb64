"""SQLite files that several runs can share, and that are rebuilt when damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from ietool.errors import InputError

BUSY_SECONDS = 3600
"""Another run may hold the database for as long as it takes to index a corpus."""

_REMEDIES = {
    sqlite3.SQLITE_FULL: "free some disk space, or choose another folder with --cache",
    sqlite3.SQLITE_IOERR: "check that the disk has room, or choose another folder with --cache",
    sqlite3.SQLITE_CANTOPEN: "choose a folder that you can write to with --cache",
    sqlite3.SQLITE_READONLY: "choose a folder that you can write to with --cache",
    sqlite3.SQLITE_BUSY: "wait for the other run to end, or choose another folder with --cache",
}


def connect(path: Path) -> sqlite3.Connection:
    """Opens or creates a database. Only for data that can be made again: damage empties it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        remedy = _REMEDIES[sqlite3.SQLITE_CANTOPEN]
        raise InputError(error.strerror or str(error), path.parent, remedy) from error
    # SQLite does not wait its turn when two processes switch a new file to WAL at once.
    with FileLock(path.parent / ".lock"), explained(path):
        try:
            return _open(path)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        discard(path)
        return _open(path)


def is_damage(error: BaseException) -> bool:
    """If so, close the connection, `discard` the file and `connect` again."""
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def discard(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the faults that a user can mend, such as a full disk, into InputErrors."""
    try:
        yield
    except sqlite3.Error as error:
        if remedy := _REMEDIES.get(_code(error)):
            raise InputError(str(error), path, remedy) from error
        raise


def _open(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
    try:
        if not connection.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
            connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _code(error: BaseException) -> int:
    """The primary result code, which is the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
