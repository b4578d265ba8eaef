"""An editable copy of the book."""

import shutil
from pathlib import Path

from crawlbook.errors import InputError
from crawlbook.paths import EDITION

__all__ = ["copy_book"]

_SOURCES = ("_config.yml", "_toc.yml", "book", "notebooks")


def copy_book(target: Path, book: Path = EDITION) -> None:
    """Make an editable copy of the book's pages, notebooks and settings. Nothing is overwritten."""
    if taken := [name for name in _SOURCES if (target / name).exists()]:
        raise InputError(f"{target} already holds {taken[0]}; choose an empty or new folder")
    target.mkdir(parents=True, exist_ok=True)
    for source in filter(Path.exists, (book / name for name in _SOURCES)):
        if source.is_dir():
            shutil.copytree(source, target / source.name, ignore=shutil.ignore_patterns(".*"))
        else:
            shutil.copyfile(source, target / source.name)
