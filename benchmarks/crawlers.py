"""Time full crawls through `cb.crawl`: python benchmarks/crawlers.py [GRAPH...]"""

import numpy as np
from timing import best_of, floor, graphs, header, judged, row

import crawlbook as cb
from crawlbook.crawlers.compiled import drive
from crawlbook.crawlers.walk import RW

MOST_FLOORS = {"bfs": 2.5, "rc": 2.5, "dfs": 4, "mod": 4, "de": 25}
PEER_STEPS = 2_000_000


def full_crawl(graph: cb.Graph, crawler: str) -> None:
    assert cb.crawl(graph, crawler).order.size == graph.n_nodes


def walk_steps(graph: cb.Graph) -> int:
    return drive(RW, graph, 0, graph.n_nodes, np.random.default_rng(0))[1].at.steps


limits = [f"{crawler.upper()} ≤ {most}×" for crawler, most in MOST_FLOORS.items()]
header("graph", "floor, ms", *limits, "RW steps, ≥ 2× igraph")
for graph in graphs():
    unit = floor(graph)
    ratios = {name: best_of(7, full_crawl, graph, name)[0] / unit for name in MOST_FLOORS}
    seconds, steps = best_of(2, walk_steps, graph)
    peer_seconds, _ = best_of(2, graph.to_igraph().random_walk, 0, PEER_STEPS)
    lead = steps / seconds / (PEER_STEPS / peer_seconds)
    cells = [judged(ratio, ratio <= MOST_FLOORS[name]) for name, ratio in ratios.items()]
    row(graph.name, f"{1000 * unit:.2f}", *cells, judged(lead, lead >= 2))
