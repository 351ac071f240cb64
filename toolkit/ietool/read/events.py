"""Reads the table of known events, as the plan describes it."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import cast, get_args

from ielang.plan import Plan, Query, Slot
from ietool.errors import InputError
from ietool.read.cells import is_blank, join_cell, read_columns, split_cell
from ietool.read.numbers import ungrouped
from ietool.read.tables import Row, Table, read_table
from ietool.records import Cell, Event, Split

HOLE = re.compile(r"\{([^{}]+)\}")
"""Where a key's value goes in a phrase."""


def read_events(plan: Plan, *, keys_only: bool = False) -> list[Event]:
    """The events in the order of their ids. A blank key is the empty string.

    With `keys_only`, only what names an event and finds its documents is read.
    """
    documents = plan.documents
    in_table = [slot for slot in (*plan.keys, *plan.slots) if not slot.internal]
    table = read_table(plan.events, ["id", "split", documents.field, *(s.column for s in in_table)])
    table = replace(table, rows=tuple(r for r in table.rows if not all(map(is_blank, r.cells))))
    if not table.rows:
        raise InputError("the table has a header but no rows", table.path, "add a row an event")

    id_at = table.find("id")
    if id_at is None and documents.mode == "by":
        id_at = table.find(documents.field)
    split_at = None if keys_only else table.find("split")
    listed_at = table.require(documents.field) if documents.mode == "listed" else None

    def wanted(slot: Slot) -> bool:
        if not keys_only or slot.name in documents.given:
            return True
        return slot in plan.keys and (id_at is None or table.find(slot.column) is not None)

    slots = list(filter(wanted, in_table))
    columns = read_columns(table, slots, plan.events)
    for phrase in _phrases(documents.query):
        if len(parts := HOLE.split(phrase)) == 3 and parts[1] in columns:
            before, name, after = parts
            columns[name] = [_without(before, after, cell) for cell in columns[name]]

    events = []
    for at, row in enumerate(table.rows):
        cells = {name: column[at] for name, column in columns.items()}
        event = Event(
            id="" if id_at is None else plain_id(row.cells[id_at]),
            keys={key.name: join_cell(cells.get(key.name, ())) for key in plan.keys},
            cells={
                slot.name: cells[slot.name]
                for slot in plan.slots
                if slot.name in cells and (cells[slot.name] or slot.blank_means_none)
            },
            split=None if split_at is None else _split(row.cells[split_at], table.place(row)),
            listed=() if listed_at is None else _listed(row.cells[listed_at]),
            place=table.place(row),
        )
        events.append(event if event.id else replace(event, id=_derived_id(event, plan, row)))
    return _with_digits(_sorted(_with_new(events, plan), table, has_ids=id_at is not None))


def plain_id(text: str) -> str:
    """An id as text, the same whether its file had it as `7`, `"7"` or `7.0`."""
    text = text.strip()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else str(text)


def _phrases(query: Query | None) -> Iterator[str]:
    if query:
        yield query.phrase
        for part in query.parts:
            yield from _phrases(part)


def _without(before: str, after: str, cell: Cell) -> Cell:
    """The cell without the words that a phrase has around it: `Route 9` in `Route {n}` is 9."""
    lead, tail = (r"\s*".join(map(re.escape, words.split())) for words in (before, after))
    # The words go only where they stand apart from the value, so `Routemaster` stays whole.
    edge = r"(?:[\s#:-]+|(?<=\W)|(?=\W)|(?<=\D)(?=\d)|(?<=\d)(?=\D))"
    patterns = [rf"^{lead}{edge}(?=.)"] * bool(lead) + [rf"(?<=.){edge}{tail}$"] * bool(tail)
    around = re.compile("|".join(patterns), re.IGNORECASE)
    return tuple(tuple(around.sub("", name) or name for name in names) for names in cell)


def _split(text: str, place: str) -> Split | None:
    if is_blank(text):
        return None
    if text.casefold() not in get_args(Split):
        remedy = "write train, dev or test, or leave it blank"
        raise InputError(f"`{text[:60]}` is not a split", place, remedy)
    return cast(Split, text.casefold())


def _listed(text: str) -> tuple[str, ...]:
    return tuple(name for line in text.splitlines() for names in split_cell(line) for name in names)


def _derived_id(event: Event, plan: Plan, row: Row) -> str:
    """From the keys, or else from what finds the documents, so that it outlives other edits."""
    if keys := [value for value in event.keys.values() if value]:
        return "_".join(keys)
    if plan.documents.mode == "by":
        raise InputError(
            f"the row has no id for the documents' `{plan.documents.field}` to name",
            event.place,
            "give it one, in a column named `id`",
        )
    given = [join_cell(event.cells.get(name, ())) for name in plan.documents.given]
    known = [f"{name}={join_cell(cell)}" for name, cell in sorted(event.cells.items())]
    # Rows that share their documents, or find none, differ only in their other cells.
    basis = sorted(event.listed) or (given if any(given) else known or sorted(row.cells))
    return f"event-{hashlib.sha256(repr(basis).encode()).hexdigest()[:10]}"


def _with_new(events: list[Event], plan: Plan) -> list[Event]:
    """A row with no value at all is still to be filled, even where a blank means none.

    It does say "none" in a split whose other rows have values, and if there is only one slot.
    """
    sought = plan.sought
    answered = [len(sought) == 1 or any(map(event.cells.get, sought)) for event in events]
    splits = {event.split for event in compress(events, answered)} - {None}
    return [
        event
        if known or event.split in splits
        else replace(event, cells={name: cell for name, cell in event.cells.items() if cell})
        for event, known in zip(events, answered, strict=True)
    ]


def _with_digits(events: list[Event]) -> list[Event]:
    spellings = [ungrouped(event.id) for event in events]
    claims = Counter(spellings)
    return [
        replace(event, digits=digits) if digits != event.id and claims[digits] == 1 else event
        for event, digits in zip(events, spellings, strict=True)
    ]


def _sorted(events: list[Event], table: Table, *, has_ids: bool) -> list[Event]:
    by_id: dict[str, Event] = {}
    for event in events:
        if (first := by_id.setdefault(event.id, event)) is not event:
            line = first.place.removeprefix(f"{table.path}:")
            if has_ids:
                problem = f"the id `{event.id}` is already on line {line}"
                raise InputError(problem, event.place, "give each event an id of its own")
            shared = f"the keys `{event.id}`" if any(event.keys.values()) else "its documents"
            raise InputError(
                f"the row shares {shared} with line {line}, so they cannot be told apart",
                event.place,
                "add an `id` column, or a key that differs, such as a date",
            )
    return [by_id[name] for name in sorted(by_id)]
