"""Crawls that go through Python at every query: `cb.explore`, and a user's own `Crawler`."""

from itertools import islice

import networkx as nx
from inputs import SMALL_AND_LARGE, small_and_large
from timing import Row, timed

import crawlbook as cb

QUERIES = 20_000


class Oldest(cb.Crawler):
    def choose(self):
        return next(iter(self.sample.open))


def explored(replies, start, crawler):
    return list(islice(cb.explore(replies.get, start, crawler, directed=False), QUERIES))


def usual():
    for graph in small_and_large():
        replies, start = nx.to_dict_of_lists(graph.to_networkx()), graph.labels[0]
        for crawler in ("bfs", "mod", "adaptive"):
            expected = cb.crawl(graph, crawler, start=start, budget=QUERIES).order.tolist()
            assert explored(replies, start, crawler) == expected, crawler  # compiles too
            ours = per_thousand(timed(explored, replies, start, crawler), len(expected))
            job, name = "explore, 1,000 queries", f"{graph.name} by {crawler}"
            yield Row(job, name, ours, group=f"{SMALL_AND_LARGE}, three crawlers")

        ours = timed(cb.crawl, graph, Oldest, start=start)
        assert ours.result.order.sort_values().equals(graph.labels)
        ours = per_thousand(ours, graph.n_nodes)
        yield Row("your own Crawler, 1,000 queries", graph.name, ours, group=SMALL_AND_LARGE)


def per_thousand(timing, queries):
    return timing._replace(seconds=timing.seconds * 1000 / queries)
