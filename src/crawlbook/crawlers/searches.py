"""BFS and DFS: the open nodes wait in a queue, or on a stack."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from crawlbook.crawlers.rule import NONE, Room, Rule, fields, shuffle, step
from crawlbook.graphs.graph import Ids

__all__ = ["BFS", "DFS"]


class Queue(NamedTuple):
    nodes: Ids
    seen: NDArray[np.bool_]
    at: Any


def new_queue(room: Room) -> Queue:
    return Queue(np.empty(room.nodes, np.int32), np.zeros(room.nodes, bool), fields(head=0, tail=0))


@step
def oldest(queue: Queue, _rng: Generator) -> int:
    if queue.at.head == queue.at.tail:
        return NONE
    queue.at.head += 1
    return queue.nodes[queue.at.head - 1]


@step
def enqueue(queue: Queue, node: int, neighbours: Ids, rng: Generator) -> None:
    nodes, seen, at = queue
    seen[node] = True
    tail = at.tail
    for neighbour in neighbours:
        nodes[tail] = neighbour  # stays only if the tail moves on; no branch to mispredict
        tail += not seen[neighbour]
        seen[neighbour] = True
    shuffle(nodes[at.tail : tail], rng)
    at.tail = tail


class Stack(NamedTuple):
    nodes: Ids
    closed: NDArray[np.bool_]
    at: Any


def new_stack(room: Room) -> Stack:
    return Stack(np.empty(room.links, np.int32), np.zeros(room.nodes, bool), fields(top=0))


@step
def newest(stack: Stack, _rng: Generator) -> int:
    nodes, closed, at = stack
    while at.top > 0:
        at.top -= 1
        if not closed[nodes[at.top]]:
            return nodes[at.top]
    return NONE


@step
def push(stack: Stack, node: int, neighbours: Ids, rng: Generator) -> None:
    nodes, closed, at = stack
    closed[node] = True
    top = at.top
    for neighbour in neighbours:  # open ones go on again, as in a recursive search
        nodes[top] = neighbour
        top += not closed[neighbour]
    shuffle(nodes[at.top : top], rng)
    at.top = top


BFS = Rule(new_queue, oldest, enqueue)
DFS = Rule(new_stack, newest, push)
