"""The saved model: versioned JSON and NPZ. Loading one runs no code."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from ielang.plan import Plan
from ietool.errors import InputError
from ietool.runtime.cache import digest
from ietool.runtime.stored import read_versioned
from ietool.text import spacy_model

FORMAT = 2
_HEAD, _ARRAYS = "model.json", "arrays.npz"

type States = dict[str, dict[str, Any]]
"""What each part of an extractor has learned: arrays, and values that JSON can hold."""


@dataclass(frozen=True)
class Saved:
    """The bytes of a model's two files."""

    head: bytes
    arrays: bytes

    @property
    def plan(self) -> Plan:
        return msgspec.json.decode(self.head, type=_Head).plan


class _Head(msgspec.Struct):
    format: int
    spacy_model: str
    arrays: str
    """The digest of the other file."""
    plan: Plan
    known: dict[str, dict[str, int]]
    states: States


def portable(plan: Plan) -> Plan:
    """The plan without the paths of its training data, since a model may be passed on."""
    events, corpus = replace(plan.events, path=None), replace(plan.corpus, paths=())
    return replace(plan, events=events, corpus=corpus, corrections=None, examples=())


def pack(plan: Plan, known: Mapping[str, Mapping[str, int]], states: States) -> Saved:
    import numpy as np

    arrays = {}
    plain: States = {part: {} for part in states}
    for part, state in states.items():
        for name, value in state.items():
            if isinstance(value, np.ndarray):
                arrays[f"{part}/{name}"] = value
            else:
                plain[part][name] = value
    packed, names = pack_arrays(arrays), {slot: dict(rows) for slot, rows in known.items()}
    head = _Head(FORMAT, spacy_model.identity(), digest(packed), portable(plan), names, plain)
    return Saved(msgspec.json.encode(head), packed)


def unpack(saved: Saved) -> tuple[Plan, dict[str, dict[str, int]], States]:
    head = msgspec.json.decode(saved.head, type=_Head)
    for path, array in unpack_arrays(saved.arrays).items():
        part, _, name = path.partition("/")
        head.states[part][name] = array
    return head.plan, head.known, head.states


def with_states(saved: Saved, more: States) -> Saved:
    plan, known, states = unpack(saved)
    return pack(plan, known, states | more)


def pack_arrays(arrays: Mapping[str, Any]) -> bytes:
    """An NPZ file without the time stamps that `numpy.savez` would put in."""
    import numpy as np

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(arrays):
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as file:
                np.save(file, arrays[name], allow_pickle=False)
    return buffer.getvalue()


def unpack_arrays(data: bytes) -> dict[str, Any]:
    import numpy as np

    return dict(np.load(io.BytesIO(data), allow_pickle=False))


def write(saved: Saved, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _HEAD).write_bytes(saved.head)
    (folder / _ARRAYS).write_bytes(saved.arrays)


def read(folder: Path) -> Saved:
    """`folder` is a model's own, or a folder of results that holds one."""
    if (folder / "model" / _HEAD).exists():
        folder /= "model"
    if not ((folder / _HEAD).exists() and (folder / _ARRAYS).exists()):
        raise InputError("there is no saved model here", folder, "give the `model` folder of a run")
    saved = Saved((folder / _HEAD).read_bytes(), (folder / _ARRAYS).read_bytes())
    again = "copy the model again, or make a new one with `ietool run`"
    head = read_versioned(folder / _HEAD, _Head, newest=FORMAT, what="the model", again=again)
    if head.arrays != digest(saved.arrays):
        raise InputError("the model is damaged: its checksum is wrong", folder / _ARRAYS, again)
    spacy_model.require(head.spacy_model, "the model", folder)
    return saved
