"""`ietool init` on a domain that it has never seen, and on the sample."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from ietool import api
from ietool.cli import app
from ietool.draft.columns import shape_of, slot_name
from ietool.draft.outline import Declaration
from ietool.errors import InputError
from ietool.specs import LIBRARY, compile_text, format_spec, load_plan

FEW = ["id", "split", "Town", "staff"]


@pytest.fixture(scope="module")
def whole(fires, drafted):
    return drafted(*fires())


def types(plan):
    return {
        slot.name: [
            next(
                filter(None, map(c.parameters.get, ("label", "unit", "currency", "level"))), c.name
            )
            for c in slot.type
        ]
        for slot in (*plan.keys, *plan.slots)
    }


def test_each_column_gets_its_type(whole):
    assert {name: union[0] for name, union in types(whole[1]).items()} == {
        "Town": "town",
        "date_of_fire": "date",
        "owner": "ORG",
        "chief": "PERSON",
        "flame_height": "metres",
        "loss": "EUR",
        **dict.fromkeys(("staff", "visitors", "no_evacuated", "hurt"), "count"),
        "goods": "known",
        "cause": "category",
    }
    assert [slot.name for slot in whole[1].slots if slot.many] == ["goods"]


def test_columns_that_no_text_could_fill_are_named_and_left_out(whole):
    text = whole[0].read_text(encoding="utf-8")
    for header in ("File ref", "link", "kind", "remarks"):
        assert f"# `{header}` is left out" in text


def test_the_spec_is_formatted_and_can_move_with_its_data(whole):
    assert not format_spec(whole[0], write=False)
    assert 'events "table.csv"' in whole[0].read_text(encoding="utf-8")


def test_the_link_the_sum_and_the_rules_are_found(whole):
    plan = whole[1]
    assert (plan.documents.mode, plan.documents.field) == ("by", "story")
    assert [c.text for c in plan.constraints] == ["no_evacuated = staff + visitors"]
    implied = {(rule.slot, rule.value) for rule in plan.rules}
    assert implied == {("hurt", "0")}


def test_the_spec_fills_the_test_rows_as_it_is(whole):
    folder = whole[0].parent
    resources = api.Resources(cache=folder / "cache", workers=1)
    results = api.run(whole[0], out=folder / "out", resources=resources)
    assert len(results) == 12
    assert results.evaluation.overall().f1 > 0.9


def test_the_test_rows_and_the_order_of_rows_change_no_statement(fires, drafted):
    rows, documents = fires()
    keep = [*FEW, "hurt", "owner"]
    other = [{**r, "hurt": 0, "owner": "x | y"} if r["split"] == "test" else r for r in rows]
    one, two = (drafted(table, documents, keep)[1] for table in (rows, other[::-1]))
    assert (one.slots, one.rules, one.triggers) == (two.slots, two.rules, two.triggers)


def test_a_table_that_has_lost_its_formats_gets_the_same_slots(fires, drafted):
    rows, documents = fires()
    keep = [*FEW, "Date of fire", "reported", "hurt", "loss"]
    for number, (row, document) in enumerate(zip(rows, documents, strict=True), 1000):
        row["id"], row["reported"], document["story"] = number, document["date"], number
    clean = drafted(rows, documents, keep)[1]
    for row in rows:
        day = datetime.datetime.strptime(row["Date of fire"], "%d/%m/%Y")
        row["Date of fire"] = (day - datetime.datetime(1899, 12, 30)).days
        row["id"], row["loss"] = f"{row['id']:,}", f"{row['loss']:.2E}"
        row["hurt"] = float(row["hurt"])
    saved = drafted(rows, documents, keep)[1]
    assert [c.text for c in saved.constraints] == ["date_of_fire <= reported"]
    assert (saved.documents, saved.slots, saved.rules) == (
        clean.documents,
        clean.slots,
        clean.rules,
    )


@pytest.mark.parametrize("stated", [True, False])
def test_a_total_of_small_counts_gets_a_slot_if_the_text_states_it(fires, drafted, stated):
    """Such totals are also in most other rows' texts, as a part if not as the total."""
    rows, documents = fires()
    for number, (row, document) in enumerate(zip(rows, documents, strict=True)):
        row["pumps"], row["ladders"] = pumps, ladders = 3 + number % 3, 1 + (number % 7 == 0)
        total = f" It had {pumps + ladders} engines in all." * (stated and number % 5 < 2)
        document["text"] += f" The brigade sent {pumps} pumps. It raised {ladders} ladders.{total}"
    plan = drafted(rows, documents, ["id", "split", "pumps", "ladders"])[1]
    assert [c.text for c in plan.constraints] == ["total = pumps + ladders"] * stated


