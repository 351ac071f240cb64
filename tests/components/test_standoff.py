"""Reading and writing stand-off records."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ietool.components import Record, Span, parses, read_records, write_records
from ietool.errors import InputError

GOOD = {"id": 7, "text": "Łódź 🙂 fell", "spans": [{"start": 7, "end": 11, "link": None}], "x": [1]}


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz"])
def test_unknown_fields_pass_through(tmp_path, name):
    source = tmp_path / "in.jsonl"
    source.write_bytes(b"\xef\xbb\xbf" + json.dumps(GOOD).encode() + b"\r\n\r\n")
    write_records(read_records(source), tmp_path / name)
    write_records(read_records(tmp_path / name), source)
    assert json.loads(source.read_bytes()) == GOOD


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"text": "a"', "not JSON"),
        ('{"id": "a"}', "no `text`"),
        ('{"text": "\\ud83d"}', "surrogate"),
        ('{"text": "ab", "spans": {}}', "not a list"),
        ('{"text": "ab", "spans": [[0, 1]]}', "not a JSON object"),
        ('{"text": "ab", "spans": [{"start": "0", "end": 1}]}', "whole numbers"),
        ('{"text": "ab", "spans": [{"start": 0, "end": NaN}]}', "whole numbers"),
        ('{"text": "ab", "spans": [{"start": 0, "end": 3}]}', "not within"),
        ('{"text": "ab", "spans": [{"start": 1, "end": 1}]}', "not within"),
        ('{"text": "ab", "spans": [{"start": 0, "end": 1, "label": 1}]}', "not text"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(tmp_path, line, problem):
    (source := tmp_path / "in.jsonl").write_text(f"{json.dumps(GOOD)}\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=problem) as caught:
        write_records(read_records(source), tmp_path / "out.jsonl")
    assert caught.value.place == f"{source}:2"
    assert not (tmp_path / "out.jsonl").exists()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(min_size=1))
def test_any_text_survives_a_round_trip(tmp_path_factory, text):
    records, path = [Record(text, (Span(0, len(text), text),))], tmp_path_factory.mktemp("r") / "r"
    write_records(records, path)
    assert list(read_records(path)) == records


def test_a_long_text_is_parsed_whole(monkeypatch):
    monkeypatch.setattr(parses, "_PIECE", 30)
    text = "It fell.  Then it rose again, slowly.\n\n" * 3 + "x" * 70 + " and so on"
    (doc,) = parses.parse([Record(text)])
    assert doc.text == text
    assert len(doc.tensor) == len(doc)
