"""Running one function over many items: in this process, in local ones or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any, Self

from ietool.runtime.pools import ClusterPool, LocalPool, Pool

MOST = 8
"""The default stops here, since each worker may hold its own copy of the spaCy model."""


class Workers:
    """`count` is the number of cores to use on this machine; with 1, no process is started.

    If it is not given and the work looks `slight`, it is 1 until `call_up`.
    """

    def __init__(
        self, count: int | None = None, *, scheduler: str | None = None, slight: bool = False
    ) -> None:
        self._waiting = slight and not (count or scheduler)
        self.count = count or (1 if self._waiting else _usable_cores())
        self._pool: Pool | None = ClusterPool(scheduler) if scheduler else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None

    def call_up(self) -> None:
        if self._waiting:
            self.count, self._waiting = _usable_cores(), False

    def start(self, function: Callable[[], object]) -> None:
        """Warms idle workers in the background. A failure is left for the real work to meet."""
        if pool := self._started():
            with pool.explained():
                for _ in range(pool.size):
                    pool.executor.submit(_warm, function)

    def soon[T](self, function: Callable[..., T], *arguments: object) -> Callable[[], T]:
        """Gives the work to a worker, if there is one. The call returned waits for its result."""
        if not (pool := self._started()):
            return partial(function, *arguments)
        with pool.explained():
            return partial(_result, pool, pool.executor.submit(function, *arguments))

    def map[T](
        self, function: Callable[..., T], items: Iterable[Any], *, shared: object = None
    ) -> Iterator[T]:
        """Yields `function(item)` or `function(shared, item)` in order, reading little ahead."""
        pool: Pool | None = None
        first: tuple[object, ...] = () if shared is None else (shared,)
        pending: deque[Future[T]] = deque()
        for item in items:
            if pool is None and (pool := self._started()):
                first = tuple(map(pool.share, first))
            if pool is None:
                yield function(*first, item)
                continue
            with pool.explained():
                pending.append(pool.executor.submit(function, *first, item))
            if len(pending) > 2 * pool.size:
                yield _result(pool, pending.popleft())
        while pool and pending:
            yield _result(pool, pending.popleft())

    def _started(self) -> Pool | None:
        if self._pool is None and self.count > 1:
            self._pool = LocalPool(self.count)
        return self._pool


def _result[T](pool: Pool, future: Future[T]) -> T:
    with pool.explained():
        return future.result()


def _warm(function: Callable[[], object]) -> None:
    """What was loaded stays in the worker."""
    function()


def _usable_cores() -> int:
    from joblib import cpu_count  # It heeds affinity and a container's quota.

    return min(int(cpu_count()), MOST)
