"""Fixtures that tests of several packages use."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

FLOODS = """\
domain flood
use "names.ie"

events "events.csv"
corpus "news.jsonl"
documents mentioning "{river} flood"

type cause_word = words from "causes.txt"

key  river : phrase(longest: 1)
slot dead, homeless : count
slot agency : ORG
slot cause : cause_word

model cascade(parse: 0)
"""
RIVERS = "Arne Brisk Corve Dunna Esker Fenn Gault Hollin Isel Jarra Kell Lorn".split()


@dataclass(frozen=True)
class Project:
    """A folder with a spec, a table and a corpus of invented floods. The last three are tests."""

    folder: Path

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    @property
    def rows(self):
        return list(csv.DictReader(self.read("events.csv").splitlines()))

    def write_rows(self, rows):
        with (self.folder / "events.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)

    @property
    def documents(self):
        return [json.loads(line) for line in self.read("news.jsonl").splitlines()]

    def write_documents(self, documents):
        self.write("news.jsonl", "".join(json.dumps(document) + "\n" for document in documents))

    def run(self, out="out", *, cache="cache", **resources):
        from ietool import api

        chosen = api.Resources(cache=self.folder / cache, **{"workers": 1, **resources})
        return api.run(self.folder / "flood.ie", out=self.folder / out, resources=chosen)

    def start(self, *arguments, prelude="", **environment):
        """The command in a process group of its own, after some Python."""
        script = f"{prelude}\nfrom ietool.cli import main\nmain()"
        return subprocess.Popen(
            [sys.executable, "-c", script, *arguments],
            cwd=self.folder,
            env={**os.environ, **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            encoding="utf-8",
            errors="replace",
        )

    def command(self, *arguments, **options):
        """The exit status, and all that was printed."""
        process = self.start(*arguments, **options)
        printed, _ = process.communicate(timeout=300)
        return process.returncode, printed


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    def make():
        project = Project(tmp_path_factory.mktemp("floods"))
        project.write("flood.ie", FLOODS)
        project.write("names.ie", 'alias ORG : drop "Service"\n')
        project.write("causes.txt", "rain\nsnowmelt\n")
        rows, documents = [], []
        for at, river in enumerate(RIVERS):
            cause, agency = ("rain", "snowmelt")[at % 2], f"{RIVERS[at - 5]}by Rescue"
            row = {"dead": 3 + at, "homeless": 200 + 10 * at, "agency": agency, "cause": cause}
            split = "train" if at < 9 else "test"
            rows.append({"id": river.lower(), "split": split, "river": river, **row})
            facts = [
                f"It killed {row['dead']} people, said {agency}.",
                f"Another {row['homeless']} were left homeless on {40 + at} streets.",
            ]
            text = " ".join([f"The {river} flood followed {cause}.", *facts[:: (1, -1)[at % 2]]])
            documents.append({"id": f"on-{river}", "date": f"2020-03-{at + 1:02}", "text": text})
        project.write_rows(rows)
        project.write_documents(documents)
        return project

    return make


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture(scope="session")
def fill():
    """Fills one event from some texts, a day apart. `known` pairs a text with its row."""
    import datetime

    from ietool import Extractor
    from ietool.read.cells import split_cell
    from ietool.records import Case, Document, Event, Excerpt
    from ietool.specs import compile_text

    def case(name, texts, row):
        cells = {slot: tuple(map(tuple, split_cell(str(text)))) for slot, text in row.items()}
        documents = (
            Document(f"{name}{day}", text, date=datetime.date(2020, 3, day))
            for day, text in enumerate(texts, 1)
        )
        return Case(Event(name, cells=cells), tuple(map(Excerpt, documents)))

    def run(spec, *texts, known=()):
        plan = compile_text(f"{spec}\n")
        lessons = [case(f"known{at}-", [text], row) for at, (text, row) in enumerate(known)]
        return Extractor.train(plan, lessons).fill([case("new", texts, {})])[0]

    return run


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
