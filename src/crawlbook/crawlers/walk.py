"""RW: walk at random, crossing closed nodes for free, and query the first open node met.

On a directed graph a walk can be trapped. So at a dead end, or after `PATIENCE` steps without
a find, it jumps to a random open node.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from crawlbook.crawlers.frontier import Frontier, close_and_reveal, new_frontier, random_open
from crawlbook.crawlers.rule import NONE, NOT_YET, Room, Rule, below, fields, step
from crawlbook.graphs.graph import Ids

__all__ = ["PATIENCE", "RW"]

PATIENCE = 1000
_NOT_CLOSED = -1


class Walk(NamedTuple):
    frontier: Frontier
    links: Ids  # the replies so far, one after another
    replies: Ids  # per node: where its reply begins in `links`, and its length
    at: Any


def new_walk(room: Room) -> Walk:
    replies = np.full((room.nodes, 2), _NOT_CLOSED, np.int32)
    at = fields(node=NONE, end=0, steps=0, directed=room.directed)
    return Walk(new_frontier(room), np.empty(room.links, np.int32), replies, at)


@step
def walk_on(walk: Walk, rng: Generator) -> int:
    frontier, links, replies, at = walk
    if frontier.count.open == 0:
        return NONE
    node = at.node
    for _ in range(PATIENCE):
        begin, degree = replies[node, 0], replies[node, 1]
        if degree == _NOT_CLOSED:
            return node
        if degree == 0:
            break
        node = links[begin + below(degree, rng)]
        at.steps += 1
    at.node = node
    return random_open(frontier, rng) if at.directed else NOT_YET


@step
def remember(walk: Walk, node: int, neighbours: Ids, rng: Generator) -> None:
    frontier, links, replies, at = walk
    close_and_reveal(frontier, node, neighbours, rng)
    at.node = node
    replies[node, 0], replies[node, 1] = at.end, neighbours.size
    for neighbour in neighbours:
        links[at.end] = neighbour
        at.end += 1


RW = Rule(new_walk, walk_on, remember)
