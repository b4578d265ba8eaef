"""Seeded random graphs, for experiments that vary one thing at a time."""

import numpy as np

from crawlbook.errors import InputError, whole_number
from crawlbook.graphs.build import from_edges
from crawlbook.graphs.graph import Graph

__all__ = ["two_communities", "uniform"]


def uniform(nodes: int, edges: int, seed: int = 0) -> Graph:
    """An undirected graph drawn uniformly from all those of the given size.

    Examples
    --------
    >>> uniform(100, 300)
    <Graph uniform: 100 nodes, 300 edges, undirected>
    """
    sources, targets = _pairs_within(nodes, edges, np.random.default_rng(seed))
    return from_edges(sources, targets, nodes=np.arange(nodes), name="uniform")


def two_communities(near: int, far: int, degree: int, bridges: int, seed: int = 0) -> Graph:
    """Two uniform graphs with the same mean ``degree``, joined by ``bridges`` edges.

    The first ``near`` labels form one community and the next ``far`` the other.

    Examples
    --------
    >>> two_communities(80, 20, degree=10, bridges=3)
    <Graph two-communities: 100 nodes, 503 edges, undirected>
    """
    rng = np.random.default_rng(seed)
    first = _pairs_within(near, near * degree // 2, rng)
    second = _pairs_within(far, far * degree // 2, rng) + near
    near_ends, far_ends = np.divmod(_distinct(bridges, near * far, rng), far)
    sources, targets = np.hstack([first, second, [near_ends, far_ends + near]])
    return from_edges(sources, targets, nodes=np.arange(near + far), name="two-communities")


def _pairs_within(nodes: int, edges: int, rng: np.random.Generator) -> np.ndarray:
    # Pair number p joins node p % n to the node 1 + p // n places further round a circle.
    pairs = _distinct(edges, whole_number(nodes, "nodes", 1) * (nodes - 1) // 2, rng)
    laps, sources = np.divmod(pairs, nodes)
    return np.array([sources, (sources + laps + 1) % nodes])


def _distinct(edges: int, room: int, rng: np.random.Generator) -> np.ndarray:
    if whole_number(edges, "the number of edges", 0) > room:
        raise InputError(f"{edges:,} edges do not fit; there is room for {room:,}")
    return rng.choice(room, edges, replace=False)
