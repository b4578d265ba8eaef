import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_graphs import graphs, seeds

import crawlbook as cb

measures = st.sampled_from(["degree", "coreness", "betweenness", "eccentricity"])


@given(graph=graphs(most_nodes=50), measure=measures, per_cent=st.integers(1, 100))
def test_both_tie_rules(graph, measure, per_cent):
    merit = cb.centrality(graph, measure).round(6) * (-1 if measure == "eccentricity" else 1)
    if measure == "eccentricity":
        largest = max(map(len, nx.connected_components(graph)))
        merit[
            [n for part in nx.connected_components(graph) if len(part) < largest for n in part]
        ] = -1e9
    places = max(1, per_cent * len(graph) // 100)
    cut = sorted(merit, reverse=True)[places - 1]

    everyone = cb.targets(graph, measure, per_cent / 100, ties="all")
    assert everyone.to_dict() == dict.fromkeys(merit.index[merit >= cut], 1)

    shared = cb.targets(graph, measure, per_cent / 100)
    assert shared.sum() == pytest.approx(places)
    assert (shared[merit.index[merit > cut]] == 1).all()
    assert shared[merit.index[merit == cut]].nunique() == 1


def test_the_set_size_is_not_at_the_mercy_of_floats():
    assert cb.targets(nx.path_graph(100), "degree", top=0.29).sum() == pytest.approx(29)


@given(graph=graphs(most_nodes=30) | graphs(directed=True, most_nodes=30), seed=seeds)
def test_coverage_counts_what_sets_would(graph, seed):
    run, targets = cb.crawl(graph, "rc", seed=seed), cb.targets(graph, "degree", 0.3)
    closed, seen, rows = set(), set(), []
    for node in run.order:
        closed.add(node)
        seen |= {node, *graph[node]}
        found = [targets[targets.index.isin(s)].sum() / targets.sum() for s in (closed, seen)]
        rows.append([len(seen) / len(graph), *found])
    curves = [cb.coverage(run), cb.coverage(run, targets), cb.coverage(run, targets, "seen")]
    for curve, expected in zip(curves, zip(*rows, strict=True), strict=True):
        assert curve.tolist() == pytest.approx(expected)


def test_targets_can_be_a_measure_or_a_list():
    run = cb.crawl(nx.star_graph(9), start=3)
    assert cb.coverage(run, "degree").tolist() == cb.coverage(run, [0]).tolist() == [0] + [1] * 9


def test_targets_from_another_graph_are_refused():
    with pytest.raises(cb.InputError, match="nodes of graph"):
        cb.coverage(cb.crawl(nx.path_graph(3)), pd.Series({"x": 1.0}))
