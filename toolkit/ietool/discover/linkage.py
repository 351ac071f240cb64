"""Clusters things by the chances that pairs of them belong together."""

import heapq
from collections.abc import Iterable

import networkx as nx


def cluster(
    count: int, pairs: Iterable[tuple[int, int, float]], *, threshold: float
) -> list[list[int]]:
    """Average linkage: joins the two likeliest clusters until no two reach the threshold."""
    graph = nx.empty_graph(count)
    graph.add_weighted_edges_from(pairs)
    members = {node: [node] for node in graph}
    queue = [(-w, a, b) for a, b, w in graph.edges(data="weight") if w >= threshold]
    heapq.heapify(queue)
    while queue:
        _, one, other = heapq.heappop(queue)
        if one not in members or other not in members:
            continue
        joined, count = count, count + 1
        members[joined] = members.pop(one) + members.pop(other)
        for node in {*graph[one], *graph[other]} - {one, other}:
            total = sum(graph[node][end]["weight"] for end in (one, other) if end in graph[node])
            graph.add_edge(joined, node, weight=total)
            if (mean := total / len(members[joined]) / len(members[node])) >= threshold:
                heapq.heappush(queue, (-mean, node, joined))
        graph.remove_nodes_from((one, other))
    return sorted(map(sorted, members.values()))
