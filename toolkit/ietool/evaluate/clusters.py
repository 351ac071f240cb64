"""Compares two clusterings by B-cubed, MUC and CEAF-e, as the CoNLL reference scorer does."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

type Clusters = Iterable[Iterable[Hashable]]


@dataclass(frozen=True, slots=True)
class Score:
    recall: float
    precision: float

    @property
    def f1(self) -> float:
        return _ratio(2 * self.recall * self.precision, self.recall + self.precision)


def b_cubed(key: Clusters, response: Clusters) -> Score:
    """For the average mention, the share of its cluster that the other side puts with it."""
    shared, true, found = _overlaps(key, response)
    return Score(
        _ratio(((shared**2).sum(axis=1) / true).sum(), true.sum()),
        _ratio(((shared**2).sum(axis=0) / found).sum(), found.sum()),
    )


def muc(key: Clusters, response: Clusters) -> Score:
    """The share of the links needed to join each cluster that the other side has."""
    shared, true, found = _overlaps(key, response)
    links = shared.sum() - np.count_nonzero(shared)
    return Score(_ratio(links, (true - 1).sum()), _ratio(links, (found - 1).sum()))


def ceaf_e(key: Clusters, response: Clusters) -> Score:
    """How alike the clusters are under the best one-to-one pairing."""
    shared, true, found = _overlaps(key, response)
    likeness = 2 * shared / np.add.outer(true, found)
    best = likeness[linear_sum_assignment(likeness, maximize=True)].sum()
    return Score(_ratio(best, len(true)), _ratio(best, len(found)))


def _overlaps(key: Clusters, response: Clusters) -> tuple[NDArray[np.float64], ...]:
    """The mentions shared by each pair of clusters, and the sizes on each side."""
    true, found = _numbered(key), _numbered(response)
    sizes = [np.array([*Counter(side.values()).values()], dtype=float) for side in (true, found)]
    shared = np.zeros([len(side) for side in sizes])
    for mention in true.keys() & found.keys():
        shared[true[mention], found[mention]] += 1
    return shared, *sizes


def _numbered(clusters: Clusters) -> dict[Hashable, int]:
    """Each mention's cluster. A mention that is named twice stays where it came first."""
    numbers: dict[Hashable, int] = {}
    count = 0
    for cluster in clusters:
        if new := [mention for mention in cluster if mention not in numbers]:
            numbers.update(dict.fromkeys(new, count))
            count += 1
    return numbers


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
