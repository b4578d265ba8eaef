"""What the benchmarks share: their graphs, a stopwatch and a table."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

os.environ.update(CRAWLBOOK_OFFLINE="1", TQDM_DISABLE="1")

from scipy.sparse.csgraph import breadth_first_order

import crawlbook as cb
from crawlbook.experiments import STUDY_GRAPHS


def graphs() -> Iterator[cb.Graph]:
    """The graphs named on the command line; by default the study's, and two bundled ones."""
    for name in sys.argv[1:] or [*STUDY_GRAPHS, "cond-mat", "as-22july06"]:
        try:
            yield cb.load(name).undirected().giant()
        except cb.DataUnavailable as error:
            print(f"skipped: {error}", file=sys.stderr)


def best_of(repeats: int, job: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The least processor time, summed over threads, and the job's result."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        result = job(*arguments)
        times.append(time.process_time() - began)
    return min(times), result


def floor(graph: cb.Graph) -> float:
    """One breadth-first search in SciPy, which is the least that a full crawl must do."""
    return best_of(15, breadth_first_order, graph.to_scipy(), 0, True, False)[0]


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(":--", *["--:"] * (len(cells) - 1))


def judged(ratio: float, met: bool) -> str:
    """A ratio, in bold if it misses its target."""
    text = f"{ratio:.1f}×" if ratio < 30 else f"{ratio:.0f}×"
    return text if met else f"**{text}**"
