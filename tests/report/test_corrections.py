"""Corrections, from the review sheet that is written to the results of the runs after it."""

import re
from dataclasses import replace

import pytest
import xlsxwriter

from ielang.plan import Choice, Slot
from ietool.errors import InputError
from ietool.fill.corrections import Corrections
from ietool.results import Answer


def marked(rows, id, slot, shown=None, /, **changes):
    """The rows, with changes made to the one about a slot (and a value, where it has several)."""
    (row,) = (r for r in rows if (r["id"], r["slot"]) == (id, slot) and shown in (None, r["value"]))
    return [other | changes if other is row else other for other in rows]


def values(results, id, slot):
    return [(answer.value, answer.source) for answer in results[id].slots[slot]]


def rerun(desk, rows, **options):
    desk.save(desk.name_corrections("fixes.csv"), rows, **options)
    return desk.run()


@pytest.fixture
def rows(desk):
    desk.run()
    return desk.rows("review.csv")


def test_the_sheet_has_values_least_certain_first_and_then_blanks(rows):
    assert [row["confidence"] for row in rows[:8]] == "0.4 0.6 0.7 0.8 0.85 0.9 0.95 ".split(" ")
    assert rows[1]["value"] == "at least 100"
    assert (rows[5]["rival"], rows[5]["sentence"]) == ("5", "The death toll rose to eight.")
    article = [rows[6][column] for column in ("headline", "date", "url")]
    assert article == ["Jet down near Łódź", "2012-03-04", "https://news.example/d1"]
    assert (rows[7]["slot"], rows[7]["rival"]) == ("operator", "Sunbird")
    assert len(rows) == 3 * 6 + 1


def test_an_unmarked_sheet_and_a_missing_file_correct_nothing(desk, rows):
    desk.name_corrections("fixes.csv")
    assert "fixes.csv" in desk.run().notes[0]
    rerun(desk, rows)
    assert Corrections.read(desk.plan) == Corrections()


@pytest.mark.parametrize(
    ("id", "slot", "changes", "expected"),
    [
        ("e1", "fatalities", {"verdict": "OK"}, 8),
        ("e1", "fatalities", {"verdict": "wrong", "correction": "1,200"}, 1200),
        ("e1", "fatalities", {"correction": "twenty-one"}, 21),
        ("e1", "fatalities", {"verdict": "9"}, 9),
        ("e1", "fatalities", {"value": "9"}, 9),
        ("e1", "fatalities", {"value": "9", "verdict": "right"}, 9),
        ("e1", "fatalities", {"value": "9", "verdict": "wrong"}, 9),
        ("e1", "operator", {"correction": "right"}, "Nordlys Air"),
        ("e1", "operator", {"verdict": "no", "correction": "NORDLYS AIR"}, "NORDLYS AIR"),
        ("e1", "date", {"correction": "5 March 2012"}, "2012-03-05"),
        ("e2", "operator", {"value": "Sunbird"}, "Sunbird"),
        ("e2", "fatalities", {"verdict": "wrong", "correction": "100"}, 100),
        ("e3", "cost", {"correction": "$1.5 million"}, "1500000 USD"),
    ],
)
def test_a_marked_value_stands_and_is_learned(desk, rows, id, slot, changes, expected):
    (answer,) = rerun(desk, marked(rows, id, slot, **changes))[id].slots[slot]
    assert (answer.value, answer.qualifier) == (expected, None)
    assert (answer.source, answer.confidence) == ("manual", 1)
    assert Corrections.read(desk.plan).cells == {id: {slot: ((str(expected),),)}}


def test_stated_values_keep_their_evidence_link_and_qualifier(desk, rows):
    rows = marked(marked(rows, "e1", "site", verdict="yes"), "e2", "fatalities", verdict="✓")
    rows = marked(rows, "e1", "fatalities", correction="over 5")
    results = rerun(desk, rows)
    assert results["e1"].slots["site"][0].link.id == "3093133"
    assert results["e2"].slots["fatalities"][0].qualifier == "at least"
    (toll,) = results["e1"].slots["fatalities"]
    assert (toll.value, toll.qualifier, toll.evidence[0].text) == (5, "at least", "five")
    assert [rival.value for rival in results["e1"].rivals["fatalities"]] == [8]


@pytest.mark.parametrize("changes", [{"verdict": "wrong"}, {"value": ""}, {"correction": "?"}])
def test_a_rejected_value_never_comes_back_but_another_may(desk, rows, changes):
    results = rerun(desk, marked(rows, "e1", "operator", **changes))
    assert (values(results, "e1", "operator"), results["e1"].lost["operator"]) == ([], "rule")
    assert Corrections.read(desk.plan).cells == {}
    desk.change("e1", operator=(Answer("nordlys  air", 0.99),))
    assert values(desk.run(), "e1", "operator") == []
    desk.change("e1", operator=(Answer("Sunbird", 0.9),))
    assert values(desk.run(), "e1", "operator") == [("Sunbird", "text")]


