"""Coreness, by peeling off the nodes of least degree."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from crawlbook.graphs.graph import Graph, Ids

__all__ = ["coreness", "degree"]


def degree(graph: Graph) -> NDArray[np.int64]:
    """The number of edges at each node; in a directed graph, links in plus links out."""
    out = np.diff(graph.indptr).astype(np.int64)
    return out + np.bincount(graph.indices, minlength=graph.n_nodes) if graph.directed else out


def coreness(graph: Graph) -> NDArray[np.int64]:
    """The largest k for which a node survives when nodes of degree below k keep being removed."""
    sides = (graph, graph.reversed()) if graph.directed else (graph,)
    # Unsigned numbers spare each lookup the check for a negative index.
    lists = tuple((side.indptr, side.indices.view(np.uint32)) for side in sides)
    return _peel(lists)


@njit(cache=True)
def _peel(lists: tuple[tuple[Ids, np.ndarray], ...]) -> NDArray[np.int64]:
    degree = np.zeros(lists[0][0].size - 1, np.int32)
    for indptr, _ in lists:
        degree += indptr[1:] - indptr[:-1]
    core = np.empty(degree.size, np.int64)
    left = np.arange(degree.size, dtype=np.uint32)
    doomed = np.empty(degree.size + 1, np.uint32)
    n_left, k = degree.size, degree.min() if degree.size else 0
    # A node stays in `left` for as many rounds as its coreness, which its degree pays for.
    while n_left:
        kept = n_doomed = 0
        for node in left[:n_left]:
            left[np.uint32(kept)] = doomed[np.uint32(n_doomed)] = node
            kept += degree[node] > k
            n_doomed += degree[node] == k
        peeled = 0
        while peeled < n_doomed:
            node = doomed[np.uint32(peeled)]
            core[node] = k
            peeled += 1
            for indptr, indices in lists:
                for link in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                    neighbour = indices[link]
                    degree[neighbour] -= 1
                    if degree[neighbour] == k:
                        doomed[np.uint32(n_doomed)] = neighbour
                        n_doomed += 1
        n_left, k = kept, k + 1
    return core