def test_times_scaled_numbers_and_fixed_forms(fires, drafted):
    rows, documents = fires()
    for number, (row, document) in enumerate(zip(rows, documents, strict=True)):
        hour, minute = 1 + number % 11, number % 50 + 10
        row["alarm"], row["out"] = f"{hour + 12}:{minute}", round((hour + 0.5) / 24, 12)
        row["lap"] = f"{hour}:{minute}:{69 - minute}"
        row["loss"], row["saved"] = row["loss"] / 1000, (number + 11) / 100
        row["chief"] = ", ".join(row["chief"].split()[::-1])
        row["contact"] = f"desk{number}@example.org"
        document["text"] += (
            f" The alarm rang at {hour}.{minute}pm. It was out by {hour}:30 a.m. Pumps ran for "
            f"{row['lap']}. Crews saved {number + 11} percent. Write to {row['contact']}."
        )
    keep = ["id", "split", "alarm", "out", "lap", "loss", "saved", "chief", "contact"]
    plan = drafted(rows, documents, keep)[1]
    alarm, out, lap, loss, saved, chief, contact = (slot.type[0] for slot in plan.slots)
    assert (alarm.name, out.name, lap.name) == ("time", "time", "pattern")
    assert (loss.parameters, saved.parameters["unit"]) == ({"currency": "EUR"}, "%")
    assert {s.name: s.scale for s in plan.slots if s.scale != 1} == {"loss": 1000, "saved": 100}
    assert (chief.parameters["label"], contact.name) == ("PERSON", "pattern")


def test_a_column_that_lists_documents(fires, drafted):
    rows, documents = fires()
    for row, document in zip(rows, documents, strict=True):
        row["Source files"] = document["id"]
        del document["story"]
    rows[1]["Source files"] += " | d2"
    _, plan = drafted(rows, documents, ["Source files", "Town", "staff"])
    assert (plan.documents.mode, plan.documents.field) == ("listed", "Source files")
    assert list(types(plan)) == ["Town", "staff"]


def test_an_id_column_under_another_name_becomes_the_key(fires, drafted):
    rows, documents = fires()
    _, plan = drafted([{"Case": r["id"], **r} for r in rows], documents, ["Case", "Town", "staff"])
    assert (plan.documents.field, [key.name for key in plan.keys]) == ("story", ["Case"])


def test_unrelated_numbering_is_no_link_and_a_query_is_learned(fires, drafted):
    rows, documents = fires()
    for number, (row, document) in enumerate(zip(rows, documents, strict=True)):
        row["id"], document["id"] = number, str(number * 5 % 72)
        del document["story"]
    _, plan = drafted(rows, documents, [*FEW, "Date of fire", "owner", "chief", "visitors"])
    assert plan.documents.mode == "mentioning"
    assert plan.documents.given == ("Town", "date_of_fire")
    assert plan.documents.window.after == 7


def test_rows_with_no_id_get_enough_keys_to_differ(fires, drafted):
    rows, documents = fires()
    rows = [{**row, "chief": "", "staff": ""} if row["split"] == "test" else row for row in rows]
    documents = [{"text": document["text"]} for document in documents]
    _, plan = drafted(rows, documents, ["staff", "chief", "owner", "File ref"])
    assert [key.name for key in plan.keys] == ["owner", "file_ref"]


def test_a_query_reads_only_what_the_rows_to_fill_have(fires, drafted):
    rows, documents = fires()
    rows = [{**r, "Town": "", "Date of fire": ""} if r["split"] == "test" else r for r in rows]
    documents = [{**document, "story": ""} for document in documents]
    _, plan = drafted(rows, documents, [*FEW, "Date of fire", "chief", "visitors"])
    assert plan.documents.given == ("chief",)


