"""BFS, RC and DFS: the open nodes wait in a queue, in no order, or on a stack."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from crawlbook.crawlers.rule import NONE, Room, Rule, below, fields, gather, shuffle, step, unsigned
from crawlbook.graphs.graph import Ids

__all__ = ["BFS", "DFS", "RC"]


class Queue(NamedTuple):
    nodes: NDArray[np.uint32]
    seen: NDArray[np.bool_]
    at: Any


def new_queue(room: Room) -> Queue:
    # Counters of one type would be fetched together, and the head would wait for the tail.
    at = fields(head=unsigned(0), tail=0, seen=1)
    return Queue(np.empty(room.nodes, np.uint32), np.zeros(room.nodes, bool), at)


@step
def oldest(queue: Queue, _rng: Generator) -> int:
    if queue.at.head == queue.at.tail:
        return NONE
    node = queue.nodes[queue.at.head]
    queue.at.head += 1
    return node


@step
def any_one(queue: Queue, rng: Generator) -> int:
    """The drawn node leaves at once, which spares RC the slots of a `Frontier`."""
    nodes, _, at = queue
    if at.tail == 0:
        return NONE
    place = below(at.tail, rng)
    at.tail -= 1
    node, nodes[place] = nodes[place], nodes[at.tail]
    return node


@step
def append(queue: Queue, node: int, neighbours: Ids, _rng: Generator) -> None:
    nodes, seen, at = queue
    if at.seen == seen.size:  # no reply can bring anything new
        return
    seen[node], tail = True, unsigned(at.tail)
    for neighbour in neighbours:
        if not seen[neighbour]:
            seen[neighbour] = True
            nodes[tail] = neighbour
            tail = unsigned(tail + 1)
    at.seen += tail - at.tail
    at.tail = tail


@step
def enqueue(queue: Queue, node: int, neighbours: Ids, rng: Generator) -> None:
    first = queue.at.tail
    append(queue, node, neighbours, rng)
    shuffle(queue.nodes[first : queue.at.tail], rng)


@step
def forget_from(queue: Queue, place: int) -> None:
    """Cut the queue short, as if the nodes from ``place`` on had never been seen."""
    for node in queue.nodes[place : queue.at.tail]:
        queue.seen[node] = False
    queue.at.seen -= queue.at.tail - place
    queue.at.tail = place


class Stack(NamedTuple):
    nodes: NDArray[np.uint32]
    closed: NDArray[np.bool_]
    at: Any


def new_stack(room: Room) -> Stack:
    return Stack(
        np.empty(room.links, np.uint32), np.zeros(room.nodes, bool), fields(top=unsigned(0))
    )


@step
def newest(stack: Stack, _rng: Generator) -> int:
    nodes, closed, at = stack
    top = at.top
    while top > 0:
        top = unsigned(top - 1)
        if not closed[nodes[top]]:
            at.top = top
            return nodes[top]
    return NONE


@step
def push(stack: Stack, node: int, neighbours: Ids, rng: Generator) -> None:
    nodes, closed, at = stack
    closed[node] = True
    # Open nodes go on again, as in a recursive search.
    count = gather(closed, nodes[at.top :], neighbours, rng)
    if count:  # the processor can guess this, and so pop the next leaf without waiting
        at.top += count


RC = Rule(new_queue, any_one, append)
BFS = Rule(new_queue, oldest, enqueue)
DFS = Rule(new_stack, newest, push)
