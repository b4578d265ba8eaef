"""A priority queue of nodes, for priorities that are small whole numbers, or *levels*.

The nodes of each level form a ring. Moving a node to another ring takes the same few writes
wherever it stands, so the processor has no branch to mispredict.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawlbook.crawlers.rule import NONE, fields, step, unsigned

__all__ = ["Rings", "highest", "leave", "move", "new_rings"]

_BEFORE, _AFTER = 0, 1


class Rings(NamedTuple):
    """Place 4k is the clasp of the ring of level k, and place 4v + 2 is node v."""

    beside: NDArray[np.uint32]  # at a place, the one before it; next to that, the one after it
    now: Any


def new_rings(size: int) -> Rings:
    """Empty rings, for nodes and levels below ``size``. Level 0 is never served."""
    # Each place starts as a ring by itself: 0, 0, 2, 2... They are written in pairs, for speed.
    in_both_halves = 2**32 + 1
    pairs = np.arange(0, 4 * size * in_both_halves, 2 * in_both_halves, dtype=np.uint64)
    return Rings(pairs.view(np.uint32), fields(top=unsigned(0)))


@step
def highest(rings: Rings) -> int:
    """The node of the highest level; of equals, the one that stands first."""
    beside, now = rings
    while now.top > 0 and _is_clasp(beside[4 * now.top + _BEFORE]):
        now.top -= 1
    return beside[4 * now.top + _BEFORE] // 4 if now.top else NONE


@step
def leave(rings: Rings, node: int) -> None:
    """Take a node out for good."""
    beside, place = rings.beside, 4 * node + 2
    before, after = beside[place + _BEFORE], beside[place + _AFTER]
    beside[before + _AFTER], beside[after + _BEFORE] = after, before


@step
def move(rings: Rings, node: int, level: int, behind: int = NONE) -> None:
    """Put a node in a level: first, or just ``behind`` another node if that is not negative."""
    beside, place = rings.beside, 4 * node + 2
    leave(rings, node)
    after = unsigned(4 * level if behind < 0 else 4 * behind + 2)
    before = beside[after + _BEFORE]
    beside[place + _BEFORE], beside[place + _AFTER] = before, after
    beside[before + _AFTER] = beside[after + _BEFORE] = place
    if level > rings.now.top:
        rings.now.top = level


@step
def _is_clasp(place: int) -> bool:
    return place % 4 == 0
