import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_graphs import graphs, seeds

import crawlbook as cb
from crawlbook.crawlers.flock import FLOCK
from crawlbook.crawlers.run import run_walks
from crawlbook.experiments.comparison import run_seeds


def assert_as_if_alone(graph, queries, flock):
    together = [run.order.tolist() for run in run_walks(graph, queries, flock)]
    alone = [cb.crawl(graph, "rw", budget=queries, seed=seed).order.tolist() for seed in flock]
    assert together == alone


@given(graphs(most_nodes=70), st.integers(1, 70), st.lists(seeds, min_size=1, max_size=FLOCK))
def test_walks_in_a_flock_take_the_orders_that_they_take_alone(graph, budget, flock):
    graph = cb.load(graph).giant()
    assert_as_if_alone(graph, min(budget, graph.n_nodes), flock)


def test_a_flock_keeps_its_orders_over_many_calls_and_with_long_node_numbers():
    assert_as_if_alone(cb.load(nx.path_graph(70_000)), 2500, [0, 1, 2])


@pytest.mark.parametrize(
    ("graph", "obstacles"),
    [
        (nx.karate_club_graph(), {}),
        (nx.karate_club_graph(), {"private": 0.3}),
        (nx.karate_club_graph(), {"page_size": 3}),
        (nx.gnm_random_graph(40, 30, seed=1), {}),
        (nx.gnm_random_graph(40, 160, seed=1, directed=True), {}),
    ],
)
def test_compare_scores_the_same_walks_with_or_without_a_flock(graph, obstacles):
    study = cb.compare(graph, "rw", 11, measures="nodes", giant=False, **obstacles)
    for run, seed in enumerate(run_seeds(0, 11)):
        curve = cb.coverage(cb.crawl(graph, "rw", seed=seed, **obstacles)).to_numpy()
        points = study.curves[(study.curves.run == run) & (study.curves.queries <= curve.size)]
        assert points.coverage.tolist() == pytest.approx(curve[points.queries - 1])
