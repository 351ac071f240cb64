"""Remembers how often two trigger words, or two classes of them, named one event."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from ietool.arrays import Flags, Floats, Ints
from ietool.components.coreference.documents import Pairs, tf_idf
from ietool.text.lexicon import lexicon
from ietool.text.words import symbol

UNSEEN = -1.0
_AKIN = 0.25
"""Groups whose triggers are this alike tell of one subject, so neither vouches for the other."""


class Habits(NamedTuple):
    keys: Ints = np.zeros(0, np.uint64)
    """Sorted. Each stands for a pair of words or of classes."""
    rates: Floats = np.zeros(0)

    def extend(self, pairs: Pairs, names: Ints) -> Pairs:
        """The pairs, with their rates as further features."""
        keys = _keys(pairs, names)
        rates, seen = np.full(keys.shape, UNSEEN, np.float32), np.isin(keys, self.keys)
        rates[seen] = self.rates[np.searchsorted(self.keys, keys[seen])]
        return pairs._replace(features=np.hstack([pairs.features, rates]))


def names_of(lemmas: Sequence[str]) -> Ints:
    """By mention: symbols for the start of its word, and for its two finest word classes."""
    classes = lexicon().classes[lexicon().rows_of(lemmas)].tolist()
    names = [
        (lemma[:5], f"1 {middle}", f"2 {fine}")
        for lemma, (_, middle, fine) in zip(lemmas, classes, strict=True)
    ]
    return np.array([list(map(symbol, three)) for three in names], np.uint64)


def learn_habits(
    groups: Sequence[Pairs], same: Sequence[Flags], names: Ints
) -> tuple[Habits, list[Pairs]]:
    """The habits of all groups, and each group's pairs extended by those of unlike groups."""
    own = [
        _means(keys := _keys(pairs, names), np.broadcast_to(flags[:, None], keys.shape))
        for pairs, flags in zip(groups, same, strict=True)
    ]
    words = [names[np.union1d(pairs.first, pairs.second), 0].astype(str) for pairs in groups]
    unlike = cosine_similarity(tf_idf([bag.tolist() for bag in words])) < _AKIN
    extended = [
        _pooled([own[other] for other in np.flatnonzero(row)]).extend(pairs, names)
        for pairs, row in zip(groups, unlike, strict=True)
    ]
    return _pooled(own), extended


def _keys(pairs: Pairs, names: Ints) -> Ints:
    one, other = names[pairs.first], names[pairs.second]
    return np.asarray(np.minimum(one, other) << 32 | np.maximum(one, other))


def _means(keys: Ints, values: Floats | Flags) -> Habits:
    distinct, places = np.unique(keys.ravel(), return_inverse=True)
    return Habits(distinct, np.bincount(places, values.ravel()) / np.bincount(places))


def _pooled(habits: Sequence[Habits]) -> Habits:
    """Each group counts once, however many mentions it has."""
    return _means(*map(np.concatenate, zip(Habits(), *habits, strict=True)))
