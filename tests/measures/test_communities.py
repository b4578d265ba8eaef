from importlib.util import find_spec

import networkx as nx
import numpy as np
import pytest

import crawlbook as cb
from crawlbook.graphs.models import two_communities
from crawlbook.measures import communities

FAR = np.arange(300) >= 240


@pytest.mark.parametrize("seed", range(5))
def test_the_narrowest_cut_is_the_planted_one(seed):
    graph = two_communities(240, 60, degree=14, bridges=5, seed=seed)
    assert (communities.narrowest_cut(graph) == FAR).all()


def test_a_tiny_graph_has_a_cut():
    assert communities.narrowest_cut(cb.load(nx.barbell_graph(4, 0))).sum() == 4
    assert communities.narrowest_cut(cb.load(nx.path_graph(2))).sum() == 1


def check_second_opinion(library):
    graph = two_communities(240, 60, degree=14, bridges=5)
    (groups, found_by), (xy, placed_by) = communities.groups(graph), communities.layout(graph)
    assert found_by.startswith(library) and placed_by.startswith(library)
    assert not set(groups[FAR]) & set(groups[~FAR])
    assert np.linalg.norm(xy[FAR].mean(0) - xy[~FAR].mean(0)) > 2 * xy[FAR].std(0).max()
    assert (communities.groups(graph)[0] == groups).all()
    assert (communities.layout(graph)[0] == xy).all()


def test_the_second_opinion_names_its_library():
    check_second_opinion("graph-tool" if find_spec("graph_tool") else "igraph")


@pytest.mark.graph_tool
def test_graph_tool_is_preferred():
    pytest.importorskip("graph_tool")
    check_second_opinion("graph-tool")
