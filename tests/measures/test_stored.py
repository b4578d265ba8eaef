import networkx as nx
import numpy as np
import pytest

import crawlbook as cb
from crawlbook.measures import stored


@pytest.fixture
def graph(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "PUBLISHED", tmp_path)
    return cb.load(nx.karate_club_graph())


def test_stored_scores_are_used_and_checked(graph, tmp_path):
    stored.publish(graph)
    assert "all 34" in stored.verify(graph)
    np.savez(tmp_path / f"{graph.checksum}.npz", format=1, betweenness=np.arange(34.0))
    assert cb.centrality(graph, "betweenness").tolist() == list(range(34))
    with pytest.raises(cb.InputError, match="are wrong"):
        stored.verify(graph)


def test_a_changed_graph_gets_its_own_scores(graph):
    stored.publish(graph)
    changed = nx.karate_club_graph()
    changed.add_edge(16, 26)
    expected = nx.betweenness_centrality(changed, normalized=False)
    assert cb.centrality(changed, "betweenness").to_dict() == pytest.approx(expected)


def test_a_damaged_file_is_never_used(graph, tmp_path):
    exact = cb.centrality(graph, "betweenness")
    stored.publish(graph)
    path = tmp_path / f"{graph.checksum}.npz"
    whole = path.read_bytes()
    for damaged in (b"", whole[:200], whole[:330] + b"????" + whole[334:]):
        path.write_bytes(damaged)
        assert cb.centrality(graph, "betweenness").equals(exact)
