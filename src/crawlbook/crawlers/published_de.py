"""DE as its authors published it: a walk to warm up, then phases.

A phase is one expansion, then densification for as long as the replies bring enough new nodes.
The two kinds of step are those of the study's DE.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from crawlbook.crawlers import densify_expand
from crawlbook.crawlers.densify_expand import State, choose, take_in
from crawlbook.crawlers.rule import Room, Rule, fields, step
from crawlbook.crawlers.walk import Walk, new_walk, remember, walk_on
from crawlbook.graphs.graph import Ids

__all__ = ["DE_PUBLISHED"]

WARM_UP = 30  # queries; the authors take 1.5% of the nodes, whose number a crawler cannot know


class Phases(NamedTuple):
    de: State
    walk: Walk
    now: Any


def new_phases(room: Room) -> Phases:
    now = fields(densify=0.0, expand=0.0, alpha=0.0, inverses=0.0, expanding=True)
    return Phases(densify_expand.new_state(room, tie_order=-1), new_walk(room), now)


@step
def next_in_phase(phases: Phases, rng: Generator) -> int:
    de, walk, now = phases
    if de.frontier.count.closed < WARM_UP:
        return walk_on(walk, rng)
    de.now.densify, de.now.expand = (0.0, 1.0) if now.expanding else (1.0, 0.0)
    return choose(de, rng)


@step
def weigh_reply(phases: Phases, node: int, neighbours: Ids, rng: Generator) -> None:
    de, walk, now = phases
    links_before, open_before = de.now.edges, np.int64(de.frontier.count.open) - 1
    take_in(de, node, neighbours, rng)
    if de.frontier.count.closed <= WARM_UP:
        remember(walk, node, neighbours, rng)
        now.inverses += 1 / max(1, neighbours.size)  # a harmonic mean undoes the walk's bias
        now.alpha = de.now.max_degree * now.inverses / de.frontier.count.closed
        return
    if now.expanding:
        now.densify, now.expand = 0.0, 0.0
    links, new = de.now.edges - links_before, de.frontier.count.open - open_before
    now.densify = now.alpha * new / max(1, links) + now.densify / 2
    now.expand = (links - new) / max(1, links) + now.expand / 2
    now.expanding = now.densify < now.expand


DE_PUBLISHED = Rule(new_phases, next_in_phase, weigh_reply)
