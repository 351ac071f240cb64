"""A trained component's folder: its own files, and a manifest that vouches for them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

import msgspec

from ietool.components.protocol import Component, kind_named
from ietool.errors import InputError
from ietool.runtime.atomic import atomic_folder
from ietool.text import spacy_model

T = TypeVar("T")

FORMAT = 1
_MANIFEST = "component.json"
_AGAIN = "copy the folder again, or make a new one with `ietool component train`"


class _Version(msgspec.Struct):
    format: int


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
        sums = {file.relative_to(draft).as_posix(): _checksum(file) for file in files}
        manifest = Manifest(FORMAT, kind, spacy_model.identity(), sums)
        (draft / _MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))


def read_manifest(folder: Path) -> Manifest:
    if not (path := folder / _MANIFEST).is_file():
        remedy = "give the folder that `ietool component train` wrote"
        raise InputError("there is no trained component here", folder, remedy)
    try:
        if (version := msgspec.json.decode(path.read_bytes(), type=_Version).format) > FORMAT:
            problem = f"the component has format version {version}, and this release reads {FORMAT}"
            raise InputError(problem, path, "upgrade ietool, or train the component again")
        return msgspec.json.decode(path.read_bytes(), type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        remedy = f"delete this file, then {_AGAIN}"
        raise InputError(f"the component is damaged: {error}", path, remedy) from None


def load_component(folder: Path | str, *kinds: str) -> Component:
    """With `kinds`, a component of any other kind is refused."""
    return kind_named(checked_manifest(Path(folder), *kinds).kind).load(Path(folder))


def shared_component(folder: Path | str, *kinds: str, load: Callable[[Path], T]) -> T:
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
    for name, checksum in manifest.files.items():
        if not (folder / name).is_file() or _checksum(folder / name) != checksum:
            raise InputError("the component's file is missing or damaged", folder / name, _AGAIN)
    if manifest.spacy_model != spacy_model.identity():
        raise InputError(
            f"the component was trained with {manifest.spacy_model}, not {spacy_model.identity()}",
            folder,
            f"set {spacy_model.SETTING} to that spaCy model, or train again",
        )
    return manifest


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
