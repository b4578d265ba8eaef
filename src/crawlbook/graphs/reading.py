"""From a file to a Graph."""

import gzip
import io
from pathlib import Path

import pandas as pd

from crawlbook.graphs.build import Draft
from crawlbook.graphs.graph import Graph
from crawlbook.graphs.gt_format import MAGIC, read_gt
from crawlbook.graphs.labels import from_text

__all__ = ["read", "read_draft"]


def read(path: Path) -> Graph:
    """Read a graph file without remark."""
    return read_draft(path).build(None, path.name.split(".")[0])


def read_draft(path: Path) -> Draft:
    """Read a graph file as it stands."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if data.startswith(MAGIC):
        return read_gt(data)
    stream = io.BytesIO(data.replace(b",", b" "))
    table = pd.read_csv(stream, sep=r"\s+", header=None, dtype=str, na_filter=False, comment="#")
    draft = Draft.of_labels(table[0], table[1])
    draft.labels = from_text(draft.labels)
    return draft
