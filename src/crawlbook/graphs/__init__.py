"""The Graph type, and the ways into and out of it."""

from crawlbook.graphs.graph import Graph
from crawlbook.graphs.loading import load

__all__ = ["Graph", "load"]
