import datetime
import gzip
import json
import subprocess
import sys
from pathlib import Path

import pyarrow
import pytest
from pyarrow import parquet

from ielang.plan import CorpusSource
from ietool.errors import InputError
from ietool.read import limits
from ietool.records import Document
from ietool.retrieve.index import Index

RECORDS = [
    {"id": "1", "title": "Łódź", "text": 'A "b",\r\nc 🙂', "date": "2015-03-24", "event": "7"},
    {"id": "2", "title": "", "text": "", "date": "2012-04-03", "event": None},
]
DOCUMENTS = [
    Document("1", 'A "b",\r\nc 🙂', "Łódź", datetime.date(2015, 3, 24), fields={"event": "7"}),
    Document("2", "", date=datetime.date(2012, 4, 3)),
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAME = {
    "clean.jsonl": LINES,
    "windows.JSONL": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "twice.jsonl": LINES * 2,
    "numbers.jsonl": LINES.replace('"7"', "7.0").replace('"1"', "1").replace("null", "NaN"),
    "stamps.jsonl": LINES.replace('"2015-03-24"', "1427193660000"),
    "day_first.jsonl": LINES.replace("2015-03-24", "24/3/2015").replace("2012-04-03", "3/4/2012"),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"status": "ok", "articles": RECORDS}),
    "lines.json": LINES,
    "array.jsonl": json.dumps(RECORDS, indent=2).replace("null", "NaN"),
    "spaced.csv": "id, title, text, date, event\n"
    '1, Łódź, "A ""b"",\r\nc 🙂", 42087, 7\n2,,, 41002,',
    "sheet.csv": 'Export\nID;Title;Text;Date;event\n1;Łódź;"A ""b"",\r\nc 🙂";24 March 2015;7\n'
    "2;;;2012-04-03 10:00;\n",
}


