"""Any text gives a result, and its evidence is where it says."""

import os

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ietool import Extractor
from ietool.records import Case, Document, Event, Excerpt
from ietool.specs import compile_text

SPEC = """
use std.numbers, std.places, std.units
slot dead : count { pick latest }
slot hurt : count { default 0 }
slot struck : count
slot began, ended : date
slot cost : money { pick largest }
slot wind : quantity(mph)
slot site : many place
slot by : ORG | code | /[A-Z]\\d+/
slot what : phrase(longest: 2)
alias by : prefixes
alias site : split ","
prefer dead, began, cost, site : "killed" ... @
prefer hurt, ended, wind, by, what : "hurt" ... @
forbid dead : @ "cattle"
imply dead = 0 : "no" ... "deaths"
constraint struck = dead + hurt
constraint began <= ended
"""
PIECES = [
    *["killed", "hurt"] * 6,
    *"""over about between and to no deaths cattle a boy dozen million 0 8 154 1,200 2.5 ٤٥ $5 €
    mph km/h 24 March 2015 yesterday 0001-01-01 Sochi Russia Łódź 東京 Acme A320-211 ACME U.S. ß İ
    😀 👩‍👩‍👧 [1] ² † 's""".split(),
    *'-–,.()"\0\u0301\u200b\u00ad\ufeff',
    "9" * 18,
]
SPACES = ["", " ", " ", " ", " ", "\n", "\r\n", "\n\n", "\u00a0", "\t", ". "]
piece = st.tuples(st.sampled_from(PIECES) | st.text(max_size=2), st.sampled_from(SPACES))
texts = st.lists(piece.map("".join), max_size=30).map("".join)
documents = st.builds(Document, st.just("d"), texts, texts, st.none() | st.dates())


def case(document, **cells):
    return Case(Event("e", cells={s: ((v,),) for s, v in cells.items()}), (Excerpt(document),))


def seeded(examples):
    count = examples * int(os.environ.get("FUZZ_FACTOR", 1))
    return settings(derandomize=True, deadline=None, max_examples=count)


@pytest.fixture(scope="module")
def plan():
    return compile_text(SPEC)


@pytest.fixture(scope="module")
def extractor(plan):
    return Extractor.train(plan, [])


@seeded(40)
@given(documents)
@example(Document("d", "😀 e\u0301[1]\r\nIT KILLED\u00a01,200", "東京† hurt Łódź"))
@example(Document("d", ""))
def test_evidence_slices_its_document(extractor, document):
    (event,) = extractor.fill([case(document)])
    for answers in (*event.slots.values(), *event.rivals.values()):
        for answer in answers:
            assert 0 <= answer.confidence <= 1 and (answer.evidence or answer.source == "default")
            for found in answer.evidence:
                assert getattr(document, found.field)[found.start : found.end] == found.text != ""
                assert found.sentence[0] <= found.start < found.end <= found.sentence[1]


@seeded(15)
@given(documents, documents)
def test_an_event_is_filled_alike_whatever_is_filled_beside_it(extractor, other, document):
    assert extractor.fill([case(other), case(document)])[1:] == extractor.fill([case(document)])


@seeded(8)
@given(st.lists(st.tuples(documents, texts), max_size=4))
def test_any_table_can_be_learned_from(plan, rows):
    cases = [case(document, **{s.name: cell for s in plan.slots}) for document, cell in rows]
    assert len(Extractor.train(plan, cases).fill(cases)) == len(cases)


@pytest.mark.parametrize(
    "piece",
    ["a", "1", "1,", "A.", "A-", "one ", "1 and ", "Acme ", "[", "\u0301", "'", " ", "$1 ("],
)
def test_endless_repeats_are_read(extractor, piece):
    text = f"It hurt {piece * 2_000}\n\nIt killed 7777."
    (event,) = extractor.fill([case(Document("d", text))])
    assert [answer.value for answer in event.slots["dead"]] == [7777]


def test_a_very_long_document_is_read_whole(fill):
    text = "Rain fell on the town all through the night. " * 25_000 + "It killed 12."
    (answer,) = fill('slot dead : count\nprefer dead : "killed" @', text).slots["dead"]
    assert (answer.value, answer.evidence[0].start) == (12, len(text) - 3)
