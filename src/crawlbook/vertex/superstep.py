"""One superstep on one part of a graph. Both engines run a program through this file."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from crawlbook.errors import InputError
from crawlbook.graphs.labels import as_index
from crawlbook.vertex.answers import as_messages, for_each, read_only, summed
from crawlbook.vertex.part import FACTS, Part, Portion
from crawlbook.vertex.program import Program

__all__ = ["QUIET", "Total", "Values", "added", "explained", "superstep"]

Values = dict[str, np.ndarray]
Total = dict[str, Any]

# For np.errstate: a vertex without links may divide by its degree, as nobody gets the outcome.
QUIET: dict[str, Any] = {"divide": "ignore", "invalid": "ignore"}

_RESERVED = {*FACTS, "n", "superstep", "total", "lookup", "node"}
_HINTS = {
    "truth value": "v holds many vertices: write np.where(test, a, b) for `if`, np.minimum for"
    " min, and & | ~ for and, or, not",
    "Python scalars": "v holds many vertices: use NumPy's functions, as np.sqrt for math.sqrt",
    "read-only": "values cannot be changed in place: write v.x = v.x + 1, or use np.where",
}


class Vertices:
    """The ``v`` of a program: the vertices in ``rows`` of a part, or all of them for None."""

    def __init__(self, part: Part | Portion, values: Values, rows: Any, total: Total) -> None:
        own = vars(self)  # which goes round __setattr__
        if rows is None:  # these cost no copy, and finding them here is quicker than __getattr__
            for column in values.values():
                if column.flags.writeable:
                    column.setflags(write=False)
            own.update(values)
        own["_part"], own["_values"], own["_rows"], own["_new"] = part, values, rows, {}
        own["_size"] = part.rows.size if rows is None else rows.size
        own["n"], own["total"], own["superstep"] = part.n, total, total["superstep"] + 1

    def __getattr__(self, name: str) -> Any:
        own = vars(self)
        values, rows = own["_values"], own["_rows"]
        if name not in values and name not in FACTS:
            names = ", ".join([*(values | self._new), *FACTS, "n", "superstep", "total"])
            raise AttributeError(f"v has no {name!r}; it has {names}")
        column = values[name] if name in values else self._part.fact(name)
        own[name] = column = column if rows is None else column[rows]
        column.setflags(write=False)
        return column

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._values:
            if name in _RESERVED:
                raise InputError(f"v.{name} is reserved; keep your value under another name")
            if self.superstep:
                raise InputError(f"v.{name} has no first value; set it in start")
        self.__dict__[name] = self._new[name] = read_only(for_each(value, self._size, "v." + name))

    def lookup(self, numbers: Mapping[Hashable, float], default: float = 0) -> np.ndarray:
        """The number that each vertex's label has in ``numbers``, or else ``default``."""
        numbers = dict(numbers.items())  # a Series too
        places = as_index(list(numbers)).get_indexer(as_index(self.label))
        return np.array([*numbers.values(), default], float)[places]


def superstep(
    program: Program, part: Part | Portion, values: Values, total: Total, rows: Any, inbox: Any
) -> tuple[np.ndarray, np.ndarray, Total]:
    """Start all vertices if there is no ``inbox``, or update ``rows``. This changes ``values``.

    Returns the rows that are then active, what each sends, and the part's sums. The caller
    sets `QUIET`, which would be slow to set anew for each superstep.
    """
    v = Vertices(part, values, None if rows is None or rows.size == part.rows.size else rows, total)
    step = "start" if inbox is None else "update"
    try:
        vote = program.start(v) if inbox is None else program.update(v, inbox)
        active = _still_active(v, (inbox is None or _changed(v)) if vote is None else vote)
        _store(v)
        step = "aggregate"
        sums = summed(program.aggregate(v), v._size)
        step = "message"
        if active.size < v._size:
            v = Vertices(part, values, active, total)
        messages = as_messages(program.message(v), active.size)
    except Exception as error:
        raise explained(error, program, step) from error
    if v._new:
        raise InputError(f"{type(program).__name__} may set values only in start and update")
    return active, messages, {"active": active.size, **sums}


def added(totals: Sequence[Total]) -> Total:
    """The totals of a superstep, from those of its parts."""
    first, *more = totals
    return {name: sum(total[name] for total in totals) for name in first} if more else first


def explained(error: Exception, program: Program, step: str) -> InputError:
    """What went wrong in one of a program's methods, with a hint for the usual mistakes."""
    cause = next((hint for sign, hint in _HINTS.items() if sign in str(error)), None)
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return InputError(f"{type(program).__name__}.{step}: {cause or f'{kind}{error}'}")


def _still_active(v: Vertices, vote: Any) -> np.ndarray:
    rows = v._part.rows if v._rows is None else v._rows
    if vote is True:
        return rows
    if (vote := np.asarray(vote)).dtype != bool or vote.shape not in ((), rows.shape):
        raise InputError(
            "return nothing, or True or False for each vertex;"
            " to keep a value, assign it: v.x = ..."
        )
    return rows[vote] if vote.ndim else rows if vote else rows[:0]


def _changed(v: Vertices) -> Any:
    changed: Any = False
    for name, new in v._new.items():
        old = v._values[name] if v._rows is None else v._values[name][v._rows]
        changed = changed | ((new != old) & ((new == new) | (old == old)))  # NaN may stay NaN
    return changed


def _store(v: Vertices) -> None:
    values, rows = v._values, v._rows
    for name, new in v._new.items():
        old = values[name] if v.superstep else new
        if new.dtype != old.dtype:
            new = new.astype(np.promote_types(old.dtype, new.dtype), copy=False)
        if rows is None:
            values[name] = new
            continue
        if new.dtype != old.dtype or not old.flags.writeable:  # a read-only array may be shared
            values[name] = old = old.astype(new.dtype)
        old[rows] = new
    v._new.clear()
