"""Edge lists as people save them: plain, SNAP, KONECT, Network Repository and Gephi CSV."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crawlbook.errors import InputError, counted
from crawlbook.graphs.build import Draft
from crawlbook.graphs.labels import SIDES, from_text
from crawlbook.graphs.rows import Rows, find_separator, open_text, split_rows
from crawlbook.graphs.tables import find_columns, from_columns, named_ends, plain_name, refuse

__all__ = ["read_edge_list"]

_SAMPLE = 1 << 15  # characters from which the layout is worked out
_MAX_TITLE_ROWS = 10
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|\.\d+)(e[-+]?\d+)?|nan?|", re.IGNORECASE)
_NODE_WORD = re.compile(
    r"(node|vertex|id|user|person|friend|member|group|author|actor|page|name|gene|protein"
    r"|co(author|worker)|follow(er|ee|ing)|label|character|item|ego|alter|head|tail|col|column)(id)?(\d*|[ab])|v[12]"
)
_KONECT = re.compile(r"%\s*(sym|asym|bip)\b[ \t]*(\w*)")


@dataclass
class _Layout:
    """The line on which the edges start, the place of each column, and any header."""

    start: int
    places: dict[str, int]
    header: list[str] = field(default_factory=list)


def read_edge_list(data: bytes) -> Draft:
    """Read one edge a line, whatever the separator, header and comments."""
    notes: list[str] = []
    text, head = open_text(data), []
    while more := text.readlines(_SAMPLE):
        head += more
        if more[-1].strip()[:1] not in "#%" or len(head) > _SAMPLE:  # past any long preamble
            break
    separator = find_separator(head)
    sample = next(split_rows(open_text(data), separator, sum(map(len, head))), None)
    if sample is None or not len(sample.fields):
        raise InputError("there are no edges in it")
    konect = _KONECT.match(head[0])
    if konect:
        weighted = konect[2] not in ("unweighted", "positive")  # "positive" means repeated edges
        places = {"source": 0, "target": 1} | ({"weight": 2} if weighted else {})
        layout = _Layout(int(sample.lines[sample.marked.argmin()]), places)
    else:
        layout = _find_layout(sample, head, separator, notes)

    table = _read_columns(data, separator, layout, notes)
    if not konect:
        table = _without_counts(_checked_shape(table, layout, separator, notes), notes)
    if table.empty:
        raise InputError("there are no edges in it")
    for end in ("source", "target"):
        refuse(table, table[end] == "", f"has no {end}; every row needs two labels")
    table = _without_decimal_points(table, notes)
    draft = _from_konect(table, *konect.groups()) if konect else from_columns(table, notes)
    if "# directed\n" in head:
        draft.directed = True
    elif any(line.startswith("# Directed graph") for line in head):
        notes.append("left aside the comment 'Directed graph', which SNAP puts on undirected ones")
    draft.labels = from_text(draft.labels)
    if draft.labels.dtype != np.int64:  # a stray title or total would turn every label to text
        words = draft.labels[~draft.labels.str.fullmatch(r"-?\d+")]
        if 0 < 4 * len(words) < len(draft.labels):
            draft.notes.append(f"kept all labels as text because of {words[0]!r}")
    return draft


def _find_layout(sample: Rows, head: list[str], separator: str, notes: list[str]) -> _Layout:
    rows = dict(zip(sample.lines.tolist(), sample.fields.to_pylist(), strict=True))
    unmarked = sample.lines[~sample.marked].tolist() or list(rows)

    # A header that names the two ends settles everything, even from inside a comment.
    comment = "".join(head[unmarked[0] - 2 : unmarked[0] - 1]).strip()
    names = re.split(r"\s*[,;|\t]\s*" if separator != " " else r"\s+", comment.lstrip("#% "))
    if comment[:1] in ("#", "%") and named_ends(names) and len(names) == len(rows[unmarked[0]]):
        return _Layout(unmarked[0], find_columns(names, notes), names)

    def is_title(row: list[str]) -> bool:
        """One cell, or a sentence that the blanks have split into more words than an edge has."""
        last = rows[unmarked[-1]]
        is_sentence = separator == " " and len(row) > len(last) + 1 and last[0].isdigit()
        return sum(map(bool, row)) == 1 or (is_sentence and not row[0].isdigit())

    title: list[int] = []
    for line in unmarked[:_MAX_TITLE_ROWS]:
        if named_ends(rows[line]) and not is_title(rows[line]):
            header, title = rows[line], unmarked[: unmarked.index(line)]
            break
    else:
        while len(unmarked) > 1 and len(title) < 3 and is_title(rows[unmarked[0]]):
            title.append(unmarked.pop(0))
        line, body = unmarked[0], [rows[line] for line in unmarked[1:]]
        _refuse_matrix(rows[line], body)
        header = rows[line] if _is_header(rows[line], body, separator, notes) else []
    if title:
        notes.append(f"skipped the title above line {line}")
    if not header:
        return _Layout(title[-1] + 1 if title else 1, {"source": 0, "target": 1, "weight": 2})

    body = [row for number, row in rows.items() if number > line]
    counting = enumerate(body, 0 if head[line - 1].startswith(" ") else 1)
    numbered = all(row[0] == str(number) and row[-1] for number, row in counting)
    if numbered and {len(row) for row in body} == {len(header) + 1}:
        header = ["", *header]  # pandas counts rows from 0 and R from 1, under no heading
    return _Layout(line + 1, find_columns(header, notes), header)


def _is_header(first: list[str], body: list[list[str]], separator: str, notes: list[str]) -> bool:
    """Whether a first row that does not say "source" and "target" is a header all the same."""
    if len(first) < 2 or not body:
        return False
    if not first[0] and body[0][0]:  # pandas' index
        return True
    labels = {label for row in body for label in row[:2]}
    if labels & set(first[:2]):
        return False
    words_over_numbers = [
        not _NUMBER.fullmatch(name)
        and any(cells := [row[place] for row in body if place < len(row)])
        and all(map(_NUMBER.fullmatch, cells))
        for place, name in enumerate(first[:3])
    ]
    says_node = [bool(_NODE_WORD.fullmatch(plain_name(label))) for label in (*first[:2], *labels)]
    if (all(says_node[:2]) and not any(says_node[2:])) or "weight" in map(plain_name, first):
        return True
    if all(words_over_numbers[:2]) or any(words_over_numbers[2:]):
        notes.append(f"took {separator.join(first)!r} as a header")
        return True
    if not re.search(r"\d", first[0] + first[1]) and len(labels) < 2 * len(body):
        notes.append(f"took {first[0]!r} and {first[1]!r} as nodes, not as a header")
    return False


def _refuse_matrix(first: list[str], body: list[list[str]]) -> None:
    labelled = len(body) > 2 and first[1:] == [row[0] for row in body]
    starts = {cell for row in (first, *body) for cell in row[:2]}
    square = len(first) == len(body) + 1 or len(first) > 20
    bare = square and all(re.fullmatch(r"[01](\.0*(e\+00)?)?", cell) for cell in starts)
    if len(first) > 2 and (labelled or bare):
        raise InputError("this looks like an adjacency matrix; list one edge a line instead")


def _read_columns(data: bytes, separator: str, layout: _Layout, notes: list[str]) -> pd.DataFrame:
    """The wanted columns by line, and the ``width`` of each row up to its last filled field."""
    blocks = []
    for rows in split_rows(open_text(data), separator):
        offsets = rows.fields.offsets.to_numpy()
        is_filled = np.asarray(pc.binary_length(rows.fields.values)) > 0
        filled = np.flatnonzero(is_filled)
        widths = filled[np.cumsum(is_filled)[offsets[1:] - 1] - 1] + 1 - offsets[:-1]
        columns = {role: rows.column(place) for role, place in layout.places.items()}
        extras = {"line": rows.lines, "width": widths.astype(np.int32), "marked": rows.marked}
        blocks.append(pa.table(columns | extras).slice(np.searchsorted(rows.lines, layout.start)))
    as_text = {pa.string(): pd.ArrowDtype(pa.string())}.get
    table = pa.concat_tables(blocks).to_pandas(types_mapper=as_text).set_index("line")

    marked = table.pop("marked")
    if marked.any():
        escaped = marked & table["source"].str.match("%[0-9A-F]{2}")
        tags = table["target"].str.match("[#%]").any() or marked.mean() > 0.5
        looks_like_edge = marked & (table["width"] == table["width"].mode().max())
        comments = marked & ~escaped & ~(looks_like_edge & tags)
        if len(unsure := table.index[comments & looks_like_edge]):
            notes.append(f"skipped {counted(len(unsure), 'comment')}, first on line {unsure[0]}")
        table = table[~comments]
    return table


def _checked_shape(
    table: pd.DataFrame, layout: _Layout, separator: str, notes: list[str]
) -> pd.DataFrame:
    """Refuse rows whose length hints at a split label; settle what a third column is."""
    widths, advice = table["width"], "quote any label that holds the separator"
    if header := layout.header:
        refuse(widths, widths > len(header), f"has {{}} fields, more than the header; {advice}")
        source, target = (table[end] == header[layout.places[end]] for end in ("source", "target"))
        if (again := source & target).any():  # files joined end to end
            notes.append(f"skipped the header repeated on line {table.index[again][0]}")
            return table[~again]
        return table
    if not widths.max() > 2:
        return table.drop(columns="weight")
    is_number = table["weight"].str.fullmatch(f"(?i:{_NUMBER.pattern})").all()
    if widths.max() == 3 and is_number:
        notes.append("took the third column as weights")
        return table
    if separator == " " or widths.median() == 2:
        usual = widths.mode().min()
        refuse(widths, widths != usual, f"has {{}} fields where most lines have {usual}; {advice}")
    _refuse_split_labels(table.head(_SAMPLE), separator)
    notes.append("used the first two columns only; a header (source, target, weight) picks others")
    return table.drop(columns="weight")


def _refuse_split_labels(table: pd.DataFrame, separator: str) -> None:
    """Refuse rows like "a likes b" or "Ann Lee E1", whose second field is not the other node."""
    first, second, third = (set(table[column]) for column in ("source", "target", "weight"))
    are_words = not all(map(_NUMBER.fullmatch, second))
    if are_words and not first & second and (first & third or separator == " "):
        raise InputError(
            f"line {table.index[0]} has more than two fields, and it is unclear which are nodes;"
            " add a header that names source and target, and quote labels that hold the separator"
        )


def _without_decimal_points(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Undo what pandas does to one column of ids when it holds a gap: 2 is written as 2.0."""
    for end, other in [("source", "target"), ("target", "source")]:
        if table[end].iloc[0].endswith(".0") and table[end].str.fullmatch(r"\d+\.0").all():
            whole = table[end].str.removesuffix(".0")
            if table[other].str.isdecimal().all() and whole.isin(table[other]).any():
                notes.append(f"read {end}s such as {table[end].iloc[0]} as whole numbers")
                return table.assign(**{end: whole})
    return table


