"""Enforces `only LABEL`: no value is output unless spaCy gives its mention that label."""

import numpy as np

from ietool.arrays import Flags, Floats
from ietool.mentions.table import Mentions
from ietool.text.parser import Parser

WORTH_CHECKING = 0.01


def unconfirmed(mentions: Mentions, scores: Floats, parser: Parser) -> Flags:
    """The mentions that need a label and lack it. Hopeless ones fail without being parsed."""
    labelled = np.array([manner.label is not None for manner in mentions.manners], bool)
    doubtful: Flags = labelled[mentions.manner]
    rows = np.flatnonzero(doubtful & (scores.max(axis=1, initial=0) > WORTH_CHECKING))
    syntax = parser.parse(mentions.tokens, mentions.sentence[rows])
    for row in rows.tolist():
        start, end = mentions.start[row], mentions.end[row]
        label = syntax.names.get(int(syntax.label[start]))
        inside = end <= syntax.entity_end[start]
        doubtful[row] = not (inside and label in str(mentions.manner_at(row).label).split())
    return doubtful
