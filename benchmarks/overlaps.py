"""Audience overlaps on generated memberships with the shape of VK's.

Every contestant runs in a process of its own, from the same Parquet file to each group's 50
nearest by Jaccard. The generated files stay in the temporary folder for the next run.
"""

import tempfile
from pathlib import Path

import numpy as np
import overlap_peers
import pandas as pd
import pyarrow as pa
from inputs import sized
from pyarrow import parquet
from timing import Row, timed, timed_command, timed_python

import crawlbook as cb
from crawlbook.overlaps import planted
from crawlbook.overlaps.counting import Block, Keep, count_block
from crawlbook.overlaps.lists import member_lists
from crawlbook.overlaps.results import measured
from crawlbook.paths import replacing

FOLDER = Path(tempfile.gettempdir()) / "crawlbook-benchmark"
MEMBERS_PER_GROUP = sized(3_500, 100)  # 3,500 gives groups of about 5,000 to 10,000
PEERS = {"scipy": "SciPy", "duckdb": "DuckDB", "sort": "sorting text"}
LEAST = """
import gc
gc.disable()
import numba, pyarrow.parquet
numba.njit(lambda: 0, cache=True)()
gc.freeze()
"""


def memberships(groups: int) -> Path:
    """Generate the file in slices. Each slice holds a part of every group, in random order."""
    if not (path := FOLDER / f"{groups}-groups{sized('', '-trial')}.parquet").exists():
        schema = pa.schema({"group": pa.int64(), "member": pa.int64()})
        with replacing(path) as draft, parquet.ParquetWriter(draft, schema) as writer:
            for seed in range(groups // 1000):
                part = planted(groups, 1000 * MEMBERS_PER_GROUP, groups // 100, seed)
                writer.write_table(pa.Table.from_pandas(part, schema))
    return path


def described(path: Path) -> str:
    rows = parquet.read_metadata(path).num_rows
    return f"{rows / 1e6:.0f}M memberships" if rows > 1e6 else f"{round(rows, -3):,} memberships"


def by_command(path: Path, peers: list[str], keep=("--top", 50)):
    cb.overlap(planted(9, 99_999, 3), top=1)  # compiles
    with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
        files = Path(folder, "ours.parquet"), Path(folder, "theirs.parquet")
        ours = timed_command("overlap", path, "--out", files[0], *keep)
        row = Row("`overlap`", described(path), ours, interface="Command line")
        if not peers:
            yield row
        for peer in peers:
            theirs = timed_python(overlap_peers.__file__, peer, path, files[1])
            tables = (pd.read_parquet(file, columns=overlap_peers.COLUMNS) for file in files)
            # Only ours lists the groups that have no neighbour.
            assert np.array_equal(*(table.dropna() for table in tables)), peer
            yield row._replace(peer=PEERS[peer], theirs=theirs, target="≥ 3×")


def bare_command() -> float:
    """The seconds of a Python that imports a Parquet reader and calls one cached, empty kernel."""
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "least.py")).write_text(LEAST)
        return min(timed_python(script).seconds for _ in range(4))  # the first compiles


def in_python(path: Path) -> Row:
    ours = timed(cb.overlap, path, top=50, wall=True)
    with tempfile.TemporaryDirectory() as folder:
        theirs = timed(overlap_peers.with_scipy, path, out := Path(folder, "out"), wall=True)
        assert np.array_equal(ours.result.pairs[overlap_peers.COLUMNS], pd.read_parquet(out))
    return Row("overlap, wall time", described(path), ours, "SciPy", theirs, "≥ 3×")


def bare_call(path: Path) -> float:
    """The seconds that reading, the kernels and the two tables take, with no plan and no check."""
    return timed(only_counting, path, wall=True).seconds


def only_counting(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = parquet.ParquetFile(path).read(use_threads=False)
    coded = rows["group"].combine_chunks().dictionary_encode()
    labels = coded.dictionary.to_numpy()
    lists, tally = member_lists(coded.indices.to_numpy(), rows["member"], labels.size, None)
    (pairs,) = count_block(lists, Block([0, labels.size], 0), tally, Keep(50, 1, 0.0), map, 1)
    columns = measured(pairs, {"group": labels, "size": tally.sizes}, tally.members, ranked=True)
    return pd.DataFrame(columns, copy=False), pd.DataFrame({"size": tally.sizes}, labels)


def browsing(path: Path) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        found = cb.overlap(path, out := Path(folder, "overlaps.parquet"), top=50)
        ours = timed_command("similar", out, 1)
    return Row("`similar`", f"{len(found.groups):,} groups", ours, interface="Command line")


def usual():
    with replacing(small := FOLDER / "small.parquet") as draft:
        planted(100, 22_000, 5).to_parquet(draft)
    (row,) = by_command(small, ["scipy"])
    yield row._replace(bare=bare_command())
    yield in_python(small)._replace(bare=bare_call(small))
    yield from by_command(middling := memberships(1000), ["scipy", "duckdb"])
    yield in_python(middling)
    yield from by_command(largest := memberships(sized(5000, 2000)), ["scipy"])
    yield browsing(largest)


def slow_peers():
    (row,) = by_command(path := memberships(sized(5000, 1000)), ["duckdb"])
    yield row
    with tempfile.TemporaryDirectory() as folder:  # sorting gets only one member in 64
        table = pd.read_parquet(path)
        table[table.member % 64 == 0].to_parquet(few := Path(folder, "few.parquet"))
        (part,) = by_command(few, ["sort"], ["--all"])
    yield row._replace(peer=part.peer, theirs=part.theirs.scaled(64))


def large():
    yield from by_command(memberships(sized(100_000, 1000)), [])
