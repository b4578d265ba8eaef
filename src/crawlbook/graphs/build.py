"""From edges as they were found, with their loops and repeats, to a Graph."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from crawlbook.errors import InputError, counted
from crawlbook.graphs.graph import Graph, Ids, Reals
from crawlbook.graphs.labels import as_index, label_order, sorted_labels

__all__ = ["Draft", "assemble", "check_size", "from_edges", "sorted_labels"]

MAX_NODES = 50_000_000
MAX_EDGES = 250_000_000


def from_edges(
    sources: ArrayLike,
    targets: ArrayLike,
    *,
    nodes: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    directed: bool = False,
    name: str = "graph",
) -> Graph:
    """Build a graph from the labels at the two ends of each edge.

    Parameters
    ----------
    sources, targets
        One label per edge. Loops are dropped, and a repeated edge is kept once.
    nodes
        Further labels, for nodes that may have no edge.
    weights
        One number per edge. A repeated edge keeps its largest, so neither the order of the
        edges nor listing them in both directions changes anything.

    Examples
    --------
    >>> from_edges(["a", "b"], ["b", "a"], nodes=["c"])
    <Graph graph: 3 nodes, 1 edges, undirected>
    """
    return Draft.of_labels(sources, targets, nodes, weights).build(directed, name)


@dataclass
class Draft:
    """What every reader returns: distinct ``labels`` in any order, and edges between positions.

    ``directed`` is what the input declares: nothing, one answer, or an answer for each edge.
    ``notes`` gathers what the user should hear about the way the input was taken.
    """

    labels: pd.Index
    sources: Any
    targets: Any
    weights: Any = None
    directed: bool | NDArray[np.bool_] | None = None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_labels(
        cls, sources: Any, targets: Any, nodes: Any = None, weights: Any = None
    ) -> "Draft":
        """Start from the label, not the position, at each end."""
        size = len(sources)
        if len(targets) != size or (weights is not None and len(weights) != size):
            raise InputError("sources, targets and weights must be equally long")
        parts = [as_index(part) for part in (sources, targets, nodes) if part is not None]
        first, *rest = [part for part in parts if len(part)] or parts
        codes, labels = first.append(rest).factorize()
        if (codes < 0).any():
            raise InputError("a node's label is missing (None or NaN)")
        codes = codes.astype(np.int32)
        return cls(labels, codes[:size], codes[size : 2 * size], weights)

    def build(self, directed: bool | None, name: str) -> Graph:
        """Make the graph, adding to ``notes`` what was dropped. None keeps the direction."""
        n = len(self.labels)
        check_size(n, len(self.sources))
        directed = bool(np.any(self.directed) if directed is None else directed)
        order = label_order(self.labels)
        rank = np.empty(n, np.int32)
        rank[order] = np.arange(n)
        rows, columns = (rank[np.asarray(ends, np.intp)] for ends in (self.sources, self.targets))
        weights = self._checked_weights()

        if loops := int(np.count_nonzero(rows == columns)):
            self.notes.append(f"dropped {counted(loops, 'loop')}")
        if not directed:
            rows, columns = np.minimum(rows, columns), np.maximum(rows, columns)
        elif self.directed is not None and not np.all(self.directed):
            both_ways = (rows != columns) & np.logical_not(self.directed)
            rows, columns = np.r_[rows, columns[both_ways]], np.r_[columns, rows[both_ways]]
            weights = None if weights is None else np.r_[weights, weights[both_ways]]
            self.notes.append("took each undirected edge as two links")
        if loops:
            proper = rows != columns
            rows, columns = rows[proper], columns[proper]
            weights = None if weights is None else weights[proper]

        graph = assemble(self.labels[order], rows, columns, weights, directed, name)
        if repeats := rows.size - graph.n_edges:
            rule = "" if weights is None else " (the largest weight stays)"
            self.notes.append(f"dropped {counted(repeats, 'duplicate edge')}{rule}")
        return graph

    def _checked_weights(self) -> NDArray[np.float64] | None:
        try:
            weights = np.asarray([] if self.weights is None else self.weights, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"weights must be numbers: {error}") from error
        if np.isinf(weights).any():
            raise InputError("weights must be finite")
        missing = np.isnan(weights)
        if missing.all():
            return None
        if missing.any():
            self.notes.append(f"gave weight 1 to {counted(missing.sum(), 'edge')} without one")
        return np.where(missing, 1.0, weights)


def assemble(
    labels: pd.Index, rows: Ids, columns: Ids, weights: Reals | None, directed: bool, name: str
) -> Graph:
    """The graph of edges between positions in the sorted ``labels``, none of them a loop.

    An edge may be repeated, but a weighted, undirected one must face the same way each time.
    """
    shape = len(labels), len(labels)
    links = csr_array((np.ones(rows.size, np.bool_), (rows, columns)), shape)  # sorted, distinct
    if weights is not None:  # SciPy would add up repeats and drop zeros, so it gets edge numbers
        links.data = np.arange(1, links.nnz + 1, dtype=np.int32)
        largest = np.full(links.nnz + 1, -np.inf)
        if links.nnz:
            np.maximum.at(largest, links[rows, columns], weights)
    if not directed:
        links = links + links.T
    indptr, indices = (np.asarray(part, np.int32) for part in (links.indptr, links.indices))
    weights = None if weights is None else largest[links.data]
    return Graph(indptr, indices, labels, weights, directed, name)


def check_size(nodes: int, edges: int = 0) -> None:
    """Refuse a graph past the limits, before memory is set aside for it."""
    for size, limit, kind in ((nodes, MAX_NODES, "nodes"), (edges, MAX_EDGES, "edges")):
        if size > limit:
            raise InputError(f"{size:,} {kind} are too many; the limit is {limit:,}")
