"""What a built-in crawler is: a state, and two steps over it.

The steps are plain Python functions that Numba can also compile. So one text serves both the
compiled loop over a graph in memory and the Python loop over a live site.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.random import Generator

from crawlbook.graphs.graph import Ids

__all__ = [
    "GOALS",
    "NONE",
    "NOT_YET",
    "Room",
    "Rule",
    "all_closed",
    "below",
    "deal",
    "fields",
    "gather",
    "shuffle",
    "sift",
    "step",
    "unsigned",
]

Function = TypeVar("Function", bound=Callable[..., Any])

GOALS = ("nodes", "degree", "coreness", "betweenness", "eccentricity")
NONE = -1  # no node; from `choose`, nothing is left to query
NOT_YET = -2  # from `choose`: still looking, ask again

unsigned: Any = np.uint32  # as an index, it spares compiled code the check for a negative one


class Room(NamedTuple):
    """The most nodes and list entries that a state must hold, the kind of graph, and the goal."""

    nodes: int
    links: int
    directed: bool
    goal: str = "nodes"
    symmetric: bool = False  # no reply leaves out a mutual link, as that of a live site might


class Rule(NamedTuple):
    """A crawling strategy.

    A state is a named tuple of arrays, counters and other states. No array's layout may depend
    on its length, since a live crawl makes room by copying each into a longer one. Neighbours
    arrive in label order: a rule to which their order matters must shuffle them.
    """

    new_state: Callable[[Room], Any]
    choose: Callable[[Any, Generator], int]
    take_in: Callable[[Any, int, Ids, Generator], None]


def step(function: Function) -> Function:
    """Let compiled code call ``function``, which may not allocate."""
    # Without Numba's runtime there is no reference counting, which would dwarf the work.
    return register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)


def fields(**initial: float) -> Any:
    """Named numbers that compiled code can change in place."""
    layout = _layout(*zip(initial, map(type, initial.values()), strict=True))
    return np.array([tuple(initial.values())], layout)[0]


@cache
def _layout(*named_types: tuple[str, type]) -> np.dtype:
    return np.dtype((np.record, list(named_types)))


@step
def below(limit: int, rng: Generator) -> int:
    """A uniform integer from 0 to ``limit - 1``; much faster than ``rng.integers``."""
    return unsigned(rng.random() * limit)


@step
def deal(nodes: np.ndarray, rng: Generator, hand: Callable[[Any, int], None], to: Any) -> None:
    """Fisher and Yates's shuffle, in place, which settles the last node first.

    Each node is handed on as it settles, since the processor can work while it waits for a draw.
    """
    if nodes.size > 1:
        other = below(nodes.size, rng)
        for last in range(nodes.size - 1, 1, -1):
            following = below(last, rng)  # drawn a turn early, so that no swap waits for its draw
            node, nodes[other] = nodes[other], nodes[last]
            nodes[last], other = node, following
            hand(to, node)
        nodes[1], nodes[other] = nodes[other], nodes[1]
        hand(to, nodes[1])
    if nodes.size:
        hand(to, nodes[0])


@step
def shuffle(nodes: np.ndarray, rng: Generator) -> None:
    deal(nodes, rng, _keep, 0)


@step
def _keep(_to: Any, _node: int) -> None:
    pass


@step
def all_closed(neighbours: Ids, observed_degree: int, symmetric: bool) -> bool:
    """Whether a reply need not be read, because every node in it has already named its sender."""
    return observed_degree == neighbours.size and symmetric


@step
def sift(closed: np.ndarray, gathered: np.ndarray, neighbours: Ids) -> int:
    """Copy the neighbours that are not closed into ``gathered``, and count them."""
    count = 0
    for place in range(neighbours.size):
        neighbour = neighbours[place]
        gathered[unsigned(count)] = neighbour
        count += not closed[neighbour]
    return count


@step
def gather(closed: np.ndarray, gathered: np.ndarray, neighbours: Ids, rng: Generator) -> int:
    """Shuffle the neighbours that are not closed into ``gathered``, and count them."""
    count = sift(closed, gathered, neighbours)
    shuffle(gathered[:count], rng)
    return count
