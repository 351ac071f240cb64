import bz2
import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from ietool.cli import app
from ietool.errors import InputError
from ietool.read.events import read_events
from ietool.retrieve.index import Index
from ietool.retrieve.link import link
from ietool.specs import compile_text
from ietool.wikipedia.importer import import_wikipedia
from ietool.wikipedia.wikitext import Article

FIXTURES = Path(__file__).parent / "fixtures"
EXPORT = FIXTURES / "export.xml"
CELLS = tomllib.loads((FIXTURES / "cells.toml").read_text(encoding="utf-8"))
BOX = "aircraft occurrence"


@pytest.mark.parametrize("value", CELLS)
def test_a_value(value):
    article = Article(f"{{{{Infobox x\n| a = {value}\n| b = 1\n}}}}\nIt's ''prose''.")
    assert article.infoboxes({"infobox x"}) == [{"a": CELLS[value], "b": "1"}]
    assert not article.unknown


def test_the_command_writes_a_table_and_prose_and_names_unknown_templates(tmp_path):
    arguments = ["wikipedia", str(EXPORT), "--infobox", BOX, "--out", str(tmp_path)]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0
    assert "mystery (1)" in result.output
    assert "oddity (1)" in result.output
    assert (tmp_path / "events.csv").read_text(encoding="utf-8").splitlines() == [
        "id,name,date,fatalities,site",
        "Acme Flight 9,Acme Flight 9,2015-03-24,150,Łódź",
    ]
    document = json.loads((tmp_path / "corpus.jsonl").read_text(encoding="utf-8"))
    assert document["url"] == "https://wiki.example.org/wiki/Acme_Flight_9"
    assert document["text"] == (
        "Acme Flight 9 fell 100 km from the city on 24 March 2015.\n\nVictims\n\nAll aboard died."
    )


def test_dumps_and_wikitext_files_give_what_a_spec_reads(tmp_path):
    (dump := tmp_path / "pages.xml-p1p9.bz2").write_bytes(bz2.compress(EXPORT.read_bytes()))
    boxes = "".join(f"{{{{infobox {BOX}|fatalities={dead}}}}}" for dead in ("1,200", 3))
    (page := tmp_path / "Two_crashes.wiki").write_text(f"{boxes} Both fell.", encoding="utf-8")
    import_wikipedia([dump, page], f"Template:Infobox {BOX}", tmp_path / "out")
    spec = 'domain d\nevents "events.csv"\ncorpus "corpus.jsonl"\ndocuments by event\n'
    plan = compile_text(spec + "slot fatalities : count", tmp_path / "out/spec.ie")
    with Index.open(tmp_path / "cache", plan.corpus) as index:
        cases = list(link(plan, read_events(plan), index))
    assert [(c.event.id, c.event.cells["fatalities"], len(c.excerpts)) for c in cases] == [
        ("Acme Flight 9", (("150",),), 1),
        ("Two crashes", (("1200",),), 1),
        ("Two crashes#2", (("3",),), 1),
    ]


def test_an_edited_table_is_never_overwritten(tmp_path):
    for _ in range(2):
        table = import_wikipedia([EXPORT], BOX, tmp_path).table
    table.write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="edited"):
        import_wikipedia([EXPORT], BOX, tmp_path)
    assert table.read_text(encoding="utf-8") == "mine"


def test_a_misspelled_infobox(tmp_path):
    with pytest.raises(InputError, match=f"did you mean `{BOX}`"):
        import_wikipedia([EXPORT], "aircraft ocurrence", tmp_path / "out")


def test_an_export_cut_short_writes_nothing(tmp_path):
    (cut := tmp_path / "cut.xml").write_bytes(EXPORT.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"cut.xml:\d+: the XML is broken"):
        import_wikipedia([cut], BOX, tmp_path / "out")
    assert not (tmp_path / "out").exists()


PIECES = "{{ }} [[ ]] | = '' <ref> </ref> <br> \n * convert coord dts frac val 1 N - &#xD800; {| |}"


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=20))
def test_any_markup_gives_text_that_can_be_saved(pieces):
    article = Article("{{x|a={{" + "".join(pieces) + "}}}}" + "".join(pieces))
    cells = [cell for box in article.infoboxes({"x"}) for cell in box.values()]
    assert not any("\n" in cell for cell in cells)
    assert "\ud800" not in "".join([*cells, article.prose()])
