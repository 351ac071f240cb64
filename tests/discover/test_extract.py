"""A saved model finds events in a corpus that has no table."""

import csv
import json
from dataclasses import replace

from typer.testing import CliRunner

from ietool import api
from ietool.cli.run import commands

VINHEDO, ISLAMABAD, MACHIQUES = (139, 140, 141), (84, 85, 91), (46, 48, 86)
LOOKALIKES = (114, 130, 137)


def groups(results):
    return {event.id: tuple(sorted(int(d[-3:]) for d in event.documents)) for event in results}


def changes(results):
    with results.path("changes.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_accidents_become_rows_with_their_keys_and_other_stories_do_not(extract, news):
    results = extract(news.values())
    found = groups(results)
    sizes = [len(documents) for documents in found.values()]
    assert (sum(sizes), max(sizes)) == (43 * 3, 3)
    assert sizes.count(3) >= 41  # An inquiry's finding, years later, may stand alone.
    assert {VINHEDO, ISLAMABAD, MACHIQUES} <= set(found.values())
    (event,) = (results[name] for name, documents in found.items() if documents == ISLAMABAD)
    assert event.keys == {"flight_number": "202"}
    assert event.slots["fatalities"][0].value == 152


def test_a_corpus_about_other_things_gives_no_row(extract, news):
    results = extract([*(news[n] for n in LOOKALIKES), {"id": "empty", "text": ""}])
    assert len(results) == 0
    assert "Events found: 0" in results.notes


def test_ids_fields_order_and_workers_have_no_say(extract, news, resources, tmp_path):
    chosen = [news[n] for n in (*VINHEDO, *ISLAMABAD, *MACHIQUES, *LOOKALIKES)]
    plain = groups(extract(chosen))
    disguised = [
        {**r, "id": f"{9 - at % 7}-{r['id']}", "event": "e"} for at, r in enumerate(chosen)
    ]
    apart = replace(resources, workers=2, cache=tmp_path / "cache")
    assert groups(extract(disguised[::-1], out="other", resources=apart)) == plain
    assert set(plain.values()) == {VINHEDO, ISLAMABAD, MACHIQUES}


def test_reports_without_dates_are_grouped_too(extract, news):
    undated = [{**news[n], "date": None} for n in (*VINHEDO, *ISLAMABAD, *MACHIQUES)]
    assert set(groups(extract(undated)).values()) == {VINHEDO, ISLAMABAD, MACHIQUES}


def test_a_copy_belongs_to_its_event_but_does_not_vote(extract, news):
    (event,) = extract([news[139], {**news[139], "id": "copy"}])
    assert set(event.documents) == {"sample-139", "copy"}
    cited = {e.document for found in event.slots.values() for a in found for e in a.evidence}
    assert len(cited) == 1


def test_an_event_keeps_its_id_as_reports_arrive_and_changes_lists_the_new(extract, news):
    (first,) = groups(extract([news[140], news[141]]))
    results = extract([news[n] for n in (*VINHEDO, *ISLAMABAD)])
    found = groups(results)
    assert found.pop(first) == VINHEDO
    assert [row["id"] for row in changes(results) if row["change"] == "new event"] == list(found)


def test_an_event_keeps_its_id_when_only_newer_reports_are_left(extract, news):
    (first,) = groups(extract([news[139], news[140]]))
    assert groups(extract([news[141], news[84]]))[first] == (141,)


def test_an_id_does_not_pass_to_another_event_with_the_same_document_ids(extract, news):
    (first,) = extract([{**news[139], "id": "1"}])
    (second,) = extract([{**news[84], "id": "1"}])
    assert first.id != second.id


def test_a_model_without_a_finder_falls_back_on_its_triggers(
    model, corpus, news, tmp_path, resources
):
    from ietool.extractor import Extractor

    Extractor.load(model).save(tmp_path / "bare")
    path = corpus(news[n] for n in (84, *LOOKALIKES))
    results = api.extract(tmp_path / "bare", corpus=path, out=tmp_path / "o", resources=resources)
    assert list(groups(results).values()) == [(84,)]


def test_the_command_needs_no_table(model, corpus, news, tmp_path, resources):
    path = corpus(news[n] for n in MACHIQUES)
    options = ["--corpus", path, "--out", tmp_path / "out", "--cache", resources.cache]
    outcome = CliRunner().invoke(commands, ["extract", *map(str, [model, *options])])
    assert outcome.exit_code == 0, outcome.output
    event = json.loads((tmp_path / "out" / "events.jsonl").read_text(encoding="utf-8"))
    assert event["documents"] == ["sample-046", "sample-048", "sample-086"]
