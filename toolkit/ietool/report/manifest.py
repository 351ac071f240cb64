"""The record of what a run wrote, by which later runs tell their own files from the user's."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from ielang.plan import Plan
from ietool.errors import InputError
from ietool.results import Evaluation
from ietool.runtime.stored import checksum, read_versioned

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
        again = "run again to write the results afresh"
        return read_versioned(path, Manifest, newest=FORMAT, what="the manifest", again=again)
