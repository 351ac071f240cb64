"""What holds for every value type, on any text."""

import datetime
import os
import random

import pytest

from ietool.builtin.types import VALUE_TYPES
from ietool.records import Case, Document, Event, Excerpt
from ietool.specs import compile_text
from ietool.text.tokens import Tokens
from ietool.values.protocol import Setting
from ietool.values.slot_type import SlotType

KNOWN = ("Acme Inc", "easyJet")
TYPES = [
    *(
        "count\nuse std.numbers",
        "number",
        "date",
        "time",
        "money",
        "quantity(mph)",
        "quantity(degC)",
        "code",
    ),
    "quantity(m)",
    *("place\nuse std.places", "place(region)", "place(country)", "phrase", "known", "category"),
    *("ORG\nalias it : prefixes", "PERSON", "TIME", 'words "car bomb", "bomb"', r"/[A-Z]\d+/"),
]
SAMPLE = """On 24 March 2015 at 3:45 p.m. a car bomb hit an A320 of Acme Inc near Chicago, Illinois.
John Public said that over 100 people and a boy lost $1.5 million in winds of 185 km/h at -5 °C,
2 km up."""
PIECES = [
    *SAMPLE.split(),
    *"""a half dozen hundred thousand million trillion one twenty zero no and to between of from
    several third may May Sept Tuesday last next year month days ago later yesterday 0 00 1 5 10 31
    99 1,200 1.5 0000 9999 2015-03-24 24/3/15 1.2.3 ٤٥ ９ ½ ① ² 1e999 US A Rs € £ % ° per knots mb
    degrees minus Łódź İ ß ǅ 東京 😀 [1] † 's Inc. U.S. 000 1,5 3/4 M6 k m quarter or ' 01
    week earlier before today USD won cent sq km² ft in hour F 3:45
    24:00 pm a.m. noon o'clock UTC h30 morning""".split(),
    *'-–−/.,:()+$"\0\u0301\u200b\u00ad\ud800',
    "9" * 400,
]
SPACES = ["", " ", " ", " ", "\n", "\r\n", "\n\n", "\u00a0", ". "]

DAYS = [None, datetime.date(2015, 3, 27), datetime.date.min, datetime.date.max]
# Each of these once gave a traceback, or a value that rested on the text beside it.
FOUND = ["1 " + "trillion " * 40 + "days ago", "in March", "12 died, no", "deaths", "$", "5 of 100"]


def tokens_of(*documents):
    return Tokens([Case(Event("e"), (Excerpt(document),)) for document in documents])


@pytest.fixture(scope="module")
def documents():
    """Seeded nonsense, in one batch for speed. Set FUZZ_FACTOR for a longer search."""
    choose = random.Random(0)

    def nonsense():
        pieces = choose.choices(PIECES, k=choose.randrange(12))
        return "".join(choose.choice(SPACES) + piece for piece in pieces)

    texts = [nonsense() for _ in range(400 * int(os.environ.get("FUZZ_FACTOR", 1)))]
    return [Document("d", text, date=choose.choice(DAYS)) for text in (*FOUND, *texts)]


@pytest.fixture(scope="module", params=TYPES)
def each(request, slot_type):
    return slot_type(request.param, KNOWN)


def test_every_built_in_type_is_held_to_this_contract(slot_type):
    """But for `tagged`, which needs a trained component."""
    tried = {choice.name for line in TYPES for choice in slot_type(line, KNOWN).slot.type}
    assert tried == {descriptor.name for descriptor in VALUE_TYPES} - {"tagged"}


def test_it_finds_something_in_the_sample_and_nothing_in_nothing(each):
    assert each.propose(tokens_of(Document("d", SAMPLE)))
    assert each.propose(tokens_of(Document("d", " \n"))) == each.propose(tokens_of()) == []
    assert each.read("") is None


def test_what_it_prints_is_read_back_as_the_same_value(each):
    for found in each.propose(tokens_of(Document("d", SAMPLE))):
        assert each.read(str(found.value.printed)).key == found.value.key


def test_candidates_are_spans_of_one_sentence_with_printable_values(each, documents):
    tokens = tokens_of(*documents)
    for start, end, value, kind, qualifier, *_ in each.propose(tokens):
        assert start < end and tokens.word[start:end].all() and tokens.joined(start, end)
        assert value.key and kind and qualifier in (None, "at least", "about", "up to")
        assert str(value.printed) == " ".join(str(value.printed).split()) != ""
        assert all(each.short_forms(value))


def test_any_cell_is_a_value_or_none(each, documents):
    for document in documents[::4]:
        assert (value := each.read(document.text)) is None or value.key


def test_other_events_texts_make_no_difference(each, documents):
    def found(documents):
        tokens = tokens_of(*documents)
        return {
            (tokens.document_of(c.start).text, tokens.offsets(c.start, c.end), *c[2:])
            for c in each.propose(tokens)
        }

    differing = found(documents) ^ found(documents[::-1])
    assert not sorted(differing, key=lambda candidate: len(candidate[0]))[:3]


@pytest.mark.parametrize(
    ("declared", "pair", "text"),
    [
        ("quantity(m)", '"ch" <-> "chain"', "It is 5 ch long."),
        ("quantity(paces)", '"paces" <-> "yard"', "It is 5 metres long."),
        ("money", '"bucks" <-> "USD"', "It cost 5 bucks."),
        ("count", '"a score" <-> 20', "It killed a score."),
        ("place(region)", '"Philly" <-> "Philadelphia"', "It was in Philly."),
    ],
)
def test_candidates_are_found_with_the_aliases_that_bear_on_them_alone(declared, pair, text):
    plan = compile_text(f'slot it : {declared}\nalias {pair}\nalias "Bobby Q" <-> "Roberta Z"')
    whole, tokens = SlotType(Setting(plan.slots[0])), tokens_of(Document("d", text))
    assert whole.finder.propose(tokens) == whole.propose(tokens) != []
    assert len(whole.finder.slot.alias_pairs) == 1
