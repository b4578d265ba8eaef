"""Coreness and betweenness, beside igraph, NetworkX and graph-tool."""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import networkx as nx
import numpy as np
from inputs import HUGE, graph_named, graphs, grid, in_igraph, present, sized, some_nodes
from table import ROOT
from timing import Row, Timing, timed

import crawlbook as cb
from crawlbook.graphs.build import from_edges
from crawlbook.measures import betweenness as search
from crawlbook.measures.stored import PUBLISHED_GRAPHS, remembered_betweenness

PEER_SECONDS = sized(5, 0.1)  # a peer that would take longer runs from sampled sources
SLOW = ["facebook", "github", "dblp2010", "cit-hepth", "grid"]  # for us too
GRAPH_TOOL = ROOT / ".venv-graph-tool" / "bin" / "python"


def coreness():
    cb.centrality("power", "coreness")  # compiles
    for group, graph in graphs():
        ours, theirs = timed(cb.centrality, graph, "coreness"), timed(in_igraph(graph).coreness)
        assert ours.result.tolist() == theirs.result, graph
        yield Row("coreness", graph.name, ours, "igraph", theirs, "≥ 2×", group=group)


def betweenness():
    search.betweenness(cb.load("power"))  # cb.centrality would read stored scores
    for group, graph in graphs(without=[HUGE]):
        ours = from_batches(graph) if graph.name in SLOW else timed(search.betweenness, graph)
        yield beside_igraph("betweenness", graph, ours, group)
    for graph in thin_graphs():
        row = beside_igraph("betweenness", graph, timed(search.betweenness, graph), "thin graphs")
        with patch.object(search, "add_dependencies", lambda *_: None):  # leaves the searches
            bare = timed(search.betweenness, graph).seconds
        yield row._replace(bare=bare)


def thin_graphs():
    """Small graphs with long paths, on which sources seldom reach a node at the same distance."""
    ring = np.arange(sized(1000, 100))
    yield from_edges(*grid(30), name="small grid")
    yield from_edges(ring, np.roll(ring, 1), name="cycle")
    yield graph_named("power")


def large_betweenness():
    search.betweenness(cb.load("power"))
    for graph in map(graph_named, present(sized(PUBLISHED_GRAPHS, ["slashdot"]))):
        yield beside_igraph("betweenness, run whole", graph, timed(search.betweenness, graph))
    yield beside_igraph("betweenness", graph_named(HUGE), from_batches(graph_named(HUGE), 4))


def beside_igraph(job, graph, ours, group=""):
    peer, sources = in_igraph(graph), some_nodes(graph)
    theirs = timed(peer.betweenness, sources=sources).scaled(graph.n_nodes / len(sources))
    np.testing.assert_allclose(from_sources(graph, sources), theirs.result, rtol=1e-9)
    if ours.result is not None and theirs.seconds < PEER_SECONDS:
        theirs = timed(peer.betweenness)
        np.testing.assert_allclose(ours.result, theirs.result, rtol=1e-9)
    if graph.name not in PUBLISHED_GRAPHS:
        return Row(job, graph.name, ours, "igraph", theirs, "≥ 2×", group=group)
    if ours.result is not None:
        np.testing.assert_allclose(ours.result, remembered_betweenness(graph), rtol=1e-9)
    return Row(job, graph.name, ours, "igraph", theirs, "≥ 10×")


def from_sources(graph, sources):
    """Our search from the given sources alone, with no trees or twins taken out."""
    ones, weights = np.ones(graph.n_nodes), np.bincount(sources, minlength=graph.n_nodes) / 2
    return search._search_core(search._Core(graph.to_scipy(), ones, ones, weights), graph.name)


def from_batches(graph, count=24):
    """Our time for exact betweenness, with evenly spaced batches of sources standing for all."""
    unspent = []

    def only_some(work, tasks, _what):
        batches = [batch for task in tasks for batch in task]
        began = time.process_time()
        work([batches[len(batches) * (2 * part + 1) // (2 * count)] for part in range(count)])
        unspent.append((time.process_time() - began) * (len(batches) / count - 1))
        return []

    with patch.object(search, "in_parallel", only_some):
        spent = timed(search.betweenness, graph)
    return Timing(spent.seconds + min(unspent), spent.megabytes, estimate=True)


def other_peers():
    """NetworkX and graph-tool, on graphs that are small enough for them."""
    jobs = {"coreness": lambda g: cb.centrality(g, "coreness"), "betweenness": search.betweenness}
    for job in jobs.values():
        job(cb.load("power"))
    for graph in map(graph_named, present(sized(["hamsterster", "dcam", "power"], ["polblogs"]))):
        ours = {measure: timed(job, graph) for measure, job in jobs.items()}
        for peer, run in (("NetworkX", with_networkx), ("graph-tool", with_graph_tool)):
            for measure, theirs in run(graph):
                if theirs.result is not None:
                    np.testing.assert_allclose(ours[measure].result, theirs.result, rtol=1e-9)
                group = "small graphs"
                yield Row(measure, graph.name, ours[measure], peer, theirs, "≥ 2×", group=group)


def with_networkx(graph):
    peer, sources = nx.from_scipy_sparse_array(graph.to_scipy()), some_nodes(graph)
    cores = timed(nx.core_number, peer)
    yield "coreness", cores._replace(result=list(cores.result.values()))
    part = timed(nx.betweenness_centrality_subset, peer, sources, peer)
    expected = list(part.result.values())
    np.testing.assert_allclose(from_sources(graph, sources), expected, rtol=1e-9)
    part = timed(nx.betweenness_centrality, peer, len(sources), seed=0)
    yield "betweenness", part.scaled(graph.n_nodes / len(sources))._replace(result=None)


def with_graph_tool(graph):
    if not GRAPH_TOOL.exists():  # `make test-graph-tool` creates it
        return
    with TemporaryDirectory() as folder:
        np.save(edges := Path(folder, "edges.npy"), np.column_stack(graph.edges()))
        script = Path(__file__).with_name("graph_tool_peer.py")
        subprocess.run([GRAPH_TOOL, script, edges, folder], check=True)
        for measure in ("coreness", "betweenness"):
            with np.load(Path(folder, f"{measure}.npz")) as saved:
                yield measure, Timing(float(saved["seconds"]), result=saved["scores"])
