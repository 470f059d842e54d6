"""What a slide can take from its chapter, found by a label or by some words of its source."""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from tools.notebooks.execute import executed
from tools.notebooks.markup import block_of, parse, tex_of, walk
from tools.notebooks.pages import PageError, code_cells, figure_of, has_tag, shown_outputs


class Chapter:
    """A chapter's source file, and its executed notebook."""

    def __init__(self, page: Path) -> None:
        self.page = page
        self.notebook = executed(page)

    def figure(self, label: str) -> NotebookNode:
        """The cell that draws a figure."""
        for cell in code_cells(self.notebook):
            if figure_of(cell).get("name") == label:
                return cell
        raise PageError(f"{self.page.name} has no figure {label}")

    def text(self, key: str) -> str:
        """As MyST: what has this label, or else the first formula or output with these words."""
        passages = list(self._passages())
        for label, text in passages:
            if label == key:
                return text
        for _, text in passages:
            if key in text:
                return text
        raise PageError(f"{self.page.name} has no label, formula or output {key!r}")

    def code(self, words: str) -> str:
        """As MyST: the first cell that holds the words, from the paragraph that does."""
        for cell in code_cells(self.notebook):
            if words in cell.source and not has_tag(cell, "check"):
                paragraph = next(part for part in cell.source.split("\n\n") if words in part)
                return f"````python\n{paragraph.strip()}\n````"
        raise PageError(f"{self.page.name} has no code {words!r}")

    def _passages(self) -> Iterator[tuple[str, str]]:
        for cell in self.notebook.cells:
            if cell.cell_type == "markdown":
                yield from _displays(cell.source)
                continue
            for output in shown_outputs(cell):
                if "text" in output:
                    yield "", f"````text\n{output.text.rstrip()}\n````"
                elif has_tag(cell, "check"):
                    shown = output.data["text/markdown"]
                    yield from _displays(shown)
                    yield "", shown


def _displays(text: str) -> Iterator[tuple[str, str]]:
    """Each displayed formula, table and statement, with its label and without its caption."""
    for node in walk(parse(text)):
        block = block_of(node)
        if node.type in ("math_block", "math_block_label"):
            yield node.info, f"$${tex_of(node)}$$"
        elif block and block.label:
            yield block.label, block.body
