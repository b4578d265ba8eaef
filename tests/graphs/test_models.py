import numpy as np
import pytest

import crawlbook as cb
from crawlbook.graphs.build import from_edges
from crawlbook.graphs.models import copying, two_communities, uniform


@pytest.mark.parametrize("nodes", range(1, 9))
def test_every_pair_can_be_drawn_and_none_twice(nodes):
    pairs = nodes * (nodes - 1) // 2
    assert uniform(nodes, pairs).n_edges == pairs
    assert uniform(nodes, 2 * pairs, directed=True).n_edges == 2 * pairs
    with pytest.raises(cb.InputError, match="do not fit"):
        uniform(nodes, pairs + 1)


@pytest.mark.parametrize("edges", [398, 399, 700, 995, 996])  # NumPy has two ways to draw
def test_a_seed_gives_the_pairs_of_a_plain_draw(edges):
    laps, sources = np.divmod(np.random.default_rng(5).choice(19_900, edges, replace=False), 200)
    plain = from_edges(sources, (sources + laps + 1) % 200, nodes=range(200))
    assert uniform(200, edges, seed=5).checksum == plain.checksum


def test_the_bridge_has_the_width_asked_for():
    sources, targets = two_communities(50, 20, degree=6, bridges=7, seed=3).edges()
    assert np.count_nonzero((sources < 50) != (targets < 50)) == 7


@pytest.mark.parametrize(("novelty", "links"), [(1 / 11, 1), (0.5, 1), (1, 1), (0.5, 4)])
def test_copied_in_degrees_follow_the_exact_recurrence(novelty, links):
    nodes, fresh = 200_000, novelty * links
    expected = [1 / (1 + fresh)]
    for k in range(1, 12):
        gain = fresh + (1 - novelty) * np.array([k - 1, k])
        expected.append(expected[-1] * gain[0] / (1 + gain[1]))
    degrees = np.bincount(copying(nodes, links, novelty, seed=1).indices, minlength=nodes)
    counts, expected = np.bincount(degrees)[:12], nodes * np.array(expected)
    assert (abs(counts - expected) < 4 * np.sqrt(expected)).all()


def test_pages_link_to_older_pages_and_copy_from_one_prototype():
    graph = copying(3000, 5, novelty=0.2, seed=2)
    sources, targets = graph.edges()
    assert (targets < np.maximum(sources, 6)).all() and np.diff(graph.indptr).max() == 5
    assert len(cb.trawl(graph, 3, 3, popular=50)) > 50
    assert graph.checksum == copying(3000, 5, novelty=0.2, seed=2).checksum
