"""From a Graph to a file."""

import re
import tempfile
from collections.abc import Iterator
from itertools import islice, repeat
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import numpy as np

from crawlbook.errors import InputError, remark
from crawlbook.graphs.build import counted
from crawlbook.graphs.compression import OPENERS
from crawlbook.graphs.graph import Graph
from crawlbook.graphs.labels import as_index, from_text
from crawlbook.graphs.rows import quoted

__all__ = ["save"]

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": " ", ".edges": " ", ".edgelist": " "}
_FORMATS = [*_SEPARATORS, ".parquet", ".gexf", ".graphml"]
_NOT_IN_XML = "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_NOT_IN_LINES = r"[\x00-\x1f\ud800-\udfff]|\A\Z"
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'


def save(graph: Graph, path: str | Path) -> None:
    """Write a graph in the format that the ending of ``path`` names.

    The endings are .csv, .tsv, .txt, .edges, .edgelist, .gexf, .graphml and .parquet, each
    optionally followed by .gz, .bz2, .xz or .zst. An existing file is replaced only once the
    new one is whole. A remark names anything that will not read back the same.

    Raises
    ------
    InputError
        If the format is unknown or cannot hold some label, or the file cannot be written.
    """
    if not isinstance(graph, Graph):
        raise InputError(f"save takes a Graph, not a {type(graph).__name__}; load it first")
    path = Path(path).expanduser()
    packing = path.suffix.lower()
    ending = Path(path.stem).suffix.lower() if packing in OPENERS else packing
    if ending not in _FORMATS:
        raise InputError(f"cannot write {path.name!r}; end its name with {', '.join(_FORMATS)}")
    notes: list[str] = []
    try:
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            draft = Path(folder, target.name)
            with OPENERS.get(packing, open)(draft, "wb") as stream:
                for piece in _pieces(graph, ending, notes):
                    stream.write(piece)
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    if notes:
        remark(f"{path.name}: {'; '.join(notes)}")


def _pieces(graph: Graph, ending: str, notes: list[str]) -> Iterator[bytes]:
    isolated = np.diff(graph.indptr) + np.bincount(graph.indices, minlength=graph.n_nodes) == 0
    if ending == ".parquet":
        yield _parquet(graph, isolated, notes)
        return
    if ending in _SEPARATORS:
        if not graph.n_edges:
            raise InputError("an edge list cannot hold a graph without edges; try .graphml")
        if isolated.any():
            notes.append(
                f"left out {counted(isolated.sum(), 'node')} without edges, such as"
                f" {graph.labels[isolated].tolist()[0]!r}; GraphML, GEXF and Parquet keep them"
            )
            graph = graph.subgraph(~isolated)
        lines = _edge_list(graph, _texts(graph, _NOT_IN_LINES, notes), _SEPARATORS[ending])
    else:
        ids = [quoteattr(text) for text in _texts(graph, _NOT_IN_XML, notes)]
        lines = (_gexf if ending == ".gexf" else _graphml)(graph, ids)
    while piece := "".join(islice(lines, 100_000)):
        yield piece.encode()


def _texts(graph: Graph, forbidden: str, notes: list[str], typed: bool = False) -> list[str]:
    """The labels as text. Unless the format is ``typed``, digits will read back as integers."""
    labels = graph.labels.tolist()
    texts = [str(label) for label in labels]
    if awkward := list(islice(filter(re.compile(forbidden).search, texts), 1)):
        raise InputError(f"this format cannot hold the label {awkward[0]!r}; try .parquet")
    if len(set(texts)) < len(texts):
        twin = from_text(texts)[from_text(texts).duplicated()][0]
        raise InputError(f"two labels would both be written as {str(twin)!r}")
    for label, back in zip(labels, texts if typed else from_text(texts).tolist(), strict=True):
        if label != back:
            notes.append(f"labels change type: {label!r} will read back as {back!r}")
            break
    return texts


def _rows(graph: Graph, labels: list[str], weight: str) -> Iterator[tuple[str, str, str]]:
    """Each edge's two labels, and its weight put into the template ``weight`` if it has one."""
    sources, targets = (np.array(labels, object)[ends] for ends in graph.edges())
    weights: Any = repeat("")
    if graph.weights is not None:
        weights = (weight.format(repr(w).removesuffix(".0")) for w in graph.to_pandas()["weight"])
    return zip(sources, targets, weights, strict=False)


def _edge_list(graph: Graph, texts: list[str], separator: str) -> Iterator[str]:
    if {"source", "target"} <= set(texts) and "target" in graph.neighbours("source"):
        raise InputError("an edge from 'source' to 'target' would pass for a header; try .graphml")
    needs_quotes = re.compile(r'[,;|"\[]|^[#%{* ]| $' + "| " * (separator == " ")).search
    labels = [quoted(text) if needs_quotes(text) else text for text in texts]
    header = ["source", "target"] + ["weight"] * (graph.weights is not None)
    end = "\n"
    if separator == " ":  # readers of such files expect comments, but no header
        yield "# directed\n" * graph.directed + "# "
    elif graph.directed:  # as Gephi has it
        header, end = [*header, "type"], f"{separator}Directed\n"
    yield separator.join(header) + "\n"
    for source, target, weight in _rows(graph, labels, separator + "{}"):
        yield f"{source}{separator}{target}{weight}{end}"


def _parquet(graph: Graph, isolated: np.ndarray, notes: list[str]) -> bytes:
    frame, labels = graph.to_pandas(), graph.labels
    if labels.dtype != np.int64 and labels.inferred_type != "string":
        labels = as_index(_texts(graph, "[\ud800-\udfff]", notes, typed=True))
        frame["source"], frame["target"] = (labels[ends] for ends in graph.edges())
    frame.attrs["isolated"] = labels[isolated].tolist()  # pandas stores attrs as metadata
    return frame.to_parquet(index=False)


def _gexf(graph: Graph, ids: list[str]) -> Iterator[str]:
    yield _XML + '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield f'<graph defaultedgetype="{"directed" if graph.directed else "undirected"}">\n<nodes>\n'
    yield from (f"<node id={node} label={node}/>\n" for node in ids)
    yield "</nodes>\n<edges>\n"
    for number, (source, target, weight) in enumerate(_rows(graph, ids, ' weight="{}"')):
        yield f'<edge id="{number}" source={source} target={target}{weight}/>\n'
    yield "</edges>\n</graph>\n</gexf>\n"


def _graphml(graph: Graph, ids: list[str]) -> Iterator[str]:
    yield _XML + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    if graph.weights is not None:
        yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
    yield f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n'
    yield from (f"<node id={node}/>\n" for node in ids)
    for source, target, weight in _rows(graph, ids, '<data key="weight">{}</data>'):
        yield f"<edge source={source} target={target}>{weight}</edge>\n"
    yield "</graph>\n</graphml>\n"
