"""Snowball and forest fire: BFS that queues only some of each reply.

A skipped node can be queued by a later reply. When the queue runs dry, a random one is next.
"""

from functools import partial
from typing import Any, NamedTuple

from numpy.random import Generator

from crawlbook.crawlers.frontier import Frontier, close_and_reveal, new_frontier, random_open
from crawlbook.crawlers.rule import NONE, Room, Rule, fields, step
from crawlbook.crawlers.searches import Queue, enqueue, forget_from, new_queue, oldest
from crawlbook.graphs.graph import Ids

__all__ = ["FOREST_FIRE", "SNOWBALL"]

BURN = 0.7  # the chance that a fire spreads to one more neighbour


class Fire(NamedTuple):
    frontier: Frontier
    queue: Queue
    kind: Any


def new_fire(room: Room, snowball: bool = False) -> Fire:
    return Fire(new_frontier(room), new_queue(room), fields(snowball=snowball))


@step
def next_alight(fire: Fire, rng: Generator) -> int:
    node = oldest(fire.queue, rng)
    return random_open(fire.frontier, rng) if node == NONE else node


@step
def spread(fire: Fire, node: int, neighbours: Ids, rng: Generator) -> None:
    frontier, queue, kind = fire
    close_and_reveal(frontier, node, neighbours, rng)
    kept = queue.at.tail
    enqueue(queue, node, neighbours, rng)
    if kind.snowball:
        kept = (kept + queue.at.tail + 1) // 2
    else:
        while kept < queue.at.tail and rng.random() < BURN:
            kept += 1
    forget_from(queue, kept)


FOREST_FIRE = Rule(new_fire, next_alight, spread)
SNOWBALL = Rule(partial(new_fire, snowball=True), next_alight, spread)
