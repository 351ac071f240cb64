"""The data check, and its short form."""

import json

import pytest
from typer.testing import CliRunner

from ietool.api import Resources, open_job
from ietool.cli import app
from ietool.extractor import Extractor
from ietool.specs import compile_text, load_plan
from ietool.supervise.check import brief_notes
from ietool.supervise.check_data import check_data
from ietool.text.parser import Parser

SPEC = """
events "table.csv"
corpus "news.jsonl"
documents by id
slot buyer, adviser : ORG
slot staff, kept, cut, sites : count
constraint staff = kept + cut
imply cut = 0 : "bought"
forbid kept : "cutting" @
"""
TABLE = """id,split,buyer,adviser,staff,kept,cut,sites
a,train,Acme Inc,Hallam Partners,16,8,8,
b,train,Norvale Holdings,Quill,30,20,10,
c,train,Tessel 300,Quill,50,20,several,
d,train,the workers,Quill,90,40,41,
e,train,Corvix,Quill,,,2,
f,train,Helmar,Quill,,,3,
g,train,Nobody,Quill,,,,
h,test,Secret Ltd,,1,2,3,
i,test,,,,,,
"""
NEWS = {
    "a": "Acme Inc. bought it on the advice of Halam Partners. Of 16 staff, eight stay.",
    "b": "Norvail Holdings bought it, with its 31 staff, keeping 20 and cutting 10.",
    "c": "Tessel 400 bought it.",
    "d": "It was bought by the workers, who are cutting 40 jobs.",
    "e": "Corvix bought it.",
    "f": "Helmar bought it.",
    "h": "Sekret Ltd bought it.",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    lines = "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in NEWS.items())
    for name, text in {"deals.ie": SPEC, "table.csv": TABLE, "news.jsonl": lines}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def checked(folder, more=""):
    plan = compile_text(SPEC + more, folder / "deals.ie")
    return check_data(plan, Resources(cache=folder / "cache"))


def notes(plan, folder):
    with open_job(plan, Resources(cache=folder / "cache")) as job:
        cases = list(job.cases(job.division().learn))
    return brief_notes(Extractor.prepare(plan, cases, Parser())[1])


@pytest.fixture(scope="module")
def found(folder):
    return checked(folder)


def test_values_are_counted_and_a_full_stop_is_no_difference(found):
    counts = {slot.slot: (slot.found, slot.known) for slot in found.slots}
    assert counts["buyer"] == (3, 6)
    assert (counts["adviser"], counts["sites"]) == ((0, 6), (0, 0))


def test_unreadable_cells_and_rows_with_no_document_are_named(found):
    assert [(e.id, text) for s in found.slots for e, text in s.unreadable] == [("c", "several")]
    assert [event.id for event in found.unlinked] == ["g", "i"]


def test_near_misses_leave_out_other_numbers_and_test_rows(found):
    assert {(m.table, m.text): m.remedy for m in found.near_misses if m.slot != "cut"} == {
        ("Norvale Holdings", "Norvail Holdings"): (
            'alias buyer : "Norvale Holdings" <-> "Norvail Holdings"'
        ),
        ("Hallam Partners", "Halam Partners"): (
            'alias adviser : "Hallam Partners" <-> "Halam Partners"'
        ),
        ("the workers", "the workers"): "add `| phrase` to the type of `buyer`",
        ("30", "31"): "",
    }


def test_the_suggested_lines_catch_their_values(found, folder):
    lines = [miss.remedy for miss in found.near_misses if miss.remedy.startswith("alias")]
    mended = checked(folder, "\n".join(lines))
    assert [slot.found for slot in mended.slots[:2]] == [4, 1]


def test_clashes_constraints_and_rules(found):
    assert [(c.slots, c.rows, c.example) for c in found.clashes] == [(("kept", "cut"), 1, "eight")]
    assert [([row.id for row in b.rows], b.checked) for b in found.breaches] == [(["d"], 3)]
    assert [(rule.right, rule.wrong) for rule in found.rules] == [(0, 5), (1, 1)]
    assert "cutting 40" in found.rules[1].example


def test_the_short_form_names_each_trouble(folder):
    empty, absent, unreadable, broken, rule = notes(load_plan(folder / "deals.ie"), folder)
    assert "no known values" in empty
    assert "`sites`" in empty
    assert "0 of the 6 known values of `adviser`" in absent
    assert '"Hallam Partners" <-> "Halam Partners"' in absent
    assert "`several`" in unreadable
    assert "1 of 3 rows" in broken
    assert "table.csv:5" in broken
    assert "5 of its 5 hits" in rule


def test_the_short_form_says_nothing_of_sound_data(folder):
    assert notes(load_plan("planecrash"), folder) == []


def test_the_command(folder, monkeypatch):
    monkeypatch.chdir(folder)
    result = CliRunner().invoke(app, ["check", "deals.ie"])
    assert result.exit_code == 0
    assert 'alias buyer : "Norvale Holdings" <-> "Norvail Holdings"  # 1 row' in result.output
    assert "Rows with no document: 2" in result.output
    assert "Rows that break `staff = kept + cut`: 1 of 3" in result.output


def test_lists_with_commas_are_named_until_the_spec_splits_them(tmp_path):
    (tmp_path / "table.csv").write_text('id,buyers\na,"Acme, Corvix"\nb,Helmar\n')
    texts = {"a": "Acme and Corvix bought it.", "b": "Helmar bought it."}
    (tmp_path / "news.json").write_text(json.dumps([{"id": k, "text": texts[k]} for k in texts]))
    spec = 'events "table.csv"\ncorpus "news.json"\ndocuments by id\nslot buyers : many ORG '
    (note,) = notes(compile_text(spec + "\n", tmp_path / "deals.ie"), tmp_path)
    assert "If `Acme, Corvix` is a list" in note
    assert notes(compile_text(spec + '{ separator "," }\n', tmp_path / "deals.ie"), tmp_path) == []
