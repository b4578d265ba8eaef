"""Collect networks one query at a time.

>>> import crawlbook as cb
>>> cb.crawl(cb.load("power"), "bfs", start=0, budget=1).order.tolist()
[0]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawlbook.crawlers import Crawl, Crawler, IllegalMove, crawl, explore
    from crawlbook.errors import DataUnavailable, InputError
    from crawlbook.experiments import Study, compare
    from crawlbook.graphs import Graph, load, save
    from crawlbook.measures import centrality, coverage, stats, targets
    from crawlbook.sources import scrape

__all__ = [
    "Crawl",
    "Crawler",
    "DataUnavailable",
    "Graph",
    "IllegalMove",
    "InputError",
    "Study",
    "centrality",
    "compare",
    "coverage",
    "crawl",
    "explore",
    "load",
    "save",
    "scrape",
    "stats",
    "targets",
]


def __getattr__(name: str) -> Any:
    # Importing on first use keeps Numba and pandas out of `crawlbook --help`.
    if name in __all__:
        for part in ("errors", "graphs", "crawlers", "measures", "experiments", "sources"):
            if hasattr(module := import_module(f"crawlbook.{part}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'crawlbook' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
