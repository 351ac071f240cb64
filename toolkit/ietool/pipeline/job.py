"""One run or extraction, from linked documents to a folder of results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ielang.plan import Documents, Plan
from ietool import store
from ietool.discover.anchors import anchors
from ietool.discover.finder import Finder
from ietool.discover.roster import Roster, anchored, read_rows, roster, with_roster
from ietool.discover.survey import Survey
from ietool.evaluate.score import Marks, evaluation
from ietool.fill.corrections import Corrections
from ietool.mentions.schema import Schema
from ietool.pipeline.splits import Division, Fold, divide, folds
from ietool.pipeline.tasks import Trained
from ietool.pipeline.workshop import Filled, Workshop
from ietool.read.events import read_events
from ietool.records import Case, Event
from ietool.report.folder import write_results
from ietool.results import Answer, FilledEvent
from ietool.retrieve.index import Index
from ietool.retrieve.link import link
from ietool.values.numbers import tokens_of
from ietool.values.slot_type import SlotType


@dataclass
class Job:
    plan: Plan
    index: Index
    workshop: Workshop
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.schema = Schema(self.plan, (*self.plan.slots, *self.plan.keys), {})
        self.corrections = Corrections.read(self.plan)
        self.survey = Survey(self.plan, self.index, self.workshop)
        self.discovering = self.plan.documents.mode == "discovered" or not self.plan.events.path
        self._finder: Finder | None = None
        self._roster = Roster({}, {}, frozenset())

    def cases(self, events: Sequence[Event]) -> Iterator[Case]:
        if not self.discovering:
            return link(self.plan, events, self.index, names=self._names)
        cases = link(replace(self.plan, documents=Documents("listed")), events, self.index)
        return (replace(case, discovered=True) for case in cases)

    def division(self, out: Path | None = None) -> Division:
        """When events are discovered, they keep the ids that they have in the results in `out`."""
        events = read_events(self.plan) if self.plan.events.path else []
        division = divide(self.plan, events, self.corrections.cells)
        if not self.discovering:
            return division
        found = anchors(self.schema, events, self.index)
        learned = anchored(division.learn, found)
        self._finder = self.survey.finder(list(self.cases(learned)))()
        taught = {event.id for event in learned if division.method == "cross-validation"}
        sought = [event for event in division.fill if event.id not in taught]
        self._roster = roster(
            self.survey, self._finder, learned=learned, sought=sought, anchors=found, out=out
        )
        return with_roster(division, self._roster, self.corrections.cells)

    def run(self, out: Path, stamp: str) -> None:
        division = self.division(out)
        lessons = list(self.cases(division.learn))
        parts = self._folds(lessons) if division.method == "cross-validation" else []
        finder = None if self._finder or self.plan.relation else self.survey.finder(lessons)
        folded = {case.event.id for part in parts for case in part.held}
        rest = [event for event in division.fill if event.id not in folded]
        upcoming = self.workshop.announce(self.cases(rest))
        each = (lessons, *(part.learn for part in parts))
        (saved, notes), *by_fold = self.workshop.train_each(self.plan, *each)
        self.notes += notes
        if not division.fill and not self.discovering:
            self.notes.append("No row is to be filled: give some the split `test`, or none")
        marks: dict[str, Marks] = {}
        held_out = {row.case.event.id: row for row in self._held_out(parts, by_fold)}
        for name, row in held_out.items():
            fixed = self.corrections.cells.get(name, {})
            marks[name] = {slot: mark for slot, mark in row.marks.items() if slot not in fixed}
        fresh = self.workshop.fill(saved, upcoming, len(rest))
        rows = (held_out.get(event.id) or next(fresh) for event in division.fill)
        if learned := finder() if finder else self._finder:
            saved = store.with_states(saved, learned.states())
        self._write(out, saved, rows, stamp=stamp, division=division, marks=marks)

    def extract(self, saved: store.Saved, out: Path) -> None:
        if self.discovering:
            known = read_rows(self.plan) if self.plan.events.path else []
            found = anchors(self.schema, known, self.index)
            self._roster = roster(
                self.survey, Finder.restore(saved), sought=known, anchors=found, out=out
            )
            events = [*self._roster.new.values(), *self._roster.rows.values()]
        else:
            events = read_events(self.plan, keys_only=True)
        rows = self.workshop.fill(saved, self.cases(events), len(events), remember=False)
        self._write(out, saved, rows)

    def cross_validate(self, cases: Sequence[Case]) -> Iterator[Filled]:
        parts = self._folds(cases)
        return self._held_out(parts, self.workshop.train_each(self.plan, *(p.learn for p in parts)))

    def _folds(self, cases: Sequence[Case]) -> list[Fold]:
        parts = list(folds(cases))
        self.workshop.expect([part.learn for part in parts])
        return parts

    def _held_out(self, parts: list[Fold], models: list[Trained]) -> Iterator[Filled]:
        for part, model in zip(parts, models, strict=True):
            yield from self.workshop.fill(model.saved, part.held, len(part.held))

    def _write(
        self,
        out: Path,
        saved: store.Saved,
        rows: Iterable[Filled],
        *,
        stamp: str = "",
        division: Division | None = None,
        marks: dict[str, Marks] | None = None,
    ) -> None:
        marks, unlinked, new = marks or {}, [], 0
        # Of a value's names, the model prints the table's commonest. So must the table's own cells.
        schema = cache(lambda: Schema(self.plan, self.plan.slots, store.unpack(saved)[1]))
        with write_results(out, self.plan) as writer:
            store.write(saved, writer.model_folder)
            for case, event, its_marks in rows:
                if self._is_no_event(event):
                    continue
                if division and event.id in division.recalled:
                    event = self._with_known(event, case.event, schema())
                elif division:
                    marks.setdefault(event.id, its_marks)
                    if division.keep_known:
                        event = self._with_known(event, case.event, schema())
                documents = [excerpt.document for excerpt in case.excerpts]
                if case.discovered:  # A copy of a story is not read, but it does report the event.
                    documents = self.index.documents(case.event.listed)
                    event = replace(event, documents=case.event.listed)
                new += event.id in self._roster.new
                if not case.excerpts:
                    unlinked.append(event.id)
                writer.add(self.corrections.apply(event), documents)
            if self.discovering and (self.plan.events.path or not new):
                beyond = " that the table lacks (listed first)" * bool(self.plan.events.path)
                self.notes.append(f"Events found{beyond}: {new}")
            if unlinked:
                names = ", ".join(unlinked[:5]) + ", ..." * (len(unlinked) > 5)
                self.notes.append(f"No document was found for {len(unlinked)} of the rows: {names}")
            self.notes += [f"Skipped: {place}" for place in self.index.skipped]
            writer.evaluation = evaluation(self.plan, marks, division.method) if division else None
            writer.notes, writer.stamp = tuple(self.notes), stamp

    def _is_no_event(self, event: FilledEvent) -> bool:
        """Whether it was discovered, and its documents then proved to report nothing."""
        stray = event.id in self._roster.new and "subject" in event.lost.values()
        return (stray or event.id in self._roster.doubtful) and not _states_a_value(event)

    def _with_known(self, filled: FilledEvent, event: Event, schema: Schema) -> FilledEvent:
        """The table's own cells stand, as corrections do."""
        slots, lost = dict(filled.slots), dict(filled.lost)
        for name in (
            filled.slots.keys()
            & event.cells.keys() - self.corrections.cells.get(event.id, {}).keys()
        ):
            its_type = schema.types[schema.number[name]]
            slots[name] = tuple(_known(its_type, names[0]) for names in event.cells[name])
            lost.pop(name, None)
        return replace(filled, slots=slots, lost=lost)

    def _names(self, column: str, text: str) -> list[str]:
        """A key's value and its aliases, to search for."""
        aliases = self.schema.types[self.schema.number[column]].aliases
        return [text, *aliases.spellings(text)]


def _known(its_type: SlotType, text: str) -> Answer:
    value = its_type.read(text)
    found = its_type.propose(tokens_of(text)) if value and value.number is not None else []
    bound = next((each.qualifier for each in found if each.value == value), None)
    return Answer(value.printed if value else text, 1.0, "manual", qualifier=bound)


def _states_a_value(event: FilledEvent) -> bool:
    return any(answer.evidence for answers in event.slots.values() for answer in answers)
