"""Whole-graph statistics beside igraph's, and the coverage of a crawl."""

import numpy as np
from inputs import SMALL_AND_LARGE, graph_named, in_igraph, present, sized, small_and_large
from timing import Row, timed

import crawlbook as cb


def by_igraph(peer, full):
    found = {
        "max_degree": peer.maxdegree(),
        "max_coreness": max(peer.coreness()),
        "components": len(peer.connected_components()),
        "clustering": peer.transitivity_avglocal_undirected(mode="zero"),
    }
    if full:
        peer.community_leiden("modularity", n_iterations=4)  # random, and so not compared
        distances = peer.path_length_hist(directed=False)
        pairs = {length: count for length, _, count in distances.bins() if count}
        found["mean_distance"] = np.average(list(pairs), weights=list(pairs.values()))
        found["diameter"] = max(pairs)
        found["assortativity"] = peer.assortativity_degree()
    return found


def beside_igraph(job, graph, full, group):
    ours, theirs = timed(cb.stats, graph, full), timed(by_igraph, in_igraph(graph), full)
    for key, expected in theirs.result.items():
        np.testing.assert_allclose(ours.result[key], expected, rtol=1e-9, err_msg=key)
    return Row(job, graph.name, ours, "igraph", theirs, "≥ 2×", group=group)


def usual():
    cb.stats("power", full=True), cb.coverage(cb.crawl("power", "bfs"))  # compiles
    for graph in small_and_large():
        yield beside_igraph("stats", graph, False, SMALL_AND_LARGE)
        ours = timed(cb.coverage, cb.crawl(graph), cb.targets(graph, "degree"))
        yield Row("coverage of a crawl", graph.name, ours, group=SMALL_AND_LARGE)
    for name in present(sized(["polblogs", "ca-hepph"], ["polblogs"])):  # with exact distances
        yield beside_igraph("stats, full", graph_named(name), True, "small graphs")
