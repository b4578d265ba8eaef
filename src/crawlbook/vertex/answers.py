"""What a program's methods give back, checked and turned into arrays and sums."""

from typing import Any

import numpy as np
from numba import njit

from crawlbook.errors import InputError

__all__ = ["as_messages", "for_each", "read_only", "summed"]

_COUNTS = ("program", "superstep", "active", "messages")  # the totals that an engine adds


def for_each(value: Any, size: int, what: str) -> np.ndarray:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        found = "text or objects (v.id is a number)" if array.ndim else repr(value)
        raise InputError(f"{what} must be a number for each vertex, not {found}")
    if array.shape == (size,):
        return array
    if array.ndim:
        raise InputError(f"{what} has the shape {array.shape}, and must be one number a vertex")
    return np.full(size, array)


def read_only(array: np.ndarray) -> np.ndarray:
    """The array, or a view of it, so that its owner may go on writing."""
    if array.flags.writeable:
        array = array.view()
        array.setflags(write=False)
    return array


def as_messages(sent: Any, size: int) -> np.ndarray:
    array = for_each(sent, size, "the message")
    if array.dtype.kind in "iu" and size and np.abs(array).max() > 2**53:
        raise InputError("messages are floats, which cannot hold integers above 2**53")
    return _floats(array)


def summed(named: Any, size: int) -> dict[str, Any]:
    if not isinstance(named, dict) or not named.keys().isdisjoint(_COUNTS):
        raise InputError(f"return a dict such as {{'sum': v.x}}, with names other than {_COUNTS}")
    return {name: _sum(value, size, name) for name, value in named.items()}


def _sum(value: Any, size: int, name: str) -> Any:
    if isinstance(value, tuple) and len(value) == 2:
        numbers, weights = for_each(value[0], size, name), for_each(value[1], size, name)
        return _weighted_sum(_floats(numbers), _floats(weights))
    if isinstance(value, np.generic):
        raise InputError("give each vertex's own number, as v.x and not v.x.sum(); the engine adds")
    return np.add.reduce(for_each(value, size, name)).item()


def _floats(array: np.ndarray) -> np.ndarray:
    return read_only(np.ascontiguousarray(array, float))  # one type means one compilation


@njit(cache=True, nogil=True)
def _weighted_sum(numbers: np.ndarray, weights: np.ndarray) -> float:
    """The sum of the products. Unlike ``np.dot``, it rounds alike on every processor."""
    sums = np.zeros(min(numbers.size, 128))
    for first in range(0, numbers.size, 128):
        some, factors = numbers[first : first + 128], weights[first : first + 128]
        for place in range(some.size):
            sums[place] += some[place] * factors[place]
    return sums.sum()
