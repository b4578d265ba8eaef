"""What the benchmarks share: a stopwatch for calls, another for commands, and a result."""

import ctypes
import re
import subprocess
import sys
import time
from collections.abc import Callable
from math import nan
from pathlib import Path
from typing import Any, NamedTuple

# A child's peak memory starts from its parent's, so a bare Python stands between us and it.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[
    (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - began, usage.ru_maxrss)
sys.exit(bool(status))
"""
GROWTH = "At ten times the size"  # the interface and the peer of a row in the table of growth


class Timing(NamedTuple):
    seconds: float
    megabytes: float | None = None
    result: Any = None
    estimate: bool = False

    def scaled(self, factor: float) -> "Timing":
        """The time for the whole of a job, from that for a part."""
        return self._replace(seconds=self.seconds * factor, estimate=True)


class Row(NamedTuple):
    """One measurement. On the manual's page, the inputs of a ``group`` share a line."""

    job: str
    input: str
    ours: Timing
    peer: str = ""
    theirs: Timing | None = None
    target: str = ""  # such as "≥ 2×", "≤ 4×" (of the floor), "≤ 30 s", or "≥ 2×, ≤ 1500 MB"
    interface: str = "Python"
    group: str = ""
    bare: float = nan  # the seconds of its fixed costs, as the manual's page defines them


def timed(job: Callable[..., Any], *arguments: Any, wall: bool = False, **options: Any) -> Timing:
    """The least time of several calls, if they are quick, and the memory that the first added."""
    clock, times = time.perf_counter if wall else time.process_time, []
    before = _reset_peak()
    while sum(times) < (0.3 if len(times) < 4 else 0.04) and len(times) < 100:
        began = clock()
        result = job(*arguments, **options)
        times.append(clock() - began)
        if len(times) == 1:
            megabytes = before and max(0, peak_megabytes() - before)
    return Timing(min(times), megabytes, result)


def timed_python(*arguments: object, folder: str | Path | None = None) -> Timing:
    """The wall time and peak memory of a Python process, from launch to exit."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"python {' '.join(command[5:])} failed:\n{done.stderr[-2000:]}")
    seconds, peak = map(float, done.stdout.split())
    return Timing(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def timed_command(*arguments: object, folder: str | Path | None = None) -> Timing:
    """The same for ``crawlbook ...``."""
    return timed_python("-m", "crawlbook", *arguments, folder=folder)


def peak_megabytes() -> float:
    return _status("VmHWM")


def _reset_peak() -> float | None:
    """Resident megabytes, from which the peak starts anew. Only Linux with glibc can do this."""
    try:
        ctypes.CDLL(None).malloc_trim(0)  # or else a job would reuse freed memory unseen
        Path("/proc/self/clear_refs").write_text("5")
    except (AttributeError, OSError):
        return None
    return _status("VmRSS")


def _status(field: str) -> float:
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024e-6
