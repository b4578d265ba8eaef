import networkx as nx
import numpy as np
import pytest

import crawlbook as cb


class Fixed(cb.Crawler):
    def __init__(self, answer):
        self.answer = answer

    def choose(self):
        return self.answer


@pytest.mark.parametrize(
    ("answer", "fault"),
    [(0, "already closed"), (3, "not been seen"), (None, "not a node"), ([1], "not a node")],
)
def test_an_illegal_move_is_explained(answer, fault):
    with pytest.raises(cb.IllegalMove, match=f"query 2, Fixed chose .* {fault}"):
        cb.crawl(nx.path_graph(5), Fixed(answer), start=0)


def test_the_sample_holds_only_what_was_revealed():
    views = []

    class Spy(cb.Crawler):
        def choose(self):
            views.append({node: self.sample.degree(node) for node in self.sample.open})
            with pytest.raises(cb.IllegalMove, match="not been seen"):
                self.sample.neighbours(4)
            return 1

    cb.crawl(nx.Graph(["ab", "ac", "ad", "bc", "bd", "cd", "dz"]), Spy, start="a", budget=2)
    assert views == [{1: 1, 2: 1, 3: 1}]


def test_node_numbers_do_not_follow_labels():
    star = cb.load(nx.star_graph(20))
    seconds = {cb.crawl(star, Fixed(1), 0, 2, seed).order[1] for seed in range(200)}
    assert seconds == set(range(1, 21))


def test_each_run_gets_a_fresh_copy_of_an_instance():
    class Queue(cb.Crawler):
        def __init__(self):
            self.waiting = []

        def take_in(self, node, neighbours):
            self.waiting += neighbours

        def choose(self):
            return next(node for node in self.waiting if node in self.sample.open)

    crawler = Queue()
    study = cb.compare(nx.karate_club_graph(), [crawler, Queue, "bfs"], starts=3)
    assert crawler.waiting == []
    assert study.crawlers == ["Queue", "Queue 2", "bfs"]
    assert study.table()["Queue"].equals(study.table()["Queue 2"])


def test_a_first_attempt_works_and_repeats():
    class Beginner(cb.Crawler):
        visited = []  # noqa: RUF012 (the slip under test)

        def choose(self):
            self.visited.append(None)
            return (
                self.sample.open[-1] if len(self.visited) < 9 else self.rng.choice(self.sample.open)
            )

    first, second = (cb.crawl(nx.karate_club_graph(), Beginner).order for _ in range(2))
    assert len(first) == 34 and first.equals(second)


def test_the_open_nodes_are_indexed_like_a_list():
    checked = []

    class Indexer(cb.Crawler):
        def choose(self):
            nodes, listed = self.sample.open, list(self.sample.open)
            assert listed == sorted(listed) == np.asarray(nodes).tolist()
            checked.extend(nodes[at] == listed[at] for at in range(-len(listed), len(listed)))
            return listed[len(listed) // 2]

    cb.crawl(nx.karate_club_graph(), Indexer)
    assert checked
    assert all(checked)