@pytest.mark.parametrize("splits", [True, False])
def test_a_blank_means_none_unless_blanks_are_what_is_to_be_filled(fires, drafted, splits):
    rows, documents = fires()
    for row in rows[::4]:
        row["chief"] = ""
    _, plan = drafted(rows, documents, ["id", "chief", *["split"] * splits])
    assert plan.slots[0].blank_means_none == splits


def test_zero_is_the_default_where_other_counts_are_always_stated(fires, drafted, whole):
    rows, documents = fires()
    for row, document in zip(rows, documents, strict=True):
        document["text"] += f" Medics saw {row['hurt']} people." * bool(row["hurt"])
    assert drafted(rows, documents, ["id", "hurt"])[1].slots[0].default == "0"
    assert not any(slot.default for slot in whole[1].slots)


def test_alternatives_units_and_odd_cells(fires, drafted):
    rows, documents = fires()
    for row in rows:
        metres = row["Flame height"]
        row["Flame height"] = f"{metres} m ~ {round(metres * 0.328) * 10} ft"
        row["owner"] += f" | {row['owner'].split()[0]}"
        row["Town"] += " | France"
    rows[1]["Date of fire"] = "last spring"
    _, plan = drafted(rows, documents, ["id", "Flame height", "owner", "Town", "Date of fire"])
    assert not any(slot.many for slot in plan.slots)
    assert plan.slots[0].type[0].parameters == {"unit": "m", "within": 1}
    assert types(plan)["date_of_fire"] == ["date", "words"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda rows: [], "no rows to learn from"),
        (lambda rows: [{**row, "split": "test"} for row in rows], "no rows to learn from"),
        (lambda rows: [{**row, "Town": "", "staff": ""} for row in rows], "no column to fill"),
        (lambda rows: [{**r, "id": f"x{r['id']}", "Town": ""} for r in rows], "nothing links"),
    ],
)
def test_a_table_that_cannot_be_drafted_from_is_refused(fires, drafted, change, problem):
    rows, documents = fires()
    with pytest.raises(InputError, match=problem):
        drafted(change(rows), documents, FEW)


def test_the_command_learns_the_samples_template_and_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = LIBRARY / "planecrash"
    call = ["init", "mine", "--events", str(data / "events.csv"), "--corpus", str(data / "news")]
    assert 'mentioning "Flight {flight_number}"' in CliRunner().invoke(app, call).output
    assert types(load_plan("mine.ie"))["flight_number"] == ["code"]
    (tmp_path / "mine.ie").write_text("# edited", encoding="utf-8")
    assert "already exists" in str(CliRunner().invoke(app, call).exception)
    assert (tmp_path / "mine.ie").read_text(encoding="utf-8") == "# edited"


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        *(("1,200", "whole"), ("6.5", "decimal"), ("007", "code"), ("N739PA", "code")),
        *(("24 March 2015", "date"), ("3/4/2012", "date"), ("$1.5 million", "amount")),
        *(("160 mph", "amount"), ("Boeing 737", "name"), ("May", "name"), ("1,200.0", "whole")),
    ],
)
def test_shapes(text, shape):
    assert shape_of(text) == shape


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1).map(str.strip))
def test_any_header_gives_a_slot_that_compiles(header):
    if header and (name := slot_name(header)) not in ("id", "split"):
        lines = Declaration(name, header, "count", notes=(header,)).lines()
        assert compile_text("\n".join(lines)).slots[0].column == header


def test_decimal_commas_and_a_row_that_looks_like_a_header(tmp_path):
    towns = {"Split": "5,4", "Lima": "6,1", "Kobe": "7,3", "Quito": "4,9"}
    rows = "".join(f"{town};{size}\n" for town, size in towns.items())
    (tmp_path / "t.csv").write_text(f"town;size\n{rows}", encoding="utf-8")
    for town, size in towns.items():
        (tmp_path / f"{town}.txt").write_text(f"{town} felt a {size.replace(',', '.')} tremor.")
    data = [
        "--events",
        tmp_path / "t.csv",
        "--corpus",
        tmp_path / "*.txt",
        "--cache",
        tmp_path / "c",
    ]
    done = CliRunner().invoke(app, list(map(str, ["init", tmp_path / "quakes", *data])))
    assert done.exit_code == 0, done.exception
    assert types(load_plan(tmp_path / "quakes.ie"))["size"] == ["number"]


