"""Counting on this machine: on every core, and on disk for what does not fit in memory."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from crawlbook.overlaps.counting import Keep, blocks, count_block
from crawlbook.overlaps.dealing import deal, each
from crawlbook.overlaps.lists import Tally, member_lists, touching
from crawlbook.overlaps.memberships import describe
from crawlbook.overlaps.shelf import Shelf
from crawlbook.overlaps.tables import Table
from crawlbook.parallel import THREADS

__all__ = ["embedded"]

_ROW_BYTES = 4 + 8  # a group's number and a member's id


@contextmanager
def embedded(table: Table, memory: int, max_groups: int | None) -> Iterator[Any]:
    """Yield the groups, their tally, and a function that counts the pairs to keep."""
    rows_at_once = min(max(memory // (500 * THREADS), 1 << 10), 1 << 21)
    # Small parts stay in the processor's cache, but very many are slow to deal into.
    parts = range(1 + max(table.rows // (2 * rows_at_once), min(table.rows >> 17, 511)))
    threads = THREADS if len(parts) > 1 else 1  # starting them takes longer than a small table
    with closing(Shelf(memory // 4)) as shelf:
        if _ROW_BYTES * table.rows > shelf.room:
            shelf.check_disk(_ROW_BYTES * table.rows)
        batch_rows = min(rows_at_once, max(len(parts) << 11, 1 << 18))  # thousands for each part
        about, seen, schema = deal(table, shelf, len(parts), batch_rows)
        groups, labels = describe(about, table.is_text)
        ranks = pc.index_in(seen, labels).to_numpy()

        def make_lists(part: int) -> Tally:
            pile = shelf.read(f"rows-{part}", heading=schema.serialize(), remove=True)
            rows = pa.ipc.open_stream(pile).read_all()
            codes = ranks.take(rows["group"].to_numpy())
            lists, tally = member_lists(codes, rows["member"], len(groups), max_groups)
            shelf.put(f"lists-{part}", lists.view(np.uint8))
            return tally

        tally = reduce(Tally.plus, each(make_lists, parts, "Listing members' groups"))
        if len(parts) > 1:  # a little memory takes longer to get back than it is worth
            pa.default_memory_pool().release_unused()

        def lists_of(first: int, stop: int, part: int) -> np.ndarray:
            lists = np.frombuffer(shelf.read(f"lists-{part}"), np.uint32)
            return lists if stop - first == len(groups) else touching(lists, first, stop)

        def count(keep: Keep) -> Iterator[np.ndarray]:
            plan = list(blocks(tally, keep, memory // 2))
            for number, block in enumerate(plan, 1):
                run = partial(each, what=f"Counting block {number} of {len(plan)}")
                lists, used = np.empty(block.length, np.uint32), 0
                for piece in run(partial(lists_of, block.cuts[0], block.cuts[-1]), parts):
                    lists[used : used + piece.size] = piece
                    used += piece.size
                yield from count_block(lists, block, tally, keep, run, threads)

        yield groups, tally, count
