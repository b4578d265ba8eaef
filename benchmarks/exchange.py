"""Graphs on their way in and out: files, other libraries' types, and the random models."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.parsers import expat

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
from inputs import SMALL_AND_LARGE, in_igraph, sized, small_and_large
from scipy.sparse import csr_array, triu
from timing import Row, timed

import crawlbook as cb
from crawlbook.graphs import models
from crawlbook.paths import replacing


def beside(job, graph, ours, peer="", theirs=None, target=""):
    return Row(job, graph.name, ours, peer, theirs, target, group=SMALL_AND_LARGE)


def same(graph, *sources):
    """Whether each source holds this graph."""
    return all(cb.load(source).checksum == graph.checksum for source in sources)


def files():
    for graph in small_and_large():
        graph = replace(graph, labels=pd.Index(np.arange(graph.n_nodes)))  # igraph refuses blanks
        peer = graph.to_igraph()
        peer.vs["name"] = list(map(str, graph.labels))
        writers = {".txt": partial(peer.write_ncol, weights=None), ".graphml": peer.write_graphml}
        with TemporaryDirectory() as folder:
            for ending, write in writers.items():
                mine, other = (str(Path(folder, name + ending)) for name in ("ours", "theirs"))
                ours, theirs = timed(cb.save, graph, mine), timed(write, other)
                row = beside(f"save as {ending}", graph, ours, "igraph", theirs, "≥ 2×")
                if ending == ".txt":
                    row = row._replace(bare=timed(write_ends, graph, Path(folder, "bare")).seconds)
                yield row
                assert same(graph, mine, other), ending

            ours, theirs = timed(cb.load, mine), timed(igraph.Graph.Read_GraphML, mine)
            assert same(graph, ours.result, theirs.result)
            row = beside("load from .graphml", graph, ours, "igraph", theirs, "≥ 2×")
            yield row._replace(bare=timed(visit_tags, Path(mine).read_bytes()).seconds)

            for ending in (".gexf", ".parquet"):
                ours = timed(cb.save, graph, path := Path(folder, f"ours{ending}"))
                yield beside(f"save as {ending}", graph, ours)
                assert same(graph, path), ending


def named_and_weighted():
    for graph in small_and_large():
        edges = graph.to_pandas().map("<{}>".format).replace(" ", "_", regex=True)
        edges["weight"] = np.random.default_rng(0).integers(1, 10**6, len(edges)) / 1000
        peer = (named := cb.load(edges)).to_igraph()
        with TemporaryDirectory() as folder:
            mine, other = (str(Path(folder, f"{name}.txt")) for name in ("ours", "theirs"))
            ours, theirs = timed(cb.save, named, mine), timed(peer.write_ncol, other)
            assert cb.load(mine).to_pandas().equals(cb.load(other).to_pandas())
        yield beside("save as .txt, with names and weights", graph, ours, "igraph", theirs, "≥ 2×")


def write_ends(graph, path):
    """Put the label of each end of each edge in a file, safely, but with no spaces or lines."""
    ends = pa.array(graph.labels).cast(pa.string()).take(graph.indices)
    with replacing(path) as draft:
        draft.write_bytes(ends.buffers()[2])


def visit_tags(xml):
    parser = expat.ParserCreate(intern=None)
    parser.StartElementHandler = lambda _tag, _attributes: None
    parser.Parse(xml, True)


def conversions():
    """Each peer converts between its own type and the nearest thing to ours, its quickest way."""
    for graph in small_and_large():
        upper, peer = triu(graph.to_scipy(), format="coo"), in_igraph(graph)
        twin, frame = graph.to_networkx(), graph.to_pandas()
        for job, library, ours, *theirs in [
            ("to NetworkX", "NetworkX", [graph.to_networkx], filled, nx.Graph, upper),
            ("from NetworkX", "NetworkX", [cb.load, twin], nx.to_scipy_sparse_array, twin),
            ("to igraph", "igraph", [graph.to_igraph], filled, igraph.Graph, upper),
            ("from igraph", "igraph", [cb.load, peer], peer.get_adjacency_sparse),
            ("to a DataFrame", "igraph", [graph.to_pandas], edge_table, peer),
            ("from a DataFrame", "igraph", [cb.load, frame], from_frame, frame),
        ]:
            ours, theirs = timed(*ours), timed(*theirs)
            assert same(graph, ours.result, theirs.result), job
            # To make a library's graph we must call that library, so we cannot beat it.
            target = "" if job == f"to {library}" else "≥ 2×"
            yield beside(job, graph, ours, library, theirs, target)


def filled(kind, edges):
    pairs = zip(edges.row.tolist(), edges.col.tolist(), strict=True)
    return kind(pairs) if kind is nx.Graph else kind(edges.shape[0], pairs)


def edge_table(peer):
    return pd.DataFrame(peer.get_edgelist(), columns=["source", "target"])


def from_frame(frame):
    return igraph.Graph.DataFrame(frame, directed=False, use_vids=False)


def generators():
    for nodes in sized([2000, 200_000], [200]):
        name, group = f"{5 * nodes:,} edges", "10,000 and a million edges"
        ours = timed(models.uniform, nodes, 5 * nodes)
        theirs = timed(igraph.Graph.Erdos_Renyi, nodes, m=5 * nodes)
        assert ours.result.n_edges == theirs.result.ecount()
        bare = timed(draw_and_sort, nodes, 5 * nodes).seconds
        yield Row("uniform model", name, ours, "igraph", theirs, "≥ 2×", group=group, bare=bare)
        for model, *arguments in [
            (models.copying, nodes, 5),
            (models.two_communities, nodes // 2, nodes // 2, 10, 10),
            (models.many_communities, nodes // 100, 100, 10, 0.1),
        ]:
            ours = timed(model, *arguments)
            assert np.isclose(ours.result.n_edges, 5 * nodes, rtol=0.2), model
            yield Row("the other three models", f"{model.__name__}, {name}", ours, group=group)


def draw_and_sort(nodes, edges):
    """The seed's pairs as a matrix, with each edge at only one of its ends."""
    room = nodes * (nodes - 1) // 2
    laps, rows = np.divmod(np.random.default_rng(0).choice(room, edges, replace=False), nodes)
    return csr_array((np.ones(edges, bool), (rows, laps)), (nodes, nodes))


def usual():
    yield from files()
    yield from named_and_weighted()
    yield from conversions()
    yield from generators()
