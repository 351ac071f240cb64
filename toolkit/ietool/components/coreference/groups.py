"""Groups documents loosely, and says how sure it is of each pair within a group."""

from collections.abc import Iterable
from typing import NamedTuple

import networkx as nx
import numpy as np
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from ietool.arrays import Floats
from ietool.discover.linkage import cluster

LOOSE, TIGHT = 0.35, 0.45
"""A loose group may hold two like events. The tight ones within it help to tell them apart."""


class Group(NamedTuple):
    documents: list[int]
    bonds: list[Floats]
    """Square tables, each a measure of whether two of the documents report one event."""


def group_documents(count: int, chances: Iterable[tuple[int, int, float]]) -> list[Group]:
    graph = nx.empty_graph(count)
    graph.add_weighted_edges_from(chances)
    return [
        Group(members, _bonds(nx.to_numpy_array(graph, members)))
        for members in cluster(count, graph.edges(data="weight"), threshold=LOOSE)
    ]


def _bonds(chances: Floats) -> list[Floats]:
    pairs = nx.from_numpy_array(chances).edges(data="weight")
    together = np.zeros_like(chances)
    for members in cluster(len(chances), pairs, threshold=TIGHT):
        together[np.ix_(members, members)] = 1
    chances, fellows = chances + np.eye(len(chances)), normalize(together, norm="l1")
    return [chances, fellows @ chances @ fellows.T, together, cosine_similarity(chances)]
