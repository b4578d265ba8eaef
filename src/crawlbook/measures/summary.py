"""Whole-graph statistics."""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from crawlbook.graphs import load
from crawlbook.measures.coreness import coreness, degree

__all__ = ["stats"]


def stats(graph: Any) -> dict[str, Any]:
    """Size, density, degrees, components and clustering, all exact.

    ``clustering`` is the mean over nodes, ignoring direction and counting 0 below degree 2.

    Examples
    --------
    >>> found = stats("power")
    >>> found["nodes"], found["edges"], round(found["clustering"], 3)
    (4941, 6594, 0.08)
    """
    graph = load(graph)
    n, matrix = graph.n_nodes, graph.to_scipy()
    found = {
        "nodes": n,
        "edges": graph.n_edges,
        "directed": graph.directed,
        "weighted": graph.weights is not None,
        "density": graph.indices.size / max(n * (n - 1), 1),
        "mean_degree": 2 * graph.n_edges / max(n, 1),
        "max_degree": int(degree(graph).max(initial=0)),
        "max_coreness": int(coreness(graph).max(initial=0)),
    }
    for kind in ("weak", "strong")[: 1 + graph.directed]:
        sizes = np.bincount(connected_components(matrix, connection=kind)[1])
        prefix = "strong_" * (kind == "strong")
        found[f"{prefix}components"] = sizes.size
        found[f"largest_{prefix}component"] = int(sizes.max(initial=0))
    clustering = graph.undirected().to_igraph().transitivity_local_undirected(mode="zero")
    return found | {"clustering": sum(clustering) / max(n, 1)}
