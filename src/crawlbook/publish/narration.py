"""Turn what a chapter told through ``story`` into Markdown cells of the chapter itself."""

from collections.abc import Callable
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

__all__ = ["narrated", "result_of"]


def narrated(notebook: NotebookNode, place_figure: Callable[[str, str, str], str]) -> NotebookNode:
    """A copy for rendering. ``place_figure(png, caption, alt)`` gives a figure's Markdown."""
    copy, cells = deepcopy(notebook), []
    for cell in copy.cells:
        told, kept = [], []
        outputs = iter(cell.get("outputs", []))
        for output in outputs:
            match _about(output).get("role"):
                case "text":
                    told.append(output.data["text/markdown"])
                case "figure":
                    caption = next(outputs).data["text/markdown"]
                    image, alt = output.data["image/png"], output.data["text/plain"]
                    told.append(place_figure(image, caption, alt))
                case _:
                    kept.append(output)
        if cell.cell_type == "code":
            cell.outputs = kept
        if kept or "remove-input" not in cell.metadata.get("tags", []):
            cells.append(cell)
        if told:
            cells.append(new_markdown_cell("\n\n".join(told)))
    copy.cells = cells
    return copy


def result_of(notebook: NotebookNode) -> str | None:
    """The table, as CSV, that an executed chapter passed to ``story.colophon``."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return next(filter(None, (_about(output).get("result") for output in outputs)), None)


def _about(output: NotebookNode) -> dict[str, str]:
    return output.get("metadata", {}).get("crawlbook", {})
