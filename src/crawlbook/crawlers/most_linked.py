"""MOD: query the open node of the highest observed degree; of equals, the one that changed last."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from crawlbook.crawlers.rings import Rings, highest, leave, move, new_rings
from crawlbook.crawlers.rule import Room, Rule, all_closed, gather, step
from crawlbook.graphs.graph import Ids

__all__ = ["MOD"]


class State(NamedTuple):
    queue: Rings
    degree: NDArray[np.uint32]
    closed: NDArray[np.bool_]
    gathered: NDArray[np.uint32]
    directed: bool


def new_state(room: Room) -> State:
    degree, gathered = np.zeros((2, room.nodes), np.uint32)
    return State(new_rings(room.nodes), degree, np.zeros(room.nodes, bool), gathered, room.directed)


@step
def highest_degree(state: State, _rng: Generator) -> int:
    return highest(state.queue)


@step
def count_links(state: State, node: int, neighbours: Ids, rng: Generator) -> None:
    queue, degree, closed, gathered, directed = state
    closed[node] = True
    leave(queue, node)
    if all_closed(neighbours, degree[node], directed):
        return
    for neighbour in gathered[: gather(closed, gathered, neighbours, rng)]:
        degree[neighbour] += 1
        move(queue, neighbour, degree[neighbour])


MOD = Rule(new_state, highest_degree, count_links)
