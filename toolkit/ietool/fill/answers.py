"""Turns options into filled events: values with evidence, rivals, and the reasons for blanks."""

from collections import defaultdict

import numpy as np

from ietool.arrays import Flags, Floats
from ietool.fill.certainty import rate
from ietool.fill.pool import strongest_first
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions
from ietool.results import Answer, Evidence, FilledEvent, Loss

MOST_EVIDENCE = 5
MOST_RIVALS = 4
_NEGLIGIBLE = 0.01


def filled_events(
    mentions: Mentions, options: list[Option], scores: Floats, unconfirmed: Flags
) -> list[FilledEvent]:
    """One for each case. `scores` are as the model gave them, before `only` was enforced."""
    schema, cases = mentions.schema, mentions.tokens.cases
    rate((option for option in options if option.chosen), mentions)
    field = defaultdict(list)
    for option in [*strongest_first(options), *_forbidden(mentions)]:
        field[option.case, option.slot].append(option)
    proposed = _any_by_case(mentions, mentions.slots)
    mistyped = _any_by_case(mentions, unconfirmed[:, None] & (scores > 0.1))

    events = []
    for number, case in enumerate(cases):
        documents = tuple(excerpt.document.id for excerpt in case.excerpts)
        event = FilledEvent(case.event.id, documents, keys=dict(case.event.keys))
        for at, slot in enumerate(schema.slots):
            chosen = [option for option in field[number, at] if option.chosen]
            rivals = [
                option
                for option in field[number, at]
                if not option.chosen and (option.confidence >= _NEGLIGIBLE or _barred(option))
            ]
            if slot in schema.plan.keys:
                if chosen and not event.keys.get(slot.name) and case.discovered:
                    event.keys[slot.name] = str(chosen[0].value.printed)
            elif not slot.internal:
                event.slots[slot.name] = tuple(_answer(o, mentions, MOST_EVIDENCE) for o in chosen)
                if rivals:
                    event.rivals[slot.name] = tuple(
                        _answer(o, mentions, 2) for o in rivals[:MOST_RIVALS]
                    )
                if not chosen:
                    stray = any("stray" in option.signals for option in field[number, at])
                    stages = (not documents, stray, not proposed[number, at], mistyped[number, at])
                    event.lost[slot.name] = _loss(*stages, rivals)
        events.append(event)
    return events


def evidence_of(mentions: Mentions, row: int) -> Evidence:
    tokens, first = mentions.tokens, int(mentions.start[row])
    passage = tokens.passages[tokens.passage[first]]
    start, end = tokens.offsets(first, int(mentions.end[row]))
    text = getattr(passage.document, passage.field)[start:end]
    sentence = tokens.offsets(*tokens.sentence_span(int(mentions.sentence[row])))
    return Evidence(passage.document.id, passage.field, start, end, text, sentence)


def _answer(option: Option, mentions: Mentions, most: int) -> Answer:
    rows = option.rows[:most]
    fired = np.flatnonzero(mentions.rules[rows].any(axis=0)) if mentions.rules.shape[1] else ()
    rules = (mentions.schema.plan.rules[number] for number in fired)
    name = mentions.schema.slots[option.slot].name
    return Answer(
        option.value.printed,
        round(option.confidence, 3),
        option.source,
        tuple(evidence_of(mentions, row) for row in rows),
        option.qualifier,
        option.certainty,
        rules=(*(rule.text for rule in rules if rule.slot == name), *option.constraints),
    )


def _forbidden(mentions: Mentions) -> list[Option]:
    """The longest reading of each forbidden span, so that `why` can show what a rule did."""
    found: dict[tuple[int, int], Option] = {}
    reach: dict[int, int] = {}
    for row, slot in np.argwhere(mentions.slots & ~mentions.allowed).tolist():
        start, end = int(mentions.start[row]), int(mentions.end[row])
        if end > reach.get(slot, 0):
            option = Option(int(mentions.case[row]), slot, mentions.value_at(row), [row])
            option.signals["forbidden"] = 1
            found[slot, start], reach[slot] = option, end
    return list({(o.case, o.slot, o.value.key): o for o in reversed(found.values())}.values())


def _barred(option: Option) -> bool:
    return "forbidden" in option.signals


def _any_by_case(mentions: Mentions, flags: Flags) -> Flags:
    found = np.zeros((len(mentions.tokens.cases), flags.shape[1]), bool)
    rows, slots = np.nonzero(flags)
    found[mentions.case[rows], slots] = True
    return found


def _loss(
    no_document: bool, stray: bool, no_candidate: bool, mistyped: bool, rivals: list[Option]
) -> Loss:
    if no_document:
        return "document"
    if stray:
        return "subject"
    if no_candidate:
        return "candidate"
    if mistyped:
        return "type"
    if any(map(_barred, rivals)) and all(option.confidence < 0.1 for option in rivals):
        return "rule"
    return "threshold"
