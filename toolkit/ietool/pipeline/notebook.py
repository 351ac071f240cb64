"""A memo that travels with a batch, since a worker on another machine cannot reach the cache."""

from collections.abc import Callable

import msgspec

from ietool import store
from ietool.runtime.cache import State


class Notebook:
    def __init__(self, earlier: bytes | None) -> None:
        self._earlier = msgspec.msgpack.decode(earlier, type=dict[str, bytes]) if earlier else {}
        self._used: dict[str, bytes] = {}

    def __call__(self, key: str, work: Callable[[], State]) -> State:
        self._used[key] = self._earlier.get(key) or store.pack_arrays(work())
        return store.unpack_arrays(self._used[key])

    def changed(self) -> bytes | None:
        """The entries that were used, unless all of them are in the cache already."""
        fresh = self._used.keys() - self._earlier.keys()
        return msgspec.msgpack.encode(self._used) if fresh else None