@pytest.fixture
def read(tmp_path):
    def read(files, paths=("news",), **settings):
        for name, content in files.items():
            (path := tmp_path / "news" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        source = CorpusSource(tuple(str(tmp_path / path) for path in paths), **settings)
        with Index.open(tmp_path / "cache", source) as index:
            read.skipped = index.skipped
            return list(index.stream())

    return read


@pytest.mark.parametrize("name", SAME)
def test_an_ordinary_file_reads_like_a_clean_one(name, read):
    assert read({name: SAME[name]}) == DOCUMENTS


def test_parquet(read, tmp_path):
    rows = [row | {"date": datetime.datetime.fromisoformat(row["date"])} for row in RECORDS]
    parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    assert read({}, ["a.parquet"]) == DOCUMENTS


def test_the_spec_names_the_fields(read):
    line = '{"story": "A", "text": "B", "meta": {"day": "3/4/2012"}}'
    fields = {"text": "story", "date": "meta.day"}
    (document,) = read({"a.jsonl": line}, fields=fields, dates="month_first")
    assert (document.text, document.date) == ("A", datetime.date(2012, 3, 4))


def test_folders_and_globs_name_documents_by_their_paths(read):
    files = {"a.txt": "\ufeffOne\r\n", "b/a.txt": "Two", ".hidden": "", "scan.pdf": "%PDF"}
    assert read(files) == [Document("a.txt", "One\r\n"), Document("b/a.txt", "Two")]
    assert "scan.pdf" in read.skipped[0]
    assert [document.id for document in read({}, ["news/**/*.txt"])] == ["a.txt", "b/a.txt"]


def test_a_saved_page(read):
    page = (Path(__file__).parent / "fixtures/page.html").read_bytes()
    (document,) = read({"ferry.html": page, "ferry_files/ad.html": "<p>Buy</p>"})
    assert (document.title, document.url) == ("Ferry sinks off Gdańsk", "https://example.org/ferry")
    assert document.date == datetime.date(2015, 3, 24)
    assert document.text.startswith("A ferry sank")
    assert document.text.endswith("within a month.")


def test_the_page_reader_loads_without_a_warning():
    command = [sys.executable, "-c", "import ietool.read.pages"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""


def test_records_with_no_id_keep_theirs_when_they_move(read):
    first = read({"a.jsonl": '{"text": "A"}\n{"text": "B"}\n'})
    assert read({"a.jsonl": '{"text": "B"}\n{"text": "A"}\n'}) == first
    assert len(first) == 2


def test_one_document_under_two_events_serves_both(read):
    lines = '{"id": 1, "text": "A", "event": "x"}\n{"id": 1, "text": "A", "event": "y"}'
    assert [document.fields for document in read({"a.jsonl": lines})] == [{"event": "x | y"}]


def test_half_an_emoji_keeps_its_place(read):
    assert read({"a.jsonl": r'{"text": "a\ud83db"}'})[0].text == "a\ufffdb"


BROKEN = [
    ("b.jsonl", '\n{"text": "cut', "b.jsonl:2: the line is not JSON"),
    ("b.jsonl", "[" * 100_000, "b.jsonl:1: the line is not JSON"),
    ("b.jsonl", "[1]", "b.jsonl:1: the record is not a JSON object"),
    ("b.jsonl", '{"story": "A"}', "b.jsonl:1: the record has no `text`, only story"),
    ("b.jsonl", b'{"text": "caf\xe9"}', "b.jsonl:1: this is not UTF-8"),
    ("b.json", '[\n{"text": }]', "b.json:2: the file is not JSON"),
    ("b.json", "[" * 100_000, "b.json:1: the file is not JSON"),
    ("b.json", "[\n", "b.json:2: the file is not JSON: it ends inside its array"),
    ("b.csv", "id,text\n9,a,b\n", "b.csv:2: the row has 3 cells"),
    ("b.txt", b"one\ncaf\xe9", "b.txt:2: this is not UTF-8"),
    ("b.jsonl.gz", gzip.compress(b"{}")[:12], "b.jsonl.gz: cannot read the file"),
    ("b.parquet", "PAR1", "b.parquet: cannot read the file"),
]


@pytest.mark.parametrize(("name", "content", "message"), BROKEN, ids=[b[2] for b in BROKEN])
def test_a_broken_place_is_named_and_can_be_skipped(name, content, message, read):
    with pytest.raises(InputError, match=f"(?s){message}.*skip broken"):
        read({"a.jsonl": LINES, name: content})
    for _ in ("cold", "warm"):
        assert read({}, skip_broken=True) == DOCUMENTS
        assert [message in note for note in read.skipped] == [True]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('{"id": 1, "text": "A"}\n{"id": 1, "text": "B"}', "a.jsonl:2: the id `1` .*a.jsonl:1"),
        ('{"text": "A", "date": "3/4/2012"}', "(?s)a.jsonl:1: .*ambiguous.*dates day_first"),
        ("", "the corpus has no documents"),
    ],
)
def test_a_fault_that_cannot_be_skipped(lines, message, read):
    for _ in ("cold", "warm"):
        with pytest.raises(InputError, match=message):
            read({"a.jsonl": lines}, skip_broken=True)


def test_an_array_is_read_across_windows(read):
    texts = [f"{n:03} " + "é\\" * 3000 for n in range(300)]
    records = [{"id": text[:3], "text": text, "score": 1.5} for text in texts]
    assert [document.text for document in read({"a.json": json.dumps(records)})] == texts


def test_a_very_long_document_is_read_whole(read):
    text = "word " * 500_000
    assert read({"a.csv": f"id,text\n1,{text}\n"})[0].text == text


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("DOCUMENT_CHARACTERS", "a.txt", "a" * 1001),
        ("RECORD_CHARACTERS", "a.jsonl", json.dumps({"text": "a" * 1001})),
        ("RECORD_CHARACTERS", "a.json", json.dumps([{"text": "a" * 1001}])),
        ("EXPANDED_BYTES", "a.jsonl.gz", gzip.compress(b"\n" * 1_000_000)),
        ("EMPTY_LINES", "a.jsonl", "\n" * 1001),
    ],
    ids=["document", "line", "record", "expansion", "empty lines"],
)
def test_limits(limit, name, content, read, monkeypatch):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(InputError, match="over the limit"):
        read({name: content})
