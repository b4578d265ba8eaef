"""The open nodes, kept so that one can be drawn at random."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from crawlbook.crawlers.rule import NONE, Room, below, fields, step, unsigned

__all__ = ["Frontier", "close_and_reveal", "new_frontier", "random_open"]

_UNSEEN = 2**32 - 1


class Frontier(NamedTuple):
    nodes: NDArray[np.uint32]  # the first `count.open` of them are open, in no particular order
    slot: NDArray[np.uint32]  # where in `nodes` an open node stands, or a closed one last stood
    count: Any


def new_frontier(room: Room) -> Frontier:
    slot = np.full(room.nodes, _UNSEEN, np.uint32)
    return Frontier(np.empty(room.nodes, np.uint32), slot, fields(open=unsigned(0), closed=0))


@step
def random_open(frontier: Frontier, rng: Generator) -> int:
    if frontier.count.open == 0:
        return NONE
    return frontier.nodes[below(frontier.count.open, rng)]


@step
def close_and_reveal(
    frontier: Frontier, node: int, neighbours: np.ndarray, _rng: Generator
) -> None:
    nodes, slot, count = frontier
    if slot[node] == _UNSEEN:  # the start
        slot[node] = 0
    else:
        count.open -= 1
        filler = nodes[count.open]
        nodes[slot[node]], slot[filler] = filler, slot[node]
    count.closed += 1
    if count.closed + count.open == slot.size:  # no reply can bring anything new
        return
    for neighbour in neighbours:
        if slot[neighbour] == _UNSEEN:
            nodes[count.open], slot[neighbour] = neighbour, count.open
            count.open += 1
