"""Choosing names for a run's files, so that none takes the place of a file of the user's."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ielang.plan import Plan
from ietool.report.manifest import MODEL, REVIEW, Written
from ietool.runtime.stored import checksum


@dataclass(frozen=True)
class Placement:
    files: dict[str, Written]
    superseded: frozenset[str]
    """The earlier run's files that may go."""
    notes: tuple[str, ...]


def place(staging: Path, folder: Path, earlier: dict[str, Written], plan: Plan) -> Placement:
    """Renames each file in `staging` whose usual name is not ours to take in `folder`."""
    inputs = [Path(p) for p in (plan.corrections, plan.events.path, *plan.corpus.paths) if p]
    superseded = {
        written.name
        for written in earlier.values()
        if written.unchanged(folder) and not _among(folder / written.name, inputs)
    }
    files, notes = {}, []
    for path in sorted(staging.iterdir()):
        content = checksum(path)
        for name in _names(path):
            if Written(name, content).unchanged(folder):
                superseded.add(name)
            if name in superseded or not os.path.lexists(folder / name):
                break
            if path.name == REVIEW and not _among(folder / name, inputs):
                notes.append(
                    f"marks in {name} have no effect until the spec names it in `corrections`"
                )
        files[path.name] = Written(name, content)
        if name != path.name:
            path.rename(staging / name)
            why = _reason(folder / path.name, inputs)
            notes.append(f"{path.name} {why}, so it was left as it is; this run's is {name}")
    if MODEL in earlier and MODEL not in files:
        superseded.discard(earlier[MODEL].name)
        files[MODEL] = earlier[MODEL]
    return Placement(files, frozenset(superseded), tuple(notes))


def _names(path: Path) -> Iterator[str]:
    yield path.name
    yield f"{path.stem}.new{path.suffix}"
    yield from (f"{path.stem}.new-{number}{path.suffix}" for number in count(2))


def _among(path: Path, inputs: list[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in inputs)


def _reason(path: Path, inputs: list[Path]) -> str:
    return "is an input of this run" if _among(path, inputs) else "is yours or has your edits"
