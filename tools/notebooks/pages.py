"""The pages of the book: which there are, their numbers, and their cells."""

from collections.abc import Iterator
from functools import cache
from itertools import count, repeat
from pathlib import Path
from string import ascii_uppercase

import yaml
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode

from tools.figures.narrow import NARROW_FORM
from tools.notebooks.kernel import KEPT
from tools.notebooks.markup import Node, block_of, parse
from tools.notebooks.steps import complete, is_lab

ROOT = Path(__file__).resolve().parents[2]
BOOK = ROOT / "book"
# Left out of twins and of nbval's comparison. An output's plain text stands for them.
BULKY = ("image/png", "image/jpeg", "image/svg+xml", "application/pdf", "text/html", NARROW_FORM)


class PageError(Exception):
    """A page cannot be published as it stands."""


@cache
def contents() -> dict[Path, str]:
    """Return every page in reading order, with its number: "3", "A", or "" if it has none."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    pages = {ROOT / f"{toc['root']}.md": ""}
    chapters = map(str, count(1))
    letters = iter(ascii_uppercase)
    for part in toc["parts"]:
        if not part.get("numbered"):
            numbers: Iterator[str] = repeat("")
        elif part.get("style") == "alphaupper":
            numbers = letters
        else:
            numbers = chapters
        for entry in part["chapters"]:
            pages[ROOT / f"{entry['file']}.md"] = next(numbers)
    return pages


def built(page: Path, html: Path = ROOT / "_build" / "html") -> Path:
    """Return the file that the build makes of a page."""
    return html / page.relative_to(ROOT).with_suffix(".html")


def read(page: Path) -> NotebookNode:
    """Return a page as a notebook without outputs, with its solutions' cells tagged as such."""
    notebook = read_myst_markdown_notebook(page.read_text("utf-8"), add_source_map=True)
    notebook.metadata.kernelspec = NotebookNode(
        name="python3", display_name="Python 3", language="python"
    )
    if is_lab(page):
        complete(page, notebook)
    in_solution = False
    for cell in notebook.cells:
        for block in filter(None, map(block_of, paragraphs(cell))):
            if block.name in ("solution-start", "solution-end"):
                in_solution = block.name == "solution-start"
        if in_solution and cell.cell_type == "code" and not has_tag(cell, "check"):
            cell.metadata.tags = [*cell.metadata.get("tags", []), "solution"]
    return notebook


def paragraphs(cell: NotebookNode) -> list[Node]:
    """Return the paragraphs, headings and directives of a cell. One of code has none."""
    if cell.cell_type != "markdown":
        return []
    return parse(cell.source).children


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    return any(tag in cell.metadata.get("tags", []) for tag in tags)


def is_withheld(cell: NotebookNode) -> bool:
    """Whether a cell is a check or part of a solution, which a reader's kernel never runs."""
    return has_tag(cell, "check", "solution")


def is_lab_solution(cell: NotebookNode) -> bool:
    """Whether a cell solves a step of a lab, and so takes the place of the step's starter."""
    return has_tag(cell, "solution") and "step" in cell.metadata


def is_visible(cell: NotebookNode) -> bool:
    """Whether the HTML shows a cell's code."""
    return not has_tag(cell, "check", "remove-cell", "remove-input")


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def figure_of(cell: NotebookNode) -> dict[str, str]:
    """Return the name and caption that a cell gives its figure, if any."""
    return cell.metadata.get("mystnb", {}).get("figure", {})


def image_of(cell: NotebookNode) -> dict[str, str]:
    """Return the alt text and other options that a cell gives its picture, if any."""
    return cell.metadata.get("mystnb", {}).get("image", {})


def kept_values(notebook: NotebookNode) -> dict[str, str]:
    """Return the text of each value that the page's cells passed to `keep`, by its name."""
    values = {}
    for cell in code_cells(notebook):
        for output in cell.outputs:
            values.update(output.get("data", {}).get(KEPT, {}))
    return values


def shown_outputs(cell: NotebookNode) -> list[NotebookNode]:
    """Return a cell's outputs without its kept values."""
    return [output for output in cell.outputs if KEPT not in output.get("data", {})]
