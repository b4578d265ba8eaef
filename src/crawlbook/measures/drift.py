"""What a crawl that stops early makes of a graph."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from crawlbook.crawlers import Crawl, crawl
from crawlbook.crawlers.catalogue import AnyCrawler
from crawlbook.graphs import Graph
from crawlbook.graphs.build import from_edges
from crawlbook.measures.summary import stats

__all__ = ["crawled_part", "discovery_tree", "drift"]


def crawled_part(run: Crawl) -> Graph:
    """The closed nodes, and every link among them."""
    return run.graph.subgraph(np.isin(np.arange(run.graph.n_nodes), run.positions))


def discovery_tree(run: Crawl) -> Graph:
    """What is left of a crawl that keeps a link only when its target is new."""
    replies = run.graph.to_scipy()[run.positions].tocoo()  # in query order
    targets, first = np.unique(replies.col, return_index=True)
    new = targets != run.positions[0]
    sources = run.positions[replies.row[first]]
    tree = from_edges(sources[new], targets[new], nodes=run.positions, directed=True)
    return replace(tree, labels=run.graph.labels.take(tree.labels))


def drift(
    graph: Graph,
    crawlers: Sequence[AnyCrawler],
    budgets: Sequence[int],
    start: Hashable,
    seeds: Sequence[int],
) -> pd.DataFrame:
    """The full ``stats`` of the crawled part, in a row for each crawler, budget and seed."""
    rows = []
    for crawler, budget, seed in product(crawlers, budgets, seeds):
        run = crawl(graph, crawler, start, budget, seed)
        about = {"crawler": run.crawler, "budget": budget, "seed": seed}
        rows.append(about | stats(crawled_part(run), full=True, seed=seeds[0]))
    return pd.DataFrame(rows)
