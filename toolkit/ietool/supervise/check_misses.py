"""Looks in the text for what nearly matches a known value, and for the line that would mend it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from ietool.models.protocol import Lesson
from ietool.retrieve.phrases import Haystack
from ietool.supervise.cells import KnownCell
from ietool.text.quoting import quote
from ietool.values.protocol import Closeness, Setting, Value
from ietool.values.slot_type import SlotType

ALIKE = 80
"""The least similarity of two names, out of 100."""
NEAR = 0.1
"""How far apart two amounts may be, as a share of the table's."""

_PIECES = frozenset({"head", "tail", "inner"})
"""The kinds of candidate that are part of a longer name, which may be another thing's."""


class Missing(NamedTuple):
    """A known value that no mention matches: its case, and its place in the cell."""

    case: int
    place: int


@dataclass(frozen=True)
class NearMiss:
    slot: str
    table: str
    text: str
    remedy: str
    """What to add to the spec. Amounts that differ have none."""
    rows: int = 1


def near_misses(
    lesson: Lesson, slot: str, missing: Sequence[Missing], *, most: int
) -> list[NearMiss]:
    """Those with a remedy come first, and then those of the most rows."""
    mentions, number = lesson.mentions, lesson.mentions.schema.number[slot]
    whole = np.array([_PIECES.isdisjoint(each.kind.split()) for each in mentions.manners], bool)
    ours = np.flatnonzero(mentions.slots[:, number] & whole[mentions.manner])
    ours = ours[np.argsort(mentions.case[ours], kind="stable")]
    edges = np.searchsorted(mentions.case[ours], np.arange(len(mentions.tokens.cases) + 1))
    rows, likeness = Counter[NearMiss](), dict[NearMiss, float]()
    for case, place in missing:
        stated = np.unique(mentions.value[ours[edges[case] : edges[case + 1]]]).tolist()
        values = [mentions.values[value] for value in stated]
        if found := _nearest(lesson, number, Missing(case, place), values):
            rows[found[0]] += 1
            likeness[found[0]] = found[1]
    ranked = sorted(rows, key=lambda m: (not m.remedy, -rows[m], -likeness[m], m.table, m.text))
    return [replace(miss, rows=rows[miss]) for miss in ranked[:most]]


def _nearest(
    lesson: Lesson, number: int, missing: Missing, stated: list[Value]
) -> tuple[NearMiss, float] | None:
    slot = lesson.mentions.schema.slots[number]
    case, cell = (
        lesson.mentions.tokens.cases[missing.case],
        lesson.matches.cells[missing.case][number],
    )
    known = next((v for at, v in cell.values if at == missing.place), None) if cell else None
    if cell is None or known is None:
        return None
    written = case.event.cells[slot.name][missing.place][0]
    if known.number is not None:
        is_date = any(choice.name == "date" for choice in slot.type)
        reach = 3 if is_date else NEAR * abs(known.number)
        gaps = [(abs(v.number - known.number), str(v.printed)) for v in stated if v.number]
        if gaps and (gap := min(gaps))[0] <= reach:
            return NearMiss(slot.name, written, gap[1], ""), -gap[0] / (reach or 1)
        return None
    if any(Haystack(excerpt.document.text).has(written) for excerpt in case.excerpts):
        has_phrase = any(choice.name == "phrase" for choice in slot.type)
        remedy = "" if has_phrase else f"add `| phrase` to the type of `{slot.name}`"
        return NearMiss(slot.name, written, written, remedy), 100
    # A name that matches another of the cell's values is that value, however alike they are.
    others = [v for v in stated if v.number is None and cell.match(v)[0] < Closeness.ALIAS]
    keys = [value.key for value in others]
    for _, score, at in process.extract(known.key, keys, scorer=fuzz.ratio, score_cutoff=55):
        text = str(others[at].printed)
        if _same_thing(known.key, keys[at], score) and _catches(cell.type, written, text):
            line = f"alias {slot.name} : {quote(written)} <-> {quote(text)}"
            return NearMiss(slot.name, written, text, line), score
    return None


def _same_thing(one: str, other: str, score: float) -> bool:
    """One is misspelled, or has fewer words. Names with different numbers are different things."""
    fewer, more = sorted((one.split(), other.split()), key=len)
    if len(fewer) < len(more) and set(fewer) <= set(more):
        return score >= 65 and all(map(str.isalpha, set(more) - set(fewer)))
    return score >= ALIKE and re.findall(r"\d+", one) == re.findall(r"\d+", other)


def _catches(slot_type: SlotType, written: str, text: str) -> bool:
    """Whether an alias between the two would make them match."""
    mended = SlotType(Setting(replace(slot_type.slot, alias_pairs=((written, text),))))
    value = mended.read(text)
    return bool(value and KnownCell(((written,),), mended).match(value)[0] >= Closeness.ALIAS)
