"""Dealing the rows of a table into parts, so that all those of one member lie together."""

from collections.abc import Callable, Iterator
from threading import Lock
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from crawlbook.overlaps.memberships import cleaned, distinct
from crawlbook.overlaps.shelf import Shelf
from crawlbook.overlaps.tables import Table
from crawlbook.parallel import THREADS, in_parallel, progress, stop_if_abandoned

__all__ = ["deal", "each"]


def each(work: Callable, tasks: Any, what: str) -> Iterator[Any]:
    """As ``in_parallel``, but a single task is not worth a thread."""
    return in_parallel(work, tasks, what) if len(tasks) > 1 else map(work, tasks)


def deal(table: Table, shelf: Shelf, parts: int, rows_at_once: int) -> tuple[Any, Any, Any]:
    """Put the rows on the shelf as the piles ``rows-0``, ``rows-1`` and so on.

    Returns what the table says about the groups, the groups as they were first seen, and the
    piles' schema. In a pile, a group is its place among those seen.
    """
    batches, reading, noting = table.batches(rows_at_once), Lock(), Lock()
    about = seen = schema = None

    def deal_batches(_thread: int) -> None:
        nonlocal about, seen, schema
        while True:
            stop_if_abandoned()
            with reading:
                if (batch := next(batches, None)) is None:
                    return
                bar.update(len(batch))
            batch = cleaned(batch)
            coded = batch["group"].dictionary_encode()
            says_more = batch.num_columns > 2  # about its groups than their labels
            here = distinct(pa.table(batch.drop_columns("member"))) if says_more else None
            with noting:
                if says_more:
                    about = here if about is None else distinct(pa.concat_tables([about, here]))
                before: list[Any] = [] if seen is None else [seen]
                seen = known = pa.chunked_array([*before, coded.dictionary]).unique()
            codes = pc.index_in(coded.dictionary, known).take(coded.indices)
            rows = pa.record_batch({"group": codes, "member": batch["member"]})
            rows, schema = rows.drop_null(), rows.schema
            ends = [0, len(rows)]
            if parts > 1:
                order, ends = _by_part(_fingerprints(rows["member"]), parts)
                rows = rows.take(order)
            for part in np.flatnonzero(np.diff(ends)).tolist():
                shelf.put(f"rows-{part}", rows[ends[part] : ends[part + 1]].serialize())

    with progress("Reading", table.rows) as bar:
        list(each(deal_batches, range(THREADS if parts > 1 else 1), "Reading"))
    if about is None:
        about = pa.table({"group": [] if seen is None else seen})
    return about, seen, schema


def _fingerprints(members: pa.Array) -> np.ndarray:
    """Equal numbers for equal members. They only choose a part, so a clash does no harm."""
    if members.type == pa.int64() or not len(members):
        return members.cast(pa.int64()).to_numpy()
    _, offsets, letters = members.buffers()
    ends = np.frombuffer(offsets, np.int64)[members.offset :][: len(members) + 1]
    return _hash_texts(np.frombuffer(letters, np.uint8), ends)


@njit(cache=True, nogil=True)
def _hash_texts(letters: Any, ends: Any) -> Any:
    hashes = np.zeros(ends.size - 1, np.int64)
    for row in range(hashes.size):
        for letter in letters[ends[row] : ends[row + 1]]:
            hashes[row] = hashes[row] * 1_000_003 + letter
    return hashes


@njit(cache=True, nogil=True)
def _by_part(keys: Any, parts: int) -> Any:
    """The order that sorts rows by part, and where each part starts."""
    part, ends = np.empty(keys.size, np.uint32), np.zeros(parts + 1, np.int64)
    for row, key in enumerate(keys):
        scrambled = (key * 0x2545F4914F6CDD1D >> 32) & 0xFFFFFFFF
        part[row] = scrambled * parts >> 32
        ends[part[row] + 1] += 1
    ends = ends.cumsum()
    order, free = np.empty(keys.size, np.uint32), ends.copy()
    for row in range(keys.size):
        order[free[part[row]]] = row
        free[part[row]] += 1
    return order, ends
