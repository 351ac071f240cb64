import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from typer.testing import CliRunner

from ietool.cli import app
from ietool.errors import InputError
from ietool.runtime import database
from ietool.runtime.cache import Cache, Usage, digest


def test_digests_follow_content_alone():
    assert digest({"a": {"x", "y"}, "b": 1}) == digest({"b": 1, "a": {"y", "x"}})
    assert digest(np.arange(6)[::2]) == digest(np.array([0, 2, 4]))
    unlike = [("ab", "c"), ("a", "bc"), ("abc",), (b"abc",), (["abc"],), (1,), ("1",), ("\ud800",)]
    unlike += [(np.zeros(4),), (np.zeros((2, 2)),), (np.zeros(4, int),)]
    assert len({digest(*parts) for parts in unlike}) == len(unlike)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"rubbish" * 1000,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"value", b"vague").replace(b"vague BLOB", b"value BLOB"),
    ],
    ids=["replaced", "cut", "pages", "value"],
)
def test_damage_is_a_miss(tmp_path, damage):
    with Cache(tmp_path) as cache:
        cache.put("stage", "key", b"value" * 10_000)
    (path,) = tmp_path.glob("*.sqlite")
    path.write_bytes(damage(path.read_bytes()))
    with Cache(tmp_path) as cache:
        assert cache.get("stage", "key") is None
        cache.put("stage", "key", b"again")
        assert cache.get("stage", "key") == b"again"


def test_the_least_recently_used_go_first(tmp_path):
    with Cache(tmp_path, limit=20) as cache:
        cache.put_many("stage", dict.fromkeys("abc", b"x" * 10))
        cache.get("stage", "a")
    with Cache(tmp_path) as cache:
        assert set(cache.get_many("stage", "abc")) == {"a", "c"}


def test_processes_and_threads_share_a_cache(tmp_path):
    script = (
        "import pathlib, sys\nfrom ietool.runtime.cache import Cache\n"
        "with Cache(pathlib.Path(sys.argv[1])) as cache:\n"
        "    for n in range(200):\n"
        "        cache.put('stage', str(n), b'x')\n"
        "        assert cache.get('stage', str(n)) == b'x'\n"
    )
    runs = [subprocess.Popen([sys.executable, "-c", script, tmp_path]) for _ in range(3)]
    with Cache(tmp_path) as cache, ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: cache.put("stage", str(n), b"x"), range(400)))
        assert [run.wait() for run in runs] == [0] * 3
        assert cache.summary() == [Usage("stage", 400, 400)]


def test_a_full_database_is_explained(tmp_path):
    connection = database.connect(path := tmp_path / "small.sqlite")
    connection.execute("PRAGMA max_page_count = 5")
    with pytest.raises(InputError, match="free some disk space"), database.explained(path):
        connection.execute("CREATE TABLE big AS SELECT zeroblob(100000)")
    connection.close()


def test_the_commands_show_and_clear_only_what_is_cached(tmp_path):
    def ietool(*words):
        return CliRunner().invoke(app, ["cache", *words, "--cache", str(tmp_path)]).output

    with Cache(tmp_path) as cache:
        cache.put("parses", "key", b"x" * 1_000_000)
    database.connect(tmp_path / "index" / f"{digest('corpus')}.sqlite").close()
    (mine := tmp_path / "index" / "mine.sqlite").write_bytes(b"mine")
    assert {"parses", "1.0", "index"} <= set(ietool("show").split())
    assert "Cleared" in ietool("clear")
    assert "Nothing is cached" in ietool("show")
    assert mine.exists()
    assert (tmp_path / "stages-1.sqlite").stat().st_size < 100_000
