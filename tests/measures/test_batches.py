import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

import crawlbook as cb
from crawlbook.graphs.models import uniform
from crawlbook.measures.batches import alike_together


@given(n=st.integers(5, 200), seed=st.integers(0, 99), step=st.integers(1, 3))
def test_every_source_is_kept_once(n, seed, step):
    sources = np.arange(0, n, step, dtype=np.int32)
    ordered = alike_together(uniform(n, n, seed=seed).to_scipy(), sources)
    assert sorted(ordered) == sources.tolist()


def test_every_source_is_kept_when_distances_overflow():
    sources = np.arange(0, 70_000, 50, dtype=np.int32)
    ordered = alike_together(cb.load(nx.path_graph(70_000)).to_scipy(), sources)
    assert sorted(ordered) == sources.tolist()


@pytest.mark.parametrize("graph", ["power", nx.grid_2d_graph(32, 32)])
def test_a_batch_reaches_a_node_at_few_different_distances(graph):
    links = cb.load(graph).to_scipy()
    ordered = alike_together(links, np.arange(links.shape[0], dtype=np.int32))
    batches = ordered[: ordered.size // 16 * 16].reshape(-1, 16)[::8]
    distances = np.sort([shortest_path(links, indices=batch) for batch in batches], axis=1)
    different = 1 + np.count_nonzero(np.diff(distances, axis=1), axis=1)
    assert different.mean() < 6  # above which betweenness falls back on narrow batches
