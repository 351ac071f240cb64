"""A reviewer's round on the sample: run, ask why, correct, run again."""

import csv

import pytest

from ietool import api, store
from ietool.evaluate.examples import run_examples
from ietool.report.why import why
from ietool.specs import compile_text

SPEC = 'extend planecrash\ncorrections "out/review.csv"\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sample")


@pytest.fixture(scope="module")
def resources(folder):
    return api.Resources(cache=folder / "cache", workers=1)


@pytest.fixture(scope="module")
def run(folder, resources):
    plan = compile_text(SPEC, folder / "mine.ie")
    return lambda: api.run(plan, out=folder / "out", resources=resources)


def test_the_evidence_slices_the_stored_documents(run):
    results = run()
    answers = [a for event in results for found in event.slots.values() for a in found]
    assert len(answers) > 20
    for evidence in (evidence for answer in answers for evidence in answer.evidence):
        (document,) = results.documents([evidence.document])
        assert getattr(document, evidence.field)[evidence.start : evidence.end] == evidence.text


def test_why_gives_features_and_a_test_that_passes(run, folder, resources):
    account = why(run(), "helios-522", "crew")
    (part,) = account.slots
    assert (part.values[0].value, account.notes) == (6, ())
    assert any("crew" in name and weight > 0 for name, weight in part.features)

    plan = compile_text(f"extend planecrash\n{account.test}", folder / "tested.ie")
    outcomes = {outcome.name: outcome.failures for outcome in run_examples(plan, resources)}
    assert not outcomes["helios-522 crew"]


def test_a_correction_stands_and_is_learned_from(run):
    sheet = run().folder / "review.csv"
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    (row,) = (row for row in rows if (row[0], row[2]) == ("yeti-691", "operator"))
    row[rows[0].index("correction")] = "Zephyr Wings"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    saved = sheet.read_bytes()

    results = run()
    (answer,) = results["yeti-691"].slots["operator"]
    assert (answer.value, answer.source) == ("Zephyr Wings", "manual")
    assert sheet.read_bytes() == saved
    assert "Zephyr Wings" in results.path("changes.csv").read_text(encoding="utf-8")
    assert "Zephyr Wings" in store.unpack(store.read(results.model_folder))[1]["operator"]
