"""Learning to detect and to group, on reports that are made up as they are needed."""

import datetime
import random

import numpy as np

from ietool.discover.blocking import NEIGHBOURS
from ietool.discover.finder import Finder
from ietool.discover.pairs import Pairer
from ietool.discover.sketch import sketch
from ietool.records import Case, Document, Event, Excerpt

WORDINGS = (
    "A burst levee flooded {town} on Monday, and {n} residents were evacuated, Mayor {who} said.",
    "Floodwater covered {town} after the river rose. {n} residents were evacuated, said {who}.",
    "Rescuers in boats evacuated {n} residents from flooded streets in {town}, according to {who}.",
)
OTHER_NEWS = [
    Document("", "The central bank held interest rates on Monday, its governor said."),
    Document("", "Fans flooded the pitch after the striker scored twice to win the league final."),
    Document("", "Residents of the capital voted for a new mayor on Monday."),
]


def flood(number, reports=3):
    chance = random.Random(number)
    town, first, last = ("".join(chance.choices("bdklmnaeiou", k=8)).title() for _ in range(3))
    day = datetime.date(2020, 1, 1) + datetime.timedelta(chance.randrange(900))
    facts = {"town": town, "who": f"{first} {last}", "n": chance.randrange(20, 900)}
    documents = [Document("", WORDINGS[n % 3].format(**facts), date=day) for n in range(reports)]
    return Case(Event(str(number), cells={"town": ((town,),)}), tuple(map(Excerpt, documents)))


def reports_of(cases):
    return [excerpt.document for case in cases for excerpt in case.excerpts]


def test_known_events_alone_teach_triggers_and_what_is_other_news():
    detector = Finder.learn((), list(map(flood, range(30))), []).detector
    assert "evacuated" in detector.triggers
    assert detector.judge(reports_of([flood(99)])).tolist() == [3, 3, 3]
    assert detector.judge(OTHER_NEWS).max() < 2


def test_unlinked_reports_are_not_taken_for_other_news():
    unlisted = reports_of(map(flood, range(100, 200)))
    finder = Finder.learn(["flooded"], list(map(flood, range(30))), [*unlisted, *OTHER_NEWS])
    grades = finder.detector.judge(unlisted).reshape(-1, 3)
    assert grades.all()
    assert set(grades.max(axis=1).tolist()) == {3}
    assert finder.group(sketch(unlisted[:9])) == [[0, 1, 2], [3, 4, 5], [6, 7, 8]]


def test_events_with_one_report_each_teach_how_alike_two_events_are():
    """Every report of this made-up desk ends in one of three standing paragraphs."""
    endings = (
        "The Norvale Flood Bureau in Tessel Bay gave Warning 4, its chief Ann Marsh said.",
        "Hugo Pike of the Corvix River Board in Helmar Falls sent 12 pumps along Route 9.",
        "The Quillon Relief Fund, led by Ida Stone of Dunmore Hill, opened Shelter 6.",
    )

    def filed(number, reports):
        case = flood(number, reports)
        texts = (f"{d.text} {endings[number % 3]}" for d in reports_of([case]))
        return Case(case.event, tuple(Excerpt(Document("", text)) for text in texts))

    new = sketch(reports_of(filed(number, 2) for number in range(100, 106)))
    assert len(Finder.learn((), [], []).group(new)) < 6
    finder = Finder.learn((), [filed(number, 1) for number in range(30)], [])
    assert finder.group(new) == [[at, at + 1] for at in range(0, 12, 2)]


def test_the_order_and_ids_of_known_events_change_nothing():
    cases = list(map(flood, range(12)))
    renamed = [Case(Event("x", cells=c.event.cells), c.excerpts[::-1]) for c in cases[::-1]]
    np.testing.assert_equal(*(Finder.learn((), some, []).states() for some in (cases, renamed)))


def test_pairs_grow_with_the_corpus_and_not_with_its_square():
    documents = reports_of(map(flood, range(500)))
    pairs, _ = Pairer().score(sketch(documents))
    assert len(pairs) <= 1.5 * NEIGHBOURS * len(documents)
    assert {(at, at + 1) for at in range(0, len(documents), 3)} <= set(map(tuple, pairs.tolist()))


def test_an_event_with_far_more_reports_than_neighbours_is_still_one():
    finder = Finder.learn((), list(map(flood, range(30))), [])
    documents = reports_of([flood(50, reports=150), flood(51)])
    assert sorted(map(len, finder.group(sketch(documents)))) == [3, 150]
