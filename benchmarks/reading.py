"""Time `load` beside igraph's Read_Ncol on the same edge lists.

    python benchmarks/reading.py [EDGES]    # 10 million by default, and a tenth of that

Each reading runs in a process of its own, so that peak memory is its own too.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

EDGES_PER_NODE = 10
LABELS = {"integer": "{}", "string": "user_{:x}"}


def write_edges(path: Path, edges: int, template: str) -> None:
    """Uniformly random edges, in random order: the worst case for a processor's caches."""
    rng = np.random.default_rng(0)
    labels = np.array([template.format(node) for node in range(edges // EDGES_PER_NODE)], object)
    with path.open("w") as file:
        for start in range(0, edges, 1_000_000):
            sources, targets = rng.choice(labels, (2, min(1_000_000, edges - start)))
            file.writelines(sources + " " + targets + "\n")


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def with_crawlbook(path: Path) -> tuple[float, float, tuple[int, int]]:
    from crawlbook.graphs.reading import read

    start = time.perf_counter()
    graph = read(path)
    return time.perf_counter() - start, peak_megabytes(), (graph.n_nodes, graph.n_edges)


def with_igraph(path: Path) -> tuple[float, float, tuple[int, int]]:
    import igraph

    start = time.perf_counter()
    graph = igraph.Graph.Read_Ncol(str(path), directed=False)
    seconds, megabytes = time.perf_counter() - start, peak_megabytes()
    graph.simplify()  # not timed, although crawlbook's time includes this step
    return seconds, megabytes, (graph.vcount(), graph.ecount())


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(edges: int = 10_000_000) -> None:
    print("labels        lines  crawlbook s     MB  igraph s     MB  speed-up")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.txt")
        for kind, template in LABELS.items():
            for lines in (edges // 10, edges):
                apart(write_edges, path, lines, template)
                seconds, megabytes, size = apart(with_crawlbook, path)
                peer_seconds, peer_megabytes, peer_size = apart(with_igraph, path)
                if size != peer_size:
                    sys.exit(f"the readers disagree on nodes and edges: {size} and {peer_size}")
                print(
                    f"{kind:8}{lines:11,}{seconds:13.2f}{megabytes:7.0f}"
                    f"{peer_seconds:10.2f}{peer_megabytes:7.0f}{peer_seconds / seconds:9.1f}x"
                )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
