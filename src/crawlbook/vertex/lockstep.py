"""Supersteps in which every vertex is active and sums its mail, shared out among threads."""

from collections.abc import Callable
from concurrent.futures import Executor
from itertools import pairwise
from typing import Any

import numpy as np

from crawlbook import parallel
from crawlbook.vertex.answers import as_messages
from crawlbook.vertex.gathering import STRETCH, Inboxes, new_outbox, send
from crawlbook.vertex.messages import Links
from crawlbook.vertex.part import Part, Portion
from crawlbook.vertex.program import Program
from crawlbook.vertex.superstep import Total, Values, added, superstep

__all__ = ["Lockstep"]

_OPPOSITE = {"out": "in", "in": "out", "both": "out"}
_VERTEX_WORK = 24  # what updating a vertex costs, if a link costs 1
_LEAST_TO_SHARE = 750_000  # for less work, waking a thread costs more than it saves
_WORK_PER_PAIR = 12_000_000  # of portions; an even number keeps two cores busy


class Lockstep:
    """Holds the vertices' values in portions, from ``enter`` until ``leave``."""

    def __init__(self, program: Program, whole: Part, pool: Executor) -> None:
        self.program, self.n, self.pool = program, whole.n, pool
        (incoming,) = whole.routes(_OPPOSITE[program.direction])
        self.links = incoming.ends.size
        spans = _spans(incoming)
        self.portions = [Portion(whole, *span) for span in spans]
        weighted = program.weights == "multiply"
        self.inboxes = self._each(lambda place: Inboxes(incoming, *spans[place], weighted))
        self.outbox, self.next_outbox = new_outbox(self.n), new_outbox(self.n)
        self.values: list[Values] = []
        self.sent: list[Any] = [None] * len(spans)  # each portion's active rows and their messages

    def enter(self, values: Values, messages: np.ndarray) -> None:
        """Take over after a superstep in which every vertex sent a message."""
        self.values = [{k: v[p.span] for k, v in values.items()} for p in self.portions]
        send(messages, 0, self.n, self.outbox)

    def step(self, total: Total) -> Total:
        if self.program.threaded:
            totals = self._each(lambda place: self._update(place, self._gather(place), total))
        else:
            totals = [self._update(*mail, total) for mail in enumerate(self._each(self._gather))]
        self.outbox, self.next_outbox = self.next_outbox, self.outbox
        return added(totals)

    def senders(self) -> tuple[np.ndarray, np.ndarray]:
        """The vertices that the last step left active, and their messages."""
        rows, messages = zip(*self.sent, strict=True)
        ids = [p.span.start + own for p, own in zip(self.portions, rows, strict=True)]
        active = np.concatenate(ids)
        return active, as_messages(np.concatenate(messages), active.size)

    def leave(self) -> Values:
        """Hand back the values."""
        held, self.values = self.values, []
        return {name: np.concatenate([values[name] for values in held]) for name in held[0]}

    def _gather(self, place: int) -> np.ndarray:
        return self.inboxes[place].gathered(self.outbox)

    def _update(self, place: int, inbox: np.ndarray, total: Total) -> Total:
        portion, values = self.portions[place], self.values[place]
        active, messages, total = superstep(self.program, portion, values, total, None, inbox)
        send(messages, portion.span.start, self.n, self.next_outbox)
        self.sent[place] = active, messages
        return total

    def _each(self, work: Callable[[int], Any]) -> list[Any]:
        """``work`` on each portion. This thread takes a share, or it would only be woken up."""
        if len(self.portions) == 1:
            return [work(0)]
        places = range(len(self.portions))
        others = {p: self.pool.submit(work, p) for p in places if p % parallel.THREADS}
        own = {place: work(place) for place in places if place not in others}
        return [own[place] if place in own else others[place].result() for place in places]


def _spans(incoming: Links) -> list[tuple[int, int]]:
    """Portions of about equal work. They ignore the number of threads, or the totals would not."""
    n = incoming.indptr.size - 1
    if incoming.ends.size + _VERTEX_WORK * n < _LEAST_TO_SHARE:
        return [(0, n)]
    cuts = np.append(np.arange(0, n, STRETCH), n)
    work = incoming.indptr[cuts] + _VERTEX_WORK * cuts
    count = 2 * -(-work[-1] // _WORK_PER_PAIR)
    chosen = work.searchsorted(np.linspace(0, work[-1], count + 1))
    return list(pairwise(np.unique(cuts[chosen]).tolist()))
