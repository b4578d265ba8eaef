"""Several runs of RW that take their steps in turns, over one connected, undirected graph.

A lone walk spends most of its time waiting for memory. Walks that take turns wait together, so
four take little longer than one. Each gives the order that it would give alone.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from crawlbook.crawlers.compiled import compile_steps
from crawlbook.crawlers.walk import link_type, stride
from crawlbook.graphs.graph import Graph, Ids
from crawlbook.parallel import stop_if_abandoned

__all__ = ["FLOCK", "walk_together"]

FLOCK = 4  # the most walks in one loop
_TURNS_PER_CALL = 500_000  # Ctrl-C is seen between calls


def walk_together(graph: Graph, starts: list[int], seeds: list[int], queries: int) -> list[Ids]:
    """The first ``queries`` nodes that RW closes from each start."""
    idle = [0] * (FLOCK - len(starts))  # every flock has the same size, so it compiles once
    rngs = tuple(np.random.default_rng(seed) for seed in seeds + idle)
    nodes = np.array(starts + idle, np.uint32)
    done = np.array([0] * len(starts) + [queries] * len(idle), np.uint32)
    closed = np.zeros((len(starts), graph.n_nodes), bool)
    orders = np.empty((len(starts), queries), np.int32)
    indptr, links = graph.indptr.view(np.uint32), graph.indices.astype(link_type(graph.n_nodes))
    while done.min() < queries:
        stop_if_abandoned()
        _take_turns(indptr, links, rngs, nodes, closed, orders, done)
    return list(orders)


@compile_steps
def _take_turns(
    indptr: Ids,
    links: Ids,
    rngs: tuple[Generator, ...],
    nodes: Ids,
    closed: Any,
    orders: Ids,
    done: Ids,
) -> None:
    queries = orders.shape[1]
    for _ in range(_TURNS_PER_CALL):
        walking = False
        for walk in range(FLOCK):
            node = nodes[walk]
            if done[walk] < queries and not closed[walk, node]:
                closed[walk, node], orders[walk, done[walk]] = True, node
                done[walk] += 1
            if done[walk] < queries:
                degree = indptr[node + 1] - indptr[node]
                nodes[walk], walking = stride(links, indptr[node], degree, rngs[walk]), True
        if not walking:
            return
