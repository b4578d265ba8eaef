"""A study's recommendation, as a table and in words."""

from collections.abc import Sequence

import pandas as pd

from crawlbook.experiments.study import BUDGETS, Study
from crawlbook.text import counted, percent, title

__all__ = ["advice", "advice_table", "auc_table", "choice_labels", "leader_table"]


def auc_table(study: Study, graph: str) -> pd.DataFrame:
    """Mean AUC by measure and crawler, and who is first; ``=`` joins those tied within the noise."""
    rows = study.standings[study.standings.graph == graph]
    table = study.table().loc[graph].rename(columns=title)
    ahead = rows[rows.verdict != "behind"].sort_values("auc", ascending=False, kind="stable")
    first = ahead.crawler.map(title).groupby(ahead.measure).agg(" = ".join)
    return table.assign(first=first).rename_axis(index="goal", columns=None).reset_index()


def advice_table(study: Study, graph: str, budgets: Sequence[float] = BUDGETS) -> pd.DataFrame:
    """By goal and budget, the best crawler and its coverage; ``~`` marks a lead within the noise."""
    rows = study.recommend(budgets).query("graph == @graph")
    rows = rows.assign(choice=choice_labels(rows))
    table = rows.pivot(index="measure", columns="queries", values="choice").loc[study.measures]
    size = study.graphs[graph].n_nodes
    table.columns = [f"{percent(queries / size)} ({queries:,})" for queries in table.columns]
    return table.rename_axis(index="goal").reset_index()


def choice_labels(recommended: pd.DataFrame) -> list[str]:
    """Each row of ``Study.recommend`` in a few characters, such as ``MOD~ 57%``."""
    rows = recommended.itertuples()
    return [f"{title(row.crawler)}{'~' * bool(row.tied)} {percent(row.coverage)}" for row in rows]


def leader_table(study: Study, *measures: str) -> pd.DataFrame:
    """By graph and measure, who leads first and the budget from which each successor does."""
    spans = study.leaders
    since = (" from " + spans.since.map(percent)).where(spans.since > 0, "")
    words = (spans.crawler.map(title) + since).groupby([spans.graph, spans.measure]).agg(", ".join)
    return words.unstack().loc[list(study.graphs), list(measures)].reset_index()


def advice(study: Study, graph: str) -> str:
    """One crawler to use when the goal is open, and what that choice costs. Plain text."""
    if len(study.crawlers) == 1:
        return (
            f"Only {title(study.crawlers[0])} ran on {graph}, so there is nothing to choose from."
        )
    choice = study.all_rounders().crawler[graph]
    rows = study.standings[study.standings.graph == graph]
    own, best = rows[rows.crawler == choice], rows[rows.best].set_index("measure").crawler
    worst = own.loc[own.gap.idxmin()]
    if worst.gap == 0:
        reason = "no crawler has a higher mean AUC on any goal."
    else:
        reason = (
            f"it is first or tied for first on {(own.verdict != 'behind').sum()} of "
            f"{counted(len(own), 'goal')}, and at worst {-worst.gap:.3f} of AUC behind "
            f"({title(best[worst.measure])}, on {worst.measure})."
        )
    caution = " One start cannot tell a lead from luck." * (study.settings["starts"] == 1)
    return f"If you must pick one crawler for {graph}, pick {title(choice)}: {reason}{caution}"
