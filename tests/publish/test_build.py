import pytest


@pytest.fixture
def page(tmp_path):
    return lambda: (tmp_path / "_build/html/notebooks/tiny.html").read_text()


def test_a_changed_input_runs_again_and_the_sources_stay_clean(
    crawlbook, small_book, tmp_path, page
):
    small_book()
    source = (tmp_path / "notebooks/tiny.ipynb").read_bytes()
    (tmp_path / "mine.yml").write_text("graphs: mine.txt\ntiny:\n  crawlers: mod,de\n")
    for edges, nodes in [("a b\n", 2), ("a b\nb c\n", 3)]:
        (tmp_path / "mine.txt").write_text(edges)
        assert "tiny: executed" in crawlbook("build", "-f", "mine.yml").stdout
        assert f"This run read {nodes} nodes with [‘mod’, ‘de’]" in page()
    assert "<math" in page()
    assert (tmp_path / "notebooks/tiny.ipynb").read_bytes() == source


def test_without_its_data_a_chapter_keeps_its_outputs(crawlbook, small_book, page, monkeypatch):
    monkeypatch.delenv("CRAWLBOOK_DATA")
    small_book(graph="dcam")
    assert "tiny: kept its published outputs" in crawlbook("build").stdout
    assert "the published result" in page() and "was not executed" in page()

    assert "tiny: executed" in crawlbook("build", "--bundled").stdout
    assert "This run read 1222 nodes" in page() and "was not executed" not in page()


def test_data_that_the_user_asked_for_must_exist(crawlbook, small_book, tmp_path, monkeypatch):
    monkeypatch.delenv("CRAWLBOOK_DATA")
    small_book()
    (tmp_path / "mine.yml").write_text("graphs: [DCAM]")
    done = crawlbook("build", "-f", "mine.yml")
    assert done.returncode == 1 and "DCAM.edges is not here" in done.stderr


def test_a_chapter_that_raises_fails_the_build(crawlbook, small_book, tmp_path):
    small_book(code="1 / 0")
    done = crawlbook("build")
    assert done.returncode == 1
    assert "tiny.ipynb failed in cell [2], ZeroDivisionError" in done.stderr.splitlines()[-1]
    assert not (tmp_path / "_build/html/index.html").exists()


def test_a_warning_fails_the_build(crawlbook, small_book):
    small_book(code="pass", prose="[A broken link](nowhere.md)")
    done = crawlbook("build")
    assert done.returncode == 1 and "nowhere.md" in done.stderr and "Traceback" not in done.stderr


def test_a_link_to_a_dropped_chapter_becomes_words(crawlbook, small_book, page):
    small_book(code="pass", prose="See [the leaderboard](leaderboard.ipynb).")
    assert crawlbook("build").returncode == 0
    assert "See the leaderboard." in page()


def test_a_slip_in_the_table_of_contents_gets_one_line(crawlbook, small_book, tmp_path):
    small_book()
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/intro\nchapter: []")
    message = crawlbook("build").stderr
    assert "_toc.yml" in message and message.count("\n") == 1


def test_init_overwrites_nothing(crawlbook, tmp_path):
    assert crawlbook("init", "mine").returncode == 0
    edited = tmp_path / "mine/notebooks/your-graph.ipynb"
    edited.write_text("my work")
    assert "already holds" in crawlbook("init", "mine").stderr
    assert edited.read_text() == "my work"