@pytest.mark.parametrize(
    ("id", "changes"),
    [("e1", {"verdict": "none"}), ("e1", {"correction": "None"}), ("e3", {"verdict": "right"})],
)
def test_none_empties_a_slot_for_good(desk, rows, id, changes):
    desk.change(id, operator=(Answer("Sunbird", 0.9),))
    assert values(rerun(desk, marked(rows, id, "operator", **changes)), id, "operator") == []
    assert Corrections.read(desk.plan).cells == {id: {"operator": ()}}


def test_a_slot_of_many_values_is_learned_once_all_are_judged(desk, rows):
    rows = marked(rows, "e1", "victims", "Ann Lee", correction="Ann Lee | Bo Chan")
    standing = [("Ann Lee", "manual"), ("Bo Chan", "manual")]
    assert values(rerun(desk, rows), "e1", "victims") == [*standing, ("Cy Diaz", "text")]
    assert Corrections.read(desk.plan).cells == {}
    rows = marked(rows, "e1", "victims", "Cy Diaz", verdict="wrong")
    assert values(rerun(desk, rows), "e1", "victims") == standing
    assert Corrections.read(desk.plan).cells == {"e1": {"victims": (("Ann Lee",), ("Bo Chan",))}}


def test_a_plain_file_gives_whole_cells(desk):
    content = (
        "ID;Slot;Value\ne1;Victims;Bo Chan ~ Chan\ne1;site;none\ne2;fatalities;154\ne2;date;\n"
    )
    desk.name_corrections("fixes.csv", content)
    results = desk.run()
    assert values(results, "e1", "victims") == [("Bo Chan", "manual")]
    assert Corrections.read(desk.plan).cells == {
        "e1": {"victims": (("Bo Chan", "Chan"),), "site": ()},
        "e2": {"fatalities": (("154",),)},
    }


def test_a_corrected_list_is_split_as_the_tables_are(desk):
    firms = Slot("firms", (Choice("phrase"),), "firms", many=True, separators=(",",))
    desk.plan = replace(desk.plan, slots=(*desk.plan.slots, firms))
    desk.name_corrections("fixes.csv", 'id,slot,value\ne1,firms,"A, B"\ne2,firms,"A, Inc | B"\n')
    assert Corrections.read(desk.plan).cells == {
        "e1": {"firms": (("A",), ("B",))},
        "e2": {"firms": (("A, Inc",), ("B",))},
    }


def test_a_corrected_time_is_printed_as_times_are(desk):
    at = Slot("at", (Choice("time"),), "at")
    desk.plan = replace(desk.plan, slots=(*desk.plan.slots, at))
    desk.name_corrections("fixes.csv", "id,slot,value\ne1,at,3:45 pm\n")
    assert Corrections.read(desk.plan).cells == {"e1": {"at": (("15:45",),)}}
    desk.name_corrections("fixes.csv", "id,slot,value\ne1,at,teatime\n")
    with pytest.raises(InputError, match=r"(?s)fixes.csv:2.*such as 15:45"):
        Corrections.read(desk.plan)


def test_values_without_a_verdict_are_reported_where_overtyping_cannot_be_seen(desk):
    desk.name_corrections(
        "fixes.csv", "id,slot,value,verdict\ne1,fatalities,8,wrong\ne2,site,Oslo,\n"
    )
    results = desk.run()
    assert values(results, "e1", "fatalities") == values(results, "e2", "site") == []
    assert "fixes.csv:3" in results.notes[0]


def test_corrections_are_carried_into_each_fresh_sheet(desk):
    desk.name_corrections(
        "first.csv",
        "id,slot,value\ne1,victims,Bo Chan ~ Chan\ne1,site,none\ngone,fatalities,about 3\n",
    )
    assert desk.run().notes[0].endswith("did not fill: gone")
    first = Corrections.read(desk.plan)
    rerun(desk, desk.rows("review.csv"))
    assert Corrections.read(desk.plan) == first

    rerun(desk, marked(desk.rows("review.csv"), "e1", "operator", verdict="wrong"))
    results = rerun(desk, marked(desk.rows("review.csv"), "gone", "fatalities", correction="4"))
    assert values(results, "e1", "operator") == values(results, "e1", "site") == []
    assert values(results, "e1", "victims") == [("Bo Chan", "manual")]
    assert Corrections.read(desk.plan).cells["gone"] == {"fatalities": (("4",),)}


def test_the_sheet_can_be_marked_where_it_lies(desk):
    path = desk.name_corrections("out/review.csv")
    desk.run()
    desk.save(path, marked(desk.rows("review.csv"), "e1", "fatalities", correction="9"))
    saved = path.read_bytes()
    for _ in range(2):
        assert values(desk.run(), "e1", "fatalities") == [(9, "manual")]
        assert path.read_bytes() == saved


