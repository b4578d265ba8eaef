"""The `crawlbook wiki` command on a practice wiki, and link extraction beside BeautifulSoup."""

import multiprocessing
import os
import sys
import tarfile
import tempfile
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup
from inputs import sized
from timing import Row, timed, timed_command

import crawlbook as cb
from crawlbook.graphs import Graph
from crawlbook.sources import PracticeWiki
from crawlbook.sources.articles import Page, parse_article
from crawlbook.sources.titles import Titles

WIKIPEDIA = "https://en.wikipedia.org/wiki/"
LINKS_PER_PAGE = 200
PAGES_PER_SECOND = 200
SAMPLES = Path(os.environ.get("CRAWLBOOK_DATA", "data"), "..", "samples", "wikipedia")


def serve(articles: int, parent: Connection) -> None:
    """Every article links to 200 others, a third of which are among the most popular 5%."""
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


def crawls(pages: int, crawlers: list[str]):
    ours, theirs = multiprocessing.Pipe()
    context = multiprocessing.get_context("spawn")
    context.Process(target=serve, args=(pages, theirs), daemon=True).start()
    theirs.close()
    command = ["wiki", ours.recv(), "--pages", pages, "--contact", "benchmark", "--rate", "inf"]
    for crawler in crawlers:
        cb.crawl("power", crawler)  # compiles
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "wiki.gexf")
            timing = timed_command(*command, "--crawler", crawler, "--out", out)
            with out.open("rb") as lines:
                links = sum(line.startswith(b"<edge ") for line in lines)
        assert links == pages * LINKS_PER_PAGE, f"the export holds only {links:,} links"
        name, target = (
            f"{pages:,} pages by {crawler}",
            f"≤ {pages / PAGES_PER_SECOND:g} s, ≤ 1000 MB",
        )
        yield Row("`wiki`, with export", name, timing, target=target, interface="Command line")
    ours.send("stop")


def with_crawlbook(pages: list[bytes]) -> list[Page]:
    titles = Titles(WIKIPEDIA)  # each side has its own cache of titles, empty at first
    return [parse_article(html, "", titles, body_only=False) for html in pages]


def with_beautiful_soup(pages: list[bytes]) -> list[set[str | None]]:
    titles, found = Titles(WIKIPEDIA), []
    for html in pages:
        content = BeautifulSoup(html.decode(), "html.parser").find(id="mw-content-text")
        links = content.find_all(["a", "area"], href=True)
        kept = (a for a in links if not {"new", "external", "extiw"} & set(a.get("class", ())))
        found.append({titles.linked(link["href"]) for link in kept})
    return found


def extract(archive: Path) -> Row:
    with tarfile.open(archive) as tar:
        pages = [tar.extractfile(item).read() for item in tar if item.isfile()]
    pages = pages[:: sized(4, 100)]
    # One side after the other, so that neither pays for collecting the other's garbage.
    ours, theirs = timed(with_crawlbook, pages), timed(with_beautiful_soup, pages)
    for page, found in zip(ours.result, theirs.result, strict=True):
        assert found - {None, page.title} == set(page.links), page.title
    name = f"{len(pages)} Wikipedia pages"
    return Row("link extraction", name, ours, "BeautifulSoup", theirs, "≥ 20×")


def usual():
    if archive := next(SAMPLES.glob("*.tar.xz"), None):
        yield extract(archive)
    else:
        print(f"skipped: there is no archive of Wikipedia pages in {SAMPLES}", file=sys.stderr)
    yield from crawls(sized(4000, 1000), ["bfs", "de"])


def large():
    yield from crawls(sized(80_000, 1000), ["bfs"])
