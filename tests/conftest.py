"""Fixtures that tests of several packages use."""

import subprocess
import sys
from dataclasses import dataclass

import pytest


@dataclass(frozen=True)
class Cluster:
    address: str
    workers: list[subprocess.Popen]


@pytest.fixture
def cluster(tmp_path_factory):
    """A real Dask scheduler and two worker processes on loopback. A test may kill a worker."""
    distributed = pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("cluster")
    contact = str(folder / "scheduler.json")
    common = ["--host", "127.0.0.1", "--scheduler-file", contact, "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]

    def start(program, *options):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *common, *options]
        return subprocess.Popen(command, cwd=folder)

    scheduler = start("dask_scheduler", "--port", "0")
    workers = [start("dask_worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=contact, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield Cluster(address, workers)
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()
