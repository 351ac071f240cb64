"""`documents discovered`, with a table and without."""

import csv

import pytest

from ietool import api
from ietool.errors import InputError

RULES = """
domain fire
documents discovered
slot homes : count
prefer homes : @ "homes"
"""
FIRES = [
    {
        "id": "a",
        "date": "2020-05-01",
        "text": "A wildfire destroyed 14 homes in Pinedale on Friday, Chief Ana Ruiz said.",
    },
    {
        "id": "b",
        "date": "2020-05-02",
        "text": "The Pinedale wildfire that took 14 homes on Friday is out, said Chief Ana Ruiz.",
    },
    {"id": "c", "date": "2021-08-09", "text": "Wildfires near Kalamata burned 60 homes overnight."},
    {"id": "d", "date": "2021-08-09", "text": "The council will build 200 homes in Leeds."},
    {"id": "e", "date": "2022-01-03", "text": "The rumour spread like wildfire."},
]


def table(sample):
    with (sample / "events.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(scope="module")
def discovered(sample, tmp_path_factory, resources):
    return api.run(sample / "discovery.ie", out=tmp_path_factory.mktemp("out"), resources=resources)


def test_rows_keep_their_ids_and_new_events_come_first(discovered, sample):
    events, rows = list(discovered), table(sample)
    assert [event.keys["flight_number"] for event in events[:3]] == ["2283", "202", "708"]
    assert {event.id for event in events[3:]} == {row["id"] for row in rows}
    assert discovered["armavia-967"].documents == ("sample-049", "sample-050", "sample-051")
    assert "Events found that the table lacks (listed first): 3" in discovered.notes


def test_only_test_rows_are_scored_and_learned_rows_show_the_table(discovered, sample):
    tested = {row["id"] for row in table(sample) if row["split"] == "test"}
    assert set(discovered.evaluation.tallies) == tested
    assert discovered.evaluation.overall().f1 > 0.8
    assert discovered["japan-123"].slots["crew"][0].source == "manual"
    assert discovered["armavia-967"].slots["crew"][0].source == "text"


def test_a_test_cell_does_not_inform_its_prediction(discovered, sample, tmp_path, resources):
    rows = [{**r, "crew": "77"} if r["split"] == "test" else r for r in table(sample)]
    events = write_table(tmp_path / "events.csv", rows)
    again = api.run(sample / "discovery.ie", events=events, out=tmp_path / "o", resources=resources)
    assert list(again) == list(discovered)


def test_a_new_event_is_not_swallowed_by_a_known_one_like_it(sample, tmp_path, resources):
    rows = [{column: row[column] for column in row if column != "split"} for row in table(sample)]
    events = write_table(tmp_path / "events.csv", rows)
    found = api.run(sample / "discovery.ie", events=events, out=tmp_path / "o", resources=resources)
    assert found["yeti-691"].documents == ("sample-134", "sample-135", "sample-138")
    assert found.evaluation.method == "cross-validation"
    assert len(found) == len(rows) + 3


def test_a_row_whose_reports_are_absent_lends_its_id_to_no_other_event(
    discovered, sample, corpus, news, tmp_path, resources
):
    results = api.extract(
        discovered.model_folder,
        corpus=corpus(news[n] for n in (46, 48, 86, 84, 85, 91, 139, 140, 141)),
        events=sample / "events.csv",
        out=tmp_path / "out",
        resources=resources,
    )
    assert [event.id[:11] for event in results if event.documents] == ["planecrash-"] * 3


def test_a_table_given_to_extract_lends_its_ids_only_to_its_own_events(
    discovered, corpus, news, tmp_path, resources
):
    rows = [
        {"id": "ours", "operator": "Airblue", "crash_site": "Islamabad, Pakistan", "crew": "6"},
        {"id": "absent", "operator": "Varig", "crash_site": "Manaus, Brazil", "crew": "4"},
    ]
    results = api.extract(
        discovered.model_folder,
        corpus=corpus(news[n] for n in (84, 85, 91, 139, 140, 141)),
        events=write_table(tmp_path / "rows.csv", rows),
        out=tmp_path / "out",
        resources=resources,
    )
    assert results["ours"].documents == ("sample-084", "sample-085", "sample-091")
    assert results["absent"].documents == ()
    assert len(results) == 3


def test_a_correction_of_a_discovered_event_stands(discovered, sample, tmp_path, resources):
    name = next(iter(discovered)).id
    (tmp_path / "fixes.csv").write_text(f"id,slot,value\n{name},injuries,0\n", encoding="utf-8")
    spec = tmp_path / "fixed.ie"
    spec.write_text('extend planecrash\ndocuments discovered\ncorrections "fixes.csv"\n', "utf-8")
    (answer,) = api.run(spec, out=tmp_path / "out", resources=resources)[name].slots["injuries"]
    assert (answer.value, answer.source) == (0, "manual")


def test_triggers_and_rules_are_enough(corpus, tmp_path, resources):
    (spec := tmp_path / "fire.ie").write_text(RULES + 'triggers "wildfire"\n', encoding="utf-8")
    results = api.run(spec, corpus=corpus(FIRES), out=tmp_path / "out", resources=resources)
    found = {event.documents: event.slots["homes"][0].value for event in results}
    assert found == {("a", "b"): 14, ("c",): 60}


def test_with_neither_triggers_nor_a_table_the_remedy_is_named(corpus, tmp_path, resources):
    (spec := tmp_path / "fire.ie").write_text(RULES, encoding="utf-8")
    with pytest.raises(InputError, match="triggers"):
        api.run(spec, corpus=corpus(FIRES), out=tmp_path / "out", resources=resources)
