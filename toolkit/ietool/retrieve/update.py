"""Brings the index's database up to date with the corpus's files. The caller holds the lock."""

import hashlib
import sqlite3
import time
from collections import Counter
from pathlib import Path

import msgspec

from ielang.plan import CorpusSource
from ietool.errors import InputError
from ietool.read.corpus import CorpusFile, content_hash, reader_targets
from ietool.read.files import kind_of
from ietool.read.folders import list_files
from ietool.records import Document

FORMAT = 2
BATCH = 2000
"""Documents between commits, which is all the work that a killed build loses."""

# A document that comes twice with different fields has two rows, which share `id` and `content`.
# A number is never used again, so rows that the derived tables keep for a lost one join nothing.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS files (
    number INTEGER PRIMARY KEY, path BLOB UNIQUE, signature TEXT, skipped BLOB);
CREATE TABLE IF NOT EXISTS documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT, hash BLOB UNIQUE, id TEXT, content BLOB, day INTEGER);
CREATE INDEX IF NOT EXISTS documents_by_id ON documents (id, content);
CREATE TABLE IF NOT EXISTS bodies (number INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE IF NOT EXISTS places (
    file INTEGER, document INTEGER, place BLOB, PRIMARY KEY (file, document)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS fields (
    name TEXT, value TEXT, document INTEGER, PRIMARY KEY (name, value, document)) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    title, text, content='', columnsize=0, tokenize='ascii');
"""
_MOST_SKIPPED = 1000
_CLOCK_TICK_NS = 20_000_000
_GO_ON = "add { skip broken } after the corpus's path in the spec to go on without it"


def body_hash(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()[:16]


def fact(database: sqlite3.Connection, name: str) -> str:
    row = database.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else ""


def set_fact(database: sqlite3.Connection, name: str, value: object) -> None:
    database.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))


class Update:
    """One pass over the files. Afterwards `added` and `skipped` say what it did."""

    def __init__(self, database: sqlite3.Connection, source: CorpusSource) -> None:
        self._database, self._source = database, source
        self._uncommitted = 0
        self.added = 0
        self.skipped: list[str] = []

    def run(self) -> None:
        database = self._database
        database.executescript(_SCHEMA)
        rows = database.execute("SELECT path, number, signature, skipped FROM files")
        known = {path: rest for path, *rest in rows}
        try:
            for file in self._files():
                number, signature, skipped = known.pop(bytes(file.path), (None, None, None))
                now = _signature(file)
                if not now or now != signature:
                    skipped = self._read(file, number, now)
                self.skipped += msgspec.json.decode(skipped)
            for number, _, _ in known.values():
                self._forget(number)
            if not fact(database, "digest"):
                self._finish()
        except InputError:
            database.commit()  # What was read before the fault need not be indexed again.
            raise
        database.commit()

    def _files(self) -> list[CorpusFile]:
        """A folder's files of other kinds get a note. One that is named alone is a fault."""
        named = {Path(path).absolute() for path in self._source.paths}
        files, others = [], []
        for path, name in list_files(self._source.paths).items():
            if kind_of(path) in reader_targets() or path in named:
                files.append(CorpusFile(path, name, self._source))
            else:
                others.append(path)
        examples = {kind_of(path): path for path in reversed(others)}
        for kind, count in sorted(Counter(map(kind_of, others)).items()):
            more = f" and {count - 1:,} more" if count > 1 else ""
            self.skipped.append(f"{examples[kind]}{more}: there is no reader for `{kind}` files")
        return files

    def _read(self, file: CorpusFile, number: int | None, signature: str) -> bytes:
        self._forget(number)
        insert = "INSERT INTO files (path) VALUES (?)"
        number = self._database.execute(insert, (bytes(file.path),)).lastrowid
        skipped, faults = [], 0
        for found in file.documents():
            if not isinstance(found, InputError):
                self._store(*found, file=number)
            elif not self._source.skip_broken:
                remedy = f"{found.remedy}; or {_GO_ON}" if found.remedy else _GO_ON
                raise InputError(found.problem, found.place, remedy)
            elif (faults := faults + 1) <= _MOST_SKIPPED:
                skipped.append(f"{found.place}: {found.problem}")
        if faults > _MOST_SKIPPED:
            skipped.append(f"{file.path}: {faults - _MOST_SKIPPED:,} more broken records")
        notes = msgspec.json.encode([_encoded(note).decode() for note in skipped])
        self._database.execute(
            "UPDATE files SET signature = ?, skipped = ? WHERE number = ?",
            (signature, notes, number),
        )
        return notes

    def _forget(self, number: int | None) -> None:
        self._database.execute("DELETE FROM facts WHERE name = 'digest'")
        self._database.execute("DELETE FROM places WHERE file = ?", (number,))
        self._database.execute("DELETE FROM files WHERE number = ?", (number,))

    def _store(self, document: Document, place: str, *, file: int | None) -> None:
        execute = self._database.execute
        body = msgspec.msgpack.encode(document)
        key = body_hash(body)
        if row := execute("SELECT number FROM documents WHERE hash = ?", (key,)).fetchone():
            number = row[0]
        else:
            content = content_hash(document.text, document.title, document.date, document.url)
            day = document.date and document.date.toordinal()
            values = (key, document.id, content, day)
            number = execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?)", values).lastrowid
            execute("INSERT INTO bodies VALUES (?, ?)", (number, body))
            self.added += 1
        execute("INSERT OR IGNORE INTO places VALUES (?, ?, ?)", (file, number, _encoded(place)))
        self._uncommitted += 1
        if self._uncommitted >= BATCH:
            self._database.commit()
            self._uncommitted = 0

    def _finish(self) -> None:
        """Drops the documents that no file holds any more, checks the ids and takes the digest."""
        execute = self._database.execute
        lost = "SELECT number FROM documents EXCEPT SELECT document FROM places"
        execute(f"DELETE FROM bodies WHERE number IN ({lost})")
        execute(f"DELETE FROM documents WHERE number IN ({lost})")
        clashes = "SELECT id FROM documents GROUP BY id HAVING min(content) < max(content)"
        if clash := execute(clashes).fetchone():
            self._refuse_clash(clash[0])
        size = execute("SELECT count(DISTINCT id) FROM documents").fetchone()[0]
        if not size:
            remedy = f"see {self.skipped[0]}" if self.skipped else "check the path"
            raise InputError("the corpus has no documents", self._source.paths[0], remedy)
        digest = hashlib.sha256()
        for (key,) in execute("SELECT hash FROM documents ORDER BY hash"):
            digest.update(key)
        set_fact(self._database, "size", size)
        set_fact(self._database, "digest", digest.hexdigest())

    def _refuse_clash(self, name: str) -> None:
        rows = self._database.execute(
            "SELECT min(place) FROM documents JOIN places ON document = number WHERE id = ? "
            "GROUP BY content ORDER BY min(number)",
            (name,),
        )
        first, second, *_ = (place.decode() for (place,) in rows)
        raise InputError(
            f"the id `{name}` is also that of a different document, at {first}",
            second,
            "give each document an id of its own, or remove the ids",
        )


def _signature(file: CorpusFile) -> str:
    """What changes when a file does. The change time, unlike the other, cannot be set back."""
    try:
        stat = file.path.stat()
    except OSError:
        return ""
    if 0 <= time.time_ns() - stat.st_ctime_ns < _CLOCK_TICK_NS:
        return ""  # A second edit this soon might get the same time.
    return ascii((file.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino))


def _encoded(text: str) -> bytes:
    """A file's name need not be valid UTF-8."""
    return text.encode("utf-8", "replace")
