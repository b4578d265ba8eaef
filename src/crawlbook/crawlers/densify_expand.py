"""DE as the study ran it, which is not quite as its authors published it.

The open nodes are ranked by observed degree, and the top fifth are the candidates. A step either
*expands*, to a random node that is no candidate, or *densifies*, to the candidate with the
highest degree x (1 - clustering). Two running scores decide which.

Of candidates with equal scores, the study's code takes the one ranked lowest. That matters more
than it seems, since every node inside a clique scores 0. DE-HIGH takes the one ranked highest.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from crawlbook.crawlers.frontier import Frontier, close_and_reveal, new_frontier, random_open
from crawlbook.crawlers.heap import Heap, discard, holds, new_heap, put, top
from crawlbook.crawlers.ranking import (
    Ranking,
    degree_of,
    just_above,
    just_below,
    leave,
    new_ranking,
    promote,
)
from crawlbook.crawlers.rule import NONE, Room, Rule, all_closed, fields, gather, step
from crawlbook.crawlers.triangles import Triangles, add_link, mark, new_triangles, unmark
from crawlbook.graphs.graph import Ids

__all__ = ["DE", "DE_HIGH"]


class State(NamedTuple):
    frontier: Frontier
    ranking: Ranking
    triangles: Triangles
    candidates: Heap  # the ranking from `now.cut` onwards
    changed_at: NDArray[np.uint32]
    gathered: NDArray[np.uint32]
    closed: NDArray[np.bool_]
    now: Any


def new_state(room: Room, tie_order: int = 1) -> State:
    settings = {"tie_order": tie_order, "symmetric": room.symmetric}
    now = fields(densify=0.0, expand=0.0, cut=NONE, edges=0, max_degree=0, **settings)
    parts = new_frontier(room), new_ranking(room), new_triangles(room), new_heap(room)
    changed_at, gathered = np.zeros((2, room.nodes), np.uint32)
    return State(*parts, changed_at, gathered, np.zeros(room.nodes, bool), now)


@step
def choose(state: State, rng: Generator) -> int:
    n_open = int(state.frontier.count.open)
    if n_open <= 1:
        return just_below(state.ranking, NONE)
    _move_cut(state, n_open - 4 * n_open // 5)
    if state.now.densify > state.now.expand:
        return top(state.candidates)
    while True:
        node = random_open(state.frontier, rng)
        if not holds(state.candidates, node):
            return node


@step
def take_in(state: State, node: int, neighbours: Ids, rng: Generator) -> None:
    frontier, ranking, triangles, candidates, changed_at, gathered, closed, now = state
    observed = degree_of(ranking, node)
    contacts = neighbours[:0] if all_closed(neighbours, observed, now.symmetric) else neighbours
    gaining = gathered[: gather(closed, gathered, contacts, rng)]
    _update_scores(state, observed, gaining.size)
    _step_off_cut(state, node)
    discard(candidates, node)
    leave(ranking, node)
    closed[node] = True
    close_and_reveal(frontier, node, gaining, rng)
    mark(triangles, node, contacts)
    for place, neighbour in enumerate(gaining):
        add_link(triangles, node, contacts, neighbour, degree_of(ranking, neighbour))
        _step_off_cut(state, neighbour)
        promote(ranking, neighbour)
        changed_at[neighbour] = now.edges + place
        if now.cut != NONE and degree_of(ranking, neighbour) >= degree_of(ranking, now.cut):
            _nominate(state, neighbour)
        else:
            discard(candidates, neighbour)
    unmark(triangles, contacts)
    now.edges += gaining.size
    best = just_below(ranking, NONE)
    now.max_degree = max(now.max_degree, neighbours.size, degree_of(ranking, best))


@step
def _update_scores(state: State, observed: int, unknown: int) -> None:
    now = state.now
    if unknown == 0:
        now.densify, now.expand = 0.0, 1.0
        return
    seen = state.frontier.count.closed + state.frontier.count.open
    max_over_mean = now.max_degree / (2 * now.edges / seen) if now.edges else 0.0
    now.densify = max_over_mean + now.densify / 2
    now.expand = observed / unknown + now.expand / 2


@step
def _nominate(state: State, node: int) -> None:
    degree = np.int64(degree_of(state.ranking, node))
    # One division, so that scores which are equal on paper are equal here.
    open_pairs = degree * (degree - 1) - 2 * state.triangles.around[node]
    score = open_pairs / (degree - 1) if degree > 1 else 1.0
    place_in_ranking = (degree << 32) + state.changed_at[node]
    put(state.candidates, node, score, state.now.tie_order * place_in_ranking)


@step
def _step_off_cut(state: State, node: int) -> None:
    if state.now.cut == node:
        state.now.cut = just_above(state.ranking, node)


@step
def _move_cut(state: State, wanted: int) -> None:
    ranking, candidates, now = state.ranking, state.candidates, state.now
    while candidates.count.held > wanted:
        discard(candidates, now.cut)
        now.cut = just_above(ranking, now.cut)
    while candidates.count.held < wanted:
        now.cut = just_below(ranking, now.cut)
        _nominate(state, now.cut)


DE = Rule(new_state, choose, take_in)
DE_HIGH = Rule(partial(new_state, tie_order=-1), choose, take_in)
