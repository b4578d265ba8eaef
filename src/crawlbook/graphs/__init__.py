"""The Graph type, and the ways into and out of it."""

from crawlbook.graphs.graph import Graph

__all__ = ["Graph"]