def _without_counts(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop a first line "nodes edges", if both counts are exactly right for the rest."""
    if len(table) < 3 or table["target"].iloc[0] != str(len(table) - 1):
        return table
    rest = table.iloc[1:]
    if table["source"].iloc[0] != str(pd.concat([rest["source"], rest["target"]]).nunique()):
        return table
    if table["target"].iloc[0] in {*rest["source"], *rest["target"]}:  # it could be an edge too
        notes.append(
            f"took line {table.index[0]} as an edge, though it could count nodes and edges"
        )
        return table
    notes.append(f"took line {table.index[0]} as the counts of nodes and edges")
    return rest


def _from_konect(table: pd.DataFrame, kind: str, weighting: str) -> Draft:
    if kind == "bip":  # each side counts from 1
        table = table.assign(source=SIDES[0] + table["source"], target=SIDES[1] + table["target"])
    draft = from_columns(table, [])
    draft.directed = kind == "asym"
    if weighting == "dynamic":  # rows add (+1) and remove (-1) edges
        ends = np.array([draft.sources, draft.targets])
        ends = ends if draft.directed else np.sort(ends, axis=0)
        kept = pd.Series(draft.weights).groupby(list(ends)).transform("sum").to_numpy() > 0
        draft.sources, draft.targets, draft.weights = *ends[:, kept], None
        draft.notes.append("kept the edges that were added more often than removed")
    return draft
