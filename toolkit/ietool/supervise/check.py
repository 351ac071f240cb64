"""The data check: how well the table and the text agree, counted from a lesson's matches."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice, product

import numpy as np

from ietool.arrays import Flags, Ints
from ietool.models.protocol import Lesson
from ietool.records import Event
from ietool.supervise.check_misses import Missing, NearMiss, near_misses
from ietool.supervise.complete import holds
from ietool.supervise.requirements import check_requirements
from ietool.text.quoting import quote
from ietool.values.category import CATEGORY
from ietool.values.protocol import Closeness

MOST_NOTES = 5
ALMOST_NONE = 0.05
"""A slot with a smaller share of its values in the text has nothing to learn from."""


@dataclass(frozen=True)
class SlotCheck:
    slot: str
    known: int
    """The values to find: all those of a `many` slot, and one a row of any other."""
    found: int
    missing: tuple[Missing, ...]
    unreadable: tuple[tuple[Event, str], ...]
    """The cells that the slot's type cannot read. Nothing is learned from them."""


@dataclass(frozen=True)
class Clash:
    """Two slots whose known values the same words state."""

    slots: tuple[str, str]
    rows: int
    example: str


@dataclass(frozen=True)
class Breach:
    constraint: str
    checked: int
    rows: tuple[Event, ...]


@dataclass(frozen=True)
class RuleCheck:
    """Sentences in which a rule fires. A `forbid` is wrong where it bars the table's value."""

    rule: str
    right: int
    wrong: int
    example: str
    """A sentence in which it is wrong."""


def brief_notes(lesson: Lesson) -> list[str]:
    """A few lines on real trouble, for a run to show. Sound data has none."""
    notes = list(islice(_troubles(lesson), MOST_NOTES + 1))
    if len(notes) > MOST_NOTES:
        notes[-1] = "There is more: see `ietool check`."
    return notes


def check_slots(lesson: Lesson) -> Iterator[SlotCheck]:
    mentions, matches = lesson.mentions, lesson.matches
    for number, slot in _printed(lesson):
        rows = np.flatnonzero(_right(lesson, number))
        hits = mentions.case[rows].tolist(), matches.place[rows, number].tolist()
        found = set(zip(*hits, strict=True))
        stated, many = set(hits[0]), mentions.schema.slots[number].many
        default = mentions.schema.defaults[number]
        known, missing, unreadable = 0, [], []
        for case, row in enumerate(matches.cells):
            event, cell = mentions.tokens.cases[case].event, row[number]
            if cell and not cell.readable:
                unreadable.append((event, event.cells[slot][0][0]))
            elif cell and not (default and cell.match(default)[0]):
                known += cell.size
                missing += [
                    Missing(case, place)
                    for place in range(cell.size)
                    if ((case, place) not in found if many else case not in stated)
                ]
        yield SlotCheck(slot, known, known - len(missing), tuple(missing), tuple(unreadable))


def check_clashes(lesson: Lesson) -> Iterator[Clash]:
    mentions, claims = lesson.mentions, {}
    for number, slot in _printed(lesson):
        rows = np.flatnonzero(_right(lesson, number) & ~mentions.of_kind(CATEGORY))
        claims[slot] = set(
            zip(*(a[rows].tolist() for a in (mentions.start, mentions.end)), strict=True)
        )
    for pair in combinations(claims, 2):
        if shared := claims[pair[0]] & claims[pair[1]]:
            cases = Counter(int(mentions.tokens.case[start]) for start, _ in shared)
            yield Clash(pair, len(cases), mentions.tokens.spell(*min(shared)))


def check_constraints(lesson: Lesson) -> Iterator[Breach]:
    """A row is listed once, under the first constraint that it breaks."""
    schema, listed = lesson.mentions.schema, set[int]()
    for constraint in schema.plan.constraints:
        names = [name for name, _ in constraint.terms]
        checked, broken = 0, []
        for case, row in enumerate(lesson.matches.cells):
            cells = (row[schema.number[name]] for name in names)
            choices = [[v.number or 0.0 for _, v in cell.numbers] if cell else [] for cell in cells]
            if all(choices):
                checked += 1
                readings = (dict(zip(names, each, strict=True)) for each in product(*choices))
                if case not in listed and not any(holds(constraint, r) for r in readings):
                    listed.add(case)
                    broken.append(lesson.mentions.tokens.cases[case].event)
        if broken:
            yield Breach(constraint.text, checked, tuple(sorted(broken, key=lambda e: e.id)))


