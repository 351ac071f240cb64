"""A trained component's folder: its own files, and a manifest that vouches for them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import cast

import msgspec

from ietool.components.protocol import Component, kind_named
from ietool.errors import InputError
from ietool.runtime.atomic import atomic_folder
from ietool.runtime.stored import checksum, read_versioned
from ietool.text import spacy_model

FORMAT = 2
_MANIFEST = "component.json"
_AGAIN = "copy the folder again, or make a new one with `ietool component train`"


@dataclass(frozen=True)
class Manifest:
    format: int
    kind: str
    spacy_model: str
    files: dict[str, str]
    """Each file's SHA-256."""


def replaceable(folder: Path) -> set[str]:
    """The entries that a new component may replace: only those of an earlier one."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, not a folder", folder, "choose another name")
    if (folder / _MANIFEST).exists():
        return {_MANIFEST, *(name.partition("/")[0] for name in read_manifest(folder).files)}
    return set()


def save_component(kind: str, component: Component, folder: Path) -> None:
    with atomic_folder(folder, owned=replaceable(folder)) as draft:
        component.save(draft)
        files = sorted(file for file in draft.rglob("*") if file.is_file())
        sums = {file.relative_to(draft).as_posix(): checksum(file) for file in files}
        manifest = Manifest(FORMAT, kind, spacy_model.identity(), sums)
        (draft / _MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))


def read_manifest(folder: Path) -> Manifest:
    if not (path := folder / _MANIFEST).is_file():
        remedy = "give the folder that `ietool component train` wrote"
        raise InputError("there is no trained component here", folder, remedy)
    again = f"delete this file, then {_AGAIN}"
    return read_versioned(path, Manifest, newest=FORMAT, what="the component", again=again)


def load_component(folder: Path | str, *kinds: str) -> Component:
    """With `kinds`, a component of any other kind is refused."""
    return kind_named(checked_manifest(Path(folder), *kinds).kind).load(Path(folder))


def shared_component[T](folder: Path | str, *kinds: str, load: Callable[[Path], T]) -> T:
    """Read from disk once a process, and again if it has been retrained."""
    path = Path(folder).resolve()
    return cast(T, _remembered(path, kinds, load, repr(read_manifest(path))))


@lru_cache(8)
def _remembered(
    folder: Path, kinds: tuple[str, ...], load: Callable[[Path], object], _: str
) -> object:
    checked_manifest(folder, *kinds)
    return load(folder)


def checked_manifest(folder: Path, *kinds: str) -> Manifest:
    manifest = read_manifest(folder)
    if kinds and manifest.kind not in kinds:
        problem = f"this is a `{manifest.kind}` component"
        raise InputError(problem, folder, f"train one with `ietool component train {kinds[0]}`")
    for name, written in manifest.files.items():
        if not (folder / name).is_file() or checksum(folder / name) != written:
            raise InputError("the component's file is missing or damaged", folder / name, _AGAIN)
    spacy_model.require(manifest.spacy_model, "the component", folder)
    return manifest
