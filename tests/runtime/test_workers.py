"""Workers are real processes. Functions are nested so that they travel by value."""

import os
import signal
import socket
import subprocess
import sys
import time
from itertools import count, islice
from operator import add, neg

import psutil
import pytest

from ietool.errors import InputError
from ietool.runtime import pools
from ietool.runtime.workers import Workers


@pytest.mark.parametrize("size", [1, 2])
def test_results_are_ordered_lazy_and_errors_arrive_whole(size):
    def refuse(item):
        raise InputError("bad", item, "mend it")

    items = count()
    with Workers(size) as workers:
        assert list(islice(workers.map(add, items, shared=100), 20)) == list(range(100, 120))
        assert next(items) <= 25
        assert (set(workers.map(lambda _: os.getpid(), "ab")) == {os.getpid()}) == (size == 1)
        with pytest.raises(InputError, match=r"a\.txt: bad\n  help: mend it"):
            list(workers.map(refuse, ["a.txt"]))


def test_work_that_is_wanted_soon_starts_before_it_is_waited_for(tmp_path):
    with Workers(2) as workers:
        result = workers.soon(lambda path: path.write_text("begun"), tmp_path / "note")
        deadline = time.monotonic() + 60
        while not (tmp_path / "note").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert (tmp_path / "note").exists() and result() == len("begun")
        with pytest.raises(InputError, match="worker process died"):
            workers.soon(os._exit, 1)()


def test_shared_arrives_once_and_a_death_is_explained():
    def visit(seen, item):
        seen.append(item)
        return len(seen), os.environ["OMP_NUM_THREADS"]

    with Workers(2) as workers:
        workers.start(os.getpid)
        visits, threads = max(workers.map(visit, range(10), shared=[]))
        assert visits >= 5 and threads == "1"
        with pytest.raises(InputError, match="worker process died"):
            list(workers.map(os._exit, [1]))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_end_with_an_unguarded_script(tmp_path, ending):
    (script := tmp_path / "script.py").write_text(
        "import signal, time\n"
        "from ietool.runtime.workers import Workers\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "print('began', flush=True)\n"
        "with Workers(2) as workers:\n"
        "    for _ in workers.map(time.sleep, [0, 600, 600]):\n"
        "        print('working', flush=True)\n",
        encoding="utf-8",
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as parent:
        lines = [parent.stdout.readline(), parent.stdout.readline()]
        children = psutil.Process(parent.pid).children()
        parent.send_signal(ending)
    assert lines == ["began\n", "working\n"] and len(children) >= 2
    for _ in range(600):
        if not any(map(alive, children)):
            break
        time.sleep(0.1)
    assert not any(map(alive, children))


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_cluster_survives_the_loss_of_a_worker(cluster):
    def slowly(shared, item):
        time.sleep(0.02)
        return shared + item, os.getpid()

    def refuse(item):
        raise InputError("bad", item)

    with Workers(scheduler=cluster.address) as workers:
        results = workers.map(slowly, range(40), shared=100)
        early = list(islice(results, 10))
        next(worker for worker in cluster.workers if worker.pid == early[0][1]).kill()
        assert [value for value, _ in (*early, *results)] == list(range(100, 140))
        assert list(workers.map(neg, [1, 1])) == [-1, -1]
        with pytest.raises(InputError, match="here: bad"):
            list(workers.map(refuse, ["here"]))


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler"):
            Workers(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\[cluster\]"):
        Workers(scheduler="unused")