def check_rules(lesson: Lesson) -> Iterator[RuleCheck]:
    mentions = lesson.mentions
    for column, rule in enumerate(mentions.schema.plan.rules):
        number = mentions.schema.number[rule.slot]
        if mentions.schema.slots[number].internal:
            continue
        rows = np.flatnonzero(mentions.rules[:, column])
        rows = rows[lesson.matches.known[mentions.case[rows], number]]
        matching = lesson.matches.closeness[rows, number] >= Closeness.ALIAS
        hit: Ints = np.unique(mentions.sentence[rows[matching]])
        other: Ints = np.setdiff1d(mentions.sentence[rows], hit)
        right, wrong = (other, hit) if rule.kind == "forbid" else (hit, other)
        tokens = mentions.tokens
        example = tokens.spell(*tokens.sentence_span(int(wrong[0]))) if len(wrong) else ""
        yield RuleCheck(rule.text, len(right), len(wrong), example)


def where(event: Event) -> str:
    return event.place or event.id


def _troubles(lesson: Lesson) -> Iterator[str]:
    if not lesson.matches.cells:
        return  # The spec fills what its rules can, and has no table to disagree with.
    slots = list(check_slots(lesson))
    if empty := [f"`{s.slot}`" for s in slots if not s.known and not s.unreadable]:
        yield f"There are no known values to learn from for {', '.join(empty)}."
    for slot in slots:
        if slot.found < ALMOST_NONE * slot.known:
            misses = near_misses(lesson, slot.slot, slot.missing[:20], most=1)
            counts = f"{slot.found} of the {slot.known} known values of `{slot.slot}`"
            yield f"Only {counts} were found in the text." + "".join(map(_nearly, misses))
        if text := _unsplit(lesson, slot):
            yield (
                f"No cell of `{slot.slot}` has several values. If `{text[:60]}` is a list, give "
                'the slot the option `separator ","`.'
            )
        if slot.unreadable:
            event, text = slot.unreadable[0]
            yield (
                f"The type of `{slot.slot}` cannot read {len(slot.unreadable)} of its cells, "
                f"such as `{text[:60]}` ({where(event)})."
            )
    for breach in check_constraints(lesson):
        yield (
            f"`{breach.constraint}` fails in {len(breach.rows)} of {breach.checked} rows, "
            f"such as {where(breach.rows[0])}."
        )
    for rule in check_rules(lesson):
        if rule.wrong >= 5 and rule.wrong > 2 * rule.right:
            hits = rule.right + rule.wrong
            yield f"`{rule.rule}` disagrees with the table in {rule.wrong} of its {hits} hits."
    for line in check_requirements(lesson.mentions):
        if not line.holds:
            yield (
                f"`require {quote(line.words[0])}...` is set aside: {line.lacking} of the "
                f"{line.events} known events have none of its words. Add the words that they use."
            )


def _unsplit(lesson: Lesson, slot: SlotCheck) -> str | None:
    """A cell of a `many` slot that has a comma and is not in the text, if no cell is a list."""
    schema = lesson.mentions.schema
    if not schema.slots[schema.number[slot.slot]].many:
        return None
    cells = [case.event.cells.get(slot.slot, ()) for case in lesson.mentions.tokens.cases]
    if any(len(cell) > 1 for cell in cells):
        return None
    names = (cells[miss.case][0][0] for miss in slot.missing)
    return next((name for name in names if ", " in name), None)


def _nearly(miss: NearMiss) -> str:
    remedy = f" Try: {miss.remedy}" if miss.remedy else ""
    if miss.table == miss.text:
        return f" The text has `{miss.text}`, but the slot's type does not find it.{remedy}"
    return f" The table has `{miss.table}` where the text has `{miss.text}`.{remedy}"


def _printed(lesson: Lesson) -> list[tuple[int, str]]:
    schema = lesson.mentions.schema
    return [(schema.number[s.name], s.name) for s in schema.plan.slots if not s.internal]


def _right(lesson: Lesson, slot: int) -> Flags:
    return np.asarray(lesson.matches.closeness[:, slot] >= Closeness.ALIAS)
