"""When crawls cross from one community into another."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from crawlbook.plots.curves import BUDGET
from crawlbook.plots.theme import INK, crawler_legend, in_percent, panels, styles, themed
from crawlbook.text import title

__all__ = ["crossing_times", "hops_against_crossings"]


@themed()
def crossing_times(crossings: pd.DataFrame) -> Figure:
    """For each run, the budget at which it first enters the far community, and settles in it."""
    crawlers = crossings.crawler.unique().tolist()
    figure, axes = panels(2, 0.38 * len(crawlers) + 0.4, sharex=True, sharey=True)
    events = {"entry": "first far node queried", "crossing": "half of the far nodes seen"}
    for ax, (event, meaning) in zip(axes, events.items(), strict=True):
        for place, (crawler, style) in enumerate(styles(crawlers).items()):
            budgets = crossings[event][crossings.crawler == crawler].to_numpy()
            fan = place + np.linspace(-0.25, 0.25, budgets.size)
            ax.scatter(budgets, fan, color=style["color"], s=16, alpha=0.8, lw=0)
            if budgets.size:
                ax.vlines(np.median(budgets), place - 0.4, place + 0.4, color=INK, linewidth=1.6)
        ax.set(title=f"{event}: {meaning}", xlim=(-0.02, 1), ylim=(len(crawlers) - 0.4, -0.6))
        ax.set_yticks(range(len(crawlers)), map(title, crawlers))
        in_percent(ax.xaxis)
    figure.supxlabel(BUDGET)
    return figure


@themed()
def hops_against_crossings(crossings: pd.DataFrame) -> Figure:
    """For each run, the budget of its steepest late rise against the budget of its crossing."""
    figure, (ax,) = panels(1, 2.9)
    crawlers = crossings.crawler.unique().tolist()
    palette = {name: style["color"] for name, style in styles(crawlers).items()}
    ax.axline((0, 0), slope=1, color=INK, linewidth=0.8, zorder=1)
    dots: dict[str, Any] = {"s": 26, "alpha": 0.85, "edgecolor": "white", "lw": 0.08 * 26**0.5}
    ax.scatter(crossings.crossing, crossings.hop, color=crossings.crawler.map(palette), **dots)
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="budget at the crossing", ylabel="budget at the hop")
    in_percent(ax.xaxis, ax.yaxis)
    crawler_legend(figure, crawlers, solid=True)
    return figure
