"""Each mention's score before learning: unlikely, unless a rule or the skim says otherwise."""

import numpy as np

from ietool.arrays import Flags, Floats, Ints
from ietool.mentions.table import Mentions
from ietool.models.contest import BARRED
from ietool.models.protocol import Lesson
from ietool.text.skim import skim
from ietool.text.words import symbol

UNLIKELY = -5.0
HEAD_START = {"prefer": 7.0, "imply": 8.0, "forbid": 0.0}
TRIED_HEAD_START, TRIALS = 2.0, 10
"""A `prefer` rule that has fired in this many known events is halfway down to this head start.
The table can show what such a rule is worth, and a wrong start would only hold it back."""
PART_OF_NAME = 1.8 / 7
"""The part of its head start that a piece of a name lacks, beside the whole of it."""
IMPERSONAL = 1.5
"""The setback of a span that the skim takes for more than a person's name, or for none."""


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


def impersonal(mentions: Mentions) -> Flags:
    """By mention and slot: "Egyptian Omar Said" or "Acme Bank", where only a person will do."""
    personal = np.array([each.labels == {"PERSON"} for each in mentions.schema.types], bool)
    if not personal.any():
        return np.zeros_like(mentions.slots)
    parse, first, last = mentions.tokens.once(skim), mentions.start, mentions.end - 1
    opens, closes = (parse.label[edge] == symbol("PERSON") for edge in (first, last))
    within = (parse.entity_start[last] <= first) & (parse.entity_end[first] > last)
    return np.asarray(~(opens & closes & within)[:, None] & personal & mentions.slots)


def _is_part(mentions: Mentions) -> Flags:
    parts = [manner.kind in ("head", "tail", "inner") for manner in mentions.manners]
    return np.asarray(np.array(parts, bool)[mentions.manner])
