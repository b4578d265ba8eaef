"""A bare crawl: the time that would be left if a crawler's choices cost nothing.

It is told the order, checks no argument and keeps no queue. It does only what the seed and the
result call for: it seeds the generators, reads the replies, shuffles, and labels the order.
"""

import numpy as np
from numba import njit
from timing import timed

import crawlbook as cb
from crawlbook.crawlers.rule import shuffle
from crawlbook.crawlers.run import random_start


def bare_seconds(graph: cb.Graph, crawler: str) -> float:
    queries = cb.crawl(graph, crawler).positions.view(np.uint32)
    lists = graph.indptr.view(np.uint32), graph.indices.view(np.uint32)
    reads, shuffles = duties(graph, crawler, queries)

    def crawl():
        random_start(graph, 0)
        closed, nodes = np.zeros(graph.n_nodes, bool), np.empty(graph.n_nodes, np.uint32)
        replay(queries, reads, shuffles, *lists, closed, nodes, np.random.default_rng(0))
        return graph.labels.take(queries)

    crawl()  # compiles
    return timed(crawl).seconds


def duties(graph: cb.Graph, crawler: str, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each query, whether its reply must be read, and how many nodes are shuffled."""
    turn = np.argsort(queries)
    if crawler not in ("bfs", "rc"):
        first_end = np.minimum(*(turn[end] for end in graph.edges()))
        not_closed = np.bincount(first_end, minlength=turn.size)
        return not_closed > 0, not_closed
    seen_in = np.minimum.reduceat(turn[graph.indices], graph.indptr[:-1])[turn > 0]
    new = np.bincount(seen_in, minlength=turn.size)
    # RC draws one number for each query, as a shuffle of two nodes does.
    return np.arange(turn.size) <= seen_in.max(), new if crawler == "bfs" else np.full_like(new, 2)


@njit(_nrt=False)  # no reference counting, as in a rule's steps
def replay(queries, reads, shuffles, indptr, indices, closed, nodes, rng):
    known = 0
    for turn, node in enumerate(queries):
        closed[node] = True
        if reads[turn]:
            for neighbour in indices[indptr[node] : indptr[node + 1]]:
                known += closed[neighbour]
        shuffle(nodes[: shuffles[turn]], rng)
    return known
