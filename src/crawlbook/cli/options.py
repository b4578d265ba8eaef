"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)
FOLDER = click.Path(path_type=Path, file_okay=False)

directed = click.option(
    "--directed/--undirected",
    default=None,
    help="Read edges as links, or ignore direction. By default, as the file declares.",
)
samples = click.option(
    "--samples", type=int, metavar="K", help="Estimate betweenness from K random sources."
)
seed = click.option("--seed", default=0, help="The random seed.")
parameter_file = click.option(
    "-f", "--parameters", "file", type=PATH, metavar="YAML", help="A file of parameters."
)
