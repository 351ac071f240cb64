import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ielang.plan import CorpusSource
from ietool.read.corpus import CorpusFile
from ietool.retrieve.index import Index
from ietool.retrieve.phrases import Haystack
from ietool.retrieve.update import BATCH

BUILD = """
import os, sys
from ielang.plan import CorpusSource
from ietool.read.corpus import CorpusFile
from ietool.retrieve.index import Index

cache, corpus, last = sys.argv[1:]
documents = CorpusFile.documents
def dying(file):
    for count, found in enumerate(documents(file)):
        yield os._exit(9) if count == int(last) else found
CorpusFile.documents = dying
with Index.open(cache, CorpusSource((corpus,))) as index:
    print(index.added, len(index.search("story")))
"""


class Corpus:
    def __init__(self, folder):
        self.path, self.cache = folder / "news.jsonl", folder / "cache"

    def write(self, texts):
        pairs = texts.items() if isinstance(texts, dict) else enumerate(texts)
        lines = (json.dumps({"id": name, "text": text}) + "\n" for name, text in pairs)
        self.path.write_text("".join(lines), encoding="utf-8")
        return self

    def open(self, *more):
        return Index.open(self.cache, CorpusSource((str(self.path), *map(str, more))))

    def build(self, die_at=-1):
        command = [sys.executable, "-c", BUILD, self.cache, self.path, str(die_at)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    @property
    def database(self):
        return next(self.cache.glob("index/*.sqlite"))


@pytest.fixture
def corpus(tmp_path):
    return Corpus(tmp_path)


def test_only_new_and_changed_documents_are_indexed(corpus, tmp_path):
    with corpus.write({"a": "red fox", "b": "red hen", "c": "red ant"}).open() as index:
        assert (index.added, index.search("red")) == (3, ["a", "b", "c"])
    with corpus.write({"a": "red fox", "b": "grey hen", "d": "red elk"}).open() as index:
        assert (index.added, len(index), index.search("red")) == (2, 3, ["a", "d"])
    (more := tmp_path / "more.txt").write_text("red owl", encoding="utf-8")
    with corpus.open(more) as index:
        assert (index.added, index.search("red")) == (1, ["a", "d", "more.txt"])
    with corpus.open() as index:
        assert index.search("red") == ["a", "d"]


def test_an_unchanged_file_is_not_read_but_a_hidden_edit_is_noticed(corpus, monkeypatch):
    corpus.write(["8 died"])
    time.sleep(0.05)
    with corpus.open() as index:
        digest = index.digest
    with monkeypatch.context() as patch:
        patch.delattr(CorpusFile, "documents")
        with corpus.open() as index:
            assert (index.added, index.digest) == (0, digest)
    stat = corpus.path.stat()
    os.utime(corpus.write(["9 died"]).path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    time.sleep(0.05)
    with corpus.open() as index:
        assert index.digest != digest
        assert index.documents(["0"])[0].text == "9 died"


def test_the_digest_ignores_order(tmp_path_factory):
    digests = set()
    for texts in ({"a": "x", "b": "y"}, {"b": "y", "a": "x"}):
        with Corpus(tmp_path_factory.mktemp("order")).write(texts).open() as index:
            digests.add(index.digest)
    assert len(digests) == 1


def test_words_are_indexed_only_for_a_search(corpus):
    def indexed():
        with closing(sqlite3.connect(corpus.database)) as database:
            return database.execute("SELECT count(*) FROM words('fox')").fetchone()[0]

    with corpus.write(["fox"]).open() as index:
        assert (index.having("id", "0"), indexed()) == (["0"], 0)
        assert (index.search("fox"), indexed()) == (["0"], 1)


@pytest.mark.parametrize(
    ("phrase", "hits", "misses"),
    [
        (
            "Flight 12",
            ["FLIGHT\r\n12.", "flight\u00a012¹", "Flight-12", "(Flight #12)", "🛩Flight 12🥲"],
            [
                "flight. 12",
                "Flight 123",
                "flight 12,000",
                "flight\n\n12",
                "flight—12",
                "Flight 12A",
            ],
        ),
        ("Flight 9", ["**Flight** 9", "Flight&nbsp;<b>9</b>", r"on\nFlight 9"], ["<p>Flight</p>9"]),
        ("Air acquisition", ["Air acqui-\nsition"], ["[Air](/acquisition)"]),
        ("Łódź", ["Lodz", "ŁO\u0301DZ\u0301's"], ["Lodzer"]),
        ("St. Louis", ["St Louis", "St.\nLouis"], ["St, Louis"]),
        ("Acme Inc.", ["Acme Inc said"], ["Acme Income"]),
        ("737-800", ["737–800"], ["1,737-800"]),
        ("東京", ["今日東京で"], ["東の京"]),
        ("दिल्ली", ["नई दिल्ली में"], ["मुंबई"]),
        ('a" OR b*', ['a" or b*'], ["a", "b"]),
        ("NEAR(x) AND", ["near(x) and"], ["x"]),
        ('"*', [], ['"*']),
    ],
)
def test_hits_are_checked(phrase, hits, misses, corpus):
    with corpus.write([*hits, *misses]).open() as index:
        assert [document.text for document in index.documents(index.search(phrase))] == hits


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(), st.text())
def test_a_span_slices_the_text_as_given(before, after):
    text = f"{before} Straße\u00a09 {after}"
    assert (len(before) + 1, len(before) + 9) in Haystack(text).spans("strasse 9")


def test_an_open_index_keeps_its_view_when_another_run_updates(corpus):
    with corpus.write(["old"]).open() as first, corpus.write(["new"]).open() as second:
        assert [next(index.stream()).text for index in (first, second)] == ["old", "new"]


def test_a_killed_build_resumes(corpus):
    corpus.write([f"story {n}" for n in range(BATCH + 500)])
    with corpus.build(die_at=BATCH + 100) as build:
        assert build.wait() == 9
    with corpus.open() as index:
        assert (index.added, len(index)) == (500, BATCH + 500)


def test_two_runs_share_a_cache(corpus):
    corpus.write([f"story {n}" for n in range(3000)])
    builds = [corpus.build(), corpus.build()]
    assert sorted(build.communicate()[0] for build in builds) == ["0 3000\n", "3000 3000\n"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
        lambda data: data.replace(b"story 7", b"story 9"),
    ],
    ids=["replaced", "cut short", "overwritten", "one letter"],
)
def test_a_damaged_index_is_rebuilt(damage, corpus):
    with corpus.write([f"story {n}" for n in range(300)]).open() as index:
        documents = list(index.stream())
    corpus.database.write_bytes(damage(corpus.database.read_bytes()))
    with corpus.open() as index:
        assert list(index.stream()) == documents
        assert index.search("story 7") == ["7"]
