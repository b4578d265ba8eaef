"""The triangles around each open node, counted as the sample grows.

All known neighbours of an open node are closed. So closing v adds, to each open neighbour u,
one triangle for every closed node that both v and u are linked to.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawlbook.crawlers.rule import Room, fields, step

__all__ = ["Triangles", "add_link", "mark", "new_triangles", "unmark"]

_SEARCH = 32  # a binary search takes about as long as reading so many entries


class Triangles(NamedTuple):
    around: NDArray[np.int64]
    lists: NDArray[np.uint32]  # each open node's closed neighbours; a full list moves and doubles
    begin: NDArray[np.uint32]
    marked: NDArray[np.uint8]
    turn: NDArray[np.uint32]  # when a node was closed, which is the order of every list
    at: Any


def new_triangles(room: Room) -> Triangles:
    return Triangles(
        around=np.zeros(room.nodes, np.int64),
        lists=np.empty(4 * room.links, np.uint32),
        begin=np.zeros(room.nodes, np.uint32),
        marked=np.zeros(room.nodes, np.uint8),
        turn=np.zeros(room.nodes, np.uint32),
        at=fields(end=0, turn=0),
    )


@step
def mark(triangles: Triangles, node: int, contacts: np.ndarray) -> None:
    """Begin to close a node. Its ``contacts`` must include all its closed neighbours."""
    triangles.at.turn += 1
    triangles.turn[node] = triangles.at.turn
    for contact in contacts:
        triangles.marked[contact] = True


@step
def unmark(triangles: Triangles, contacts: np.ndarray) -> None:
    for contact in contacts:
        triangles.marked[contact] = False


@step
def add_link(
    triangles: Triangles, node: int, contacts: np.ndarray, neighbour: int, known: int
) -> None:
    """Link ``node``, just marked, to an open ``neighbour`` that had ``known`` links."""
    around, lists, begin, marked, turn, at = triangles
    first, shared = begin[neighbour], 0
    # Were its list always read, a hub that stays open would cost the square of its degree.
    if known > _SEARCH * (contacts.size + 1):
        for contact in contacts:
            shared += _holds(lists[first : first + known], contact, turn)
    else:
        for place in range(known):
            shared += int(marked[lists[first + place]])
    around[neighbour] += shared
    if known == 0 or (known >= 4 and known & (known - 1) == 0):  # full at 4, 8, 16...
        begin[neighbour] = at.end
        at.end += max(4, 2 * known)
        for offset in range(known):
            lists[begin[neighbour] + offset] = lists[first + offset]
    lists[begin[neighbour] + known] = node


@step
def _holds(nodes: np.ndarray, node: int, turn: np.ndarray) -> int:
    """1 if the node is among ``nodes``, which are sorted by turn; otherwise 0."""
    low, high = 0, nodes.size - 1
    while low < high:
        middle = (low + high) // 2
        if turn[nodes[middle]] < turn[node]:
            low = middle + 1
        else:
            high = middle
    return int(nodes[low] == node)
