"""Hypothesis strategies for small NetworkX graphs of many shapes."""

import networkx as nx
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)


@st.composite
def graphs(draw, directed=False, most_nodes=120):
    n, seed = draw(st.integers(1, most_nodes)), draw(seeds)
    mean_degree = draw(st.sampled_from([0.5, 1.5, 3, 8, 30]))
    if directed:
        return nx.gnp_random_graph(n, mean_degree / n, seed, directed=True)
    shapes = {
        "uniform": lambda: nx.gnp_random_graph(n, mean_degree / n, seed),
        "clustered": lambda: nx.powerlaw_cluster_graph(n + 3, 3, 0.7, seed),
        "tree": lambda: nx.random_labeled_tree(n, seed=seed),
        "geometric": lambda: nx.random_geometric_graph(n, 0.18, seed=seed),
        "grid": lambda: nx.grid_2d_graph(n // 8 + 1, 8),
        "cycle": lambda: nx.cycle_graph(n + 2),
        "star": lambda: nx.star_graph(n),
        "lollipop": lambda: nx.lollipop_graph(n // 4 + 2, n),
    }
    parts = draw(st.lists(st.sampled_from(list(shapes)), min_size=1, max_size=2))
    return nx.disjoint_union_all([shapes[part]() for part in parts])
