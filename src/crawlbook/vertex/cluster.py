"""The engine that runs on Spark, at one job for each superstep.

The links stay where they are, in cached parts. All that changes travels as the mail of one
shuffle: each part's values to itself, its combined messages to the others, and a report to part 0.
"""

import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from crawlbook.errors import InputError
from crawlbook.graphs.labels import as_index
from crawlbook.vertex.engine import Engine, Result, chosen, labelled
from crawlbook.vertex.executor import built, opened, stepped, valued
from crawlbook.vertex.program import Program
from crawlbook.vertex.superstep import Total, Values, added

__all__ = ["Cluster"]

_CHECKPOINT_EVERY = 20  # supersteps; Spark's record of how the mail was made grows with each


class Cluster(Engine):
    """Holds a graph on Spark as ``count`` cached ``parts``, each a run of ``size`` ids."""

    write: Any = None  # how the executors save a result, if they can
    mail: Any = None  # the letters of the last superstep
    is_open, has_shared_folder = True, False

    def __init__(self, name: str, n: int, lightest: float, count: int) -> None:
        super().__init__(name, n, lightest)
        self.count, self.size = count, max(1, -(-n // count))
        self.kinds: dict[str, np.dtype] = {}

    def assemble(self, pieces: Any, directed: bool) -> None:
        build = partial(built, self.n, self.size, directed)
        self.parts = self._posted(self._posted(pieces).mapPartitionsWithIndex(build)).cache()

    def _posted(self, letters: Any) -> Any:
        return letters.partitionBy(self.count, int)

    @contextmanager
    def stepping(self, program: Program) -> Iterator[Callable[[Total], Total]]:
        yield partial(self._step, _pickled(program))

    def _step(self, program: bytes, total: Total) -> Total:
        work = partial(stepped, program, total, self.size)
        mail = self._posted(self._beside_parts(self.mail).mapPartitions(work))
        if (len(self.totals) + 1) % _CHECKPOINT_EVERY == 0:
            mail.checkpoint() if self.has_shared_folder else mail.localCheckpoint()
        reports = mail.context.runJob(mail, lambda letters: opened(letters)["report"], [0])
        for report in reports:
            if isinstance(report, InputError):
                raise report
        kinds = [report[1] for report in reports]  # a part whose values never changed keeps int
        self.kinds = {name: np.result_type(*(kind[name] for kind in kinds)) for name in kinds[0]}
        self.mail = mail
        return added([report[0] for report in reports])

    def _beside_parts(self, mail: Any) -> Any:
        if not self.is_open:
            raise InputError("the graph has left Spark; use its results inside the `with` block")
        # Both were sorted alike, so Spark pairs their partitions and moves nothing.
        return self.parts if mail is None else self.parts.union(mail)

    def result(self, *names: str, ids: Sequence[str] = (), since: int = 0) -> Result:
        mail, kinds = self.mail, chosen(self.kinds, names, ids)

        def shares() -> Any:
            return self._beside_parts(mail).mapPartitions(partial(valued, kinds))

        def fetch() -> tuple[pd.Index, Values]:
            labels, values = zip(*shares().collect(), strict=True)
            joined = {name: np.concatenate([share[name] for share in values]) for name in kinds}
            index = labels[0].append([share for share in labels[1:] if len(share)])
            return labelled(as_index(index), joined, ids)

        write = self.write and (lambda path: self.write(shares(), kinds, ids, path))
        return Result(fetch, self.totals[since:], write)


def _pickled(program: Program) -> bytes:
    """The program with its code, since executors cannot import the module of its author."""
    from pyspark import cloudpickle

    names = {kind.__module__ for kind in type(program).__mro__[:-1]} & sys.modules.keys()
    modules = [sys.modules[name] for name in names if not name.startswith("crawlbook.")]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(program)
    except (TypeError, pickle.PicklingError, RuntimeError) as error:
        raise InputError(f"{type(program).__name__} cannot be sent to Spark: {error}") from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
