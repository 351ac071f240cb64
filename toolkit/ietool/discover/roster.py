"""Draws up the events of a run that discovers them: the table's rows, and all that is new."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ielang.plan import Plan
from ietool.discover.anchors import Anchor
from ietool.discover.finder import Finder
from ietool.discover.identify import all_ids, rows_of
from ietool.discover.survey import Survey
from ietool.errors import InputError
from ietool.pipeline.splits import Division
from ietool.read.events import read_events
from ietool.read.tables import read_table
from ietool.records import Cell, Event


@dataclass(frozen=True)
class Roster:
    """Each event's `listed` names its documents."""

    rows: dict[str, Event]
    """All the rows of the table, by id."""
    new: dict[str, Event]
    """The latest first."""
    doubtful: frozenset[str]
    """The new events that deserve a row only if their documents state some value."""


def anchored(events: Iterable[Event], anchors: Mapping[str, Anchor]) -> list[Event]:
    """The rows, each with the documents that state its values. Fit to learn from, not to score."""
    documents = defaultdict(list)
    for name, anchor in anchors.items():
        documents[anchor.event].append(name)
    return [replace(event, listed=tuple(documents[event.id])) for event in events]


def roster(
    survey: Survey,
    finder: Finder,
    *,
    learned: Sequence[Event] = (),
    sought: Sequence[Event],
    anchors: Mapping[str, Anchor],
    out: Path | None,
) -> Roster:
    """`learned` rows are `anchored` already. `sought` ones get only what discovery finds."""
    plan = survey.plan
    if plan.relation:
        problem = "the subjects of a relation cannot be discovered"
        raise InputError(problem, plan.domain, "list them in a table, and pass it with --events")
    groups = survey.groups(finder)
    rows = {event.id: event for event in (*learned, *sought)}
    known = {event.id for event in learned} - {event.id for event in sought}
    ids = all_ids(
        groups,
        rows_of(groups, anchors, known),
        reserved=rows,
        prefix=plan.domain,
        out=out,
        finder=finder,
        index=survey.index,
    )
    grouped = {name for group in groups for name in group.documents}
    documents = {name: [d for d in row.listed if d not in grouped] for name, row in rows.items()}
    new, doubtful = [], set()
    for name, group in zip(ids, groups, strict=True):
        if name in rows:
            documents[name] += group.documents
        else:
            new.append(Event(name, {key.name: "" for key in plan.keys}, listed=group.documents))
            if group.doubtful:
                doubtful.add(name)
    rows = {name: replace(row, listed=tuple(documents[name])) for name, row in rows.items()}
    return Roster(rows, {event.id: event for event in reversed(new)}, frozenset(doubtful))


def with_roster(
    division: Division, listed: Roster, corrected: Mapping[str, dict[str, Cell]]
) -> Division:
    """Fills the new events, the rows that were to be filled, and the others that were met again."""

    def linked(events: Iterable[Event]) -> list[Event]:
        return [replace(event, listed=listed.rows[event.id].listed) for event in events]

    learn, fill = linked(division.learn), linked(division.fill)
    wanted = {event.id for event in fill}
    recalled = [event for event in learn if event.listed and event.id not in wanted]
    learn += [replace(e, cells=corrected[e.id]) for e in listed.new.values() if corrected.get(e.id)]
    return replace(
        division,
        learn=learn,
        fill=[*listed.new.values(), *fill, *recalled],
        recalled=frozenset(event.id for event in recalled),
    )


def read_rows(plan: Plan) -> list[Event]:
    """A table that only lends its ids may have any of the spec's columns."""
    table = read_table(plan.events, ["id", *(s.column for s in (*plan.keys, *plan.slots))])
    keys, slots = (
        tuple(slot for slot in some if table.find(slot.column) is not None)
        for some in (plan.keys, plan.slots)
    )
    return read_events(replace(plan, keys=keys, slots=slots))
