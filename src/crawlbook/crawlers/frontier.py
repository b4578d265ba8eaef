"""The open nodes, kept so that one can be drawn at random; and RC, which does just that."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from crawlbook.crawlers.rule import NONE, Room, Rule, below, fields, step
from crawlbook.graphs.graph import Ids

__all__ = ["RC", "Frontier", "close_and_reveal", "new_frontier", "random_open"]

_UNSEEN = -1


class Frontier(NamedTuple):
    nodes: Ids  # the first `count.open` of them are open, in no particular order
    slot: Ids  # where in `nodes` an open node stands; a closed node keeps its last slot
    count: Any


def new_frontier(room: Room) -> Frontier:
    slot = np.full(room.nodes, _UNSEEN, np.int32)
    return Frontier(np.empty(room.nodes, np.int32), slot, fields(open=0))


@step
def random_open(frontier: Frontier, rng: Generator) -> int:
    if frontier.count.open == 0:
        return NONE
    return frontier.nodes[below(frontier.count.open, rng)]


@step
def close_and_reveal(frontier: Frontier, node: int, neighbours: Ids, _rng: Generator) -> None:
    nodes, slot, count = frontier
    if slot[node] == _UNSEEN:  # the start
        slot[node] = 0
    else:
        count.open -= 1
        filler = nodes[count.open]
        nodes[slot[node]], slot[filler] = filler, slot[node]
    for neighbour in neighbours:
        if slot[neighbour] == _UNSEEN:
            nodes[count.open], slot[neighbour] = neighbour, count.open
            count.open += 1


RC = Rule(new_frontier, random_open, close_and_reveal)
