import numpy as np
import pytest

import crawlbook as cb
from crawlbook.graphs.models import two_communities, uniform


@pytest.mark.parametrize("nodes", range(1, 9))
def test_every_pair_can_be_drawn_and_none_twice(nodes):
    pairs = nodes * (nodes - 1) // 2
    assert uniform(nodes, pairs).n_edges == pairs
    with pytest.raises(cb.InputError, match="do not fit"):
        uniform(nodes, pairs + 1)


def test_the_bridge_has_the_width_asked_for():
    sources, targets = two_communities(50, 20, degree=6, bridges=7, seed=3).edges()
    assert np.count_nonzero((sources < 50) != (targets < 50)) == 7
