"""Each member's list of groups, and the totals from which the counting is planned.

Lists lie end to end in one array, each after its length: ``[2, 0, 5, 3, 1, 4, 5]`` holds a member
of groups 0 and 5, and a member of 1, 4 and 5. Someone in one group links nothing and has no list.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numba import njit

__all__ = ["Tally", "cell_bits", "member_lists", "touching"]

_CELLS = 256  # runs of consecutive groups, of which blocks are made


class Tally(NamedTuple):
    """Totals over some members. Those over different members add up."""

    sizes: np.ndarray  # each group's members
    listed: np.ndarray  # those of them who have a list
    work: np.ndarray  # the other groups on those lists, with repeats
    entering: np.ndarray  # [p, c]: the room taken by lists that step from cell p - 1 to cell c
    members: int
    capped: int  # memberships left out because their member has too many

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))  # type: ignore[operator]


def cell_bits(n_groups: int) -> int:
    """Group ``g`` lies in cell ``g >> cell_bits``."""
    return ((n_groups - 1) // _CELLS).bit_length()


def member_lists(
    groups: np.ndarray, members: pa.ChunkedArray, n_groups: int, max_groups: int | None
) -> tuple[np.ndarray, Tally]:
    """Turn rows into lists. Whoever is among ``members`` must have all their rows here."""
    numbers, shift = _numbered(members.combine_chunks()), n_groups.bit_length()
    # A key is a member's number, then the group's bits. Short keys sort twice as fast.
    is_short = int(numbers.max(initial=0)) << shift < 2**31
    keys: Any = numbers.astype(np.int32 if is_short else np.int64)
    keys <<= shift
    keys |= groups
    keys.sort()
    lists, *totals = _gather(keys, shift, n_groups, max_groups or n_groups, cell_bits(n_groups))
    return lists, Tally(*totals)


def _numbered(members: pa.Array) -> np.ndarray:
    """Each row's member, counting from 0 in the order in which they first appear."""
    if members.type == pa.int64():
        return _number_ids(members.to_numpy(), (2 * len(members) + 1).bit_length())
    return members.dictionary_encode().indices.to_numpy()


@njit(cache=True, nogil=True)
def _number_ids(ids: Any, bits: int) -> Any:
    """A hash table of ``2 ** bits`` slots. Never having to grow, it is four times Arrow's speed."""
    slots, mask = np.full(1 << bits, -1, np.int32), (1 << bits) - 1
    numbers, known, n_known = np.empty(ids.size, np.int32), np.empty(ids.size, np.int64), 0
    for row, member in enumerate(ids):
        slot = ((member ^ member >> 32) * 0x61C8864680B583EB >> (64 - bits)) & mask
        while slots[slot] >= 0 and known[slots[slot]] != member:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot], known[n_known] = n_known, member
            n_known += 1
        numbers[row] = slots[slot]
    return numbers


@njit(cache=True, nogil=True)
def _gather(keys: Any, shift: int, n_groups: int, max_groups: int, bits: int) -> Any:
    lists = np.empty(keys.size * 3 // 2 + 2, np.uint32)
    sizes, listed, work = np.zeros((3, n_groups), np.int64)
    cells = 1 + ((n_groups - 1) >> bits)
    entering = np.zeros((cells + 1, cells), np.int64)
    start = length = members = capped = 0
    for row, key in enumerate(keys):
        if row == 0 or key != keys[row - 1]:
            length += 1
            lists[start + length] = key & ((1 << shift) - 1)
            sizes[lists[start + length]] += 1
        if row + 1 < keys.size and keys[row + 1] >> shift == key >> shift:
            continue
        members += 1
        capped += length * (length > max_groups)
        if 1 < length <= max_groups:
            lists[start], previous = length, 0
            for group in lists[start + 1 : start + 1 + length]:
                listed[group] += 1
                work[group] += length - 1
                entering[previous, group >> bits] += 1 + length
                previous = 1 + (group >> bits)
            start += 1 + length
        length = 0
    return lists[:start].copy(), sizes, listed, work, entering, members, capped


@njit(cache=True, nogil=True)
def touching(lists: Any, first: int, stop: int) -> Any:
    """The lists that hold a group from ``first`` up to ``stop``."""
    kept = np.empty_like(lists)
    start = used = 0
    while start < lists.size:
        end, inside = start + 1 + lists[start], False
        kept[used] = lists[start]
        for at in range(start + 1, end):
            kept[used + at - start] = lists[at]
            inside |= (first <= lists[at]) & (lists[at] < stop)
        used += (end - start) * inside
        start = end
    return kept[:used].copy()
