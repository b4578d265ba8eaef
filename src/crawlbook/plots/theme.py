"""One look for every figure."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullFormatter

from crawlbook.text import percent, title

__all__ = [
    "INK",
    "MEASURE_COLOURS",
    "WIDTH",
    "crawler_legend",
    "in_percent",
    "log_scale",
    "panels",
    "styles",
    "themed",
]

WIDTH = 8.4  # inches; the width of a page's text at about 95 pixels to the inch
INK = "#2b2f36"

# Okabe and Ito's colours, which stay apart under colour blindness. The baseline is grey.
_CRAWLERS = {
    "rc": ("#8c8c8c", (0, (1, 1.2))),
    "rw": ("#e69f00", (0, (4, 1.4))),
    "dfs": ("#56b4e9", (0, (5, 1.2, 1, 1.2))),
    "bfs": ("#0072b2", (0, (2, 1))),
    "mod": ("#d55e00", "solid"),
    "de": ("#009e73", (0, (8, 1.2))),
    "de-high": ("#004d38", (0, (3, 1, 1, 1))),
    "de-published": ("#7fbf3f", (0, (6, 1, 2, 1))),
    "pagerank": ("#882255", (0, (4, 1.4))),
    "opic": ("#d36fe0", (0, (2, 1))),
    "bandit": ("#999933", (0, (5, 1.2, 1, 1.2))),
    "parallel": ("#8a4b1f", (0, (8, 1.2))),
    "mhrw": ("#c9b400", (0, (3, 1, 1, 1))),
    "snowball": ("#44aaaa", (0, (6, 1, 2, 1))),
    "forest-fire": ("#ee7788", (0, (3, 1, 1, 1, 1, 1))),
    "adaptive": ("#5b21c9", "solid"),
    "oracle-greedy": ("#000000", (0, (1, 2))),
    "oracle-targets": ("#555555", (0, (1, 1, 1, 3))),
}
_GUESTS = ["#cc79a7", "#000000", "#882255", "#999933", "#332288", "#6b4c2a"]
MEASURE_COLOURS = ["#bdbdbd", "#4b3f8f", "#9a8fd1", "#b0447c", "#e6c35c", "#5f7f5a", "#8a5a44", INK]

# Seaborn's white grid for papers. It is spelled out because seaborn takes half a second to import.
_WHITE_GRID = {
    **dict.fromkeys(["figure.facecolor", "axes.facecolor", "patch.edgecolor"], "white"),
    **dict.fromkeys(["axes.grid", "axes.axisbelow", "patch.force_edgecolor"], True),
    **dict.fromkeys(["xtick.bottom", "xtick.top", "ytick.left", "ytick.right"], False),
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize"], 10.368),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 9.504),
    **dict.fromkeys(["axes.linewidth", "xtick.major.width", "ytick.major.width"], 1),
    **dict.fromkeys(["grid.linewidth", "patch.linewidth"], 0.8),
    **dict.fromkeys(["xtick.minor.width", "ytick.minor.width"], 0.8),
    **dict.fromkeys(["lines.markersize", "xtick.major.size", "ytick.major.size"], 4.8),
    **dict.fromkeys(["xtick.minor.size", "ytick.minor.size"], 3.2),
    "axes.edgecolor": "0.8",
    "font.family": "sans-serif",
    "grid.linestyle": "solid",
    "lines.solid_capstyle": "round",
}


@contextmanager
def themed() -> Iterator[None]:
    """Draw in the book's theme, leaving the user's own settings as they were."""
    settings: dict[Any, Any] = {
        **_WHITE_GRID,
        **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
        "font.sans-serif": ["DejaVu Sans"],  # ships with matplotlib, so figures match everywhere
        "text.parse_math": False,  # a name with dollar signs is not a formula
        "figure.constrained_layout.use": True,
        "figure.constrained_layout.wspace": 0.05,
        "figure.labelsize": "medium",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titleweight": "bold",
        "grid.color": "#ebebeb",
        "legend.frameon": False,
        "lines.linewidth": 1.6,
    }
    with plt.rc_context(settings):
        yield


def styles(crawlers: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Each crawler's colour and line style, as arguments for ``plot``."""
    guests = cycle(_GUESTS)
    looks = {name: _CRAWLERS.get(name) or (next(guests), "solid") for name in crawlers}
    lines: dict[str, dict[str, Any]] = {
        name: {"color": colour, "linestyle": line} for name, (colour, line) in looks.items()
    }
    if "adaptive" in lines:
        lines["adaptive"] |= {"linewidth": 2.4, "zorder": 3}
    return lines


def panels(count: int, height: float, columns: int = 3, **share: Any) -> tuple[Figure, list[Axes]]:
    """A page-wide figure of ``count`` panels, each row ``height`` inches tall."""
    columns = 2 if count == 4 and columns == 3 else min(count, columns)
    rows = -(-count // columns)
    size = (WIDTH, rows * height * (1.3 if count == 1 else 1) + 0.6)
    figure, grid = plt.subplots(rows, columns, figsize=size, squeeze=False, **share)
    axes = list(grid.flat)
    for spare in range(count, len(axes)):
        axes[spare - columns].tick_params(labelbottom=True)
        axes[spare].remove()
    return figure, axes[:count]


def crawler_legend(figure: Figure, crawlers: Sequence[str], solid: bool = False) -> None:
    """Name the crawlers above the figure, by their lines or by solid blocks of their colours."""
    block: dict[str, Any] = (
        {"linewidth": 7, "linestyle": "solid", "solid_capstyle": "butt"} if solid else {}
    )
    lines = [Line2D([], [], **style | block) for style in styles(crawlers).values()]
    names = [title(crawler) for crawler in crawlers]
    columns = 6 if len(names) <= 6 else 5
    if len("".join(names)) < 30:  # short names, such as initials
        columns = 7
    figure.set_figheight(figure.get_figheight() + 0.2 * ((len(names) - 1) // columns))
    figure.legend(lines, names, loc="outside upper center", ncols=columns, handlelength=2.6)


def in_percent(*axes: Any) -> None:
    """Label the ticks of these axes as percentages."""
    for axis in axes:
        axis.set_major_formatter(FuncFormatter(lambda value, _: percent(value)))


def log_scale(ax: Axes, which: str) -> None:
    """Make the ``"x"`` or ``"y"`` axis logarithmic, with plain numbers on its ticks."""
    ax.set(**{f"{which}scale": "log"})
    axis = getattr(ax, f"{which}axis")
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())
