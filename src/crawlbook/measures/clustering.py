"""Local clustering: the share of pairs of a node's neighbours that are linked."""

import numpy as np
from numba import njit

from crawlbook.graphs.graph import Graph, Ids, Reals

__all__ = ["clustering"]


def clustering(graph: Graph) -> Reals:
    """For each node, ignoring direction; 0 below degree 2."""
    graph = graph.undirected()
    degree = np.diff(graph.indptr).astype(float)
    triangles = _triangles(*_uphill(graph.indptr, graph.indices.view(np.uint32)))
    return 2 * triangles / np.maximum(degree * (degree - 1), 1)


@njit(cache=True)
def _uphill(indptr: Ids, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each edge once, at its end of lower degree, so that even a hub's list is short."""
    n = indptr.size - 1
    height = (indptr[1:] - indptr[:-1]).astype(np.int64) * n + np.arange(n)
    begin, ends = np.zeros(n + 1, np.uint32), np.empty(indices.size // 2 + 1, np.uint32)
    for node in range(n):
        count = begin[node]
        for neighbour in indices[indptr[node] : indptr[node + 1]]:
            ends[count] = neighbour  # stays only if the count moves on
            count += height[neighbour] > height[node]
        begin[node + 1] = count
    return begin, ends


@njit(cache=True)
def _triangles(begin: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The triangles around each node. Each is found once, from its lowest corner."""
    triangles, above = np.zeros(begin.size - 1, np.int64), np.zeros(begin.size - 1, np.int8)
    for low in range(triangles.size):
        links = range(begin[low], begin[low + 1])
        for link in links:
            above[ends[link]] = 1
        for link in links:
            middle, found = ends[link], 0
            for onward in range(begin[middle], begin[middle + 1]):
                high = ends[onward]
                triangles[high] += above[high]
                found += above[high]
            triangles[low] += found
            triangles[middle] += found
        for link in links:
            above[ends[link]] = 0
    return triangles
