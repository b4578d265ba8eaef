"""Where the book's own files and the user's cache live."""

import os
from pathlib import Path

from platformdirs import user_cache_path

__all__ = ["DATA", "EDITION", "cache_folder"]

_PACKAGE = Path(__file__).parent

# A wheel holds the book inside the package; a checkout holds it at its root.
EDITION = _PACKAGE / "edition" if (_PACKAGE / "edition").is_dir() else _PACKAGE.parents[1]
DATA = EDITION / "data"


def cache_folder() -> Path:
    """The folder for downloads and derived files, which ``CRAWLBOOK_CACHE`` overrides."""
    return Path(os.environ.get("CRAWLBOOK_CACHE") or user_cache_path("crawlbook")).expanduser()
