"""Each mention's score before learning: unlikely, unless a rule gives it a head start."""

import numpy as np

from ietool.arrays import Flags, Floats, Ints
from ietool.mentions.table import Mentions
from ietool.models.contest import BARRED
from ietool.models.protocol import Lesson

UNLIKELY = -5.0
HEAD_START = {"prefer": 7.0, "imply": 8.0, "forbid": 0.0}
TRIED_HEAD_START, TRIALS = 2.0, 10
"""A `prefer` rule that has fired in this many known events is halfway down to this head start.
The table can show what such a rule is worth, and a wrong start would only hold it back."""
PART_OF_NAME = 1.8 / 7
"""The part of its head start that a piece of a name lacks, beside the whole of it."""


def count_trials(lesson: Lesson) -> Ints:
    """By rule: in how many known events it fires."""
    mentions, counts = lesson.mentions, []
    for fired, rule in zip(mentions.rules.T, mentions.schema.plan.rules, strict=True):
        known = lesson.matches.known[:, mentions.schema.number[rule.slot]]
        counts.append(known[np.unique(mentions.case[fired])].sum())
    return np.array(counts, np.int64)


def before_learning(mentions: Mentions, trials: Ints | None) -> Floats:
    """By mention and slot. Where several rules fire, the longest head start counts."""
    starts, part = np.zeros(mentions.slots.shape, np.float32), _is_part(mentions)
    for number, rule in enumerate(mentions.schema.plan.rules):
        start, fired = HEAD_START[rule.kind], mentions.rules[:, number]
        if rule.kind == "prefer":
            tried = 0 if trials is None else trials[number] / (trials[number] + TRIALS)
            start += tried * (TRIED_HEAD_START - start)
        column = starts[:, mentions.schema.number[rule.slot]]
        column[fired] = np.maximum(column[fired], start * (1 - PART_OF_NAME * part[fired]))
    return np.where(mentions.allowed, UNLIKELY + starts, np.float32(BARRED))


def _is_part(mentions: Mentions) -> Flags:
    parts = [manner.kind in ("head", "tail", "inner") for manner in mentions.manners]
    return np.asarray(np.array(parts, bool)[mentions.manner])
