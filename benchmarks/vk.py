"""The `crawlbook vk` command, against the tests' stand-in for VK on loopback."""

import os
import sys
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from inputs import sized
from pyarrow import parquet
from table import ROOT
from timing import Row, timed_command

MEMBERS = 7500  # of each group


def usual():
    sys.path.append(str(ROOT / "tests" / "sources"))
    from vk_stand_in import TOKEN, Club, StandIn

    for groups in sized([10, 1000], [10]):
        clubs = {n: Club(range(n, n + 3 * MEMBERS, 3)) for n in range(1, groups + 1)}
        with (
            StandIn(clubs, rate=inf) as server,
            TemporaryDirectory() as folder,
            patch.dict(os.environ, VK_TOKEN=TOKEN),
        ):
            Path(folder, "groups.txt").write_text("\n".join(map(str, clubs)))
            command = "vk groups.txt --out members.parquet --key-file key --rate inf --api-url"
            ours = timed_command(*command.split(), server.url, folder=folder)
            rows = parquet.read_metadata(Path(folder, "members.parquet")).num_rows
        assert rows == groups * MEMBERS, f"the table holds {rows:,} memberships"
        yield Row("`vk`", f"{groups:,} groups of {MEMBERS:,}", ours, interface="Command line")
