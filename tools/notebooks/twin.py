"""A page's twin: the notebook that readers open in Jupyter, and that nbval checks.

Checks and solutions are not among its cells. Their outputs are stored in its metadata.
"""

import copy
import hashlib
from collections import Counter
from pathlib import Path

from nbformat import NotebookNode, v4

from figures_src.page import UNDRAWN
from tools.notebooks.labels import labels_of
from tools.notebooks.markup import Node, block_of
from tools.notebooks.pages import (
    BULKY,
    PageError,
    code_cells,
    figure_of,
    has_tag,
    is_lab_solution,
    is_withheld,
    kept_values,
    paragraphs,
    read,
    shown_outputs,
)
from tools.notebooks.plain import PlainMarkdown, folded, joined

TOP_LINE = (
    "*Run this page first (Run → Run All Cells), then change any cell and run it again. "
    "The sentences quote the book's own run, so they will not follow your changes.*"
)


def twin_of(page: Path, notebook: NotebookNode, *, pictures: bool = False) -> NotebookNode:
    """Return the twin of an executed page. The same page and outputs give the same bytes."""
    writer = _Writer(page, kept_values(notebook), pictures)
    for cell in notebook.cells:
        for node in paragraphs(cell):
            writer.add_paragraph(node)
        if cell.cell_type == "code":
            writer.add_code(cell)
    writer.end_text()
    cells = writer.cells
    if code_cells(notebook):
        cells.insert(0, v4.new_markdown_cell(TOP_LINE))
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]
    withheld = [_outputs(cell, None, False) for cell in code_cells(notebook) if is_withheld(cell)]
    metadata = {
        "kernelspec": notebook.metadata.kernelspec,
        "language_info": {"name": "python"},
        "withheld_outputs": withheld,
    }
    return v4.new_notebook(cells=cells, metadata=metadata)


def restored(page: Path, twin: NotebookNode) -> NotebookNode:
    """Return a page with the outputs that its twin stores."""
    notebook = read(page)
    stored = [cell for cell in code_cells(twin) if not has_tag(cell, "answer")]
    shared = [cell for cell in code_cells(notebook) if not is_withheld(cell)]
    withheld = [cell for cell in code_cells(notebook) if is_withheld(cell)]
    outputs = [cell.outputs for cell in stored] + twin.metadata.get("withheld_outputs", [])
    if any(cell.execution_count is None for cell in stored):
        raise PageError(
            "a cell of the twin was never run, so nbval would skip it: run `make twins`"
        )
    is_same = [cell.source for cell in stored] == [cell.source for cell in shared]
    if not is_same or len(outputs) != len(shared + withheld):
        raise PageError("the twin's code is not the page's: run `make twins`")
    for cell, cell_outputs in zip(shared + withheld, outputs, strict=True):
        cell.outputs = copy.deepcopy(cell_outputs)
    return notebook


class _Writer:
    """Writes a twin's cells. A solution becomes folded text, since Run All unfolds an output."""

    def __init__(self, page: Path, values: dict[str, str], pictures: bool) -> None:
        self.page = page
        self.plain = PlainMarkdown(page, values)
        self.pictures = pictures
        self.cells: list[NotebookNode] = []
        self.text: list[str] = []  # the paragraphs of the next Markdown cell
        self.solution = ""  # the title of the solution that they belong to, if any
        self.execution_count = 0

    def end_text(self) -> None:
        source = joined(self.text)
        self.text = []
        if source and self.solution:
            source = folded(self.solution, source)
        if source:
            self.cells.append(v4.new_markdown_cell(source))

    def add_paragraph(self, node: Node) -> None:
        block = block_of(node)
        if block and block.name == "solution-start":
            self.end_text()
            self.solution = self.plain.title(block)
        elif block and block.name == "solution-end":
            self.end_text()
            self.solution = ""
        elif node.tag == "h2" and not self.solution:
            self.end_text()
        self.text.append(self.plain.block(node))
        if block and block.name in ("exercise", "exercise-end"):
            self.end_text()
            self.cells.append(v4.new_code_cell(metadata={"tags": ["answer"]}))

    def add_code(self, cell: NotebookNode) -> None:
        listing = f"````python\n{cell.source}\n````"
        if has_tag(cell, "check"):
            for output in shown_outputs(cell):
                self.text.append(self.plain(output.get("data", {}).get("text/markdown", "")))
        elif is_lab_solution(cell):
            self.text.append(folded("Solution", listing))
        elif has_tag(cell, "solution"):
            self.text += [listing, *map(_as_text, cell.outputs)]
        else:
            self.end_text()
            self.execution_count += 1
            self.cells.append(_code_cell(cell, self.execution_count, self.pictures))
        figure = figure_of(cell)
        if figure:
            label = labels_of(self.page).get(figure.get("name", ""))
            name = label.name if label else "Figure"
            self.text.append(self.plain(f"**{name}.** {figure.get('caption')}"))


def _as_text(output: NotebookNode) -> str:
    data = output.get("data", {})
    text = output.get("text") or data.get("text/plain", "")
    if text.startswith(UNDRAWN):
        return "*Copy this code into your own cell to draw its figure.*"
    return data.get("text/markdown") or f"*Output:*\n\n````text\n{text.rstrip()}\n````"


def _code_cell(cell: NotebookNode, count: int, pictures: bool) -> NotebookNode:
    metadata = {"tags": cell.metadata.tags} if "tags" in cell.metadata else {}
    if "Quiz(" in cell.source or has_tag(cell, "earlier"):  # its code holds the answers
        metadata["jupyter"] = {"source_hidden": True}
    outputs = _outputs(cell, count, pictures)
    return v4.new_code_cell(cell.source, execution_count=count, metadata=metadata, outputs=outputs)


def _outputs(cell: NotebookNode, count: int | None, pictures: bool) -> list[NotebookNode]:
    """Return a cell's outputs with no script, and with their pictures only if asked."""
    left_out = set(BULKY)
    if pictures:
        left_out.remove("image/png")
    outputs = [NotebookNode(output) for output in cell.outputs]
    for output in outputs:
        if "execution_count" in output:
            output.execution_count = count
        if "data" in output:
            output.data = {kind: data for kind, data in output.data.items() if kind not in left_out}
            output.metadata = {k: v for k, v in output.metadata.items() if k in output.data}
    return outputs
