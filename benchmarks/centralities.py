"""Time exact centralities beside igraph: python benchmarks/centralities.py [GRAPH...]

Betweenness is computed in full, which takes over half an hour of processor time on the study's
graphs. Where igraph would take over a minute, it runs from sampled sources and is scaled up.
"""

import numpy as np
from timing import best_of, floor, graphs, header, judged, row

import crawlbook as cb
from crawlbook.measures.betweenness import betweenness

SAMPLED = 100

betweenness(cb.load("power"))  # compiles
header(
    "graph",
    "coreness, ≥ 2× igraph",
    "eccentricity, ≤ 300× floor",
    "betweenness, s",
    "igraph, s",
    "≥ 10× igraph",
)
for graph in graphs():
    peer, n = graph.to_igraph(), graph.n_nodes
    sources = np.random.default_rng(0).choice(n, min(SAMPLED, n), replace=False).tolist()

    seconds, ours = best_of(7, cb.centrality, graph, "coreness")
    peer_seconds, theirs = best_of(7, peer.coreness)
    assert ours.tolist() == theirs
    cells = [judged(peer_seconds / seconds, peer_seconds >= 2 * seconds)]

    seconds, ours = best_of(3, cb.centrality, graph, "eccentricity")
    assert ours.iloc[sources].tolist() == peer.eccentricity(sources)
    floors = seconds / floor(graph)
    cells.append(judged(floors, floors <= 300))

    seconds, ours = best_of(1, betweenness, graph)  # cb.centrality would read stored scores
    peer_seconds = (
        best_of(1, peer.betweenness, None, False, None, None, sources)[0] * n / len(sources)
    )
    peer_time = f"about {peer_seconds:,.0f}"
    if peer_seconds < 60:
        peer_seconds, theirs = best_of(1, peer.betweenness)
        np.testing.assert_allclose(ours, theirs, rtol=1e-9)
        peer_time = f"{peer_seconds:,.1f}"
    lead = peer_seconds / seconds
    row(graph.name, *cells, f"{seconds:,.1f}", peer_time, judged(lead, lead >= 10))
