"""Results as a table: judged, stored, and summed up on the manual's page."""

import os
import platform
import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from timing import GROWTH, Row, Timing

from crawlbook.paths import replacing

ROOT = Path(__file__).parents[1]
STORE, PAGE = ROOT / "data" / "benchmarks", ROOT / "book" / "manual" / "speed.md"
BEGIN, END = "<!-- benchmarks/run.py writes from here -->\n", "<!-- to here -->\n"
COLUMNS = ["Job", "Input", "Ours", "Peer", "Ratio", "Target", "MB"]
GROWTH_COLUMNS = ["Job", "Usual input", "Time", "Grows", "MB", "Grows"]
INTERFACES = ["Python", "Command line", "Chapters and the book", GROWTH]


def machine() -> str:
    packages = ("Numba", "NumPy", "SciPy", "igraph", "NetworkX", "DuckDB")
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    cores = f"{os.cpu_count()} {platform.machine()} cores under {platform.system()}"
    return f"{cores}, with Python {platform.python_version()}, {versions}"


def judged(row: Row) -> dict:
    """A row as it is stored. The ratio is a peer's time over ours, or ours over a yardstick's."""
    ours, theirs = row.ours, row.theirs or Timing(float("nan"))
    way = 1 if row.peer in ("floor", GROWTH) else -1
    ratio, bare_ratio = ((time / theirs.seconds) ** way for time in (ours.seconds, row.bare))
    met = True
    for target in filter(None, row.target.split(", ")):
        sign, limit, unit = target.replace("×", " ×").split()
        value = {"×": ratio, "s": ours.seconds, "MB": ours.megabytes}[unit]
        if value is not None:  # not every system tells memory
            met &= value >= float(limit) if sign == "≥" else value <= float(limit)
    return {
        **{name: getattr(row, name) for name in ("job", "interface", "input", "group")},
        **{"seconds": ours.seconds, "estimate": ours.estimate, "peer": row.peer},
        **{"peer_seconds": theirs.seconds, "peer_estimate": theirs.estimate, "ratio": ratio},
        "bare_ratio": bare_ratio,
        "target": row.target,
        "verdict": row.target and ("met" if met else "missed"),
        "megabytes": float("nan") if ours.megabytes is None else ours.megabytes,
        "peer_megabytes": float("nan") if theirs.megabytes is None else theirs.megabytes,
    }


def store(name: str, rows: list[dict], load: float) -> None:
    table = pd.DataFrame(rows).assign(machine=machine(), load=load, date=date.today())
    with replacing(STORE / f"{name}.csv") as draft:
        table.to_csv(draft, index=False, float_format="%.4g")


def line(cells) -> str:
    return f"| {' | '.join(cells)} |"


def summary(rows: pd.DataFrame) -> list[str]:
    """The cells for one row, or the ranges of a group."""
    first, missed = rows.iloc[0], (rows.verdict == "missed").sum()
    where = f" on {missed}" * (len(rows) > 1)
    verdict = f"**missed{where}**" if missed else first.verdict
    return [
        first.job,
        f"{first.group} ({len(rows)})" if len(rows) > 1 else first.input,
        _durations(rows.seconds, rows.estimate),
        first.peer and f"{first.peer}: {_durations(rows.peer_seconds, rows.peer_estimate)}",
        _span(rows.ratio, _times),
        first.target and f"{first.target}: {verdict}".replace("≤ ", "≤").replace("≥ ", "≥"),
        _span(pd.Series(rows.megabytes.max()), "{:,.0f}".format),
    ]


def growth(rows: pd.DataFrame) -> list[str]:
    """The cells for one job at its usual size and at ten times that."""
    (row,) = rows.itertuples()
    megabytes = pd.Series([row.peer_megabytes, row.megabytes])
    return [
        row.job,
        row.input,
        _durations(pd.Series([row.peer_seconds, row.seconds]), rows.estimate),
        _times(row.ratio),
        _span(megabytes, _number),
        _times(row.megabytes / row.peer_megabytes) if row.peer_megabytes > 0 else "",
    ]


def misses(table: pd.DataFrame) -> list[str]:
    """A line for each job that misses a ratio, naming the inputs from the worst to the nearest."""
    lines, missed = [], table[(table.verdict == "missed") & table.ratio.notna()]
    for (job, peer), rows in missed.groupby(["job", "peer"], sort=False):
        rows = rows.sort_values("ratio", ascending=peer != "floor")
        inputs = ", ".join(map(_miss, rows.itertuples()))
        lines.append(f"- **{job}**, against {peer}: {inputs}.")
    return lines


def _miss(row) -> str:
    bare = f" (bare {_number(row.bare_ratio)})" if pd.notna(row.bare_ratio) else ""
    return f"{row.input} {_times(row.ratio)}{bare}"


def layout(interface: str):
    """The headings of an interface's table, and the function that gives the cells of a line."""
    return (GROWTH_COLUMNS, growth) if interface == GROWTH else (COLUMNS, summary)


def rewrite_page(names) -> None:
    """Put the stored results of the benchmarks with these names between the page's markers."""
    paths = [path for name in names if (path := STORE / f"{name}.csv").exists()]
    table = pd.concat([pd.read_csv(p).assign(name=p.stem) for p in paths], ignore_index=True)
    words = ["input", "peer", "target", "verdict", "group"]
    table[words] = table[words].astype("string").fillna("")
    table["group"] = table.group.where(table.group != "", table.input)
    lines = []
    for interface in INTERFACES:
        columns, cells = layout(interface)
        rows = table[table.interface == interface]
        rows = rows.iloc[pd.factorize(rows.job)[0].argsort(kind="stable")]
        groups = rows.groupby(["job", "group", "peer", "target"], sort=False)
        if len(rows):
            lines += ["", f"### {interface}", "", line(columns), line([":--"] * len(columns))]
            lines += [line(cells(group)) for _, group in groups]
    lines += ["", "### The missed ratios", "", *misses(table), "", "### The runs"]
    for (computer, day), rows in table.groupby(["machine", "date"], sort=False):
        load = _span(rows.load, "{:.1f}".format)
        command = f"`python benchmarks/run.py {' '.join(rows.name.unique())}`"
        lines += ["", f"{command} ran on {day}, on {computer}. The load average was {load}."]
    before, rest = PAGE.read_text("utf-8").split(BEGIN)
    with replacing(PAGE) as draft:
        generated = "\n".join([*lines, "", END])
        draft.write_text(before + BEGIN + generated + rest.split(END)[1], "utf-8")


def _span(values: pd.Series, written) -> str:
    ends = [written(end) for end in (values.min(), values.max()) if pd.notna(end)]
    return " to ".join(dict.fromkeys(ends))


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def _times(ratio: float) -> str:
    return f"{_number(ratio)}×"


def _durations(seconds: pd.Series, estimated: pd.Series) -> str:
    text = _span(seconds, lambda s: f"{_number(s)} s" if s >= 1 else f"{_number(1000 * s)} ms")
    text = re.sub(r" (m?s)( to .* \1)$", r"\2", text)  # a shared unit once
    return text + (", est." if estimated.all() else ", some est." if estimated.any() else "")
