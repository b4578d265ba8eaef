"""From a list of edges to a Graph."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from crawlbook.graphs.graph import Graph

__all__ = ["from_edges", "sorted_labels"]


def sorted_labels(labels: Iterable[Hashable]) -> list[Hashable]:
    """Distinct labels in the order in which a Graph numbers them."""
    return sorted(set(labels))  # type: ignore[type-var]


def from_edges(
    sources: ArrayLike,
    targets: ArrayLike,
    *,
    nodes: ArrayLike | None = None,
    directed: bool = False,
    name: str = "graph",
) -> Graph:
    """Build a graph from the labels at the two ends of each edge, plus any isolated ``nodes``."""
    sources, targets = np.asarray(sources), np.asarray(targets)
    parts = [sources, targets] + ([] if nodes is None else [np.asarray(nodes)])
    codes, labels = pd.factorize(np.concatenate(parts), sort=True)
    rows, columns = codes[: sources.size], codes[sources.size : 2 * sources.size]
    keep = rows != columns
    matrix = csr_array((np.ones(keep.sum()), (rows[keep], columns[keep])), (len(labels),) * 2)
    if not directed:
        matrix = matrix + matrix.T
    matrix.sum_duplicates()
    indptr, indices = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)
    return Graph(indptr, indices, pd.Index(labels), None, directed, name)
