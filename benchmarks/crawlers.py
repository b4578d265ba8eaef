"""Full crawls through `cb.crawl`, beside the floor; and a walk's steps beside igraph's."""

import numpy as np
from bare import bare_seconds
from inputs import HUGE, floor, graphs, in_igraph, sized
from timing import Row, timed

import crawlbook as cb
from crawlbook.crawlers import ORACLE_CRAWLERS, RIVAL_CRAWLERS, STUDY_CRAWLERS
from crawlbook.crawlers.compiled import drive
from crawlbook.crawlers.walk import RW

MOST_FLOORS = {"bfs": 2.5, "rc": 2.5, "dfs": 4, "mod": 4, "de": 25, "adaptive": 50}
PEER_STEPS = 500_000


def study_crawlers():
    yield from full_crawls(["bfs", "rc", "dfs", "mod", "de"], graphs())
    for group, graph in graphs():
        walk(graph, 1)  # compiles; a walk's types depend on the size of the graph
        # To cover a path, a walk needs the square of its length in steps.
        queries = min(graph.n_nodes, 5000 if graph.name == "path" else 200_000)
        ours = timed(walk, graph, queries)
        theirs = timed(in_igraph(graph).random_walk, 0, sized(PEER_STEPS, 1000))
        ours, theirs = per_million(ours, ours.result), per_million(theirs, len(theirs.result))
        yield Row("rw, a million steps", graph.name, ours, "igraph", theirs, "≥ 2×", group=group)


def adaptive():
    yield from full_crawls(["adaptive"], graphs())


def rivals():
    names = ["de-high", *RIVAL_CRAWLERS, *ORACLE_CRAWLERS]
    for row in full_crawls(names, graphs(without=[HUGE, "facebook", "github", "dblp2010"])):
        yield row._replace(group="real and made-up graphs")


def full_crawls(crawlers, inputs):
    for group, graph in inputs:
        unit = floor(graph)
        for crawler in crawlers:
            order(graph, crawler, budget=1)  # compiles, for a graph of this size
            ours = timed(order, graph, crawler)
            assert ours.result.sort_values().equals(graph.labels), (crawler, graph)
            target = f"≤ {MOST_FLOORS[crawler]}×" if crawler in MOST_FLOORS else ""
            bare = bare_seconds(graph, crawler) if crawler in STUDY_CRAWLERS else np.nan
            job = f"{crawler}, full crawl"
            yield Row(job, graph.name, ours, "floor", unit, target, group=group, bare=bare)


def order(graph, crawler, budget=None):
    targets = cb.targets(graph, "degree") if crawler == "oracle-targets" else None
    return cb.crawl(graph, crawler, budget=budget, targets=targets).order


def walk(graph, queries):
    return drive(RW, graph, 0, queries, np.random.default_rng(0))[1].at.steps


def per_million(timing, steps):
    return timing._replace(seconds=timing.seconds * 1e6 / steps)
