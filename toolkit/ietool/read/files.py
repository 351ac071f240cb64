"""Opens a user's file, compressed or not, and words whatever goes wrong with its bytes."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ietool.errors import InputError
from ietool.read import limits

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_UNDECODED = re.compile("[\udc80-\udcff]|\0.\0.\0", re.DOTALL)
"""A byte that could not be decoded, or the look of UTF-16 when it is read a byte at a time."""


def kind_of(path: Path) -> str:
    """The ending that says what a file holds: `.jsonl` for `News.JSONL.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path).suffix.lower()


def too_large(what: str, limit: int, unit: str, place: object) -> InputError:
    problem = f"{what} is over the limit of {limit:,} {unit}"
    return InputError(problem, place, "check that it is the right file, or split it")


def check_expansion(path: Path, size: int, what: str = "the decompressed file") -> None:
    if size > limits.EXPANDED_BYTES:
        limit = max(limits.EXPANDED_BYTES, limits.EXPANSION * path.stat().st_size)
        if size > limit:
            raise too_large(what, limit, "bytes", path)


@contextmanager
def open_bytes(path: Path, *, limit: int | None = None) -> Iterator[IO[bytes]]:
    """The file's content, decompressed as it is read. `limit` caps it, in bytes."""
    try:
        with _DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield io.BufferedReader(_Metered(stream, path, limit), 1 << 16)
    except FileNotFoundError:
        raise InputError("there is no such file", path, "check the path") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None)
        remedy = "check the path" if reason else "it is damaged or cut short: get a new copy"
        raise InputError(f"cannot read the file: {reason or error}", path, remedy) from None


@contextmanager
def open_text(path: Path, encoding: str, *, limit: int | None = None) -> Iterator[IO[str]]:
    """The text without its byte order mark, and with its line ends as they are.

    Bytes that are not in the encoding stay in it, for `encoding_fault` to find with their line.
    """
    codec = "utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding
    with open_bytes(path, limit=limit) as stream:
        try:
            text = io.TextIOWrapper(stream, codec, errors="surrogateescape", newline="")
        except LookupError:
            problem = f"`{encoding}` is not an encoding"
            raise InputError(problem, path, "try utf-8, cp1252 or utf-16") from None
        try:
            yield text
        except UnicodeError:
            raise _not_encoded(encoding, path) from None


def read_text(path: Path, encoding: str) -> str:
    """A file that is one record."""
    with open_text(path, encoding) as stream:
        text = stream.read(limits.RECORD_CHARACTERS + 1)
    if len(text) > limits.RECORD_CHARACTERS:
        raise too_large("the file", limits.RECORD_CHARACTERS, "characters", path)
    if found := _UNDECODED.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise _not_encoded(encoding, f"{path}:{line}")
    return text


def lines_of(stream: IO[str], path: Path) -> Iterator[str]:
    limit, last_filled = limits.RECORD_CHARACTERS, 0
    for number, line in enumerate(iter(lambda: stream.readline(limit + 1), ""), 1):
        if len(line) > limit:
            raise too_large("the line", limit, "characters", f"{path}:{number}")
        if not line.isspace():
            last_filled = number
        elif number - last_filled > limits.EMPTY_LINES:
            raise too_large("a run of empty lines", limits.EMPTY_LINES, "lines", f"{path}:{number}")
        yield line


def encoding_fault(text: str, encoding: str, place: object) -> InputError | None:
    """The error to report, if some of what `open_text` gave was not in the encoding."""
    suspect = "\0" in text or not text.isascii()
    return _not_encoded(encoding, place) if suspect and _UNDECODED.search(text) else None


def _not_encoded(encoding: str, place: object) -> InputError:
    return InputError(
        f"this is not {encoding.upper()} text",
        place,
        'save it as UTF-8, or name its encoding after its path in the spec: { encoding "cp1252" } '
        'for most Windows files, { encoding "utf-16" } for "Unicode text"',
    )


class _Metered(io.RawIOBase):
    """Counts what a stream gives, and refuses to go on past the limits."""

    def __init__(self, stream: io.BufferedIOBase, path: Path, limit: int | None) -> None:
        self._stream, self._path, self._limit, self._size = stream, path, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto1(buffer)
        self._size += count
        if self._limit and self._size > self._limit:
            raise too_large("the file's content", self._limit, "bytes", self._path)
        check_expansion(self._path, self._size)
        return count
