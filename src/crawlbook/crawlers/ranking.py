"""The open nodes sorted by observed degree, in one ring that DE can walk along.

Among equal degrees, the node that changed last is the highest. A degree only ever grows by one, so
a ring that knows where each degree ends stays sorted in constant time. Unlike `Rings`, it has no
empty levels to cross between a hub and the other nodes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawlbook.crawlers.rule import Room, step

__all__ = ["Ranking", "degree_of", "just_above", "just_below", "leave", "new_ranking", "promote"]

_CLASP = 0
# One record, and not three arrays, so that one fetch from memory brings it all.
_PLACE = np.dtype((np.record, [(name, np.uint32) for name in ("degree", "below", "above")]))


class Ranking(NamedTuple):
    """Node v has the place v + 1. So NONE is the clasp, above the highest and below the lowest."""

    places: np.ndarray
    highest_of: NDArray[np.uint32]  # by degree: a place, or the clasp


def new_ranking(room: Room) -> Ranking:
    return Ranking(np.zeros(room.nodes + 1, _PLACE), np.zeros(room.nodes + 1, np.uint32))


@step
def degree_of(ranking: Ranking, node: int) -> int:
    """The observed degree; 0 for an unseen node, and for NONE."""
    return ranking.places[node + 1].degree


@step
def just_above(ranking: Ranking, node: int) -> int:
    return int(ranking.places[node + 1].above) - 1


@step
def just_below(ranking: Ranking, node: int) -> int:
    return int(ranking.places[node + 1].below) - 1


@step
def leave(ranking: Ranking, node: int) -> None:
    places, highest_of = ranking
    own = places[node + 1]
    degree, below, above = own.degree, own.below, own.above
    if degree > 0:
        places[below].above, places[above].below = above, below
        if highest_of[degree] == node + 1:
            highest_of[degree] = below if places[below].degree == degree else _CLASP


@step
def promote(ranking: Ranking, node: int) -> None:
    """Add one to a node's observed degree, and make it the highest of that degree."""
    places, highest_of = ranking
    own = places[node + 1]
    below = highest_of[own.degree + 1]
    if below == _CLASP:
        below = highest_of[own.degree]
    if below == node + 1:
        below = own.below
    leave(ranking, node)
    above, degree = places[below].above, own.degree + 1
    own.degree, own.below, own.above = degree, below, above
    places[below].above = places[above].below = highest_of[degree] = node + 1
