"""An article about something else fills nothing, and `why` can say so."""

import pytest

from ietool import api

REPORT = (
    "A {} crashed on a hillside near the town early on Monday, and the death toll has risen to 14. "
    "Rescuers worked through the night in heavy rain, officials said, and an inquiry into the "
    "accident will open next week."
)
BUS = (
    "A school bus crashed into a ravine outside Cusco when its brakes failed, Governor Luis Paz "
    "told reporters. He put the death toll at 31, most of them pupils on their way home, and "
    "promised barriers for the whole pass."
)
CRASHES = """
triggers "crash"
require "plane", "jet"
require "killed", "death toll"
slot dead : count
prefer dead : "death toll" ... @
"""


@pytest.mark.parametrize(
    "text",
    [
        "Lorn won the cup on Sunday. The club sold 40 shirts to 900 people, said Acme Sports.",
        "A van hit a coach near Lorn and killed 6 passengers, police said. A driver is in jail.",
        "The Lorn film festival had a flood of entries. Its jury of actors and directors gave 14 "
        "awards for best picture, screenplay, music and costume, and the ceremony was televised.",
    ],
    ids=["no cue", "a rule fires", "a trigger in another sense"],
)
def test_an_article_about_something_else_fills_nothing(project, text):
    project.edit("flood.ie", '"{river} flood"', 'river\ntriggers "flood"\nprefer dead : "killed" @')
    *documents, last = project.documents
    project.write_documents([*documents, {**last, "text": text}])
    assert not any(project.run()["lorn"].slots.values())


def test_a_stray_among_assigned_documents_is_no_evidence(project):
    project.edit("flood.ie", 'mentioning "{river} flood"', 'by event\ntriggers "flood"')
    project.edit("flood.ie", "\nmodel", '\nprefer dead : "claimed" @\nmodel')
    pairs = zip(project.documents, project.rows, strict=True)
    reports = [{**document, "event": row["id"]} for document, row in pairs]
    text = "The club claimed 90 points and won the league. Fans cheered the coach and his players."
    project.write_documents([*reports, {"id": "stray", "text": text, "event": "lorn"}])
    event = project.run()["lorn"]
    assert "stray" in event.documents
    assert 90 not in [rival.value for rival in event.rivals.get("dead", ())]
    assert [answer.value for answer in event.slots["dead"]] == [14]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (REPORT.format("plane"), {"dead": "14"}),
        (REPORT.format("pair of JETS"), {"dead": "14"}),
        (REPORT.format("bus"), {}),
        (REPORT.format("bus") + " There are plans for a new road.", {}),
        (REPORT.format("bus") + " The road is closed." * 40 + " The mayor came by plane.", {}),
        ("The death toll from the crash rose to 14.", {"dead": "14"}),
    ],
    ids=["a word", "another form", "none", "a like stem", "far from the report", "a short note"],
)
def test_a_report_needs_a_word_of_each_requirement(values, text, expected):
    assert values(CRASHES, text) == expected


def test_the_blank_names_its_cause(fill):
    assert fill(CRASHES, BUS).lost == {"dead": "subject"}


def test_an_assigned_follow_up_may_lean_on_a_report_that_has_the_words(values):
    first = "A plane crashed near the town and killed everyone on board."
    assert values(f"documents by event\n{CRASHES}", first, REPORT.format("craft")) == {"dead": "14"}


def test_known_events_overrule_a_requirement_that_they_lack(project):
    project.edit("flood.ie", "\nmodel", '\nrequire "inondation", "crue"\nmodel')
    padding = " The water rose through the night, and the bridges over the river stayed closed."
    project.write_documents([{**d, "text": d["text"] + 2 * padding} for d in project.documents])
    results = project.run()
    assert [answer.value for answer in results["lorn"].slots["dead"]] == [14]
    assert any('`require "inondation"...` is set aside: 9 of the 9' in n for n in results.notes)


def test_discovery_makes_no_row_of_another_subject(project):
    project.write("crash.ie", f"documents discovered\n{CRASHES}")
    project.write_documents(
        [
            {"id": "air", "date": "2020-01-06", "title": "Crash", "text": REPORT.format("jet")},
            {"id": "road", "date": "2023-07-03", "title": "Crash", "text": BUS},
        ]
    )
    resources = api.Resources(cache=project.folder / "cache", workers=1)

    def found():
        data = {"corpus": project.folder / "news.jsonl", "out": project.folder / "out"}
        results = api.run(project.folder / "crash.ie", resources=resources, **data)
        return sorted(event.documents for event in results)

    assert found() == [("air",)]
    project.edit("crash.ie", '"jet"', '"jet", "bus"')
    assert found() == [("air",), ("road",)]


def test_many_known_events_raise_the_bar_where_nothing_is_required(fill):
    spec = 'triggers "bought"\nslot price : money'
    deal = "Norvale Corp said it bought the shares of Tessel Inc for ${} million in a cash merger."
    known = [(deal.format(at), {"price": f"${at} million"}) for at in range(10, 120)]
    fish = (
        "A chef bought a giant tuna for $3 million at the fish market. It will be sliced and "
        "served as sushi to diners at his restaurants. Boats off the northern coast have caught "
        "fewer fish every winter."
    )
    assert fill(spec, "Kestrel bought Harrow for $9 million in cash.", known=known).slots["price"]
    assert not fill(spec, fish, known=known).slots["price"]
