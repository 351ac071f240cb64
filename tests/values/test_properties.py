"""Numbers, dates and names survive every way of writing them."""

import datetime
import textwrap
from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from ielang.plan import Choice, Slot
from ietool.records import Case, Document, Event, Excerpt
from ietool.text.tokens import Tokens
from ietool.text.words import name_key
from ietool.values.protocol import Setting
from ietool.values.slot_type import SlotType

seeded = settings(derandomize=True, deadline=None, max_examples=60)

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
MISHAPS = [
    str.upper,
    lambda text: text.replace(" ", "\u00a0"),
    lambda text: text.replace(" ", "  "),
    lambda text: text.replace("-", "–"),
    lambda text: text.replace("-", "‑"),
    lambda text: text.replace("\n", "\r\n"),
    lambda text: textwrap.fill(text, 16, break_long_words=False, break_on_hyphens=False),
    lambda text: f"\ufeff😀 東京[1] e\u0301 עברית† {text}",
]
mishaps = st.lists(st.sampled_from(MISHAPS), max_size=3, unique=True)


def spelled(number):
    for size, word in ((10**6, " million "), (1000, " thousand "), (100, " hundred and ")):
        if number >= size:
            rest = word + spelled(number % size) if number % size else f" {word.split()[0]}"
            return spelled(number // size) + rest
    if number < 20:
        return SMALL[number]
    return TENS[number // 10 - 2] + f"-{SMALL[number % 10]}" * (number % 10 > 0)


def found_in(its_type, text, mishaps=(), day=None):
    """The printed values, with the stretches of the document that state them."""
    for mishap in mishaps:
        text = mishap(text)
    tokens = Tokens([Case(Event("e"), (Excerpt(Document("d", text, date=day)),))])
    return [
        (found.value.printed, name_key(text[slice(*tokens.offsets(*found[:2]))]))
        for found in its_type.propose(tokens)
        if not found.derived
    ]


@seeded
@given(st.integers(0, 10**9 - 1), st.sampled_from([str, "{:,}".format, spelled]), mishaps)
def test_a_count_is_found_however_it_is_written(slot_type, number, write, mishaps):
    found = found_in(slot_type("count"), f"They say\nthat {write(number)} people[2] left.", mishaps)
    assert found == [(number, name_key(write(number)))]


@seeded
@given(st.integers(1, 99_999), st.sampled_from([("thousand", 10), ("billion", 10**7)]))
def test_a_decimal_with_a_scale_is_exact(slot_type, hundredths, scale):
    text, amount = f"{hundredths / 100} {scale[0]}", hundredths * scale[1]
    assert slot_type("count").read(text).printed == amount
    assert slot_type("money").read(f"${text}").printed == f"{amount} USD"


@seeded
@given(
    st.dates(datetime.date(1500, 1, 1), datetime.date(2199, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%b. %d, %Y", "%d-%b-%Y"]),
    mishaps,
)
def test_a_date_is_found_however_it_is_written(slot_type, day, form, mishaps):
    found = found_in(slot_type("date"), f"It was\non {day:{form}}[3] that they left.", mishaps)
    assert found == [(day.isoformat(), name_key(f"{day:{form}}"))]


@seeded
@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)), st.integers(0, 300))
def test_a_recent_day_takes_its_year_from_the_document(slot_type, day, age):
    written = day + datetime.timedelta(age)
    for text in (f"{day:%B %d}", f"{age} days ago", *[f"{day:%A}"] * (age < 7)):
        assert found_in(slot_type("date"), text, day=written) == [(str(day), name_key(text))]


@seeded
@given(st.sampled_from(["Boeing 737-800", "Łódź Air", "Аэрофлот", "Ελλάς Jet", "O’Hare"]), mishaps)
def test_a_name_keeps_its_key_and_its_offsets(slot_type, name, mishaps):
    found = found_in(slot_type("ORG"), f"They flew\nwith {name}[4] that day.", mishaps)
    assert (name_key(name), name_key(name)) in [(name_key(value), key) for value, key in found]


@seeded
@given(st.lists(st.tuples(*[st.sampled_from(["Ann", "Bo", "Cyd", "Di", "Eve"])] * 2), max_size=4))
def test_aliases_are_classes_whatever_their_order(pairs):
    def printed(pairs):
        entity = Choice("entity", {"label": "ORG", "only": False})
        read = SlotType(Setting(Slot("it", (entity,), "it", alias_pairs=tuple(pairs)))).read
        return {name: read(name).printed for pair in pairs for name in pair}

    names = printed(pairs)
    assert all(names[one] == names[other] == names[names[one]] for one, other in pairs)
    assert all(printed([p[::-1] for p in order]) == names for order in permutations(pairs))
