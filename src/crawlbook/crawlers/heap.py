"""A priority queue of nodes whose priorities change."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from crawlbook.crawlers.rule import NONE, Room, below, fields, step, unsigned

__all__ = ["Heap", "discard", "holds", "lot", "new_heap", "put", "rescore", "top"]


class Heap(NamedTuple):
    """A binary heap: ``nodes[1]`` has the highest score and, of equals, the lowest rank."""

    nodes: NDArray[np.uint32]
    scores: NDArray[np.float64]
    ranks: NDArray[np.int64]
    slot: NDArray[np.uint32]  # per node: where it stands in the three arrays above, or 0
    count: Any


def new_heap(room: Room) -> Heap:
    return Heap(
        nodes=np.empty(room.nodes + 1, np.uint32),
        scores=np.empty(room.nodes + 1, np.float64),
        ranks=np.empty(room.nodes + 1, np.int64),
        slot=np.zeros(room.nodes, np.uint32),
        count=fields(held=unsigned(0)),
    )


@step
def holds(heap: Heap, node: int) -> bool:
    return heap.slot[node] != 0


@step
def top(heap: Heap) -> int:
    return heap.nodes[1] if heap.count.held else NONE


@step
def lot(rng: Generator) -> int:
    """A rank that settles ties at random."""
    return below(1 << 30, rng)


@step
def rescore(heap: Heap, node: int, score: float) -> None:
    _settle(heap, heap.slot[node], node, score, heap.ranks[heap.slot[node]])


@step
def put(heap: Heap, node: int, score: float, rank: int) -> None:
    """Add a node, or give it a new priority."""
    if not holds(heap, node):
        heap.count.held += 1
        heap.slot[node] = heap.count.held
    _settle(heap, heap.slot[node], node, score, rank)


@step
def discard(heap: Heap, node: int) -> None:
    if holds(heap, node):
        last = heap.count.held
        heap.count.held -= 1
        if heap.slot[node] != last:
            _settle(heap, heap.slot[node], heap.nodes[last], heap.scores[last], heap.ranks[last])
        heap.slot[node] = 0


@step
def _beats(heap: Heap, slot: int, score: float, rank: int) -> bool:
    # Both halves are always evaluated, which is quicker than a branch that is hard to predict.
    return (heap.scores[slot] > score) | ((heap.scores[slot] == score) & (heap.ranks[slot] < rank))


@step
def _write(heap: Heap, slot: int, node: int, score: float, rank: int) -> None:
    heap.nodes[slot], heap.scores[slot], heap.ranks[slot] = node, score, rank
    heap.slot[node] = slot


@step
def _settle(heap: Heap, hole: int, node: int, score: float, rank: int) -> None:
    """Move a hole up or down until the node fits in it."""
    nodes, scores, ranks, _, count = heap
    origin = hole
    while hole > 1:
        parent = unsigned(hole // 2)
        if _beats(heap, parent, score, rank):
            break
        _write(heap, hole, nodes[parent], scores[parent], ranks[parent])
        hole = parent
    while hole >= origin and 2 * hole <= count.held:
        left, right = unsigned(2 * hole), unsigned(min(2 * hole + 1, count.held))
        child = unsigned(left + _beats(heap, right, scores[left], ranks[left]))
        if not _beats(heap, child, score, rank):
            break
        _write(heap, hole, nodes[child], scores[child], ranks[child])
        hole = child
    _write(heap, hole, node, score, rank)
