"""Turns scored pairs of reports into groups."""

import numpy as np

from ietool.arrays import Floats, Ints
from ietool.discover.blocking import NEIGHBOURS
from ietool.discover.linkage import cluster

JOIN = 0.35


def groups(size: int, pairs: Ints, chances: Floats, *, join: float = JOIN) -> list[list[int]]:
    """Every row below `size` is in one group. Groups and their rows are in order.

    Most pairs of a large event are never compared, which would keep its parts apart. So the groups
    are clustered again, by the pairs that were compared, until no more join.
    """
    group, count = np.arange(size), size
    while True:
        ends, sizes = np.sort(group[pairs], axis=1), np.bincount(group)
        apart = ends[:, 0] < ends[:, 1]
        links, link, compared = np.unique(
            ends[apart] @ [count, 1], return_inverse=True, return_counts=True
        )
        low, high = np.divmod(links, count or 1)
        least = np.minimum(sizes[low] * sizes[high], NEIGHBOURS)
        mean = np.bincount(link, chances[apart]) / np.maximum(compared, least)
        edges = zip(low.tolist(), high.tolist(), mean.tolist(), strict=True)
        joined = cluster(count, (edge for edge in edges if edge[2] > 0.01), threshold=join)
        if len(joined) == count:
            break
        renumbered = np.zeros(count, np.int64)
        for number, members in enumerate(joined):
            renumbered[members] = number
        group, count = renumbered[group], len(joined)
    rows: list[list[int]] = [[] for _ in range(count)]
    for row, number in enumerate(group.tolist()):
        rows[number].append(row)
    return rows
