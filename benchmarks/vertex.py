"""Vertex programs beside igraph and SciPy, in wall time; with `spark`, the two engines."""

import os
import platform
import sys
import time
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from inputs import TRIAL, grid, present, sized
from scipy.sparse import csgraph
from timing import Row, Timing, timed

import crawlbook as cb
from crawlbook import vertex
from crawlbook.graphs.build import from_edges
from crawlbook.paths import DATA, replacing
from crawlbook.spark import session
from crawlbook.vertex.gathering import Inboxes, new_outbox
from crawlbook.vertex.messages import Links
from crawlbook.vertex.ranking import PageRank

MASTER = "local-cluster[2,1,1024]"
SUPERSTEPS = 6
LINKS = sized((1_000, 20_000, 200_000, 2_000_000), (100, 200))  # the first only warms up


def usual():
    small = cb.load("polblogs")
    list(pagerank(small)), list(others(small, ""))  # compiles
    for name in present(sized(["cnr2000", "wikispeedia", "polblogs"], ["polblogs"])):
        yield from pagerank(graph := cb.load(name))
        yield from others(graph, "web graphs")
    for graph in made_up():
        yield from others(graph, "a chain and a grid")


def pagerank(graph):
    ours = timed(cb.centrality, graph, "pagerank", wall=True)
    theirs = timed(graph.to_igraph().pagerank, wall=True)
    assert np.abs(ours.result - theirs.result).sum() < 1e-8, graph
    row = Row("PageRank, wall time", graph.name, ours, "igraph", theirs, "≥ 2×")
    yield row._replace(bare=bare_pagerank(graph)) if graph.n_nodes < 10_000 else row


def bare_pagerank(graph):
    """The seconds of as many supersteps in a plain loop, without engine, leaps or labels."""
    return timed(arithmetic, graph, len(vertex.pagerank(graph).totals) - 1, wall=True).seconds


def arithmetic(graph, supersteps):
    n, degree, turned = graph.n_nodes, np.diff(graph.indptr), graph.reversed()
    inboxes = Inboxes(Links.of(turned.indptr, turned.indices), 0, n, weighted=False)
    rank, outbox, per_link = np.full(n, 1 / n), new_outbox(n), 0.85 / degree.clip(1)
    followed, messages = per_link * degree, outbox[:n]
    for _ in range(supersteps):
        np.multiply(rank, per_link, messages)
        rank = inboxes.gathered(outbox) + (1 - rank.dot(followed)) / n


def others(graph, group):
    matrix, source = graph.to_scipy(), int(np.diff(graph.indptr).argmax())
    grouped = partial(csgraph.connected_components, matrix)
    jobs = {
        "components": (vertex.components, lambda: grouped(connection="weak")[1]),
        "strong components": (vertex.strong_components, lambda: grouped(connection="strong")[1]),
        "shortest paths": (
            partial(vertex.shortest_paths, source=graph.labels[source]),
            partial(csgraph.dijkstra, matrix, indices=source),
        ),
    }
    for name, (program, peer) in jobs.items():
        ours, theirs = timed(program, graph, wall=True), timed(peer, wall=True)
        got, expected = ours.result.table().iloc[:, 0].to_numpy(), theirs.result
        if name != "shortest paths":  # both then number components by their first member
            got, expected = pd.factorize(got)[0], pd.factorize(expected)[0]
        np.testing.assert_allclose(got, expected, rtol=1e-12)
        yield Row(f"{name}, wall time", graph.name, ours, "SciPy", theirs, group=group)


def made_up():
    """The hard cases: many supersteps, each with little to do."""
    ids, ends = np.arange(sized(20_000, 200)), grid(sized(300, 20))
    yield from_edges(ids[:-1], ids[1:], directed=True, name="chain")
    weights = np.random.default_rng(0).uniform(1, 10, ends[0].size)
    yield from_edges(*ends, weights=weights, name="grid")


class Brief(PageRank):
    def halt(self, total):
        return total["superstep"] >= self.last


def measured(engine, began):
    """Time to the end of superstep 0, which completes the loading, and then for each superstep."""
    program = Brief(0.85, 1e-8)
    program.last = 0
    engine.run(program)
    load = time.perf_counter() - began
    program.last = SUPERSTEPS - 1
    timing = timed(vertex.run, program, engine, wall=True)
    return {"load": load, "superstep": timing.seconds / SUPERSTEPS}, timing.result["rank"]


def spark():
    """This also rewrites data/vertex-engines.csv, which the chapter on vertex programs reads."""
    rows, rng = [], np.random.default_rng(0)
    busy = os.getloadavg()[0]
    with session(MASTER), TemporaryDirectory() as folder:
        for links in LINKS:
            ends = rng.integers(0, links // 10, (links, 2))
            path = Path(folder) / f"{links}.parquet"
            pd.DataFrame(ends, columns=["source", "target"]).to_parquet(path)
            began = time.perf_counter()
            here, expected = measured(vertex.Embedded(cb.load(path, directed=True)), began)
            began = time.perf_counter()
            with vertex.on_spark(path, directed=True) as cluster:
                there, ranks = measured(cluster, began)
            pd.testing.assert_series_equal(ranks, expected, rtol=1e-12, atol=0)
            rows += [{"engine": "embedded", "links": links} | here]
            rows += [{"engine": "Spark", "links": links} | there]
    table = pd.DataFrame(rows[2:])
    table["machine"] = (
        f"{os.cpu_count()} {platform.machine()} cores under {platform.system()}, with a load"
        f" average of {busy:.1f} beforehand, Python {platform.python_version()}, and Spark"
        f" {version('pyspark')} with two executors of one core and 1 GB each"
    )
    if not TRIAL:
        with replacing(DATA / "vertex-engines.csv") as draft:
            table.to_csv(draft, index=False, float_format="%.3g")
    for here, there in zip(rows[2::2], rows[3::2], strict=True):
        ours, theirs = Timing(here["superstep"]), Timing(there["superstep"])
        yield Row("a superstep, wall time", f"{here['links']:,} links", ours, "on Spark", theirs)


if __name__ == "__main__":
    from run import main

    main(sys.argv[1:] or ["vertex"])
