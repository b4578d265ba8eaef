"""The Graph type, and the ways into and out of it."""

from crawlbook.graphs.graph import Graph
from crawlbook.graphs.loading import load
from crawlbook.graphs.writing import save

__all__ = ["Graph", "load", "save"]
