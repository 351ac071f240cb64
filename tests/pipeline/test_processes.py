"""Real processes that are killed, interrupted, starved of disk or run side by side."""

import os
import signal
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

RUN = ("run", "flood.ie", "--out", "out", "--cache", "cache")

# Waits for the test's signal with the new results half written.
PAUSE = """
import signal, time
from ietool.report.folder import ResultsWriter
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores Ctrl-C.
add = ResultsWriter.add
def add_and_wait(*arguments):
    add(*arguments)
    print("writing", flush=True)
    time.sleep(300)
ResultsWriter.add = add_and_wait
"""
FRAGILE = """
from ielang.catalogue import Descriptor
from ietool.plugins import hookimpl
from ietool.values.count import Count

class Fragile(Count):
    def propose(self, tokens):
        if "Kell flood" in tokens.text:
            raise ValueError("a bug in the plugin")
        return super().propose(tokens)

@hookimpl
def ietool_value_types():
    return [Descriptor("fragile", "fragile:Fragile", "Raises on one article.")]
"""


def files(project):
    out = project.folder / "out"
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.fixture
def last_results(project):
    """Those of a good run, after which an article changed."""
    project.run()
    project.edit("news.jsonl", "killed 13 people", "killed 31 people")
    return files(project)


def assert_the_next_run_completes(project):
    assert [answer.value for answer in project.run()["kell"].slots["dead"]] == [31]
    assert not list(project.folder.glob(".out*"))


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_leaves_the_last_results(project, last_results, name):
    with project.start(*RUN, prelude=PAUSE) as process:
        assert "writing\n" in process.stdout
        os.killpg(process.pid, getattr(signal, name))
        assert "Traceback" not in process.stdout.read()
    assert process.returncode in (-signal.SIGKILL, -signal.SIGINT, 130)
    assert files(project) == last_results
    assert_the_next_run_completes(project)


@pytest.mark.parametrize("when", ["at once", "while writing"])
def test_a_full_disk_is_a_message_and_leaves_the_last_results(project, last_results, when):
    limit = "resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))"
    if when == "while writing":
        limit = PAUSE.replace("time.sleep(300)", limit)
    status, printed = project.command(*RUN, prelude=f"import resource\n{limit}")
    assert status == 1 and "error: " in printed and "Traceback" not in printed, printed
    assert files(project) == last_results
    assert_the_next_run_completes(project)


def test_runs_with_other_hash_seeds_share_a_cache_and_agree(project):
    project.run("alone", cache="own-cache")
    runs = [project.start(*RUN, "--out", seed, PYTHONHASHSEED=seed) for seed in "12"]
    printed = [run.communicate(timeout=300)[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], printed
    for name in ("events.jsonl", "model/model.json"):
        assert (
            project.read(f"1/{name}") == project.read(f"2/{name}") == project.read(f"alone/{name}")
        )


def test_an_unchanged_rerun_imports_nothing_heavy_and_writes_nothing(project):
    project.edit("flood.ie", "model cascade(parse: 0)", "")
    written = project.run().path("events.csv").stat().st_mtime_ns
    ban = "import sys\nsys.modules.update(dict.fromkeys(['spacy', 'sklearn', 'lightgbm']))"
    status, printed = project.command(*RUN, prelude=ban)
    assert status == 0 and "Lorn" in printed, printed
    assert (project.folder / "out/events.csv").stat().st_mtime_ns == written


def test_an_article_that_raises_on_a_worker_is_named_and_no_child_is_left(project):
    project.write("fragile.py", FRAGILE)
    (project.folder / "fragile-1.dist-info").mkdir()
    project.write("fragile-1.dist-info/METADATA", "Name: fragile\nVersion: 1\n")
    project.write("fragile-1.dist-info/entry_points.txt", "[ietool]\nfragile = fragile\n")
    project.edit("flood.ie", "homeless : count", "homeless : fragile")
    with project.start(*RUN, "--workers", "2") as process:
        children = set()
        while process.poll() is None:
            children.update(psutil.Process(process.pid).children(recursive=True))
            time.sleep(0.05)
        printed, _ = process.communicate(timeout=60)  # A child would hold the pipe open.
    assert len(children) >= 2 and process.returncode == 1
    assert "a bug in the plugin" in printed and "on-Kell" in printed, printed
    assert "on-Lorn" not in printed and not (project.folder / "out").exists()
