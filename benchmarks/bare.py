"""A bare crawl: the time that would be left if a crawler's rule cost nothing.

It is told the order. It pays for a call of `cb.crawl`, reads each reply, draws the seed's random
numbers and labels the result, but it keeps no queue and moves no node.
"""

import numpy as np
from numba import njit
from timing import timed

import crawlbook as cb


def bare_seconds(graph: cb.Graph, crawler: str) -> float:
    queries = cb.crawl(graph, crawler).positions
    given = graph.indptr.view(np.uint32), graph.indices.view(np.uint32), np.random.default_rng(0)
    turns = queries.view(np.uint32), draws(graph, crawler, queries)
    replay(*turns, *given)  # compiles
    reading = timed(replay, *turns, *given).seconds
    entering = timed(replay, turns[0][:0], turns[1][:0], *given).seconds  # the call pays for this
    call = timed(cb.crawl, graph, budget=1).seconds
    return call + reading - entering + timed(graph.labels.take, queries).seconds


def draws(graph: cb.Graph, crawler: str, queries: np.ndarray) -> np.ndarray:
    """The random numbers of each query. Shuffling k nodes takes k - 1."""
    if crawler == "rc":
        return np.append(np.ones(queries.size - 1, int), 0)
    turn = np.argsort(queries)
    if crawler == "bfs":  # shuffles the new nodes
        shuffled_in = np.minimum.reduceat(turn[graph.indices], graph.indptr[:-1])[turn > 0]
    else:  # the others shuffle all that are not closed
        shuffled_in = np.minimum(*(turn[end] for end in graph.edges()))
    return np.maximum(np.bincount(shuffled_in, minlength=queries.size) - 1, 0)


@njit
def replay(queries, draws, indptr, indices, rng):
    closed, known = np.zeros(indptr.size, np.bool_), 0
    for turn, node in enumerate(queries):
        closed[node] = True
        for neighbour in indices[indptr[node] : indptr[node + 1]]:
            known += closed[neighbour]
        for _ in range(draws[turn]):
            rng.random()
    return known
