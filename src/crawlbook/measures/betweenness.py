"""Betweenness, exact or from sampled sources.

Paths inside the trees that hang off a graph are counted by formula, and the node a tree hangs
from then stands for all of it (Sariyuce et al. 2013). Only the remaining core is searched.
"""

import time
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse.csgraph import connected_components

from crawlbook.errors import InputError, remark
from crawlbook.graphs.graph import Graph, Ids
from crawlbook.measures.brandes import Reals, add_dependencies
from crawlbook.measures.sweep import search
from crawlbook.parallel import THREADS, in_parallel, stop_if_abandoned

__all__ = ["betweenness"]

_WIDTH = 32  # sources per search
_TASKS = 128  # fixed, so that sums are added in one order on any number of threads
_LONG_SECONDS = 20


class _Core(NamedTuple):
    outgoing: tuple[Ids, Ids]
    incoming: tuple[Ids, Ids]
    stands_for: Reals


def betweenness(graph: Graph, samples: int | None = None, seed: int = 0) -> Reals:
    """For each node, the sum over pairs of other nodes of its share of their shortest paths.

    Pairs are ordered only in a directed graph. With ``samples``, that many random sources give
    an unbiased estimate.
    """
    matrix, degree = graph.to_scipy(), np.diff(graph.indptr)
    score, stands_for = np.zeros(graph.n_nodes), np.ones(graph.n_nodes)
    if not graph.directed:
        component = connected_components(matrix, directed=False)[1]
        size = np.bincount(component)[component]
        _peel_trees(graph.indptr, graph.indices, degree, size, stands_for, score)
    in_core = np.ones(graph.n_nodes, bool) if graph.directed else degree > 0
    hubs_first = np.argsort(-degree, kind="stable")
    order = _neighbours_together(graph.indptr, graph.indices, hubs_first, ~in_core)
    if order.size:
        links = matrix[order][:, order].sorted_indices()
        lists = [
            (m.indptr.astype(np.int32), m.indices.astype(np.int32)) for m in (links, links.tocsc())
        ]
        core = _Core(lists[0], lists[graph.directed], stands_for[order])
        source_weight = core.stands_for
        if samples is not None and samples < order.size:
            total = source_weight.sum()
            draws = np.random.default_rng(seed).multinomial(samples, source_weight / total)
            source_weight = draws * (total / samples)
        score[order] += _search_core(core, source_weight, graph.name)
    if not np.isfinite(score).all():
        raise InputError(f"{graph.name} has more shortest paths than floating point can count")
    return score if graph.directed else score / 2


def _search_core(core: _Core, source_weight: Reals, name: str) -> Reals:
    sources = np.flatnonzero(source_weight).astype(np.int32)
    batches = np.split(sources, range(_WIDTH, sources.size, _WIDTH))

    def run(some: list[Ids]) -> Reals:
        score, rows = np.zeros(source_weight.size), np.empty((0, _WIDTH))
        for batch in some:
            stop_if_abandoned()
            levels = search(*core.outgoing, batch)
            if len(rows) < levels.nodes.size:
                rows = np.empty((2 * levels.nodes.size, _WIDTH))
            weights = source_weight[batch], core.stands_for
            add_dependencies(levels, core.incoming, core.outgoing, *weights, rows, score)
        return score

    if sources.size * core.outgoing[1].size > 1e9:
        run(batches[:1])  # compiles, which the timing must not include
        began = time.perf_counter()
        run([batches[len(batches) * quarter // 4] for quarter in (1, 2, 3)])
        seconds = (time.perf_counter() - began) / 3 * len(batches) / THREADS
        if seconds > _LONG_SECONDS:
            remark(
                f"{name}: betweenness will take about {seconds / 60:.1f} minutes; "
                "for a quick estimate, give samples=1000 (--samples 1000)"
            )
    per_task = max(8, -(-len(batches) // _TASKS))
    tasks = [batches[first : first + per_task] for first in range(0, len(batches), per_task)]
    return sum(in_parallel(run, tasks, f"betweenness of {name}"), np.zeros(source_weight.size))


@njit(cache=True)
def _peel_trees(
    indptr: Ids,
    indices: Ids,
    degree: np.ndarray,
    component_size: np.ndarray,
    stands_for: Reals,
    score: Reals,
) -> None:
    """Fold each leaf into its stem, leaving ``degree`` above 0 only in the core."""
    for first in range(degree.size):
        leaf = first
        while degree[leaf] == 1:
            for stem in indices[indptr[leaf] : indptr[leaf + 1]]:
                if degree[stem] > 0:
                    break
            beyond = component_size[stem] - stands_for[leaf] - stands_for[stem]
            score[stem] += 2 * stands_for[leaf] * beyond
            stands_for[stem] += stands_for[leaf]
            degree[leaf] = 0
            degree[stem] -= 1
            leaf = stem


@njit(cache=True)
def _neighbours_together(indptr: Ids, indices: Ids, roots: np.ndarray, placed: np.ndarray) -> Ids:
    """Breadth-first order, in which consecutive nodes have much the same distances."""
    order = np.empty(roots.size, np.int32)
    head = tail = 0
    for root in roots:
        if not placed[root]:
            order[tail], placed[root] = root, True
            tail += 1
        while head < tail:
            for neighbour in indices[indptr[order[head]] : indptr[order[head] + 1]]:
                if not placed[neighbour]:
                    order[tail], placed[neighbour] = neighbour, True
                    tail += 1
            head += 1
    return order[:tail]
