"""Pools the mentions of each value, and of its short forms, into one option."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ietool.arrays import Floats, ranks
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions
from ietool.values.slot_type import SlotType

Field = dict[tuple[int, int], list[Option]]
"""The options of each case and slot, strongest first."""

FAINT = 0.004
MOST_MENTIONS = {False: 30, True: 120}
"""By whether the slot has many values."""
SUPPORTED = 0.2
"""A mention counts as support if it scores this fraction of the best one."""


def pool(mentions: Mentions, scores: Floats) -> Field:
    """An option's confidence starts as the summed score of its mentions."""
    field: Field = defaultdict(list)
    for slot, slot_type in enumerate(mentions.schema.types):
        column = scores[:, slot]
        rows = np.flatnonzero(column > FAINT)
        rows = rows[ranks(mentions.case[rows], column[rows]) < MOST_MENTIONS[slot_type.slot.many]]
        rows = rows[np.lexsort((-column[rows], mentions.case[rows]))]
        by_case: dict[int, dict[str, Option]] = defaultdict(dict)
        arrays = (
            rows,
            mentions.case[rows],
            mentions.value[rows],
            mentions.manner[rows],
            column[rows],
        )
        for row, case, number, how, score in zip(*(a.tolist() for a in arrays), strict=True):
            value, manner = mentions.values[number], mentions.manners[how]
            if (option := by_case[case].get(value.key)) is None:
                option = by_case[case][value.key] = Option(case, slot, value, [])
                option.source = "derived" if manner.derived else "text"
                option.qualifier, option.signals = manner.qualifier, {"best": score, "own": 0.0}
            elif score >= SUPPORTED * option.signals["best"] and not manner.derived:
                option.qualifier = manner.qualifier and option.qualifier
            option.rows.append(row)
            option.signals["own"] = option.confidence = option.confidence + score
        for case, options in by_case.items():
            field[case, slot] = _merge(list(options.values()), slot_type)
    return field


def strongest_first(options: list[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.confidence)


def _merge(options: list[Option], slot_type: SlotType) -> list[Option]:
    """A short name joins its strongest full name only, and so never merges two of them."""
    options = strongest_first(options)
    for option in sorted(options[::-1], key=_fullness) if len(options) > 1 else ():
        hosts = (o for o in options if o is not option and _takes_in(o, option, slot_type))
        if host := next(hosts, None):
            options.remove(option)
            host.rows += option.rows
            both = host.confidence * option.confidence if slot_type.slot.many else 0
            host.confidence += option.confidence - both
    for option in options:
        option.signals["pooled"] = option.confidence = min(option.confidence, 1.0)
    return strongest_first(options)


def _fullness(option: Option) -> int:
    return 0 if option.value.slack else len(option.value.key)


def _takes_in(host: Option, guest: Option, slot_type: SlotType) -> bool:
    ours, theirs = host.value, guest.value
    if host.signals["best"] < SUPPORTED * guest.signals["best"]:
        return False
    if ours.number is not None and theirs.number is not None and theirs.slack:
        return abs(ours.number - theirs.number) <= theirs.slack and ours.slack <= theirs.slack
    return theirs.key in slot_type.short_forms(ours) or theirs.key in slot_type.part_keys(ours)
