"""From a Graph to a file."""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from crawlbook.errors import InputError, counted, remark
from crawlbook.graphs.compression import OPENERS
from crawlbook.graphs.graph import Graph, Ids
from crawlbook.graphs.labels import as_index, from_text
from crawlbook.graphs.rows import quoted
from crawlbook.paths import replacing

__all__ = ["format_of", "save"]

Columns = Mapping[str, Sequence[str]]

_EDGES_AT_ONCE = 50_000  # a batch of lines is held several times over while it is joined
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": " ", ".edges": " ", ".edgelist": " "}
_FORMATS = [*_SEPARATORS, ".parquet", ".gexf", ".graphml"]
_NOT_IN_XML = "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_NOT_IN_LINES = r"[\x00-\x1f\ud800-\udfff]|\A\Z"
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'


def save(graph: Graph, path: str | Path, attributes: Columns | None = None) -> None:
    """Write a graph in the format that the ending of ``path`` names.

    The endings are .csv, .tsv, .txt, .edges, .edgelist, .gexf, .graphml and .parquet, each
    optionally followed by .gz, .bz2, .xz or .zst. An existing file is replaced only once the
    new one is whole. A remark names anything that will not read back the same.

    ``attributes`` maps a name to one text per node, in the order of ``graph.labels``. GEXF and
    GraphML hold them; other formats get a table beside them, named ``path`` plus ``.nodes.csv``.

    Raises
    ------
    InputError
        If the format is unknown or cannot hold some label, or the file cannot be written.
    """
    if not isinstance(graph, Graph):
        raise InputError("save takes a graph from crawlbook.load; load it first")
    path = Path(path).expanduser()
    ending, columns = format_of(path), attributes or {}
    for name, texts in columns.items():
        if len(texts) != graph.n_nodes or any(map(re.compile(_NOT_IN_XML).search, [name, *texts])):
            raise InputError(f"the attribute {name!r} must hold one printable text for each node")
    notes: list[str] = []
    try:
        with replacing(path) as draft:
            opener = OPENERS.get(path.suffix.lower(), open)
            with io.BufferedWriter(opener(draft, "wb")) as stream:  # or a packer gets single lines
                stream.writelines(_pieces(graph, columns, ending, notes))
            if columns and ending not in (".gexf", ".graphml"):
                with replacing(Path(f"{path}.nodes.csv")) as beside:
                    pd.DataFrame({"id": graph.labels, **columns}).to_csv(beside, index=False)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    if notes:
        remark(f"{path.name}: {'; '.join(notes)}")


def format_of(path: Path) -> str:
    """The ending that names the format of ``path``; an error if it is none that we write."""
    ending = (Path(path.stem) if path.suffix.lower() in OPENERS else path).suffix.lower()
    if ending not in _FORMATS:
        raise InputError(f"cannot write {path.name!r}; end its name with {', '.join(_FORMATS)}")
    return ending


def _pieces(graph: Graph, columns: Columns, ending: str, notes: list[str]) -> Iterator[bytes]:
    isolated = np.diff(graph.indptr) == 0
    isolated[graph.indices] = False
    if ending == ".parquet":
        yield from _parquet(graph, isolated, notes)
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
        texts = _texts(graph, _NOT_IN_XML, notes)
        ids = [f'"{text}"' if text.isalnum() else quoteattr(text) for text in texts]
        lines = (_gexf if ending == ".gexf" else _graphml)(graph, ids, columns)
    yield from map(str.encode, lines)


def _texts(graph: Graph, forbidden: str, notes: list[str], typed: bool = False) -> list[str]:
    """The labels as text. Unless the format is ``typed``, digits will read back as integers."""
    labels = graph.labels.tolist()
    texts = list(map(str, labels))
    if graph.labels.dtype == np.int64:  # numbers hold nothing awkward, and read back unchanged
        return texts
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


def _batches(graph: Graph) -> Iterator[tuple[Ids, Ids, np.ndarray | None]]:
    """Sources, targets and weights, a slice at a time, so that writing needs little memory."""
    for first in range(0, graph.indices.size or 1, _EDGES_AT_ONCE):
        entries = slice(first, first + _EDGES_AT_ONCE)
        low, high = graph.indptr[1:].searchsorted([entries.start, entries.stop])
        counts = np.diff(graph.indptr[low : high + 2].clip(entries.start, entries.stop))
        sources = np.arange(low, low + counts.size, dtype=np.int32).repeat(counts)
        targets = graph.indices[entries]
        once = graph.directed | (sources < targets)
        weights = None if graph.weights is None else graph.weights[entries][once]
        yield sources[once], targets[once], weights


