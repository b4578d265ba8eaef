"""The main jobs at a usual size and at ten times that. The smaller run stands as the peer."""

from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from inputs import floor, sized
from reading import LABELS, write_edges
from timing import GROWTH, Row, timed

import crawlbook as cb
from crawlbook.crawlers import STUDY_CRAWLERS
from crawlbook.graphs.build import from_edges
from crawlbook.graphs.models import uniform
from crawlbook.overlaps import planted

USUAL = sized(100_000, 4000)


def sparse(nodes, directed=False):
    """A uniform graph with five edges a node, less the few nodes that they leave out."""
    return uniform(nodes, 5 * nodes, directed=directed).giant()


def star(nodes):
    return from_edges(np.zeros(nodes - 1, int), np.arange(1, nodes))


def fan(nodes):
    """A path, and three hubs that link to all of it but its first 300 nodes."""
    line = np.arange(nodes - 3)
    hubs = np.arange(nodes - 3, nodes).repeat(line[300:].size)
    return from_edges(np.r_[line[:-1], np.tile(line[300:], 3)], np.r_[line[1:], hubs])


def grown(job, work, make, kind, size=USUAL):
    """``kind`` describes what ``make(size)`` gives."""
    work(make(size // 10))  # compiles
    small, large = (timed(work, make(n))._replace(result=None) for n in (size, 10 * size))
    return Row(job, kind.format(size), large, GROWTH, small, interface=GROWTH)


def usual():
    with TemporaryDirectory() as folder:

        def edge_list(lines):
            write_edges(path := Path(folder, f"{lines}.txt"), lines, LABELS["integer"])
            return path

        yield grown("load", cb.load, edge_list, "{:,} lines", 5 * USUAL)

    random, kind = cache(sparse), "{:,} nodes, sparse"
    for make, shape in ((random, kind), (cache(star), "{:,} nodes, star")):
        small, large = floor(make(USUAL)), floor(make(10 * USUAL))  # shows what the cache costs
        yield Row("the floor", shape.format(USUAL), large, GROWTH, small, interface=GROWTH)
        for crawler in (*STUDY_CRAWLERS, "adaptive"):
            for nodes in (USUAL, 10 * USUAL):  # a crawl is compiled for the size of its graph
                cb.crawl(make(nodes), crawler, budget=1)
            yield grown(crawler, partial(cb.crawl, crawler=crawler), make, shape)

    hubs_stay_open = partial(cb.crawl, crawler="de-published", start=0)
    yield grown("de-published", hubs_stay_open, fan, "{:,} nodes, fan", USUAL)

    for measure, size in {"coreness": USUAL, "eccentricity": USUAL // 20}.items():
        yield grown(measure, partial(cb.centrality, measure=measure), random, kind, size)
    web = cache(partial(sparse, directed=True))
    yield grown("PageRank", partial(cb.centrality, measure="pagerank"), web, kind)
    yield grown("trawl", cb.trawl, web, kind)
    audiences = partial(planted, 1000, topics=10)
    yield grown("overlap", partial(cb.overlap, top=50), audiences, "{:,} members", 5 * USUAL)
