import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from random_graphs import seeds

from crawlbook.crawlers.rule import Room
from crawlbook.crawlers.triangles import add_link, mark, new_triangles, unmark


@given(st.integers(50, 300), seeds)
def test_triangles_are_counted_around_a_hub_that_stays_open(size, seed):
    """The hub's list grows far longer than any reply, and is then searched and not read."""
    rng, graph = np.random.default_rng(seed), nx.gnm_random_graph(size, size, seed=seed)
    graph.add_edges_from((size, node) for node in range(size) if rng.random() < 0.9)
    triangles = new_triangles(Room(size + 1, 2 * graph.number_of_edges(), False))
    known, closed = np.zeros(size + 1, int), set()
    for node in rng.permutation(size).tolist():
        reply = np.array(list(graph[node]), np.uint32)
        mark(triangles, node, reply)
        for neighbour in set(graph[node]) - closed:
            add_link(triangles, node, reply, neighbour, known[neighbour])
            known[neighbour] += 1
        unmark(triangles, reply)
        closed.add(node)
    assert triangles.around[size] == nx.triangles(graph, size)
