"""Coverage curves, from a query order."""

from typing import Any

import numpy as np
import pandas as pd
from numba import njit

from crawlbook.crawlers import Crawl
from crawlbook.errors import InputError, one_of
from crawlbook.graphs.graph import Graph, Ids
from crawlbook.measures import influence
from crawlbook.measures.brandes import Reals

__all__ = ["COUNTS", "coverage", "curve", "discovery_steps"]

COUNTS = ("closed", "seen")


def coverage(run: Crawl, targets: Any = None, count: str = "closed") -> pd.Series:
    """Coverage after each query; its mean is the AUC.

    Without ``targets`` this is node coverage, the share of all nodes seen. Otherwise it is the
    share of the targets that is closed or, with ``count="seen"``, seen. They may be given as
    weights by label, as a list of labels, or as a measure whose top 10% they are.

    Examples
    --------
    >>> import networkx as nx, crawlbook as cb
    >>> coverage(cb.crawl(nx.path_graph(4), start=0)).to_dict()
    {1: 0.5, 2: 0.75, 3: 1.0, 4: 1.0}
    """
    count, steps = one_of(count, COUNTS, "count"), run.positions.size
    when = discovery_steps(run.graph, run.positions)
    if targets is None:
        values = curve(when["seen"], np.ones(run.graph.n_nodes), steps)
    else:
        if isinstance(targets, str):
            targets = influence.targets(run.graph, targets)
        elif not isinstance(targets, pd.Series):
            targets = pd.Series(1.0, pd.Index(dict.fromkeys(targets).keys(), tupleize_cols=False))
        members = run.graph.labels.get_indexer(targets.index)
        if members.size == 0 or (members < 0).any():
            raise InputError(f"the targets must be one or more nodes of {run.graph.name}")
        values = curve(when[count][members], targets.to_numpy(float), steps)
    return pd.Series(values, pd.RangeIndex(1, steps + 1, name="queries"), name="coverage")


def discovery_steps(graph: Graph, order: Ids) -> dict[str, Ids]:
    """The step, from 0, at which each node is closed and is seen; ``n_nodes`` if never."""
    return dict(zip(COUNTS, _discovery_steps(graph.indptr, graph.indices, order), strict=True))


def curve(reached_at: Ids, weights: Reals, steps: int) -> Reals:
    """The share of ``weights`` reached by the end of each step."""
    total = np.bincount(reached_at, weights, minlength=steps).cumsum()
    return total[:steps] / total[-1]


@njit(cache=True, nogil=True)
def _discovery_steps(indptr: Ids, indices: Ids, order: Ids) -> tuple[Ids, Ids]:
    never = indptr.size - 1
    closed, seen = np.full(never, never, np.int32), np.full(never, never, np.int32)
    for step in range(order.size - 1, -1, -1):  # backwards, so the earliest step is written last
        node = order[step]
        closed[node] = seen[node] = step
        for neighbour in indices[indptr[node] : indptr[node + 1]]:
            seen[neighbour] = step
    return closed, seen
