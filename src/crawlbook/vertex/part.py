"""A run of vertices with their links: the whole graph when embedded, or one share on Spark."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from crawlbook.vertex.messages import Links

__all__ = ["FACTS", "Part", "Portion"]

FACTS = ("id", "label", "out_degree", "in_degree", "out_weight", "in_weight")


@dataclass
class Part:
    """The vertices from id ``first`` on, of ``n`` in all. On Spark, ``ports`` are the ids that
    the ends of the links stand for."""

    n: int
    labels: pd.Index
    directed: bool
    outgoing: Links
    first: int = 0
    ports: np.ndarray | None = None
    graph: Any = None  # if the part is all of it

    def __post_init__(self) -> None:
        self.rows = np.arange(len(self.labels))
        self.known: dict[str, np.ndarray] = {}

    @cached_property
    def incoming(self) -> Links:
        """The links turned round. A share of a graph cannot work these out, and is given them."""
        turned = self.graph.reversed()
        return Links.of(turned.indptr, turned.indices, turned.weights)

    def routes(self, direction: str) -> list[Links]:
        """The links that carry a message sent in ``direction``."""
        if direction == "out" or not self.directed:
            return [self.outgoing]
        return [self.incoming] if direction == "in" else [self.outgoing, self.incoming]

    def fact(self, name: str) -> np.ndarray:
        """One of ``FACTS`` for each vertex."""
        if name not in self.known:
            self.known[name] = self._work_out(name)
        return self.known[name]

    def _work_out(self, name: str) -> np.ndarray:
        if name in ("id", "label"):
            return self.first + self.rows if name == "id" else self.labels.to_numpy().view()
        links = self.outgoing if name.startswith("out") else self.incoming
        degree = np.diff(links.indptr).astype(np.int64)
        if name.endswith("weight") and links.weights.size:
            return np.bincount(self.rows.repeat(degree), links.weights, degree.size)
        return degree if name.endswith("degree") else degree.astype(float)


class Portion:
    """Some consecutive vertices of a part, which a superstep can take in its place."""

    def __init__(self, whole: Part, first: int, last: int) -> None:
        self.whole, self.span = whole, slice(first, last)
        self.n, self.rows = whole.n, whole.rows[: last - first]

    def fact(self, name: str) -> np.ndarray:
        return self.whole.fact(name)[self.span]
