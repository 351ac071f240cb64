"""The record of what a run wrote, by which later runs tell their own files from the user's."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ielang.plan import Plan
from ietool.errors import InputError
from ietool.results import Evaluation

FORMAT = 1
MANIFEST = "ietool-results.json"
MODEL = "model"
TABLE = "events.csv"
EVENTS = "events.jsonl"
DOCUMENTS = "documents.jsonl"
REVIEW = "review.csv"
CHANGES = "changes.csv"
REPORT = "report.html"


@dataclass(frozen=True)
class Written:
    name: str
    """The usual name, unless a file of the user's has it."""
    checksum: str

    def unchanged(self, folder: Path) -> bool:
        path = folder / self.name
        return path.exists() and checksum(path) == self.checksum


@dataclass(frozen=True)
class Manifest:
    format: int
    stamp: str
    events: int
    notes: tuple[str, ...]
    files: dict[str, Written]
    """By usual name."""
    plan: Plan
    evaluation: Evaluation | None

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_bytes(msgspec.json.encode(self) + b"\n")

    @staticmethod
    def read(folder: Path) -> Manifest:
        path = folder / MANIFEST
        if not path.is_file():
            remedy = "name the folder that `ietool run` or `ietool extract` wrote with --out"
            raise InputError("there are no results here", folder, remedy)
        content = path.read_bytes()
        try:
            if (version := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
                problem = f"these results have format {version}; this ietool reads up to {FORMAT}"
                raise NewerFormat(problem, path, "upgrade ietool, or use another results folder")
            return msgspec.json.decode(content, type=Manifest)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            problem = f"this is not a readable manifest of results ({error})"
            raise InputError(problem, path, "run again to write the results afresh") from None


class NewerFormat(InputError):
    """Results that a later release wrote, which this one must not replace."""


class _Versioned(msgspec.Struct):
    format: int


def checksum(path: Path) -> str:
    """Of a file's bytes, or of the names and bytes of the files in a folder."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    files = sorted((p.relative_to(path).as_posix(), p) for p in path.rglob("*") if p.is_file())
    listing = "".join(f"{checksum(file)} {name}\n" for name, file in files)
    return hashlib.sha256(listing.encode(errors="replace")).hexdigest()
