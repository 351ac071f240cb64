"""Hides which number a count is, so that the words around it decide.

In a table of small tolls, every large number is an age or an address. A scorer that learned that
would pass over the rare large toll, which is the event that matters most.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ietool.arrays import Flags
from ietool.features.protocol import Feature
from ietool.mentions.table import Mentions
from ietool.text.words import symbol

_OWN = frozenset(
    {
        *("value", "size", "first", "last", "word", "shapes"),
        *("first class", "last class", "last narrow class", "broad classes"),
    }
)
"""The features that describe a mention's own words."""
_OF_KIND = frozenset({"kind", "kind, left", "kind, right", "length"})
"""News spells out small numbers only, so that too would give the number away."""


def plural_figures(mentions: Mentions) -> Flags:
    """None and one are worded in ways of their own, and stay as they are."""
    plural = np.array([(value.number or 0) >= 2 for value in mentions.values], bool)
    written = np.any([mentions.of_kind(kind) for kind in ("digits", "spelled", "sum")], axis=0)
    return np.asarray(plural[mentions.value] & written)


def hiding(figures: Flags, features: Iterable[Feature]) -> Iterator[Feature]:
    digits, spelled = np.uint32(symbol("digits")), np.uint32(symbol("spelled"))
    for name, parts in features:
        if name in _OWN:
            yield Feature(name, tuple((part.T * ~figures).T for part in parts))
        elif name in _OF_KIND:
            yield Feature(name, tuple(np.where(part == digits, spelled, part) for part in parts))
        else:
            yield Feature(name, parts)