def test_what_a_spreadsheet_rewrites_is_not_taken_for_a_correction(desk):
    def rewrite(cell):
        if date := re.fullmatch(r"(\d{4})-0?(\d+)-0?(\d+)", cell):
            return "{2}/{1}/{0}".format(*date.groups())
        return str(int(cell)) if cell.isdecimal() else re.sub(r"^0\.", "0,", cell)

    desk.event("0042", "1", [], operator=[Answer("007", 0.5)], site=[Answer("08", 0.5)])
    desk.run()
    rows = marked(desk.rows("review.csv"), "e1", "date", verdict="right")
    rows = marked(rows, "0042", "operator", verdict="right")
    rows = marked(rows, "e2", "date", correction="2015-03-05")
    rewritten = [{name: rewrite(cell) for name, cell in row.items()} for row in rows]
    rerun(desk, rewritten, delimiter=";", encoding="utf-8-sig")
    assert Corrections.read(desk.plan).cells == {
        "e1": {"date": (("2012-03-04",),)},
        "e2": {"date": (("2015-03-05",),)},
        "0042": {"operator": (("007",),)},
    }


def test_other_spaces_are_not_a_correction(desk, rows):
    rerun(desk, marked(rows, "e1", "operator", value="Nordlys\xa0Air "))
    assert Corrections.read(desk.plan) == Corrections()


def test_losing_the_column_of_values_does_not_reject_them_all(desk, rows):
    with pytest.raises(InputError, match="every value has been deleted"):
        rerun(desk, [row | {"value": ""} for row in rows])
    with pytest.raises(InputError, match="no column `value`"):
        rerun(desk, [{name: row[name] for name in row if name != "value"} for row in rows])


def test_unmarked_rows_of_a_slot_that_the_spec_has_lost_do_no_harm(desk, rows):
    rows = marked(marked(rows, "e1", "site", slot="airport"), "e1", "fatalities", value="9")
    assert values(rerun(desk, rows), "e1", "fatalities") == [(9, "manual")]


def test_a_copied_row_is_about_the_cell_that_it_now_names(desk, rows):
    copy = rows[5] | {"id": "e3", "value": "2"}
    results = rerun(desk, [*rows, copy])
    assert values(results, "e3", "fatalities") == [(2, "manual")]
    assert values(results, "e1", "fatalities") == [(8, "text")]


def test_a_sheet_saved_as_a_workbook(desk, rows):
    rows = marked(rows, "e1", "fatalities", value=9)
    with xlsxwriter.Workbook(desk.name_corrections("fixes.xlsx")) as workbook:
        workbook.add_worksheet("events").write_row(0, 0, ["id", "flight"])
        sheet = workbook.add_worksheet("review")
        for line, cells in enumerate([rows[0].keys(), *map(dict.values, rows)]):
            sheet.write_row(line, 0, cells)
    assert Corrections.read(desk.plan).cells == {"e1": {"fatalities": (("9",),)}}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("e1,fatalites,8,right,", r":2: .*\n.*did you mean `fatalities`"),
        ("e1,aboard,8,right,", ":2: `aboard` is not a slot"),
        (",site,Oslo,right,", ":2: this row has no id"),
        ("e1,site,Oslo,maybe,", ":2: `maybe` is not a verdict"),
        ("e1,fatalities,8,1,", ":2: `1` is not a verdict"),
        ("e1,fatalities,8,,lots", ":2: .*`lots` is not"),
        ("e1,fatalities,8,,8 or 9", ":2: .*`8 or 9` is not"),
        ("e1,fatalities,8,,2.5", ":2: .*`2.5` is not a count"),
        ("e1,cost,,,dear", ":2: .*`dear` is not"),
        ("e1,date,,,3/4/2012", ":2: .*ambiguous.*\n.*4 March 2012"),
        ("e1,site,,,Oslo | Bergen", ":2: `site` takes one value"),
        ("e1,site,,wrong,", ":2: a blank is marked wrong"),
        ("e1,fatalities,8,right,9", ":2: .*marked right, but also corrected"),
        ("e1,fatalities,8,right,\ne1,fatalities,8,wrong,", ":2: .*fixes.csv:3 marks that wrong"),
        ("e1,fatalities,,,8\ne1,fatalities,,,9", ":2: .*fixes.csv:3 gives `9`"),
        ("e1,site,,none,\ne1,site,,,Oslo", ":3: .*fixes.csv:2 says that there is none"),
    ],
)
def test_a_faulty_row_is_named(desk, lines, message):
    desk.name_corrections("fixes.csv", f"id,slot,value,verdict,correction\n{lines}\n")
    with pytest.raises(InputError, match=message):
        Corrections.read(desk.plan)


def test_a_file_in_another_encoding_says_how_to_save_it(desk):
    desk.name_corrections("fixes.csv").write_bytes(
        "id,slot,value\ne1,site,Orléans\n".encode("cp1252")
    )
    with pytest.raises(InputError, match="CSV UTF-8"):
        Corrections.read(desk.plan)
