"""Time a large crawl of a practice wiki, and link extraction beside BeautifulSoup.

    python benchmarks/wikipedia.py crawl [PAGES [ARTICLES]]   # 80,000 of 80,000 by default
    python benchmarks/wikipedia.py extract ARCHIVE            # a tar archive of Wikipedia pages

The crawl is the `crawlbook wiki` command, timed from launch to exit with its GEXF export. It runs
in a process of its own, so that peak memory is its own too.
"""

import multiprocessing
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

LINKS_PER_PAGE = 200


def serve(articles: int, parent: Connection) -> None:
    """Every article links to 200 others, a third of which are among the most popular 5%."""
    import numpy as np
    import pandas as pd

    from crawlbook.graphs import Graph
    from crawlbook.sources import PracticeWiki

    rng = np.random.default_rng(0)
    links = np.empty((articles, LINKS_PER_PAGE), np.int32)
    for node in range(articles):
        drawn = (articles * rng.random(2 * LINKS_PER_PAGE) ** 2.7).astype(np.int32)
        links[node] = np.sort(pd.unique(drawn[drawn != node])[:LINKS_PER_PAGE])
    starts = np.arange(articles + 1, dtype=np.int32) * LINKS_PER_PAGE
    titles = pd.Index([f"Article no. {node:07}" for node in range(articles)])
    categories = {title: ["Articles", f"Ending in {title[-2:]}"] for title in titles}
    with PracticeWiki(Graph(starts, links.ravel(), titles, directed=True), 0, categories) as wiki:
        parent.send(wiki.url)
        parent.recv()


def crawl(pages: int = 80_000, articles: int = 0) -> None:
    ours, theirs = multiprocessing.Pipe()
    context = multiprocessing.get_context("spawn")
    context.Process(target=serve, args=(articles or pages, theirs), daemon=True).start()
    command = [sys.executable, "-c", "from crawlbook.cli import main; main()", "wiki", ours.recv()]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "wiki.gexf")
        command += ["--pages", str(pages), "--contact", "benchmark", "--rate", "inf", "--out", out]
        print("run       pages  seconds  pages/s  CPU s  peak MB  links written")
        for run in ("crawl", "replay"):  # the second finds every page in the state
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
            seconds = time.perf_counter() - start
            if status:
                sys.exit("the crawl failed")
            with out.open("rb") as lines:
                links = sum(line.startswith(b"<edge ") for line in lines)
            if not articles and links != pages * LINKS_PER_PAGE:
                sys.exit(f"the export holds {links:,} links, which is not all of them")
            megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
            print(
                f"{run:7}{pages:8,}{seconds:9.1f}{pages / seconds:9.0f}"
                f"{usage.ru_utime + usage.ru_stime:7.0f}{megabytes:9.0f}{links:15,}"
            )


def extract(archive: str) -> None:
    from bs4 import BeautifulSoup

    from crawlbook.sources.articles import parse_article
    from crawlbook.sources.titles import Titles

    # Each side has its own cache of titles, empty at first.
    titles, peer_titles = (Titles("https://en.wikipedia.org/wiki/") for _ in range(2))
    with tarfile.open(archive) as tar:
        pages = [tar.extractfile(item).read() for item in tar if item.isfile()]
    seconds = peer_seconds = links = 0
    for html in pages:
        start = time.process_time()
        page = parse_article(html, "", titles, body_only=False)
        middle = time.process_time()
        content = BeautifulSoup(html.decode(), "html.parser").find(id="mw-content-text")
        found = {
            peer_titles.linked(link["href"])
            for link in content.find_all(["a", "area"], href=True)
            if not {"new", "external", "extiw"}.intersection(link.get("class", ()))
        }
        seconds += middle - start
        peer_seconds += time.process_time() - middle
        if found - {None, page.title} != set(page.links):
            sys.exit(f"the parsers disagree on {page.title}")
        links += len(page.links)
    print("pages    links  crawlbook CPU s  BeautifulSoup CPU s  speed-up")
    ratio = peer_seconds / seconds
    print(f"{len(pages):5}{links:9,}{seconds:17.2f}{peer_seconds:21.2f}{ratio:9.1f}x")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["crawl", *sizes]:
            crawl(*map(int, sizes))
        case ["extract", archive]:
            extract(archive)
        case _:
            sys.exit(__doc__)
