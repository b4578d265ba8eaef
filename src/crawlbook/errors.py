"""What the library tells its user: errors for mistakes, remarks for what it did unasked."""

import logging
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real

__all__ = ["DataUnavailable", "InputError", "counted", "one_of", "remark", "share", "whole_number"]


class InputError(ValueError):
    """A mistake in what the user passed. The message is one line that names the cause."""


class DataUnavailable(InputError):
    """A data set is neither on this computer nor downloadable."""


def remark(message: str) -> None:
    """Say something on stderr, through the ``crawlbook`` logger."""
    logging.getLogger("crawlbook").warning(message)


def counted(number: int, noun: str) -> str:
    """``1 start``, ``8 starts``, ``1,000 queries``."""
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def one_of(value: object, choices: Iterable[str], kind: str) -> str:
    """Return the choice that ``value`` names, in any letter case, or suggest the nearest."""
    known = {choice.lower(): choice for choice in choices}
    typed = str(value).strip().lower()
    if typed in known:
        return known[typed]
    if nearest := get_close_matches(typed, known, n=1):
        raise InputError(f"unknown {kind} {value!r}; did you mean {known[nearest[0]]!r}?")
    raise InputError(f"unknown {kind} {value!r}; choose from {', '.join(known.values())}")


def whole_number(value: object, name: str, least: int) -> int:
    """Check that ``value`` is an integer of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, got {value!r}")
    return int(value)


def share(value: object, name: str) -> float:
    """Check that ``value`` lies above 0 and at most at 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= 1:
        raise InputError(f"{name} must be a share above 0 and up to 1, such as 0.1; got {value!r}")
    return float(value)
