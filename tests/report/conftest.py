"""A small plan and its filled events, built directly so that each test controls what is written."""

import csv
import datetime
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from ielang.plan import Choice, Documents, Plan, Slot
from ietool.fill.corrections import Corrections
from ietool.records import Document
from ietool.report.folder import write_results
from ietool.report.results import Results
from ietool.results import Answer, Evaluation, Evidence, FilledEvent, Link, Tally


def slot(name, kind, **options):
    return Slot(name, (Choice(kind),), name, **options)


PLAN = Plan(
    domain="crashes",
    keys=(slot("flight", "code"),),
    slots=(
        slot("operator", "phrase"),
        slot("site", "place", link="gazetteer"),
        slot("date", "date"),
        slot("fatalities", "count"),
        slot("victims", "phrase", many=True),
        slot("cost", "money"),
        slot("aboard", "count", internal=True),
    ),
    documents=Documents("by", "event"),
    features=(),
    model=Choice("cascade"),
    aggregator=Choice("ranker"),
)


@dataclass
class Desk:
    """A user's folder, with the plan, the documents and what the model makes of them."""

    folder: Path
    plan: Plan
    documents: dict
    events: dict

    @property
    def out(self):
        return self.folder / "out"

    def document(self, id, text, date=None, **fields):
        day = date and datetime.date.fromisoformat(date)
        self.documents[id] = Document(id, text, date=day, **fields)

    def answer(self, value, confidence, id, words=None, **fields):
        text, words = self.documents[id].text, words or str(value)
        start = text.index(words)
        sentence = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", start + len(words))
        evidence = Evidence(id, "text", start, start + len(words), words, sentence)
        return Answer(value, confidence, evidence=(evidence,), **fields)

    def event(self, id, flight, documents, *, rivals=None, lost="candidate", **answers):
        slots = {s.name: tuple(answers.get(s.name, ())) for s in self.plan.slots}
        blanks = {name: lost for name, found in slots.items() if not found}
        keys = {"flight": flight}
        self.events[id] = FilledEvent(id, tuple(documents), slots, keys, rivals or {}, blanks)

    def change(self, id, **slots):
        self.events[id] = replace(self.events[id], slots=self.events[id].slots | slots)

    def name_corrections(self, name, content=None):
        path = self.folder / name
        if content is not None:
            path.write_text(content, encoding="utf-8")
        self.plan = replace(self.plan, corrections=str(path))
        return path

    def run(self, **attributes):
        corrections = Corrections.read(self.plan)
        with write_results(self.out, self.plan) as writer:
            for _, event in sorted(self.events.items()):
                writer.add(corrections.apply(event), map(self.documents.get, event.documents))
            for name, value in attributes.items():
                setattr(writer, name, value)
        return Results.open(self.out)

    def rows(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def save(self, path, rows, *, encoding="utf-8", **dialect):
        with path.open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, rows[0], **dialect)
            writer.writeheader()
            writer.writerows(rows)

    def command(self, *arguments):
        call = [sys.executable, "-m", "ietool", *map(str, arguments)]
        return subprocess.run(call, cwd=self.folder, capture_output=True, encoding="utf-8")


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path, PLAN, {}, {})
    desk.document(
        "d1",
        "😱 A Nordlys Air jet fell near Łódź on Sunday.\nFirst reports said five had died.",
        "2012-03-04",
        title="Jet down near Łódź",
        url="https://news.example/d1",
    )
    desk.document(
        "d2",
        "The death toll rose to eight.\nAnn Lee and Bo Chan died, said Cy Diaz.",
        "2012-03-06",
        title="Toll rises",
    )
    desk.document("d3", "More than 100 died when the Sunbird plane sank.", "2015-03-24")
    say = desk.answer
    desk.event(
        "e1",
        "967",
        ["d1", "d2"],
        operator=[say("Nordlys Air", 0.95, "d1")],
        site=[say("Łódź", 0.7, "d1", link=Link("3093133", "Łódź", 51.77, 19.47))],
        date=[say("2012-03-04", 0.85, "d1", "Sunday")],
        fatalities=[say(8, 0.9, "d2", "eight", rules=('prefer fatalities : "death toll" ... @',))],
        victims=[say("Ann Lee", 0.8, "d2"), say("Cy Diaz", 0.4, "d2")],
        aboard=[Answer(8, 0.5, "derived")],
        rivals={"fatalities": (say(5, 0.2, "d1", "five"),)},
    )
    desk.event(
        "e2",
        "12",
        ["d3"],
        fatalities=[say(100, 0.6, "d3", qualifier="at least")],
        rivals={"operator": (say("Sunbird", 0.3, "d3"),)},
        lost="threshold",
    )
    desk.event("e3", "007", [], lost="document")
    return desk


@pytest.fixture
def evaluation():
    tallies = {
        "e1": {"fatalities": Tally(1, 1, 1, 1), "site": Tally(0, 0, 1, 0)},
        "e2": {"fatalities": Tally(0, 1, 1, 1)},
    }
    return Evaluation("test rows", tallies, {"fatalities": ((0.9, True), (0.6, False)), "site": ()})
