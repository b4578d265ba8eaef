"""RW: walk at random, crossing closed nodes for free, and query the first open node met.

On a directed graph a walk can be trapped. So at a dead end, or after `PATIENCE` steps without
a find, it jumps to a random open node. On an undirected graph the only dead ends are
private nodes, from which it steps back.

MHRW is the Metropolis-Hastings walk, which in the long run visits all nodes equally often. It must
query a neighbour to learn whether to move there. Hubs repel it, so it jumps on any kind of graph.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from crawlbook.crawlers.frontier import Frontier, close_and_reveal, new_frontier, random_open
from crawlbook.crawlers.rule import NONE, NOT_YET, Room, Rule, below, fields, step
from crawlbook.graphs.graph import Ids

__all__ = [
    "MHRW",
    "PATIENCE",
    "RW",
    "Walk",
    "link_type",
    "new_walk",
    "remember",
    "stride",
    "walk_on",
]

PATIENCE = 1000
_NOT_CLOSED = -1


class Walk(NamedTuple):
    frontier: Frontier
    links: NDArray[np.uint16 | np.uint32]  # the replies so far, one after another
    replies: Ids  # per node: where its reply begins in `links`, and its length
    at: Any


def new_walk(room: Room) -> Walk:
    replies = np.full((room.nodes, 2), _NOT_CLOSED, np.int32)
    at = fields(node=NONE, before=NONE, end=0, steps=0, directed=room.directed)
    return Walk(new_frontier(room), np.empty(room.links, link_type(room.nodes)), replies, at)


def link_type(n_nodes: int) -> Any:
    """Each step waits for one random link, so the less memory they take, the faster the walk."""
    return np.uint16 if n_nodes <= 2**16 else np.uint32


@step
def stride(links: np.ndarray, begin: int, degree: int, rng: Generator) -> int:
    """Follow a random one of a node's links."""
    return links[begin + below(degree, rng)]


@step
def walk_on(walk: Walk, rng: Generator) -> int:
    frontier, links, replies, at = walk
    if frontier.count.open == 0:
        return NONE
    node, before = at.node, at.before
    for _ in range(PATIENCE):
        begin, degree = replies[node, 0], replies[node, 1]
        if degree == _NOT_CLOSED:
            at.before = before
            return node
        if degree > 0:
            before, node = node, stride(links, begin, degree, rng)
        elif at.directed:
            break
        else:
            node = before
        at.steps += 1
    at.node, at.before = node, before
    return random_open(frontier, rng) if at.directed else NOT_YET


@step
def remember(walk: Walk, node: int, neighbours: Ids, rng: Generator) -> None:
    frontier, links, replies, at = walk
    close_and_reveal(frontier, node, neighbours, rng)
    at.node = node
    replies[node, 0], replies[node, 1] = at.end, neighbours.size
    copy = links[at.end :]
    for place in range(neighbours.size):
        copy[place] = neighbours[place]
    at.end += neighbours.size


@step
def propose(walk: Walk, rng: Generator) -> int:
    frontier, links, replies, at = walk
    if frontier.count.open == 0:
        return NONE
    node, proposal = at.before, at.node
    if node == NONE:  # at the start, or after a jump
        node = proposal
    for _ in range(PATIENCE):
        degree = replies[proposal, 1]
        if degree == _NOT_CLOSED:
            at.before = node
            return proposal
        if degree > 0 and rng.random() * degree < replies[node, 1]:
            node = proposal
        if replies[node, 1] == 0:
            break
        proposal = stride(links, replies[node, 0], replies[node, 1], rng)
    at.before = NONE
    return random_open(frontier, rng)


RW = Rule(new_walk, walk_on, remember)
MHRW = Rule(new_walk, propose, remember)
