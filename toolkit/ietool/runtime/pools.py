"""The two places where workers live, this machine and a Dask cluster, behind one interface."""

import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol
from uuid import uuid4

from ietool.errors import InputError

CONNECT_SECONDS = 20

_THREAD_SETTINGS = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
)


class Pool(Protocol):
    executor: Executor
    size: int

    def share(self, value: object) -> object:
        """A small argument that arrives as `value`, which each worker fetches once."""

    def explained(self) -> AbstractContextManager[None]:
        """Turns the loss of workers into an InputError."""

    def close(self) -> None:
        """Drops unfinished work."""


class LocalPool:
    """Fresh interpreters that, unlike those of multiprocessing, do not run the user's script."""

    def __init__(self, size: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self.size = size
        self._parcels = tempfile.TemporaryDirectory(prefix="ietool-")
        self._processes = ProcessPoolExecutor(
            size,
            initializer=_prepare_worker,
            initargs=(os.getpid(), self._parcels.name),
            env=dict.fromkeys(_THREAD_SETTINGS, "1"),
        )
        self.executor: Executor = self._processes

    def share(self, value: object) -> object:
        path = Path(self._parcels.name, uuid4().hex)
        path.write_bytes(pickle.dumps(value))
        return _Parcel(path)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor as error:
            raise InputError(
                "a worker process died, perhaps for lack of memory",
                remedy="run again with fewer workers, such as `--workers 1`",
            ) from error

    def close(self) -> None:
        self._processes.shutdown(kill_workers=True)
        self._parcels.cleanup()


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                "working on a cluster needs Dask",
                remedy="install the [cluster] extra: `pip install '.[cluster]'` in ietool's folder",
            ) from error
        self._address = address
        self._dask: Any = distributed
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                "no Dask scheduler answers here",
                address,
                "start one with `dask scheduler`, and give the address that it prints",
            ) from error
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            self.close()
            raise InputError(
                "the scheduler has no workers", address, f"start some: `dask worker {address}`"
            ) from error
        self.size: int = sum(self._client.nthreads().values())
        self.executor: Executor = self._client.get_executor(pure=False)

    def share(self, value: object) -> object:
        # Unlike scattered data, a task's result is made again when its worker is lost.
        return self._client.submit(pickle.loads, pickle.dumps(value), pure=False)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except self._dask.KilledWorker as error:
            raise InputError(
                "one piece of work ended several workers, perhaps for lack of memory",
                self._address,
                "see the workers' logs, and raise their --memory-limit",
            ) from error
        except (CancelledError, self._dask.client.ClosedClientError) as error:
            raise InputError(
                "the scheduler was lost", self._address, "start it again, and run again"
            ) from error

    def close(self) -> None:
        self._client.close()


@dataclass(frozen=True)
class _Parcel:
    """Is sent as a path, and arrives as the value in that private, temporary file."""

    path: Path

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.path,)


@lru_cache(2)
def _unpack(path: Path) -> object:
    return pickle.loads(path.read_bytes())


def _prepare_worker(parent: int, parcels: str) -> None:
    from joblib.externals.loky import process_executor

    # Loky would take a loaded model for a leak, and replace the worker.
    process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    if os.name == "posix":  # Elsewhere, a process's parent never changes.
        threading.Thread(target=_end_with, args=(parent, parcels), daemon=True).start()
        os.nice(5)  # The main process is what the run waits for, so it has the first claim.


def _end_with(parent: int, parcels: str) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    shutil.rmtree(parcels, ignore_errors=True)
    os._exit(1)
