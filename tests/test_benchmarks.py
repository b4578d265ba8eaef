"""The benchmarks still run, and their results reach the manual's page."""

import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def test_a_trial_agrees_with_its_peers_and_stores_nothing():
    def stored():
        return {path: path.read_bytes() for path in BENCHMARKS.parent.glob("data/benchmarks/*")}

    before = stored()
    command = [sys.executable, BENCHMARKS / "run.py", "--trial", "exchange", "summaries", "vk"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert all(job in done.stdout for job in ("to igraph", "stats, full", "`vk`"))
    assert stored() == before


def test_growth_gets_a_table_of_its_own_beside_older_results(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    table, timing = import_module("table"), import_module("timing")
    shutil.copy(table.STORE / "coreness.csv", tmp_path)
    (page := tmp_path / "speed.md").write_text(f"above\n{table.BEGIN}{table.END}below")
    monkeypatch.setattr(table, "STORE", tmp_path)
    monkeypatch.setattr(table, "PAGE", page)

    usual, larger = timing.Timing(0.2, 5), timing.Timing(3, 40)
    row = timing.Row("bfs", "9 nodes", larger, timing.GROWTH, usual, interface=timing.GROWTH)
    table.store("growth", [table.judged(row)], load=0)
    table.rewrite_page(["coreness", "growth"])
    ratios, growth = page.read_text("utf-8").split(f"### {timing.GROWTH}")
    assert "| coreness |" in ratios
    assert "| bfs | 9 nodes | 200 ms to 3.0 s | 15× | 5.0 to 40 | 8.0× |" in growth
    assert growth.endswith("below")


def test_a_command_without_an_input_keeps_its_line(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    table = import_module("table")
    (page := tmp_path / "speed.md").write_text(table.BEGIN + table.END)
    monkeypatch.setattr(table, "PAGE", page)
    table.rewrite_page(["commands"])
    assert "| `--help` |" in page.read_text("utf-8")
