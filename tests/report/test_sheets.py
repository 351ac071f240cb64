"""The results as a spreadsheet or pandas sees them."""

import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from ietool.errors import InputError
from ietool.fill.corrections import Corrections
from ietool.read.formulas import guard, unguard
from ietool.results import Answer

AWKWARD = [
    "=1+1",
    "+1+1",
    "-1+1",
    "@SUM(A1)",
    "'=1",
    "{=1}",
    "<r><t>x</t></r>",
    'a "b", c\nd',
    "_x0041_",
]


def sheet(path, name):
    return (
        CalamineWorkbook.from_path(path)
        .get_sheet_by_name(name, load_merged_cells=False)
        .to_python()
    )


@settings(derandomize=True, max_examples=300)
@given(st.text("'=+-@ \t\r1a."))
def test_the_guard_always_comes_off_again(text):
    assert unguard(guard(text)) == text
    assert not guard(text).lstrip().startswith(("=", "+", "@"))


def test_negative_numbers_stay_numbers():
    assert [guard(text) for text in ("-3", "-3.5 degC", "-3+A1")] == ["-3", "-3.5 degC", "'-3+A1"]


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text_and_reads_back_whole(desk, text):
    desk.document("d9", text, title=text, url=text)
    desk.event("e9", text, ["d9"], operator=[desk.answer(text, 0.01, "d9")])
    results = desk.run()
    for name in ("events.csv", "review.csv", "changes.csv"):
        cells = [cell for row in desk.rows(name) for cell in row.values()]
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    assert unguard(desk.rows("events.csv")[-1]["operator"]) == text
    assert results.to_dataframe()["operator"].iloc[-1] == text

    results.to_workbook(path := desk.folder / "events.xlsx")
    assert sheet(path, "events")[-1][:3] == ["e9", text, text]
    with zipfile.ZipFile(path) as archive:
        assert not any(b"</f>" in archive.read(n) for n in archive.namelist() if "worksheets/" in n)

    rows = desk.rows("review.csv")
    desk.save(desk.name_corrections("fixes.csv"), [rows[0] | {"verdict": "right"}])
    assert Corrections.read(desk.plan).cells == {"e9": {"operator": ((text,),)}}


def test_the_dataframe_has_the_tables_columns_with_their_types(desk):
    frame = desk.run().to_dataframe()
    assert list(frame.columns) == list(desk.rows("events.csv")[0])
    assert (str(frame["fatalities"].dtype), frame["fatalities"].sum()) == ("Int64", 108)
    assert frame["flight"].tolist() == ["967", "12", "007"]
    assert frame["operator"].isna().tolist() == [False, True, True]


def test_the_workbook_command(desk, evaluation):
    desk.run(evaluation=evaluation)
    assert desk.command("workbook", "out").returncode == 0
    path = desk.out / "events.xlsx"
    header, first, _, third = sheet(path, "events")
    assert (first[header.index("fatalities")], third[1]) == (8, "007")
    assert sheet(path, "accuracy")[1] == ["fatalities", 2, 2, 0.5, 0.5, 0.5]
    assert len(sheet(path, "review")) == len(desk.rows("review.csv")) + 1

    again = desk.command("workbook", "out")
    assert (again.returncode, "--replace" in again.stderr) == (1, True)


def test_the_workbook_reads_back_as_the_same_corrections(desk):
    desk.name_corrections("fixes.csv", "id,slot,value\ne1,operator,'=Air\ne2,fatalities,over 150\n")
    corrections = Corrections.read(desk.plan)
    assert corrections.cells["e1"] == {"operator": (("=Air",),)}
    desk.run().to_workbook(desk.folder / "events.xlsx")
    desk.name_corrections("events.xlsx")
    assert Corrections.read(desk.plan) == corrections


def test_a_cell_too_long_for_a_workbook_is_refused_rather_than_cut(desk):
    desk.change("e1", operator=(Answer("x" * 40_000, 0.5),))
    with pytest.raises(InputError, match=r"row 2 .* does not fit"):
        desk.run().to_workbook(desk.folder / "events.xlsx")
    assert not (desk.folder / "events.xlsx").exists()
