"""Summing the inboxes of a run of vertices when every vertex sends.

Reading from the senders is then faster than writing to the receivers, and two things make it
faster still. Eight senders in a row are summed once and read as one, which halves the reading on
the web, where a site's pages have consecutive ids and link alike. And four receivers with about
as many senders are summed side by side, so that no addition waits and no branch is mispredicted.
"""

import numpy as np
from numba import njit

from crawlbook.errors import InputError
from crawlbook.vertex.messages import NOT_A_NUMBER, Links

__all__ = ["STRETCH", "Inboxes", "new_outbox", "send"]

STRETCH = 2048  # receivers are sorted only within so many, since near ones read the same memory
_BLOCK, _LANES = 8, 4


def new_outbox(n: int) -> np.ndarray:
    """Room for each vertex's message, the sum of each block of them, and a zero to pad with."""
    return np.zeros(n + n // _BLOCK + 1)


@njit(cache=True, nogil=True)
def send(messages: np.ndarray, first: int, n: int, outbox: np.ndarray) -> None:
    """Put in the messages of the vertices from ``first`` on, which must begin a block."""
    own, sums = outbox[first:], outbox[n + first // _BLOCK :]
    for block in range(messages.size // _BLOCK):
        total = 0.0
        for place in range(_BLOCK * block, _BLOCK * (block + 1)):
            own[place] = messages[place]
            total += messages[place]
        sums[block] = total
    for place in range(messages.size // _BLOCK * _BLOCK, messages.size):
        own[place] = messages[place]


class Inboxes:
    """Where in an outbox the vertices from ``first`` to before ``last`` find their mail."""

    def __init__(self, incoming: Links, first: int, last: int, weighted: bool) -> None:
        n, self.size = incoming.indptr.size - 1, last - first
        indptr = incoming.indptr[first : last + 1]
        weights = incoming.weights[indptr[0] : indptr[-1] if weighted else 0]
        begins, sources = _folded(indptr, incoming.ends, n, weights.size == 0)
        lengths = np.minimum(begins[1:] - begins[:-1], 2**16 - 1).astype(np.uint16)
        # ~ sorts the longest first, so that the empty receivers that pad a stretch come last.
        order = (~lengths).reshape(-1, STRETCH).argsort(kind="stable")
        order += np.arange(0, order.size, STRETCH)[:, None]
        self.receivers = order.reshape(-1, _LANES)[: -(-self.size // _LANES)].astype(np.uint32)
        table = _side_by_side(self.receivers, begins, sources, weights, n + n // _BLOCK)
        self.tops, self.places, self.factors = table

    def gathered(self, outbox: np.ndarray) -> np.ndarray:
        inbox = np.empty(self.receivers.size)
        if not _gather(self.receivers, self.tops, self.places, self.factors, outbox, inbox):
            raise InputError(NOT_A_NUMBER)
        return inbox[: self.size]


@njit(cache=True, nogil=True)
def _folded(indptr, senders, n, use_blocks):  # type: ignore[no-untyped-def]
    """Each receiver's places in the outbox, from its senders, which are sorted.

    Empty receivers fill up the last stretch.
    """
    sources, used, size = np.empty(indptr[-1] - indptr[0], np.uint32), 0, indptr.size - 1
    begins = np.zeros(1 + size + -size % STRETCH, np.int64)
    for receiver in range(size):
        own, back = senders[indptr[receiver] : indptr[receiver + 1]], _BLOCK - 1
        for place, sender in enumerate(own):
            ends_run = place >= back and sender - own[np.uint64(place - back)] == back
            if use_blocks and ends_run and sender % _BLOCK == back:  # its sum replaces a block
                sender, used = np.uint32(n + sender // _BLOCK), used - back
            sources[np.uint64(used)] = sender
            used += 1
        begins[receiver + 1] = used
    begins[size:] = used
    return begins, sources


@njit(cache=True, nogil=True)
def _side_by_side(receivers, begins, sources, weights, zero):  # type: ignore[no-untyped-def]
    """A column for each receiver of a group, and as many rows as the longest needs."""
    tops = np.zeros(len(receivers) + 1, np.uint32)
    for group, members in enumerate(receivers):
        longest = 0
        for member in members:
            longest = max(longest, begins[member + 1] - begins[member])
        tops[group + 1] = tops[group] + longest
    places = np.full((tops[-1], _LANES), zero, np.uint32)
    factors = np.zeros((tops[-1] if weights.size else 0, _LANES))
    for group in range(len(receivers)):
        for lane in range(_LANES):
            begin, end = begins[receivers[group, lane]], begins[receivers[group, lane] + 1]
            for link in range(begin, end):
                row = np.uint64(tops[group] + link - begin)
                places[row, lane] = sources[np.uint64(link)]
                if weights.size:
                    factors[row, lane] = weights[link]
    return tops, places, factors


@njit(cache=True, nogil=True)
def _gather(receivers, tops, places, factors, outbox, inbox):  # type: ignore[no-untyped-def]
    sound = True
    for group in range(len(receivers)):
        a = b = c = d = 0.0
        for row in range(tops[group], tops[group + 1]):
            if factors.size:
                a += outbox[places[row, 0]] * factors[row, 0]
                b += outbox[places[row, 1]] * factors[row, 1]
                c += outbox[places[row, 2]] * factors[row, 2]
                d += outbox[places[row, 3]] * factors[row, 3]
            else:
                a += outbox[places[row, 0]]
                b += outbox[places[row, 1]]
                c += outbox[places[row, 2]]
                d += outbox[places[row, 3]]
        inbox[receivers[group, 0]], inbox[receivers[group, 1]] = a, b
        inbox[receivers[group, 2]], inbox[receivers[group, 3]] = c, d
        sound &= (a == a) & (b == b) & (c == c) & (d == d)
    return sound
