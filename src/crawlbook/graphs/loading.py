"""One way in for every kind of graph."""

from pathlib import Path
from typing import Any

from crawlbook.graphs import datasets
from crawlbook.graphs.graph import Graph
from crawlbook.graphs.reading import read_draft

__all__ = ["load"]


def load(source: Any, directed: bool | None = None) -> Graph:
    """Load a graph from a data set's name or a path."""
    if isinstance(source, Graph):
        return source
    if Path(source).is_file():
        return read_draft(Path(source)).build(directed, Path(source).name.split(".")[0])
    return datasets.load_dataset(source)
