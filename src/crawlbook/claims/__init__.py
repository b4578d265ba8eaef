"""The claims of Drobyshevskiy et al. (2019), each with a test."""

from crawlbook.claims.evidence import PUBLISHED_SIZES, Evidence
from crawlbook.claims.on_nodes import DATA, NODES
from crawlbook.claims.on_targets import OVERALL, TARGETS
from crawlbook.claims.verdicts import judge

__all__ = ["DATA", "NODES", "OVERALL", "PUBLISHED_SIZES", "TARGETS", "Evidence", "judge"]
