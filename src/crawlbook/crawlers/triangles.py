"""The triangles around each open node, counted as the sample grows.

All known neighbours of an open node are closed. So closing v adds, to each open neighbour u,
one triangle for every closed node that both v and u are linked to.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawlbook.crawlers.rule import Room, fields, step

__all__ = ["Triangles", "add_link", "mark", "new_triangles"]


class Triangles(NamedTuple):
    around: NDArray[np.int64]
    lists: NDArray[np.uint32]  # each open node's closed neighbours; a full list moves and doubles
    begin: NDArray[np.int64]
    marked: NDArray[np.uint8]
    at: Any


def new_triangles(room: Room) -> Triangles:
    return Triangles(
        around=np.zeros(room.nodes, np.int64),
        lists=np.empty(4 * room.links, np.uint32),
        begin=np.zeros(room.nodes, np.int64),
        marked=np.zeros(room.nodes, np.uint8),
        at=fields(end=0),
    )


@step
def mark(triangles: Triangles, neighbours: np.ndarray, marked: bool) -> None:
    """Mark a node's neighbours before its links are added, and unmark them afterwards."""
    for neighbour in neighbours:
        triangles.marked[neighbour] = marked


@step
def add_link(triangles: Triangles, node: int, neighbour: int, known: int) -> None:
    """Link ``node`` to an open ``neighbour`` that had ``known`` links."""
    around, lists, begin, marked, at = triangles
    earlier = lists[begin[neighbour] : begin[neighbour] + known]
    shared = 0
    for place in range(known):
        shared += int(marked[earlier[place]])
    around[neighbour] += shared
    if known == 0 or (known >= 4 and known & (known - 1) == 0):  # full at 4, 8, 16...
        begin[neighbour] = at.end
        at.end += max(4, 2 * known)
        for offset in range(known):
            lists[begin[neighbour] + offset] = earlier[offset]
    lists[begin[neighbour] + known] = node
