"""A Sphinx extension that frees the pages from scripts on the web."""

from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

__all__ = ["setup"]


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_as_mathml, None), (_as_mathml, None))
    app.connect("html-page-context", _drop_thebe, priority=999)


def _drop_thebe(_app: Sphinx, _page: str, _template: str, context: Any, _tree: Any) -> None:
    """Jupyter Book adds this loader of remote kernels even when it is off, twice, which fails."""
    scripts = context["script_files"]
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename}{s.attributes}".lower()]


def _as_mathml(writer: HTML5Translator, node: nodes.Element) -> None:
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    writer.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode
