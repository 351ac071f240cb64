import json
import subprocess
import sys
from dataclasses import replace

import pytest

from ielang.plan import TableSource
from ietool.errors import InputError
from ietool.report.folder import write_results
from ietool.report.manifest import MANIFEST
from ietool.report.results import Results

FILES = [
    "events.csv",
    "events.jsonl",
    "documents.jsonl",
    "review.csv",
    "changes.csv",
    "report.html",
]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_table_has_keys_slots_qualifiers_and_links(desk):
    desk.run()
    assert (desk.out / "events.csv").read_text(encoding="utf-8").splitlines() == [
        "id,flight,operator,site,site_id,site_latitude,site_longitude,date,"
        "fatalities,fatalities_qualifier,victims,cost",
        "e1,967,Nordlys Air,Łódź,3093133,51.77,19.47,2012-03-04,8,,Ann Lee | Cy Diaz,",
        "e2,12,,,,,,,100,at least,,",
        "e3,007,,,,,,,,,,",
    ]


def test_json_lines_leave_out_unset_fields_and_internal_slots(desk):
    desk.run()
    first = json.loads((desk.out / "events.jsonl").read_bytes().splitlines()[0])
    (operator,) = first["slots"]["operator"]
    assert (first["id"], first["documents"]) == ("e1", ["d1", "d2"])
    assert list(operator) == ["value", "confidence", "source", "evidence"]
    (evidence,) = operator["evidence"]
    assert desk.documents["d1"].text[evidence["start"] : evidence["end"]] == evidence["text"]
    assert first["slots"]["cost"] == []
    assert "aboard" not in first["slots"]


def test_results_open_as_they_were_written(desk, evaluation):
    results = desk.run(evaluation=evaluation, notes=("a note",), stamp="abc")
    assert (results.plan, results.evaluation) == (desk.plan, evaluation)
    assert (results.notes, results.stamp, len(results)) == (("a note",), "abc", 3)
    assert [event.id for event in results] == ["e1", "e2", "e3"]
    assert results["e1"].slots["site"] == desk.events["e1"].slots["site"]
    assert results["e2"].rivals == desk.events["e2"].rivals
    assert results.documents(["d3", "d1"]) == [desk.documents["d3"], desk.documents["d1"]]
    with pytest.raises(InputError, match="did you mean `e1`"):
        results["e11"]


def test_a_shared_document_is_stored_once(desk):
    desk.event("e4", "4", ["d1"])
    desk.run()
    assert len((desk.out / "documents.jsonl").read_bytes().splitlines()) == 3


def test_no_events_still_give_every_file(desk):
    desk.events.clear()
    assert list(desk.run()) == []
    assert all((desk.out / name).exists() for name in FILES)


def test_the_bytes_are_the_same_in_another_folder(desk, tmp_path):
    desk.run()
    elsewhere = replace(desk, folder=tmp_path / "elsewhere")
    elsewhere.run()
    assert contents(desk.out) == contents(elsewhere.out)


def test_a_run_that_fails_leaves_the_last_results(desk):
    desk.run()
    before = contents(desk.out)
    with pytest.raises(KeyboardInterrupt), write_results(desk.out, desk.plan) as writer:
        writer.add(desk.events["e3"], [])
        raise KeyboardInterrupt
    assert contents(desk.out) == before


def test_a_run_that_is_killed_leaves_the_last_results_and_the_next_one_works(desk):
    desk.run()
    before = contents(desk.out)
    script = """
import sys
from ietool.report.folder import write_results
from ietool.report.results import Results
results = Results.open(sys.argv[1])
with write_results(results.folder, results.plan) as writer:
    writer.add(results["e3"], [])
    print("writing", flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, desk.out], **pipes) as process:
        assert process.stdout.readline().strip() == b"writing"
        process.kill()
    assert contents(desk.out) == before
    assert desk.run().intact()


def test_a_write_that_finds_no_room_leaves_the_last_results(desk):
    pytest.importorskip("resource")
    desk.run()
    before = contents(desk.out)
    script = """
import resource, sys
from ietool.report.folder import write_results
from ietool.report.results import Results
results = Results.open(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
with write_results(results.folder, results.plan) as writer:
    writer.add(results["e3"], [])
"""
    done = subprocess.run([sys.executable, "-c", script, desk.out], capture_output=True)
    assert b"OSError" in done.stderr
    assert contents(desk.out) == before


@pytest.mark.parametrize("name", FILES)
def test_an_edited_file_is_never_overwritten(desk, name):
    results, path = desk.run(), desk.out / name
    path.write_bytes(edited := path.read_bytes() + b"my words\n")
    assert not results.intact()
    for _ in range(2):
        results = desk.run()
        assert path.read_bytes() == edited
        assert results.path(name).name == name.replace(".", ".new.")
        assert any(results.path(name).name in note for note in results.notes)
        assert results.intact()
        assert results["e1"].keys == {"flight": "967"}


def test_an_edited_stand_in_is_kept_too_and_the_usual_name_returns(desk):
    desk.run()
    for name in ("review.csv", "review.new.csv"):
        (desk.out / name).write_text("mine", encoding="utf-8")
        results = desk.run()
    assert results.path("review.csv").name == "review.new-2.csv"
    assert any("review.new.csv" in note and "`corrections`" in note for note in results.notes)
    (desk.out / "review.csv").unlink()
    desk.run()
    assert sorted(p.name for p in desk.out.glob("review*")) == ["review.csv", "review.new.csv"]


def test_a_file_edited_during_the_run_is_kept(desk):
    desk.run()
    with write_results(desk.out, desk.plan):
        (desk.out / "review.csv").write_text("mine", encoding="utf-8")
    assert (desk.out / "review.csv").read_text(encoding="utf-8") == "mine"


def test_the_users_own_files_survive(desk):
    (desk.out / "model").mkdir(parents=True)
    for name in ("events.csv", "notes.txt", "model/plane.stl"):
        (desk.out / name).write_text("mine", encoding="utf-8")
    mine = contents(desk.out)
    for _ in range(2):
        with write_results(desk.out, desk.plan) as writer:
            (writer.model_folder / "model.json").write_text("{}", encoding="utf-8")
        assert mine.items() <= contents(desk.out).items()
    assert (Results.open(desk.out).model_folder / "model.json").exists()


def test_our_table_is_kept_once_it_is_the_runs_input(desk):
    desk.run()
    before = (desk.out / "events.csv").read_bytes()
    desk.plan = replace(desk.plan, events=TableSource(str(desk.out / "events.csv")))
    del desk.events["e1"]
    assert desk.run().path("events.csv").name == "events.new.csv"
    assert (desk.out / "events.csv").read_bytes() == before


def test_a_new_model_replaces_the_old_one_whole_and_no_model_keeps_it(desk):
    for name in ("old.json", "new.json"):
        with write_results(desk.out, desk.plan) as writer:
            (writer.model_folder / name).write_text("{}", encoding="utf-8")
    assert desk.run().intact()
    assert [path.name for path in (desk.out / "model").iterdir()] == ["new.json"]


def test_a_future_format_is_neither_read_nor_replaced(desk):
    desk.run()
    (desk.out / MANIFEST).write_text('{"format": 99}', encoding="utf-8")
    for action in (desk.run, lambda: Results.open(desk.out)):
        with pytest.raises(InputError, match=r"(?s)format version 99.*upgrade"):
            action()


def test_damaged_results_are_named_and_can_be_written_again(desk):
    results = desk.run()
    (desk.out / "events.jsonl").write_bytes(b'{"id": "e1"}\n{"id": \xff')
    with pytest.raises(InputError, match=r"events\.jsonl:2"):
        list(results)
    (desk.out / MANIFEST).write_bytes(b"{")
    with pytest.raises(InputError, match="run again"):
        Results.open(desk.out)
    results = desk.run()
    assert (len(list(results)), results.path("events.csv").name) == (3, "events.csv")


def test_on_a_first_run_every_event_is_new_and_on_a_second_none(desk):
    desk.run()
    changes = [(row["id"], row["change"], row["document"]) for row in desk.rows("changes.csv")]
    assert changes == [
        ("e1", "new event", "d1"),
        ("e2", "new event", "d3"),
        ("e3", "new event", ""),
    ]
    desk.run()
    assert desk.rows("changes.csv") == []


def test_changes_name_the_new_article(desk):
    desk.run()
    desk.document("d4", "Divers found 154 bodies.", "2015-03-26", title="Search ends")
    old, new = desk.answer(154, 0.9, "d3", "100"), desk.answer(154, 0.9, "d4")
    desk.event(
        "e2", "12", ["d3", "d4"], fatalities=[replace(new, evidence=old.evidence + new.evidence)]
    )
    desk.change("e1", operator=())
    del desk.events["e3"]
    desk.run()
    columns = ("id", "change", "slot", "before", "after", "headline", "sentence")
    assert [tuple(map(row.get, columns)) for row in desk.rows("changes.csv")] == [
        ("e1", "value gone", "operator", "Nordlys Air", "", "", ""),
        (
            "e2",
            "changed value",
            "fatalities",
            "at least 100",
            "154",
            "Search ends",
            "Divers found 154 bodies.",
        ),
        ("e3", "event gone", "", "", "", "", ""),
    ]


def test_writing_imports_nothing_heavy():
    script = (
        "import sys, ietool.report.folder; print({'numpy', 'pandas', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"