def _edge_lines(graph: Graph, labels: list[str], line: str, weight: str) -> Iterator[str]:
    """Blocks of the template ``line``, filled in for each edge. ``weight`` is for any weight."""
    parts = re.split("[{}]", line.replace("{weight}", "" if graph.weights is None else weight))
    names, done = pa.array(labels, pa.large_string()), 0
    for sources, targets, weights in _batches(graph):
        cells = {"source": names.take(sources), "target": names.take(targets)}
        if "number" in parts:
            cells["number"] = pa.array(np.arange(done, done := done + sources.size))
        if weights is not None:
            cells["weight"] = pa.array([repr(w).removesuffix(".0") for w in weights.tolist()])
        columns = (pc.cast(cells.get(part, part), names.type) for part in [*parts, ""])
        lines = pc.binary_join_element_wise(*columns)
        whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
        yield pc.binary_join(whole, pa.scalar("", names.type))[0].as_py()


def _edge_list(graph: Graph, texts: list[str], separator: str) -> Iterator[str]:
    if {"source", "target"} <= set(texts) and "target" in graph.neighbours("source"):
        raise InputError("an edge from 'source' to 'target' would pass for a header; try .graphml")
    needs_quotes = re.compile(rf'[,;|"\[{separator}]|^[#%{{* ]| $').search
    if graph.labels.dtype != np.int64:
        texts = [quoted(text) if needs_quotes(text) else text for text in texts]
    header = ["source", "target"] if graph.weights is None else ["source", "target", "weight"]
    end = "\n"
    if separator == " ":  # readers of such files expect comments, but no header
        yield "# directed\n# " if graph.directed else "# "
    elif graph.directed:  # as Gephi has it
        header, end = [*header, "type"], f"{separator}Directed\n"
    yield separator.join(header) + "\n"
    line = "{source}" + separator + "{target}{weight}" + end
    yield from _edge_lines(graph, texts, line, separator + "{weight}")


def _parquet(graph: Graph, isolated: np.ndarray, notes: list[str]) -> Iterator[bytes]:
    labels = graph.labels
    if labels.dtype != np.int64 and labels.inferred_type != "string":
        labels = as_index(_texts(graph, "[\ud800-\udfff]", notes, typed=True))
    names = pa.array(labels.to_numpy())
    fields = [("source", names.type), ("target", names.type), ("weight", pa.float64())]
    about = {"directed": graph.directed, "isolated": labels[isolated].tolist()}
    metadata = {"PANDAS_ATTRS": json.dumps(about)}  # which pandas reads back as a table's attrs
    schema = pa.schema(fields[: 2 if graph.weights is None else 3], metadata)
    with parquet.ParquetWriter(pending := io.BytesIO(), schema) as writer:
        for sources, targets, weights in _batches(graph):
            parts = [names.take(sources), names.take(targets), weights]
            writer.write_table(pa.table(parts[: len(schema)], schema=schema))
            yield pending.getvalue()
            pending.truncate(pending.seek(0))
    yield pending.getvalue()


def _gexf(graph: Graph, ids: list[str], columns: Columns) -> Iterator[str]:
    yield _XML + '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield f'<graph defaultedgetype="{"directed" if graph.directed else "undirected"}">\n'
    if columns:
        yield '<attributes class="node">\n'
        for key, name in enumerate(columns):
            yield f'<attribute id="{key}" title={quoteattr(name)} type="string"/>\n'
        yield "</attributes>\n"
    yield "<nodes>\n"
    for node, *texts in zip(ids, *columns.values(), strict=True):
        values = "".join(f'<attvalue for="{k}" value={quoteattr(t)}/>' for k, t in enumerate(texts))
        end = f"><attvalues>{values}</attvalues></node>" if values else "/>"
        yield f"<node id={node} label={node}{end}\n"
    yield "</nodes>\n<edges>\n"
    line = '<edge id="{number}" source={source} target={target}{weight}/>\n'
    yield from _edge_lines(graph, ids, line, ' weight="{weight}"')
    yield "</edges>\n</graph>\n</gexf>\n"


def _graphml(graph: Graph, ids: list[str], columns: Columns) -> Iterator[str]:
    yield _XML + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    if graph.weights is not None:
        yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
    for key, name in enumerate(columns):
        yield f'<key id="d{key}" for="node" attr.name={quoteattr(name)} attr.type="string"/>\n'
    yield f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n'
    for node, *texts in zip(ids, *columns.values(), strict=True):
        values = "".join(f'<data key="d{key}">{escape(t)}</data>' for key, t in enumerate(texts))
        yield f"<node id={node}>{values}</node>\n" if values else f"<node id={node}/>\n"
    line = "<edge source={source} target={target}>{weight}</edge>\n"
    yield from _edge_lines(graph, ids, line, '<data key="weight">{weight}</data>')
    yield "</graph>\n</graphml>\n"
