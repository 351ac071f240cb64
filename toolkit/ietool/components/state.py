"""What a component has learned, as JSON and NPZ files in its folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ietool.store import pack_arrays, unpack_arrays


def save_state(folder: Path, state: Mapping[str, Any], *, name: str = "state") -> None:
    """Each value is an array, or something that JSON can hold."""
    arrays = {key: value for key, value in state.items() if isinstance(value, np.ndarray)}
    plain = {key: value for key, value in state.items() if key not in arrays}
    (folder / f"{name}.json").write_text(json.dumps(plain), encoding="utf-8")
    (folder / f"{name}.npz").write_bytes(pack_arrays(arrays))


def load_state(folder: Path, *, name: str = "state") -> dict[str, Any]:
    plain: dict[str, Any] = json.loads((folder / f"{name}.json").read_bytes())
    return plain | unpack_arrays((folder / f"{name}.npz").read_bytes())
