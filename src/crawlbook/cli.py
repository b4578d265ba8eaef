"""The command line. Each command imports what it needs, so that ``--help`` is instant."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from crawlbook.errors import InputError, one_of, remark

__all__ = ["main"]

_PATH = click.Path(path_type=Path)
_FOLDER = click.Path(path_type=Path, file_okay=False)

_directed = click.option(
    "--directed/--undirected",
    default=None,
    help="Read edges as links, or ignore direction. By default, as the file declares.",
)
_samples = click.option(
    "--samples", type=int, metavar="K", help="Estimate betweenness from K random sources."
)
_seed = click.option("--seed", default=0, help="The random seed.")
_parameter_file = click.option(
    "-f", "--parameters", "file", type=_PATH, metavar="YAML", help="A file of parameters."
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="crawlbook")
def commands() -> None:
    """An executable book about collecting networks.

    A GRAPH is a file, or the name of a data set (see `crawlbook data`).
    """


@commands.command()
@click.option("--bundled", is_flag=True, help="Execute every chapter on the bundled graphs.")
@_parameter_file
@click.option("--out", type=_FOLDER, default="_build/html", help="The folder for the site.")
def build(bundled: bool, file: Path | None, out: Path) -> None:
    """Execute the chapters and render the book."""
    from crawlbook.publish import chapters, parameters, site

    given = parameters.from_file(file) if file else {}
    for chapter, outcome in site.build(chapters.book_folder(), out, bundled, given).items():
        click.echo(f"{chapter}: {outcome}")
    click.echo(f"The book is at {out / 'index.html'}")


@commands.command()
@click.argument("folder", type=_FOLDER)
def init(folder: Path) -> None:
    """Make an editable copy of the book."""
    from crawlbook.publish.site import copy_book

    copy_book(folder)
    click.echo(f"Edit the notebooks in {folder}, then run `crawlbook build` there.")


@commands.command(add_help_option=False)
@click.argument("chapter", required=False)
@click.option("-p", "pairs", nargs=2, multiple=True, metavar="NAME VALUE", help="Set a parameter.")
@_parameter_file
@click.option("--grid", nargs=2, multiple=True, metavar="NAME A,B", help="Run once per value.")
@click.option("--out", type=_PATH, help="An .ipynb, an .html, or a .csv of results.")
@click.option("-h", "--help", "explain", is_flag=True, help="List a chapter's parameters.")
def run(
    chapter: str | None, pairs: Any, file: Path | None, grid: Any, out: Path | None, explain: bool
) -> None:
    """Execute one chapter with new parameters."""
    from crawlbook.publish import chapters, parameters, runs

    if explain or chapter is None:
        click.echo(click.get_current_context().get_help())
        if chapter is None:
            names = [known.name for known in chapters.chapters(chapters.book_folder())]
            click.echo("\n  ".join(["\nChapters:", *names]))
        else:
            click.echo(f"\nParameters of {chapter}:")
            for name, (default, meaning) in chapters.find_chapter(chapter).parameters.items():
                click.echo(f"  {name} = {default!r}\n      {meaning}")
        return
    found, given = chapters.find_chapter(chapter), parameters.from_file(file) if file else {}
    axes = given.pop("grid", {})
    if not isinstance(axes, dict):
        raise InputError("under grid, write indented lines of `name: [a, b]`")
    given |= dict(pairs)
    parameters.checked(given, found.parameters)
    if out is None:
        raise InputError("say where the result goes, as in --out run.html")
    runs.run_chapter(
        found, given, {k: v for k, v in axes.items() if k not in dict(pairs)} | dict(grid), out
    )
    remark(f"wrote {out}")


@commands.command()
@click.argument("graphs", nargs=-1, required=True, metavar="GRAPH...")
@click.option("--crawlers", default="rc,rw,dfs,bfs,mod,de")
@click.option("--measures", default="nodes,degree,coreness,betweenness,eccentricity")
@click.option("--starts", default=8, help="Random starts, shared by all crawlers.")
@click.option("--top", default=0.1, help="The share of nodes that are targets.")
@click.option("--ties", default="share", help="Nodes tied at the cut: share or all.")
@click.option("--count", default="closed", help="When a target counts: closed or seen.")
@click.option("--budget", type=float, help="Stop at this many queries, or this share if below 1.")
@_samples
@_seed
@click.option("--out", type=_FOLDER, help="A folder for auc.csv, curves.csv and report.html.")
def compare(
    graphs: tuple[str, ...], budget: float | None, out: Path | None, **options: Any
) -> None:
    """Find the best crawler for each goal and budget."""
    from crawlbook import experiments
    from crawlbook.publish.advice import advice, advice_table, auc_table

    if out:
        out.mkdir(parents=True, exist_ok=True)  # fail before the work rather than after it
    study = experiments.compare(graphs, budget=1 if budget == 1 else budget, **options)
    for name in study.graphs:
        auc = auc_table(study, name).to_string(index=False, float_format="{:.3f}".format)
        click.echo(f"{name}: mean AUC (= joins crawlers tied within the noise)\n{auc}\n")
        by_budget = advice_table(study, name).to_string(index=False)
        click.echo(f"Best crawler and its coverage, by budget (~ within the noise)\n{by_budget}\n")
        click.echo(f"{advice(study, name)}\n")
    if out:
        from crawlbook.publish.report import write_report

        write_report(study, out)
        remark(f"wrote {out / 'report.html'}, auc.csv and curves.csv")


@commands.command()
@click.argument("graph")
@_directed
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def stats(graph: str, directed: bool | None, as_json: bool) -> None:
    """Print a graph's size, degrees, components and clustering."""
    from crawlbook import graphs, measures

    found = measures.stats(graphs.load(graph, directed=directed))
    lines = (f"{k:26}{format(v, '.6g' if isinstance(v, float) else '')}" for k, v in found.items())
    click.echo(json.dumps(found, indent=2) if as_json else "\n".join(lines))


