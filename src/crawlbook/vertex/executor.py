"""What runs on Spark's executors.

All that they exchange travels as letters, ``(part, (kind, sender, content))``.
"""

import gc
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from crawlbook.errors import InputError
from crawlbook.graphs.labels import as_index
from crawlbook.vertex.messages import Links, Post
from crawlbook.vertex.part import Part
from crawlbook.vertex.superstep import QUIET, Total, superstep

__all__ = ["built", "opened", "stepped", "valued"]

# Spark collects garbage after every task, and would go through all of Numba and pandas each time.
_spare_the_imports = cache(gc.freeze)


def opened(letters: Iterable[Any]) -> dict[str, list[Any]]:
    """A partition's letters by kind, in the order of their senders whatever the timing."""
    contents = defaultdict(list)
    for _, (kind, _, content) in sorted(letters, key=lambda letter: letter[1][1]):
        contents[kind].append(content)
    return contents


def built(n: int, size: int, directed: bool, index: int, letters: Iterable[Any]) -> Iterator[Any]:
    """A part, from letters with its ``"labels"``, and its links ``"out"`` and ``"in"``."""
    pieces, none = opened(letters), np.arange(0)
    first, *more = [as_index(labels) for labels in pieces["labels"] or [none]]
    labels = first.append(more)
    sides = [
        [np.concatenate(column) for column in zip((none,) * 3, *pieces[side], strict=True)]
        for side in ("out", "in")
    ]
    # Numbering only the vertices that its links reach keeps a part's memory free of n.
    ports = np.union1d(sides[0][1], sides[1][1])
    routes = []
    for own, ends, weights in sides:
        places = own - index * size, ports.searchsorted(ends)
        links = coo_array((weights.astype(float), places), (len(labels), ports.size)).tocsr()
        routes.append(
            Links.of(links.indptr, links.indices, None if (weights == 1).all() else links.data)
        )
    part = Part(n, labels, directed, routes[0], index * size, ports)
    part.incoming = routes[directed]
    yield index, ("part", index, part)


def stepped(code: bytes, total: Total, size: int, letters: Iterable[Any]) -> Iterator[Any]:
    """One superstep on one executor: open the mail, run the program, and address its messages."""
    _spare_the_imports()
    program, contents = pickle.loads(code), opened(letters)
    (part,), ((values, active),) = contents["part"], contents["state"] or [({}, None)]
    me, rows, inbox, nobody = part.first // size, None, None, np.arange(0)
    try:
        if total["superstep"] >= 0:
            ends, mail = map(np.concatenate, zip((nobody, []), *contents["messages"], strict=True))
            mail.setflags(write=False)  # the type that the kernel was compiled for
            one_each = Links.of(np.arange(ends.size + 1), ends - part.first)
            post = Post(len(part.labels), program.combiner)
            rows, inbox, _ = post.deliver([one_each], np.arange(ends.size), mail, also=active)
        with np.errstate(**QUIET):
            active, messages, total = superstep(program, part, values, total, rows, inbox)
        post = Post(part.ports.size, program.combiner, program.weights)
        ports, mail, sent = post.deliver(part.routes(program.direction), active, messages, nobody)
    except InputError as error:  # raised here, it would be retried and buried in Java's traceback
        yield 0, ("report", me, error)
        return
    ends = part.ports[ports]
    for owner, places in pd.Series(ends).groupby(ends // size).indices.items():
        yield int(owner), ("messages", me, (ends[places], mail[places]))
    yield me, ("state", me, (values, active))
    kinds = {name: column.dtype for name, column in values.items()}
    yield 0, ("report", me, ({"messages": sent} | total, kinds))


def valued(kinds: dict[str, np.dtype], letters: Iterable[Any]) -> Iterator[Any]:
    """A part's labels, and its values in the types that all parts share."""
    contents = opened(letters)
    (part,), ((values, _),) = contents["part"], contents["state"]
    yield part.labels, {name: values[name].astype(kind) for name, kind in kinds.items()}
