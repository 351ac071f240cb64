"""A search by name also finds the reports of other events that mention it."""

from string import ascii_lowercase

from ietool import Extractor
from ietool.records import Case, Document, Event, Excerpt
from ietool.specs import compile_text

SPEC = "key who : PERSON\nslot age : count\ndocuments mentioning who\n"
LIFE = " Tributes came from across the country, and a service will be held next month." * 4


def obituaries(number, cells):
    """Her own, and a colleague's that names her at its end."""
    who, other = (f"Ann {stem}{ascii_lowercase[number]}" for stem in ("Le", "Ma"))
    age = number + (70 if number % 4 < 2 else 15)
    texts = [
        f"{who} has died aged {40 + number}.{LIFE} She often worked with {other}.",
        f"{other} has died aged {age}.{LIFE} She often worked with {who}.",
    ]
    excerpts = [Excerpt(Document(f"{number}-{at}", text)) for at, text in enumerate(texts)]
    return Case(Event(str(number), {"who": who}, cells), tuple(excerpts[:: (-1) ** number]))


def test_a_report_that_names_the_key_in_passing_gives_way():
    known = [obituaries(at, {"age": ((str(40 + at),),)}) for at in range(20)]
    extractor = Extractor.train(compile_text(SPEC), known)
    events = extractor.fill([obituaries(24, {}), obituaries(25, {})])
    assert [[answer.value for answer in e.slots["age"]] for e in events] == [[64], [65]]
    assert all(event.slots["age"][0].confidence > 0.8 for event in events)
