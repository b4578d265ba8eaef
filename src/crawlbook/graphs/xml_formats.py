"""Reading GEXF and GraphML, which spell the same few things differently.

They are streamed through expat, because NetworkX refuses mixed directions and several of the
namespaces in use, and igraph ignores the direction of a single edge.
"""

import re
from collections import defaultdict
from typing import Any
from xml.parsers import expat

import numpy as np

from crawlbook.errors import InputError
from crawlbook.graphs.build import Draft
from crawlbook.graphs.labels import NAME_KEYS, WEIGHT_KEYS, best_names, from_text

__all__ = ["read_xml"]

_DIRECTED = ("directed", "true", "1")
_COUNTER = re.compile(r"n?\d+(\.0)?")  # an id that names nothing


def read_xml(data: bytes) -> Draft:
    """Read GEXF or GraphML. Nested graphs are flattened."""
    parser, found = expat.ParserCreate(), _Collector()
    parser.StartElementHandler = found.start
    parser.EndElementHandler = found.end
    parser.CharacterDataHandler = found.text.append
    parser.EntityDeclHandler = _refuse_entities
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, KeyError) as error:
        cause = f"the attribute {error} is missing" if isinstance(error, KeyError) else str(error)
        cause = re.sub(r": line \d+, column \d+$", "", cause)
        raise InputError(f"line {parser.CurrentLineNumber}: {cause}") from error

    edges = found.edges
    draft = Draft.of_labels(edges["source"], edges["target"], list(found.nodes), edges["weight"])
    draft.directed = np.array(edges["directed"] or found.directed)
    ids = labels = draft.labels.tolist()
    if all(map(_COUNTER.fullmatch, ids)):
        nodes = [found.nodes.get(node, {}) for node in ids]
        names = {key: [node.get(key) for node in nodes] for key in NAME_KEYS}
        labels = best_names(ids, {key: names[key] for key in names if any(names[key])}, draft.notes)
    draft.labels = from_text(labels)
    return draft


def _refuse_entities(*_: object) -> None:
    raise ValueError("XML entity declarations are not accepted")


class _Collector:
    """Gathers nodes and edges as the parser meets their tags."""

    def __init__(self) -> None:
        self.nodes: dict[str, dict[str, str]] = {}
        self.edges: dict[str, list[Any]] = defaultdict(list)
        self.directed = False
        self.keys: dict[str, str] = {}  # GraphML's names for its data, by id
        self.default_weight: str | None = None
        self.open: list[tuple[str, dict[str, str]]] = []
        self.text: list[str] = []
        self.has_graph = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not self.open and tag not in ("gexf", "graphml"):
            raise ValueError(f"<{tag}> starts neither GEXF nor GraphML")
        if tag == "hyperedge":
            raise ValueError("hyperedges cannot be read")
        if tag == "graph" and len(self.open) == 1:
            if self.has_graph:
                raise ValueError("a second graph starts here; keep one graph a file")
            default = attributes.get("edgedefault", attributes.get("defaultedgetype", ""))
            self.has_graph, self.directed = True, default.lower() in _DIRECTED
        elif tag == "key":
            self.keys[attributes["id"]] = attributes.get("attr.name", attributes["id"]).lower()
        elif tag == "node":
            self.nodes[attributes["id"]] = attributes
        self.open.append((tag, attributes))
        self.text.clear()

    def end(self, _: str) -> None:
        tag, attributes = self.open.pop()
        parent = self.open[-1][1] if self.open else {}
        if tag == "data":
            key = self.keys.get(attributes["key"], attributes["key"])
            if key in NAME_KEYS + WEIGHT_KEYS:
                parent[key] = "".join(self.text)
        elif tag == "default" and self.keys.get(parent.get("id", "")) == "weight":
            if parent.get("for") != "node":
                self.default_weight = "".join(self.text)
        elif tag == "edge":
            kind = attributes.get("directed", attributes.get("type"))
            weight = attributes.get("weight", attributes.get("value", self.default_weight))
            self.edges["source"].append(attributes["source"])
            self.edges["target"].append(attributes["target"])
            self.edges["weight"].append(float(weight or "nan"))
            self.edges["directed"].append(kind.lower() in _DIRECTED if kind else self.directed)
