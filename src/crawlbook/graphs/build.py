"""From edges as they were found, with their loops and repeats, to a Graph."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from crawlbook.errors import InputError, counted
from crawlbook.graphs.graph import Graph
from crawlbook.graphs.labels import as_index, label_order, sorted_labels

__all__ = ["Draft", "check_size", "from_edges", "sorted_labels"]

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

        proper = rows != columns
        if loops := proper.size - np.count_nonzero(proper):
            self.notes.append(f"dropped {counted(loops, 'loop')}")
        if not directed:
            rows, columns = np.minimum(rows, columns), np.maximum(rows, columns)
        elif self.directed is not None and not np.all(self.directed):
            both_ways = proper & np.logical_not(self.directed)
            rows, columns = np.r_[rows, columns[both_ways]], np.r_[columns, rows[both_ways]]
            weights = None if weights is None else np.r_[weights, weights[both_ways]]
            proper = rows != columns
            self.notes.append("took each undirected edge as two links")
        rows, columns, weights = _distinct(rows, columns, weights, proper)
        if repeats := np.count_nonzero(proper) - rows.size:
            rule = "" if weights is None else " (the largest weight stays)"
            self.notes.append(f"dropped {counted(repeats, 'duplicate edge')}{rule}")

        values = np.ones(rows.size, np.bool_) if weights is None else weights
        if not directed:  # smaller neighbours go first, which leaves every row sorted
            rows, columns, values = np.r_[columns, rows], np.r_[rows, columns], np.tile(values, 2)
        matrix = csr_array((values, (rows, columns)), (n, n))
        indptr, indices = (np.asarray(part, np.int32) for part in (matrix.indptr, matrix.indices))
        weights = None if weights is None else matrix.data
        return Graph(indptr, indices, self.labels[order], weights, directed, name)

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


def _distinct(rows: Any, columns: Any, weights: Any, keep: Any) -> tuple[Any, Any, Any]:
    """Sort the pairs to ``keep``, and leave each once with its largest weight."""
    pairs = (rows.astype(np.int64) << 32 | columns)[keep]
    if weights is None:
        pairs.sort()
    else:
        order = pairs.argsort()
        pairs, weights = pairs[order], weights[keep][order]
    is_first = np.diff(pairs, prepend=-1) != 0
    if weights is not None:
        weights = np.maximum.reduceat(weights, np.flatnonzero(is_first))
    pairs = pairs[is_first]
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32), weights


def check_size(nodes: int, edges: int = 0) -> None:
    """Refuse a graph past the limits, before memory is set aside for it."""
    for size, limit, kind in ((nodes, MAX_NODES, "nodes"), (edges, MAX_EDGES, "edges")):
        if size > limit:
            raise InputError(f"{size:,} {kind} are too many; the limit is {limit:,}")
