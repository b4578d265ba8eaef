"""Whole commands, chapters and the book, from launch to exit."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from inputs import present, sized
from timing import Row, timed, timed_command

import crawlbook as cb
from crawlbook.crawlers import STUDY_CRAWLERS
from crawlbook.experiments import STUDY_GRAPHS
from crawlbook.paths import EDITION
from crawlbook.publish.chapters import chapters as book_chapters

COMMANDS = {  # what is typed, and its target
    "--help": "≤ 0.3 s",
    "stats polblogs": "",
    "centrality polblogs betweenness": "",
    "compare polblogs": "≤ 3 s",
    "compare polblogs --out report": "",
    "convert polblogs out.graphml": "",
    "shapes polblogs cliques": "",
    "data": "",
    "init copy": "",
    "handouts class": "",
}
ON_A_LARGE_GRAPH = ["stats {}", "centrality {} eccentricity", "convert {} out.graphml"]
CHAPTERS = "Chapters and the book"
ENTRY = """
import crawlbook as cb

class Newest(cb.Crawler):
    def choose(self):
        return next(reversed(self.sample.open))
"""


def typed(command, target="", tries=1, interface="Command line"):
    """The best of some ``tries``, each in an empty folder; the first may have had to compile."""
    timings = []
    for _ in range(tries):
        with TemporaryDirectory() as folder:
            timings.append(timed_command(*command.split(), folder=folder))
    job, _, rest = command.partition(" ")
    return Row(f"`{job}`", rest and f"`{rest}`", min(timings), target=target, interface=interface)


def commands():
    for command, target in COMMANDS.items():
        yield typed(command, target, tries=sized(2, 1))
    for graph in present(sized(["dblp2010"], [])):
        yield from (typed(command.format(graph)) for command in ON_A_LARGE_GRAPH)
    yield from (typed(f"scores {graph}") for graph in present(sized(["slashdot"], [])))
    yield contest(sized(10, 2))
    with TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        first = typed(sized("compare polblogs", "centrality polblogs coreness"))
    yield first._replace(input=f"{first.input}, the first time, which compiles")


def contest(entries):
    with TemporaryDirectory() as folder:
        for number in range(entries):
            Path(folder, f"entry{number}.py").write_text(ENTRY)
        ours = timed_command("contest", ".", "polblogs", "--out", "league.csv", folder=folder)
        assert "failed" not in Path(folder, "league.csv").read_text("utf-8")
    return Row("`contest`", f"{entries} entries on polblogs", ours, interface="Command line")


def study():
    cb.compare("power", starts=1)  # compiles
    yield Row("compare, wall time", "polblogs", timed(cb.compare, "polblogs", wall=True))
    names = sized(STUDY_GRAPHS, STUDY_GRAPHS[:1])
    six = f"--crawlers {','.join(STUDY_CRAWLERS)}"
    if len(present(names)) == len(names):
        yield typed(f"compare {six} {' '.join(names)}", "≤ 30 s")._replace(input="the whole study")


def chapters():
    yield typed("run your-graph --out page.html", interface=CHAPTERS)


def other_chapters():
    others = [chapter for chapter in book_chapters(EDITION) if chapter.name != "your-graph"]
    for chapter in sized(others, others[:1]):
        if present(needed := chapter.graphs({})) == needed:
            yield typed(f"run {chapter.name} --out page.html", interface=CHAPTERS)


def book():
    command = sized("build --out site", "build --no-execute --out site")
    yield typed(command, "≤ 600 s", interface=CHAPTERS)._replace(input="the book")
