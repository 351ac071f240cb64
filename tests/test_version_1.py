"""What the first release stored opens whole. Never make the `version-1` fixtures again."""

from dataclasses import replace
from pathlib import Path

import pytest

import ietool
from ietool.components import Record, Span, load_component
from ietool.fill.corrections import Corrections
from ietool.report.why import why

FOLDER = Path(__file__).parent / "fixtures/version-1"


def test_the_results_open():
    results = ietool.Results.open(FOLDER)
    assert results.intact() and len(results) == 8
    assert results.evaluation.overall().known == 59
    (toll,) = results["armavia-967"].slots["fatalities"]
    evidence = toll.evidence[0]
    (document,) = results.documents([evidence.document])
    assert toll.value == 113
    assert getattr(document, evidence.field)[evidence.start : evidence.end] == evidence.text
    assert "armavia-967" in str(why(results, "armavia-967", "fatalities"))


def test_the_corrections_open():
    plan = replace(ietool.Results.open(FOLDER).plan, corrections=str(FOLDER / "fixes.csv"))
    assert Corrections.read(plan).cells == {"flydubai-981": {"injuries": (("0",),)}}


def test_the_model_gives_the_values_that_it_gave(tmp_path):
    again = ietool.extract(
        FOLDER / "model",
        corpus=FOLDER / "documents.jsonl",
        events=FOLDER / "events.csv",
        out=tmp_path / "out",
        resources=ietool.Resources(cache=tmp_path / "cache"),
    )
    for stored in ietool.Results.open(FOLDER):
        for slot, answers in stored.slots.items():
            if all(answer.source != "manual" for answer in answers):
                assert [a.value for a in again[stored.id].slots[slot]] == [a.value for a in answers]


def test_a_coreference_component_groups_as_it_did():
    texts = [
        frame.format(*story)
        for story in (("Evans", "Dallas"), ("Foster", "Seattle"), ("Green", "Chicago"))
        for frame in ("Police arrested {} in {}.", "Guards arrested {} in {} on Monday.")
    ]
    records = [Record(text, (Span(7, 15, "EVENT"),)) for text in texts]
    found = load_component(FOLDER.with_name("version-1-coreference")).predict(records)
    assert [record.spans[0].fields["cluster"] for record in found] == list("112233")


def test_a_neural_factuality_component_gives_the_rating_that_it_gave():
    pytest.importorskip("transformers")
    record = Record("They may shut the door, and did not open it.", (Span(9, 13, "EVENT"),))
    (rated,) = load_component(FOLDER.with_name("version-1-factuality")).predict([record])
    assert rated.spans[0].fields["factuality"] == pytest.approx(-2.041, abs=0.01)