@commands.command()
@click.argument("graph")
@click.argument("measure")
@_directed
@_samples
@_seed
def centrality(
    graph: str, measure: str, directed: bool | None, samples: int | None, seed: int
) -> None:
    """Print every node's score as CSV.

    MEASURE is degree, coreness, betweenness, eccentricity, pagerank, hub or authority.
    """
    from crawlbook import graphs, measures
    from crawlbook.text import csv_text

    measure = one_of(measure, measures.influence.CENTRALITIES, "measure")
    score = measures.centrality(
        graphs.load(graph, directed=directed), measure, samples=samples, seed=seed
    )
    if samples is not None:
        remark(f"these values are estimates from {samples:,} sampled sources")
    click.echo(csv_text(score.reset_index(name="estimate" if samples else "value")), nl=False)


@commands.command()
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT", type=_PATH)
@_directed
def convert(source: str, target: Path, directed: bool | None) -> None:
    """Write a graph as .csv, .tsv, .txt, .parquet, .gexf or .graphml."""
    from crawlbook import graphs

    graphs.save(graphs.load(source, directed=directed), target)


@commands.command()
@click.argument("names", nargs=-1)
def data(names: tuple[str, ...]) -> None:
    """List the data sets, or fetch the named ones and print their files."""
    from crawlbook.graphs import datasets

    for name in names:
        click.echo("\n".join(map(str, datasets.fetch(name))))
    if not names:
        for name, dataset in datasets.registry().items():
            click.echo(f"{name}: {dataset.about}\n  Credit: {dataset.credit}\n  {dataset.terms}")


@commands.command()
@click.argument("graphs", nargs=-1, metavar="[GRAPH]...")
@click.option("--write", is_flag=True, help="Store the new scores instead of checking them.")
def scores(graphs: tuple[str, ...], write: bool) -> None:
    """Recompute the stored betweenness scores and check them."""
    from crawlbook.graphs import load
    from crawlbook.measures import stored

    for graph in map(load, graphs or stored.PUBLISHED_GRAPHS):
        click.echo(f"{graph.name}: {stored.publish(graph) if write else stored.verify(graph)}")


def main() -> None:
    """Run a command. A user's mistake gets one line and a non-zero exit."""
    try:
        sys.exit(commands(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.Abort:
        remark("crawlbook: stopped")
        sys.exit(130)
    except click.ClickException as error:
        sys.exit(f"crawlbook: {error.format_message()}")
    except (InputError, OSError) as error:
        sys.exit(f"crawlbook: {error}")
