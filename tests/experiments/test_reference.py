"""The six real graphs, against values that were computed outside this project."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crawlbook as cb
from crawlbook.experiments import STUDY_GRAPHS

STARTS = 6
FOLDER = Path(__file__).parent / "reference"
load = cache(cb.load)

pytestmark = pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.needs(name)) for name in STUDY_GRAPHS]
)


def test_centrality_facts(name):
    facts = pd.read_csv(FOLDER / "centralities.csv").query("graph == @name")
    assert len(facts) == 4
    for _, row in facts.iterrows():
        score = cb.centrality(load(name), row.measure)
        members = score[cb.targets(load(name), row.measure, ties="all").index]
        cut = members.max() if row.measure == "eccentricity" else members.min()
        found = [score.min(), score.max(), score.sum(), cut]
        assert found == pytest.approx(row[["min", "max", "sum", "cut"]].tolist(), rel=1e-9)
        assert len(members) == row.targets_with_all_ties


@pytest.mark.parametrize("ties", ["share", "all"])
def test_auc(name, ties):
    reference = pd.read_csv(FOLDER / "auc.csv").query("graph == @name and ties == @ties")
    ours = cb.compare(load(name), starts=STARTS, ties=ties).standings
    both = ours[["crawler", "measure", "auc"]].merge(reference, on=["crawler", "measure"])
    assert len(both) == 30
    slack = np.where(both.crawler == "de", 0.02, 0.005)
    tolerance = slack + 4 * both.sd * np.sqrt(1 / STARTS + 1 / both.starts)
    assert both[(both.auc_x - both.auc_y).abs() > tolerance].empty
