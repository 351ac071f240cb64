"""Looks up the tokens in and around every mention at once."""

import numpy as np

from ietool.arrays import Flags, Ints
from ietool.mentions.table import Mentions

EDGE = 1
"""The symbol for "beyond the sentence"."""


def before(mentions: Mentions, width: int) -> Ints:
    """The positions before each mention, nearest first. Those outside its sentence are 0."""
    places = mentions.lead[:, None] - np.arange(1, width + 1, dtype=np.int32)
    first: Ints = mentions.tokens.sentence_start[mentions.sentence]
    return _kept(places, places >= first[:, None])


def after(mentions: Mentions, width: int) -> Ints:
    places = mentions.end[:, None] + np.arange(width, dtype=np.int32)
    end: Ints = mentions.tokens.sentence_start[mentions.sentence + 1]
    return _kept(places, places < end[:, None])


def inside(mentions: Mentions, width: int) -> Ints:
    places = mentions.start[:, None] + np.arange(width, dtype=np.int32)
    return _kept(places, places < mentions.end[:, None])


def at(symbols: Ints, places: Ints, outside: int = 0) -> Ints:
    """The symbols at some positions, with `outside` for position 0."""
    return np.where(places > 0, symbols.take(places), np.uint32(outside))


def _kept(places: Ints, wanted: Flags) -> Ints:
    return places * wanted
