"""What a feature group is. One is built as `Group(**parameters)`."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from ietool.arrays import Flags, Floats, Ints
from ietool.mentions.table import Mentions


class Feature(NamedTuple):
    """A named observation about each mention: a conjunction of one or more arrays of symbols.

    An array has one element a mention, or one row a mention for a bag of symbols. A zero in any
    part means that the feature is absent.
    """

    name: str
    parts: tuple[Ints, ...]


def feature(name: str, *parts: Ints) -> Feature:
    return Feature(name, parts)


def level(numbers: Ints | Flags | Floats) -> Ints:
    """Small whole numbers, zero among them, as symbols."""
    return np.asarray(np.asarray(numbers, np.uint32) + 1)


class FeatureGroup(Protocol):
    """Subclass this to inherit the default."""

    needs_parse: bool = False
    """Whether it reads `mentions.tokens.once(Syntax)`."""

    def features(self, mentions: Mentions) -> Iterable[Feature]: ...
