"""Trawling, counting and HITS. No library trawls, so trawling has a limit in seconds instead."""

import warnings

import numpy as np
from inputs import present, sized
from scipy.sparse import triu
from timing import Row, timed, timed_command

import crawlbook as cb
from crawlbook.graphs.models import uniform
from crawlbook.trawling import cliques, count_bicliques, trees, webrings

WEBS = sized(["polblogs", "wikispeedia", "cnr2000"], ["polblogs"])


def by_product(graph: cb.Graph) -> int:
    """The bicliques of 2 by 2, from the number of fans that each pair of centres shares."""
    links = graph.to_scipy().astype(bool).astype(np.int64)
    shared = triu(links.T @ links, 1).data
    return int((shared * (shared - 1) // 2).sum())


def usual():
    warnings.filterwarnings("ignore", "More than 30% of hub")  # igraph, on any web graph
    cb.trawl("polblogs"), count_bicliques("polblogs", 2, 2), cb.centrality("polblogs", "hub")
    for name in present(WEBS):
        graph, webs = cb.load(name, directed=True), "web graphs"
        yield Row("trawl (3, 3)", name, timed(cb.trawl, graph), group=webs)
        for shape in (webrings, cliques, trees):
            found = f"{shape.__name__} in {name}"
            yield Row("webrings, cliques, trees", found, timed(shape, graph), group=webs)
        ours = timed_command("trawl", name, "--json")
        yield Row("`trawl`", name, ours, target="≤ 10 s", interface="Command line")

        ours, theirs = timed(count_bicliques, graph, 2, 2), timed(by_product, graph)
        assert ours.result == theirs.result, name
        yield Row("count (2, 2) cores", name, ours, "SciPy", theirs, "≥ 2×", group=webs)

        ours = timed(cb.centrality, graph, "authority")
        theirs = timed(graph.to_igraph().authority_score)
        expected = np.divide(theirs.result, sum(theirs.result))
        np.testing.assert_allclose(ours.result, expected, atol=1e-9)
        yield Row("HITS", name, ours, "igraph", theirs, "≥ 2×", group=webs)

    for nodes, links in sized([(300_000, 3_000_000), (300, 27_000)], [(300, 3000)]):
        graph, name = uniform(nodes, links, directed=True), f"{nodes:,} nodes, {links:,} links"
        for size in (3, 6):
            ours = timed(cb.trawl, graph, size, size)
            yield Row(f"trawl ({size}, {size})", name, ours, group="uniform, sparse and dense")
