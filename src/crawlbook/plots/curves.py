"""Coverage against budget."""

from textwrap import fill

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from crawlbook.errors import one_of
from crawlbook.experiments import Study
from crawlbook.plots.theme import (
    INK,
    WIDTH,
    crawler_legend,
    in_percent,
    log_scale,
    panels,
    styles,
    themed,
)
from crawlbook.text import title

__all__ = ["BUDGET", "coverage", "draw_lines", "each_start", "leaders", "overview"]

BUDGET = "budget (share of nodes queried)"


def _budget_label(study: Study) -> str:
    return "budget (queries, as a share of the nodes)" if "page_size" in study.settings else BUDGET


def _coverage_label(measure: str) -> str:
    return "nodes seen" if measure == "nodes" else "targets found"


def draw_lines(rows: pd.DataFrame, x: str, y: str, ax: Axes, band: bool = False) -> None:
    """One line per crawler, with its confidence ``margin`` as a band if asked."""
    for crawler, style in styles(rows.crawler.unique().tolist()).items():
        own = rows[rows.crawler == crawler]
        ax.plot(*own[[x, y]].dropna().sort_values([x, y]).to_numpy(float).T, **style)
        if band:
            low, high = (own[y] - own.margin).clip(lower=0), (own[y] + own.margin).clip(upper=1)
            ax.fill_between(own[x], low, high, color=style["color"], alpha=0.14, linewidth=0)


@themed()
def coverage(study: Study, measure: str) -> Figure:
    """For each graph, mean coverage above and the gap to the best crawler below."""
    rows = study.by_budget[study.by_budget.measure == one_of(measure, study.measures, "measure")]
    return _with_gaps(study, rows, "graph", _coverage_label(measure))


@themed()
def overview(study: Study, graph: str) -> Figure:
    """For each measure on one graph, mean coverage above and the gap to the best below."""
    graph = graph if graph in study.graphs else one_of(graph, study.graphs, "graph")
    return _with_gaps(study, study.by_budget[study.by_budget.graph == graph], "measure", "coverage")


def _with_gaps(study: Study, rows: pd.DataFrame, by: str, quantity: str) -> Figure:
    count = rows[by].nunique()
    columns = 2 if count == 4 else min(count, 3)
    bands = -(-count // columns)
    figure = plt.figure(figsize=(WIDTH, bands * (3.3 if count > 1 else 4.6) + 0.6))
    grid = figure.add_gridspec(2 * bands, columns, height_ratios=[3, 2] * bands)
    for place, (name, own) in enumerate(rows.groupby(by, sort=False)):
        band, column = divmod(place, columns)
        heading = fill(str(name), 24)
        if band > 0:  # clear of the ticks of the band above
            heading = f"\n{heading}"
        above = figure.add_subplot(grid[2 * band, column], title=heading, ylim=(0, 1.03))
        below = figure.add_subplot(grid[2 * band + 1, column], sharex=above)
        draw_lines(own, "budget", "coverage", above, band=True)
        draw_lines(own.assign(points=100 * own.gap), "budget", "points", below)
        above.set_xlim(0, own.budget.max())
        above.tick_params(labelbottom=False)
        below.locator_params(nbins=4, steps=[1, 2, 2.5, 5, 10])
        in_percent(above.yaxis, below.xaxis)
        if column == 0:
            above.set_ylabel(quantity)
            below.set_ylabel("gap (points)")
    figure.supxlabel(_budget_label(study))
    figure.align_ylabels()
    crawler_legend(figure, study.crawlers)
    return figure


@themed()
def leaders(study: Study, measures: list[str]) -> Figure:
    """For each measure and graph, a bar of budgets coloured by the crawler in the lead."""
    figure, axes = panels(
        len(measures), 0.27 * len(study.graphs) + 0.45, columns=2, sharex=True, sharey=True
    )
    looks, row = styles(study.crawlers), {name: i for i, name in enumerate(study.graphs)}
    end = study.leaders.until.max()
    for ax, measure in zip(axes, measures, strict=True):
        for span in study.leaders[study.leaders.measure == measure].itertuples():
            width, colour = span.until - span.since, looks[span.crawler]["color"]
            bar = ax.barh(row[span.graph], width, left=span.since, color=colour, height=0.8)
            if width / end > 0.03 * len(span.crawler) * min(len(measures), 2) / 2:
                ink = INK if span.crawler in ("rw", "dfs") else "white"
                ax.bar_label(bar, [title(span.crawler)], label_type="center", color=ink, size=8.5)
        ax.set(
            title=measure if len(measures) > 1 else "", xlim=(0, end), ylim=(len(row) - 0.5, -0.5)
        )
        ax.set_yticks(range(len(row)), list(row))
        ax.grid(False)
        ax.tick_params(bottom=True)
        in_percent(ax.xaxis)
    figure.supxlabel(_budget_label(study))
    crawler_legend(figure, study.wins().index.tolist(), solid=True)
    return figure


@themed()
def each_start(
    study: Study, graph: str, measure: str = "nodes", floor: float = 0, log: bool = False
) -> Figure:
    """For each crawler, every run as a thin line and their mean in bold.

    ``floor`` zooms in on the end of the crawl, and ``log`` on its beginning.
    """
    rows = study.curves[(study.curves.graph == graph) & (study.curves.measure == measure)]
    figure, axes = panels(len(study.crawlers), 2.3, sharex=True, sharey=True)
    for ax, (crawler, style) in zip(axes, styles(study.crawlers).items(), strict=True):
        runs = rows[rows.crawler == crawler].pivot(index="budget", columns="run", values="coverage")
        alpha = max(0.25, 0.9 - runs.shape[1] / 40)
        ax.plot(runs, color=style["color"], linewidth=0.6, alpha=alpha)
        ax.plot(runs.mean(axis=1), color=INK, linewidth=1.8)
        ax.set(
            title=title(crawler),
            xlim=(runs.index.min() if log else 0, runs.index.max()),
            ylim=(floor, 1.02 - floor / 60),
        )
        if log:
            log_scale(ax, "x")
            ax.locator_params(axis="x", numticks=4)
        else:
            ax.locator_params(axis="x", nbins=4, steps=[1, 2, 2.5, 5, 10])
        in_percent(ax.xaxis, ax.yaxis)
    figure.supxlabel(_budget_label(study))
    figure.supylabel(_coverage_label(measure))
    return figure
