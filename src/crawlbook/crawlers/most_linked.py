"""MOD: query the open node of the highest observed degree.

Of equals, it prefers those that a later reply named, and of those the one that was dealt first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from crawlbook.crawlers.rings import Rings, highest, leave, move, new_rings
from crawlbook.crawlers.rule import Room, Rule, all_closed, deal, fields, sift, step, unsigned
from crawlbook.graphs.graph import Ids

__all__ = ["MOD"]


class State(NamedTuple):
    queue: Rings
    degree: NDArray[np.uint32]
    closed: NDArray[np.bool_]
    gathered: NDArray[np.uint32]
    latest: NDArray[np.int64]  # by degree: the last node to reach it, plus its reply's stamp
    now: Any


def new_state(room: Room) -> State:
    degree, gathered = np.zeros((2, room.nodes), np.uint32)
    closed, latest = np.zeros(room.nodes, bool), np.zeros(room.nodes, np.int64)
    now = fields(stamp=0, symmetric=room.symmetric)
    return State(new_rings(room.nodes), degree, closed, gathered, latest, now)


@step
def highest_degree(state: State, _rng: Generator) -> int:
    return highest(state.queue)


@step
def count_links(state: State, node: int, neighbours: Ids, rng: Generator) -> None:
    queue, degree, closed, gathered, _, now = state
    closed[node] = True
    leave(queue, node)
    if not all_closed(neighbours, degree[node], now.symmetric):
        now.stamp += 2**32  # more than any node's number
        deal(gathered[: sift(closed, gathered, neighbours)], rng, _promote, state)


@step
def _promote(state: State, node: int) -> None:
    queue, degree, _, _, latest, now = state
    degree[node] = level = unsigned(degree[node] + 1)
    dealt_before = latest[level] - now.stamp  # negative if that was in an earlier reply
    latest[level] = now.stamp + node
    move(queue, node, level, dealt_before)


MOD = Rule(new_state, highest_degree, count_links)
