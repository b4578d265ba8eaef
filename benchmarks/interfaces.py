"""Time whole commands, in wall time and once compiled: python benchmarks/interfaces.py"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import header, row

from crawlbook.experiments import STUDY_GRAPHS

CRAWLBOOK = Path(sys.executable).with_name("crawlbook")
COMMANDS = [  # what is typed, the target in seconds, and how many times to try
    ("--help", "0.3", 5),
    ("stats polblogs", "", 3),
    ("centrality polblogs betweenness", "", 3),
    ("compare polblogs", "3", 3),
    ("compare polblogs --out report", "", 2),
    ("run your-graph --out page.html", "", 2),
    (f"compare {' '.join(STUDY_GRAPHS)}", "30", 1),
]


def seconds(command: str, folder: str) -> float:
    began = time.perf_counter()
    done = subprocess.run([CRAWLBOOK, *command.split()], cwd=folder, capture_output=True)
    return float("nan") if done.returncode else time.perf_counter() - began


header("crawlbook ...", "seconds", "target")
with TemporaryDirectory() as folder:
    for command, target, repeats in COMMANDS:
        best = min(seconds(command, folder) for _ in range(repeats))
        bold = "**" * bool(target and not best <= float(target))
        row(f"`{command}`", f"{bold}{best:.2f}{bold}", target)
