"""What every stored format has: a version that is read first, and checksums."""

import hashlib
from pathlib import Path

import msgspec

from ietool.errors import InputError


class NewerFormat(InputError):
    """A later release wrote the file, so this one must neither guess at it nor replace it."""


class _Versioned(msgspec.Struct):
    format: int


def read_versioned[T](path: Path, shape: type[T], *, newest: int, what: str, again: str) -> T:
    """Reads a JSON file that has a `format`. `again` tells the user how to make a new one."""
    content = path.read_bytes()
    try:
        if (version := msgspec.json.decode(content, type=_Versioned).format) > newest:
            problem = f"{what} has format version {version}, and this release reads up to {newest}"
            raise NewerFormat(problem, path, "upgrade ietool, or use another folder")
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{what} is damaged: {error}", path, again) from None


def checksum(path: Path) -> str:
    """Of a file's bytes, or of the names and bytes of the files in a folder."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    files = sorted((p.relative_to(path).as_posix(), p) for p in path.rglob("*") if p.is_file())
    listing = "".join(f"{checksum(file)} {name}\n" for name, file in files)
    return hashlib.sha256(listing.encode(errors="replace")).hexdigest()