def test_shortened_cells_are_told_apart_by_the_text(fires, drafted):
    rows, documents = fires()
    for row, document in zip(rows, documents, strict=True):
        viewers = row["staff"] / 10
        row.update(viewers=f"{viewers}M", loss=f"{row['loss'] / 1e6}M")
        row["Flame height"] = f"{row['Flame height'] + 0.5}m"
        document["text"] = document["text"].replace(" metres", ".5 metres")
        document["text"] += f" It was seen by {viewers} million people."
    _, plan = drafted(rows, documents, ["id", "split", "viewers", "loss", "Flame height"])
    assert types(plan) == {"viewers": ["count"], "loss": ["EUR"], "flame_height": ["m"]}


@pytest.mark.parametrize(
    ("between", "last", "separators"),
    [("; ", "; ", ()), ("\n", "\n", ()), (", ", ", ", (",",)), (", ", " and ", (",", "and"))],
)
def test_lists_are_told_from_names_with_commas(fires, drafted, between, last, separators):
    rows, documents = fires()
    for row in rows:
        *others, final = row["goods"].split(" | ")
        row["goods"] = f"{between.join(others)}{last}{final}" if others else final
        row["owner"] = row["owner"].replace(" Inc", ", Inc")
        row["chief"] = ", ".join(row["chief"].split()[::-1])
        row["Town"] += ", Europe"
    plan = drafted(rows, documents, ["id", "split", "Town", "owner", "chief", "goods"])[1]
    assert {s.name: s.separators for s in plan.slots if s.many} == {"goods": separators}


def test_an_age_is_a_bare_number(fires, drafted):
    rows, documents = fires()
    for number, (row, document) in enumerate(zip(rows, documents, strict=True)):
        row["age"] = age = 20 + number
        document["text"] += f" A {age}-year-old was held." if number % 4 else f" Bo, {age}, ran."
    assert types(drafted(rows, documents, ["id", "split", "age"])[1]) == {"age": ["number"]}


@pytest.mark.parametrize(("no", "yes"), [(["0"], ["1"]), (["No", "No", "N"], ["Yes", "y", "TRUE"])])
def test_a_flag_is_a_category_and_is_filled(fires, drafted, no, yes):
    rows, documents = fires()
    for at, row in enumerate(rows):
        row["crime"] = (yes if row["cause"] == "Arson" else no)[at % len(no)]
    path, plan = drafted(rows, documents, ["id", "split", "crime"])
    assert (types(plan), plan.slots[0].default) == ({"crime": ["category"]}, no[0])
    resources = api.Resources(cache=path.parent / "cache")
    assert api.run(path, out=path.parent / "out", resources=resources).evaluation.overall().f1 == 1


@pytest.mark.parametrize("ticks", [["x", "X"], ["✓"], ["1"]])
def test_a_column_of_ticks_is_filled_in_the_new_rows(fires, drafted, ticks):
    rows, documents = fires()
    for at, row in enumerate(rows):
        row["crime"] = ticks[at % len(ticks)] * (row["cause"] == "Arson")
    new = {row["id"]: bool(row["crime"]) for row in rows[-12:]}
    path, _ = drafted([*rows[:-12], *({"id": n} for n in new)], documents, ["id", "staff", "crime"])
    results = api.run(path, out=path.parent / "out", resources=api.Resources(cache=path.parent))
    assert {event.id: bool(event.slots["crime"]) for event in results} == new


def test_identifiers_with_odd_marks_get_a_pattern(fires, drafted):
    rows, documents = fires()
    for at, (row, document) in enumerate(zip(rows, documents, strict=True)):
        row["docket"] = f"{at % 9}:{at}-cv/0{row['staff']}"
        document["text"] += f" The case is {row['docket']}."
    path, plan = drafted(rows, documents, ["id", "split", "docket"])
    assert types(plan) == {"docket": ["pattern"]}
    assert "Found in the text: 60 of 60" in path.read_text(encoding="utf-8")


def test_values_that_the_text_always_states_are_no_category(fires, drafted):
    rows, documents = fires()
    for at, (row, document) in enumerate(zip(rows, documents, strict=True)):
        row["level"], other = ("amber", "red")[:: (1, -1)[at % 2]]
        document["text"] += f" The alert was {row['level']}, not {other}."
    assert types(drafted(rows, documents, ["id", "split", "level"])[1]) == {"level": ["known"]}
