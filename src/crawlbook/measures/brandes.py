"""Brandes's two passes (2001), for a batch of sources at once.

Every entry of a search's levels gets a row with one number per source. Outwards, the row counts
shortest paths; on the way back, it is replaced by the credit due to each path that leads there.
Either way a row is the sum of rows on the adjacent level, which the processor adds in bulk.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from crawlbook.graphs.graph import Ids
from crawlbook.measures.sweep import Levels

__all__ = ["Reals", "add_dependencies"]

Reals = NDArray[np.float64]
Lists = tuple[Ids, Ids]

_MOST_PATHS = 2.0**400  # 16 more levels cannot take this past the largest float


class _Adjacent(NamedTuple):
    """The level that rows are being summed from, by node."""

    lanes: NDArray[np.int64]
    entry: Ids
    picked: Ids


@njit(cache=True, nogil=True, error_model="numpy")
def add_dependencies(
    levels: Levels,
    incoming: Lists,
    outgoing: Lists,
    source_weight: Reals,
    target_weight: Reals,
    rows: Reals,
    score: Reals,
) -> None:
    """Add to ``score`` each node's share of the shortest paths from the batch's sources."""
    nodes, lanes, begin = levels
    n, width, deepest = score.size, source_weight.size, begin.size - 2
    adjacent = _Adjacent(np.zeros(n, np.int64), np.empty(n, np.int32), np.empty(n, np.int32))
    total, scale = np.empty(width), np.ones(deepest + 2)

    rows[:width, :width] = np.eye(width)
    for depth in range(1, deepest + 1):
        _mark(levels, depth - 1, adjacent, True)
        for entry in range(begin[depth], begin[depth + 1]):
            _sum_rows(incoming, nodes[entry], lanes[entry], adjacent, rows, total)
            here = lanes[entry]
            for lane in range(width):
                rows[entry, lane] = total[lane] if here >> lane & 1 else 0.0
        _mark(levels, depth - 1, adjacent, False)
        if depth % 16 == 0:  # path counts grow exponentially on a grid, and only ratios matter
            level = rows[begin[depth] : begin[depth + 1], :width]
            while level.max() > _MOST_PATHS:
                level *= 2.0**-16
                scale[depth] *= 2.0**-16

    for depth in range(deepest, 0, -1):
        for entry in range(begin[depth], begin[depth + 1]):
            node, here = nodes[entry], lanes[entry]
            _sum_rows(outgoing, node, here, adjacent, rows, total)
            weight, shrink = target_weight[node], scale[depth + 1]
            for lane in range(width):
                paths, credit = rows[entry, lane], total[lane] * shrink
                rows[entry, lane] = weight / paths + credit if here >> lane & 1 else 0.0
                total[lane] = source_weight[lane] * paths * credit
            score[node] += total.sum()
        if depth < deepest:
            _mark(levels, depth + 1, adjacent, False)
        _mark(levels, depth, adjacent, True)


@njit(cache=True)
def _mark(levels: Levels, depth: int, adjacent: _Adjacent, present: bool) -> None:
    for entry in range(levels.begin[depth], levels.begin[depth + 1]):
        adjacent.lanes[levels.nodes[entry]] = levels.lanes[entry] if present else 0
        adjacent.entry[levels.nodes[entry]] = entry


@njit(cache=True, _nrt=False, forceinline=True)  # type: ignore[call-overload]
def _sum_rows(
    lists: Lists, node: int, lanes: int, adjacent: _Adjacent, rows: Reals, total: Reals
) -> None:
    indptr, indices = lists
    picked, count = adjacent.picked, 0
    for neighbour in indices[indptr[node] : indptr[node + 1]]:
        picked[count] = adjacent.entry[np.uint32(neighbour)]  # kept only if count moves on
        count += adjacent.lanes[np.uint32(neighbour)] & lanes != 0
    for lane in range(total.size):
        total[lane] = 0.0
    for entry in picked[:count]:
        row = rows[entry]
        for lane in range(total.size):
            total[lane] += row[lane]
