"""Hashes features into the columns of a sparse matrix, and names the columns again on request."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from ietool.arrays import Ids, Ints
from ietool.features.protocol import Feature, FeatureGroup
from ietool.mentions.table import Mentions
from ietool.text.parser import Syntax
from ietool.text.skim import skimmed_names
from ietool.text.tokens import word_shape, word_stem
from ietool.text.words import symbol

BITS = 21
_CHUNK = 2048


def describe(mentions: Mentions, groups: Iterable[FeatureGroup]) -> Iterator[Feature]:
    for group in groups:
        yield from group.features(mentions)


def hashed(features: Iterable[Feature]) -> Ids:
    """One row a mention, holding its features' buckets, with zeros for those that are absent."""
    return joined([buckets_of(features)])


def buckets_of(features: Iterable[Feature]) -> list[Ids]:
    return [_buckets(feature) for feature in features]


def joined(parts: Iterable[list[Ids]]) -> Ids:
    """Columns side by side. A few rows at a time stay in the processor's cache."""
    columns = list(chain.from_iterable(parts))
    ids = np.empty((len(columns[0]), sum(column.shape[1] for column in columns)), np.uint32)
    for first in range(0, len(ids), _CHUNK):
        rows = slice(first, first + _CHUNK)
        np.concatenate([column[rows] for column in columns], axis=1, out=ids[rows])
    return ids


@dataclass(frozen=True)
class Columns:
    """The buckets that training met, numbered densely so that weights stay small."""

    buckets: Ids

    @staticmethod
    def seen_in(ids: Ids, *, at_least: int = 1) -> Columns:
        counts = np.zeros(1 << BITS, np.int32)
        np.add.at(counts, ids.ravel(), np.int32(1))
        return Columns((np.flatnonzero(counts[1:] >= at_least) + 1).astype(np.uint32))

    def __len__(self) -> int:
        return len(self.buckets)

    def of(self, ids: Ids) -> Ints:
        """Each bucket's column, or -1."""
        return self._table().take(ids)

    def matrix(self, ids: Ids) -> csr_array:
        return self.matrix_maker()(ids)

    def matrix_maker(self) -> Callable[[Ids], csr_array]:
        """`matrix`, for many calls. A feature that a mention has twice counts twice."""
        table = self._table()

        def matrix(ids: Ids) -> csr_array:
            columns = table.take(ids)
            present = columns >= 0
            edges = np.append(0, np.cumsum(present.sum(axis=1))).astype(np.int32)
            ones = np.ones(edges[-1], np.float32)
            return csr_array((ones, columns[present], edges), shape=(len(ids), len(self)))

        return matrix

    def _table(self) -> Ints:
        """By bucket. It is quick to make, and too large to keep."""
        table = np.full(1 << BITS, -1, np.int32)
        table[self.buckets] = np.arange(len(self))
        return table


def bucket_names(mentions: Mentions, features: Iterable[Feature]) -> dict[int, str]:
    """What each bucket that these mentions fill stands for, such as `left1=toll`."""
    tokens = mentions.tokens
    strings = [
        *(form(word) for word in tokens.words for form in (word_shape, word_stem)),
        *tokens.folded_words,
        *(
            word
            for manner in mentions.manners
            for word in f"{manner.kind} {manner.qualifier}".split()
        ),
        *(value.key for value in mentions.as_read),
    ]
    spelled = {symbol(text): text for text in strings} | tokens.once(Syntax).names
    spelled |= skimmed_names()
    names = {}
    for feature in features:
        buckets, first = np.unique(_buckets(feature), return_index=True)
        parts = [part.ravel()[first].tolist() for part in np.broadcast_arrays(*_columns(feature))]
        for bucket, *symbols in zip(buckets.tolist(), *parts, strict=True):
            words = (spelled.get(each) or str(each - 1) for each in symbols)
            names[bucket] = f"{feature.name}={' '.join(words)}"
    names.pop(0, None)
    return names


def _columns(feature: Feature) -> list[Ids]:
    parts = (part.astype(np.uint32, copy=False) for part in feature.parts)
    return [part[:, None] if part.ndim == 1 else part for part in parts]


def _buckets(feature: Feature) -> Ids:
    mixed: Ids = np.array(symbol(feature.name), np.uint32)
    present = np.array(True)
    for part in _columns(feature):
        mixed = (mixed ^ (mixed >> 15) ^ part) * np.uint32(0x9E3779B1)
        present = present & (part != 0)
    return np.asarray((mixed >> (32 - BITS)) * present)
