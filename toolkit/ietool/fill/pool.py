"""Pools the mentions of each value, and of its short forms, into one option."""

from collections import defaultdict

import numpy as np

from ietool.arrays import Floats, ranks
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions
from ietool.values.protocol import Closeness, Value
from ietool.values.slot_type import SlotType

type Field = dict[tuple[int, int], list[Option]]
"""The options of each case and slot, strongest first."""

FAINT = 0.01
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
    hosts = _hosts(options, slot_type) if len(options) > 1 else {}
    for guest in sorted((o for o in options[::-1] if o.value.key in hosts), key=_fullness):
        able = (o for o in hosts[guest.value.key] if _can_host(o, guest, slot_type))
        if host := next((o for o in able if o in options), None):
            options.remove(guest)
            host.rows += guest.rows
            both = host.confidence * guest.confidence if slot_type.slot.many else 0
            host.confidence += guest.confidence - both
    for option in options:
        option.signals["pooled"] = option.confidence = min(option.confidence, 1.0)
    return strongest_first(options)


def _can_host(host: Option, guest: Option, slot_type: SlotType) -> bool:
    """Two words are a name in themselves, so "Ann Lee" joins "Mayor Ann Lee" only if weaker."""
    key = guest.value.key
    whole = " " in key and slot_type.short_forms(host.value).get(key) == Closeness.PART
    return host.signals["best"] >= (1 if whole else SUPPORTED) * guest.signals["best"]


def _fullness(option: Option) -> float:
    return -option.value.slack or len(option.value.key)


def _hosts(options: list[Option], slot_type: SlotType) -> dict[str, list[Option]]:
    """By key: the options that state the same value more fully, or more exactly."""
    hosts = defaultdict(list)
    rounded = [(o.value, o.value.number or 0.0) for o in options if o.value.slack]
    for host in options:
        ours = host.value
        for key in (*slot_type.short_forms(ours), *_parts(ours, slot_type)):
            if key != ours.key:
                hosts[key].append(host)
        for theirs, number in rounded if ours.number is not None else ():
            near = abs((ours.number or 0) - number) <= theirs.slack
            if near and theirs is not ours and ours.slack <= theirs.slack:
                hosts[theirs.key].append(host)
    return hosts


def _parts(value: Value, slot_type: SlotType) -> set[str]:
    return slot_type.part_keys(value) if "split" in slot_type.aliases.rules else set()
