"""What every model must do."""

from dataclasses import replace

import numpy as np
import pytest

from ietool import Extractor
from ietool.records import Case, Document, Event, Excerpt
from ietool.specs import compile_text
from ietool.text.parser import Parser

SPEC = "domain flood\nslot dead, homeless, bridges : count\nmodel {}\n"
PARSER = Parser()
pytestmark = pytest.mark.parametrize(
    "model", ["majority", "local", "memm", "crf", "searn", "cascade"]
)


def case(number):
    dead, homeless = 12 + number, 200 + 10 * number
    facts = [f"The flood killed {dead} people.", f"Some {60 + number} trucks brought food."]
    facts += [f"It left {homeless} people homeless."] * (number % 4 != 1)
    text = " ".join(facts[:: (1, -1)[number % 2]])
    row = {"dead": dead, "homeless": homeless, "bridges": 9999}
    cells = {slot: ((str(value),),) for slot, value in row.items()}
    return Case(Event(f"e{number}", cells=cells), (Excerpt(Document(f"d{number}", text)),))


KNOWN, NEW = [case(number) for number in range(20)], case(20)


def train(model, cases=KNOWN):
    spec = SPEC.format(model) + "aggregate noisy_or(threshold: 0.5)\n" * (model != "cascade")
    return Extractor.train(compile_text(spec), cases, PARSER)


def test_it_learns_and_leaves_blank_a_slot_that_never_matched(model):
    [event] = train(model).read([NEW], PARSER).events()
    values = {slot: [answer.value for answer in answers] for slot, answers in event.slots.items()}
    if model == "majority":
        assert values == {"dead": [32], "homeless": [], "bridges": []}
    else:
        assert values == {"dead": [32], "homeless": [400], "bridges": []}


def test_a_reloaded_model_gives_the_same_scores(model, tmp_path):
    extractor = train(model)
    extractor.save(tmp_path / "model")
    before = extractor.read([NEW], PARSER).scores
    assert before.max() > 0.5
    assert np.array_equal(before, Extractor.load(tmp_path / "model").read([NEW], PARSER).scores)


def test_the_order_of_the_rows_changes_nothing(model):
    scores = [train(model, rows).read([NEW], PARSER).scores for rows in (KNOWN, KNOWN[::-1])]
    assert np.array_equal(*scores)


@pytest.mark.parametrize("rows", [0, 5])
def test_with_no_positives_it_fills_nothing(model, rows):
    unmatched = [replace(c, event=Event(c.event.id, cells={"dead": (("7",),)})) for c in KNOWN]
    extractor = Extractor.restore(train(model, unmatched[:rows]).saved())
    assert not any(extractor.read([NEW], PARSER).events()[0].slots.values())


def test_an_event_with_no_documents_is_blank(model):
    [event] = train(model).read([Case(Event("bare"), ())], PARSER).events()
    assert set(event.lost.values()) == {"document"}


def test_it_explains_a_value(model):
    extractor = train(model)
    evidence = extractor.read([NEW], PARSER).events()[0].slots["dead"][0].evidence[0]
    reasons = [name for name, weight in extractor.explain(NEW, "dead", evidence) if weight > 0]
    assert any(("CARDINAL" if model == "majority" else "kill") in name for name in reasons)
