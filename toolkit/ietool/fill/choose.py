"""Marks the options to output, given their confidences."""

from ietool.fill.pool import Field, strongest_first
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions

SPECIFIC_ENOUGH = 0.6
"""A specific value is printed before a broad one if it has this fraction of its confidence."""


def choose(field: Field, mentions: Mentions, threshold: float) -> None:
    for (_, number), options in field.items():
        slot = mentions.schema.slots[number]
        limit = threshold if slot.threshold is None else slot.threshold
        ranked = strongest_first(options)
        sure = [option for option in ranked if option.confidence >= limit]
        stated = [option for option in sure if option.source != "default"]
        if not sure or (slot.many and not stated):
            # A default stands for silence, and not for a value that is in doubt.
            chosen = [option for option in ranked[:1] if option.source == "default"]
        elif slot.many:
            chosen = _distinct(stated, mentions)
        else:
            enough = SPECIFIC_ENOUGH * sure[0].confidence
            chosen = [
                next((o for o in sure if o.value.breadth < 2 and o.confidence >= enough), sure[0])
            ]
        for option in options:
            option.chosen = option in chosen


def _distinct(options: list[Option], mentions: Mentions) -> list[Option]:
    """Of several readings of the same words, the surest."""
    chosen: list[Option] = []
    taken: set[int] = set()
    for option in options:
        spans = [_words(mentions, row) for row in option.rows]
        if not taken & spans[0] or option.source == "derived":
            chosen.append(option)
            taken.update(*spans)
    return chosen


def _words(mentions: Mentions, row: int) -> set[int]:
    """A bracket belongs to both its sides: "World Health Organization (WHO)" is one value."""
    words, start, end = mentions.tokens.folded, int(mentions.start[row]), int(mentions.end[row])
    return set(range(start - (words[start - 1] == "("), end + (words[end] == "(")))
