"""Rates how firmly the text states each option, so that hedged figures count for less."""

from collections.abc import Iterable

import numpy as np

from ietool.components.factuality import certainty
from ietool.fill.pool import Field, strongest_first
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions

_SERIOUS = 0.1
_KEPT = ((-3, -1, 0.5, 2.25), (0.05, 0.2, 0.6, 1.0))
"""Certainties, and the part of its confidence that a figure keeps at each."""


def rate(options: Iterable[Option], mentions: Mentions) -> None:
    """Sets each option's certainty to that of the firmer of its two strongest mentions."""
    tokens = mentions.tokens
    asked = [(o, row) for o in options if o.certainty is None for row in o.rows[:2]]
    rows = np.array([row for _, row in asked], np.int64)
    first, end = (tokens.sentence_start[mentions.sentence[rows] + step] for step in (0, 1))
    edges = (tokens.start[first], tokens.end[end - 1], tokens.start[mentions.start[rows]])
    offsets = np.stack([*edges, tokens.end[mentions.end[rows] - 1]], axis=1).tolist()
    spans = ((tokens.text[at:stop], start - at, finish - at) for at, stop, start, finish in offsets)
    component = mentions.schema.plan.components.get("factuality")
    ratings = tokens.recall(
        lambda: {"ratings": np.array(certainty(spans, component))},
        reads=lambda: ("certainty", offsets, component),
    )["ratings"].tolist()
    for (option, _), rating in zip(asked, ratings, strict=True):
        # To deny that anyone came is to assert a zero, and "Acme did not comment" doubts no name.
        firmness = rating if option.value.number else abs(rating)
        option.certainty = max(firmness, -3.0 if option.certainty is None else option.certainty)


def discount(field: Field, mentions: Mentions) -> None:
    """Only amounts are discounted. A name in a denial may still be the name that is wanted."""
    serious = [o for options in field.values() for o in options if o.confidence > _SERIOUS]
    amounts = [option for option in serious if option.value.number is not None]
    rate(amounts, mentions)
    for option in amounts:
        if option.certainty is not None and option.certainty < _KEPT[0][-1]:
            option.confidence *= float(np.interp(option.certainty, *_KEPT))
            option.signals["doubt"] = 3 - option.certainty
            field[option.case, option.slot] = strongest_first(field[option.case, option.slot])
