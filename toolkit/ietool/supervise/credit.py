"""Turns matches into soft targets: how right each mention is, and how right silence is."""

from collections import Counter

import numpy as np

from ietool.arrays import Floats, Ints, highest
from ietool.mentions.table import Mentions
from ietool.supervise.cells import KnownCell
from ietool.supervise.match import Matches
from ietool.values.protocol import Closeness, Value

CREDIT = np.array([0.0, 0.1, 0.3, 1.0], np.float32)
"""By closeness."""
LUCK = 0.3
"""How far a number's being common explains away a match."""
VAGUE = 0.2
"""The part of its credit that a broad value keeps when a better one is stated."""


def credit(mentions: Mentions, matches: Matches, slots: list[int]) -> Floats:
    """By mention and slot. A span that overlaps a closer match has wrong edges and gets none."""
    earned = CREDIT[matches.closeness[:, slots]] * mentions.allowed[:, slots]
    for column, slot in enumerate(slots):
        rows = np.flatnonzero(earned[:, column])
        closeness = matches.closeness[rows, slot]
        first, last = mentions.start[rows], mentions.end[rows] - 1
        for better in (Closeness.ALIAS, Closeness.EXACT):
            covered = np.zeros(len(mentions.tokens), bool)
            for start, end in zip(
                first[closeness == better], last[closeness == better], strict=True
            ):
                covered[start : end + 1] = True
            earned[rows[(closeness < better) & (covered[first] | covered[last])], column] = 0
        if not mentions.schema.slots[slot].many:
            case, values = mentions.case[rows], mentions.value[rows].tolist()
            broad = np.array([mentions.values[value].breadth > 1 for value in values], bool)
            specific = highest(case, ~broad, len(matches.known))[case] > 0
            earned[rows[broad & specific], column] *= VAGUE
    return earned


def silence(mentions: Mentions, matches: Matches, slots: list[int], group: Ints) -> Floats:
    """By mention and slot: the credit for saying nothing about its group, or -1 if unknown."""
    member = np.unique(group, return_inverse=True)[1]
    earned = np.empty((len(mentions), len(slots)), np.float32)
    for column, slot in enumerate(slots):
        right = (matches.closeness[:, slot] > 0) & mentions.allowed[:, slot]
        stated = np.bincount(member, right)[member] > 0
        luck = _luck([row[slot] for row in matches.cells], mentions.schema.defaults[slot])
        earned[:, column] = np.where(stated, luck[mentions.case], 1)
    return np.where(matches.known[:, slots][mentions.case], earned, np.float32(-1))


def _luck(cells: list[KnownCell | None], default: Value | None) -> Floats:
    """By case: the chance of its number turning up unstated, which is how common it is.

    Without this, a common number such as 2 would teach that any 2 in the text is the answer.
    """
    keys = [cell.numbers[0][1].key if cell and cell.numbers else None for cell in cells]
    rows = Counter(filter(None, keys))
    luck = np.array([(rows[key] - 1) / rows.total() if key else 0.0 for key in keys])
    return np.where([bool(c and default and c.match(default)[0]) for c in cells], 1.0, LUCK * luck)
