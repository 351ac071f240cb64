"""Applies a spec's rules: `imply` adds mentions, and `prefer` and `forbid` mark them."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Flags
from ietool.mentions.schema import Schema
from ietool.mentions.table import Mentions
from ietool.text import patterns
from ietool.text.tokens import Tokens
from ietool.values.protocol import Candidate


def implied(schema: Schema, tokens: Tokens, family: list[int]) -> Iterator[Candidate]:
    for rule in schema.plan.rules:
        if rule.value is not None and schema.number[rule.slot] in family:
            value = schema.value(rule.slot, rule.value)
            for start, end in patterns.spans(tokens, rule.pattern):
                yield Candidate(start, end, value, _kind(rule.text), derived=True)


def fire_rules(mentions: Mentions) -> Mentions:
    """Fills in `rules`, and keeps an implied mention to the slot that its rule names."""
    schema = mentions.schema
    for number, rule in enumerate(schema.plan.rules):
        if rule.kind == "imply":
            ours = np.array([m.kind == _kind(rule.text) for m in mentions.manners], bool)
            rows = mentions.rules[:, number] = ours[mentions.manner]
            mentions.slots[rows] = np.arange(len(schema.slots)) == schema.number[rule.slot]
    stated = mentions.rules.sum(axis=1) == 0
    for number, rule in enumerate(schema.plan.rules):
        if rule.kind != "imply":
            rows = np.flatnonzero(mentions.slots[:, schema.number[rule.slot]])
            starts = np.stack([mentions.start[rows], mentions.lead[rows]])
            hits = patterns.around(mentions.tokens, rule.pattern, starts, mentions.end[rows])
            fired = np.asarray(hits.any(axis=0))
            if rule.kind == "forbid":
                fired |= _overlapping(mentions.select(rows), fired) & stated[rows]
            mentions.rules[rows, number] = fired
    return mentions


def _kind(rule: str) -> str:
    return "implied " + "_".join(rule.split())


def _overlapping(mentions: Mentions, marked: Flags) -> Flags:
    """A forbidden name must not come back as a longer or a shorter one."""
    depth = np.zeros(len(mentions.tokens) + 1, np.int32)
    np.add.at(depth, mentions.start[marked], 1)
    np.add.at(depth, mentions.end[marked], -1)
    covered = np.append(0, np.cumsum(np.cumsum(depth) > 0))
    return np.asarray(covered[mentions.end] > covered[mentions.start])
