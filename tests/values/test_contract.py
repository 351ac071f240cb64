"""What holds for every value type, on any text."""

import datetime
import os

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ietool import plugins
from ietool.records import Case, Document, Event, Excerpt
from ietool.text.tokens import Tokens

KNOWN = ("Acme Inc", "easyJet")
TYPES = [
    *("count\nuse std.numbers", "date", "money", "quantity(mph)", "quantity(degC)", "code"),
    *("place\nuse std.places", "place(region)", "place(country)", "phrase", "known"),
    *("ORG\nalias it : prefixes", "PERSON", "TIME", 'words "car bomb", "bomb"', r"/[A-Z]\d+/"),
]
SAMPLE = """On 24 March 2015 at 3:45 p.m. a car bomb hit an A320 of Acme Inc near Chicago, Illinois.
John Public said that over 100 people and a boy lost $1.5 million in winds of 185 km/h at -5 °C."""
PIECES = [
    *SAMPLE.split(),
    *"""a half dozen hundred thousand million trillion one twenty zero no and to between of from
    several third may May Sept Tuesday last next year month days ago later yesterday 0 00 1 5 10 31
    99 1,200 1.5 0000 9999 2015-03-24 24/3/15 1.2.3 ٤٥ ９ ½ ① ² 1e999 US A Rs € £ % ° per knots mb
    degrees minus Łódź İ ß ǅ 東京 😀 [1] † 's Inc. U.S.""".split(),
    *'-–−/.,:()+$"\0\u0301\u200b\u00ad\ud800',
    "9" * 400,
]
SPACES = ["", " ", " ", " ", "\n", "\r\n", "\n\n", "\u00a0", ". "]

piece = st.tuples(st.sampled_from(PIECES) | st.text(max_size=2), st.sampled_from(SPACES))
texts = st.lists(piece.map("".join), max_size=25).map("".join)
days = st.sampled_from([None, datetime.date(2015, 3, 27), datetime.date.min, datetime.date.max])
seeded = settings(
    derandomize=True, deadline=None, max_examples=20 * int(os.environ.get("FUZZ_FACTOR", 1))
)


def tokens_of(*texts, day=None):
    return Tokens([Case(Event("e"), (Excerpt(Document("d", t, date=day)),)) for t in texts])


@pytest.fixture(scope="module", params=TYPES)
def each(request, slot_type):
    return slot_type(request.param, KNOWN)


def test_every_built_in_type_is_held_to_this_contract(slot_type):
    tried = {choice.name for line in TYPES for choice in slot_type(line, KNOWN).slot.type}
    assert tried == set(plugins.descriptors("value_types"))


def test_it_finds_something_in_the_sample_and_nothing_in_nothing(each):
    assert each.propose(tokens_of(SAMPLE))
    assert each.propose(tokens_of("", " \n")) == each.propose(tokens_of()) == []
    assert each.read("") is None


def test_what_it_prints_is_read_back_as_the_same_value(each):
    for found in each.propose(tokens_of(SAMPLE)):
        assert each.read(str(found.value.printed)).key == found.value.key


@seeded
@given(text=texts, day=days)
@example(text="1 " + "trillion " * 40 + "days ago", day=datetime.date(2015, 3, 27))
def test_candidates_are_spans_of_one_sentence_with_printable_values(each, text, day):
    tokens = tokens_of(text, day=day)
    for start, end, value, kind, qualifier, *_ in each.propose(tokens):
        assert start < end and tokens.word[start:end].all() and tokens.joined(start, end)
        assert value.key and kind and qualifier in (None, "at least", "about", "up to")
        assert str(value.printed) == " ".join(str(value.printed).split()) != ""
        each.short_forms(value)


@seeded
@given(text=texts)
def test_any_cell_is_a_value_or_none(each, text):
    assert (value := each.read(text)) is None or value.key


@seeded
@given(before=texts, text=texts, after=texts, day=days)
@example(before="in March", text="12 died, no", after="deaths", day=None)
@example(before="$", text="5 died of 100", after="or more", day=None)
def test_other_events_texts_make_no_difference(each, before, text, after, day):
    def found(tokens, case):
        ours = (c for c in each.propose(tokens) if tokens.case[c.start] == case)
        return [(tokens.offsets(c.start, c.end), *c[2:]) for c in ours]

    alone = found(tokens_of(text, day=day), 0)
    assert found(tokens_of(before, text, after, day=day), 1) == alone
