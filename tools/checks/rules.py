"""The rules that keep a page true. Each check yields one message for each fault."""

import ast
import csv
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from figures_src.page import UNDRAWN
from tools.checks.arithmetic import false_equalities
from tools.checks.names import check_independence
from tools.checks.typed import TypedNumbers, whole_numbers_in_code
from tools.notebooks.markup import ROLE_IN_MATHS, Node, block_of, fill_maths, parse, tex_of, walk
from tools.notebooks.pages import (
    BULKY,
    ROOT,
    PageError,
    code_cells,
    figure_of,
    has_tag,
    image_of,
    is_visible,
    is_withheld,
    kept_values,
    read,
    shown_outputs,
)
from tools.notebooks.twin import restored, twin_of

_DISABLES_NBVAL = re.compile(r"nbval[-_](skip|ignore)|validate[-_]ignore|skip-execution", re.I)


def documented_results(page: Path) -> dict[str, str]:
    """Return the values that this page must compute and show, by name."""
    with (ROOT / "tests" / "documented_results.csv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table)
        return {row["name"]: row["value"] for row in rows if row["page"] == page.stem}


def _texts(notebook: NotebookNode) -> Iterator[str]:
    """Yield the page's Markdown and its captions."""
    for cell in notebook.cells:
        yield cell.source if cell.cell_type == "markdown" else figure_of(cell).get("caption", "")


def _nodes(notebook: NotebookNode) -> Iterator[Node]:
    for text in _texts(notebook):
        yield from walk(parse(text))


def check_numbers(notebook: NotebookNode) -> Iterator[str]:
    """No result is typed into the text, a caption, alt text or a quiz."""
    visible = "\n".join(cell.source for cell in code_cells(notebook) if is_visible(cell))
    in_code = whole_numbers_in_code(visible)
    typed = TypedNumbers(in_code)
    for cell, text in zip(notebook.cells, _texts(notebook), strict=True):
        for found in typed.in_text(f"{text}\n\n{image_of(cell).get('alt', '')}"):
            yield f"typed number {found}: compute it, or mark it {{given}}"
        if cell.cell_type == "code" and "Quiz(" in cell.source:
            for found in TypedNumbers(in_code).in_quiz(cell.source):
                yield f"typed number {found} in a quiz: compute it, or list it after `# given:`"


def check_arithmetic(notebook: NotebookNode) -> Iterator[str]:
    """Every sum that the text or a quiz works out is right."""
    values = kept_values(notebook)
    for text in [*_texts(notebook), *_quiz_texts(notebook)]:
        for node in walk(parse(text)):
            tex = tex_of(node)
            if tex:
                shown = fill_maths(tex, values)
            elif node.type == "inline":
                shown = _words(node, values)
            else:
                continue
            for fault in false_equalities(shown):
                yield f"false arithmetic: {fault}"


def _quiz_texts(notebook: NotebookNode) -> Iterator[str]:
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if "Quiz(" in cell.source and "data" in output:
                yield output.data.get("text/markdown", "")
                yield output.metadata.get("answers", "")


def _words(node: Node, values: dict[str, str]) -> str:
    """Return a paragraph as it reads, with "…" for its code, formulas and references."""
    if node.type == "myst_role":
        by_role = {"glue:text": values.get(node.content, "…"), "given": node.content}
        return by_role.get(node.meta["name"], "…")
    if node.type in ("text", "text_special", "softbreak"):
        return node.content or " "
    return "".join(_words(child, values) for child in node.children) or "…"


def check_glue(notebook: NotebookNode) -> Iterator[str]:
    """Every value that the text asks for is kept."""
    for name in sorted(_glued_names(notebook) - kept_values(notebook).keys()):
        yield f"{name} is glued into the text, but no cell of this page keeps it"
    if any(ROLE_IN_MATHS.search(image_of(cell).get("alt", "")) for cell in notebook.cells):
        yield "alt text describes the picture, and holds no computed or given value"


def _glued_names(notebook: NotebookNode) -> set[str]:
    roles = []
    for node in _nodes(notebook):
        roles += ROLE_IN_MATHS.findall(tex_of(node) or "")
        if node.type == "myst_role":
            roles.append((node.meta["name"], node.content))
    return {content for role, content in roles if role == "glue:text"}


def check_results(page: Path, notebook: NotebookNode) -> Iterator[str]:
    """Each documented result is computed, has its documented value and stands in the text."""
    values, glued = kept_values(notebook), _glued_names(notebook)
    for name, expected in documented_results(page).items():
        if name not in values:
            yield f"documented result {name} ({expected}) is not kept"
        elif values[name] != expected:
            yield f"documented result {name} is {expected}, but the page computes {values[name]}"
        elif name not in glued:
            yield f"documented result {name} is not glued into the text"


def check_cells(notebook: NotebookNode) -> Iterator[str]:
    """Every cell is under nbval's check, and every figure is described and referred to."""
    text = "\n".join(_texts(notebook))
    for cell in code_cells(notebook):
        for fault in [*_code_faults(cell), *_output_faults(cell), *_caption_faults(cell, text)]:
            yield f'cell "{cell.source.strip().splitlines()[-1][:50]}": {fault}'
    for node in _nodes(notebook):
        block = block_of(node)
        if block and block.name == "code-cell":
            yield "a cell inside a block never runs: use the block's -start and -end form"


def _code_faults(cell: NotebookNode) -> Iterator[str]:
    # The one output that rightly differs between installations is the list of their versions.
    is_exempt = cell.source == "print_versions()"
    if _DISABLES_NBVAL.search(f"{cell.metadata.get('tags')} {cell.source}") and not is_exempt:
        yield "it is hidden from nbval"
    if is_withheld(cell):
        return
    for statement in ast.parse(cell.source).body:
        asserts = any(isinstance(node, ast.Assert) for node in ast.walk(statement))
        if asserts and not isinstance(statement, ast.FunctionDef):
            yield "an assertion would stop a reader who changes an input: move it to a check"


def _output_faults(cell: NotebookNode) -> Iterator[str]:
    for output in shown_outputs(cell):
        data = output.get("data", {})
        if has_tag(cell, "check") and "text/markdown" not in data:
            yield f"a check may only keep and show, but it gives {output.get('text', 'a display')}"
        if output.get("name") == "stderr":
            yield f"it writes to stderr: {output.text[:200]}"
        if output.output_type == "error":  # one in drawing a value does not stop the page
            yield f"its value cannot be shown: {output.evalue}"
        plain = data.get("text/plain", "")
        is_opaque = not plain or re.search(r" at 0x|^<Axes|^<Figure|^<IPython.* object>", plain)
        if data and is_opaque and set(data) <= {"text/plain", *BULKY}:
            yield f"it shows {plain or 'an output without plain text'}, which nbval cannot check"
        if plain.startswith(UNDRAWN) and not image_of(cell).get("alt"):
            yield "its picture has no alt text"


def _caption_faults(cell: NotebookNode, text: str) -> Iterator[str]:
    figure = figure_of(cell)
    if not figure:
        return
    displays = sum("data" in output for output in shown_outputs(cell))
    if displays != 1:
        yield f"a captioned cell must display one thing, not {displays}"
    if not (figure.get("name") and figure.get("caption")):
        yield "its figure needs both a name and a caption"
    elif not re.search(rf"[`<]{re.escape(figure['name'])}[`>]", text):
        yield f"the text never refers to {figure['name']}"


def check_text(notebook: NotebookNode) -> Iterator[str]:
    for check in (check_numbers, check_arithmetic, check_glue, check_cells, check_independence):
        yield from check(notebook)


def check_page(page: Path, notebook: NotebookNode) -> list[str]:
    """Return every fault of an executed page."""
    return [*check_text(notebook), *check_results(page, notebook)]


def check_style(page: Path) -> Iterator[str]:
    """ruff passes all of a page's cells. `make lint` sees only those in its twin."""
    cells = nbformat.writes(v4.new_notebook(cells=code_cells(read(page))))
    builtins = "--config=builtins=['keep', 'show', 'show_source']"
    lint = ["check", "--output-format=concise", builtins]
    for command in (lint, ["format", "--diff"]):
        name = page.with_name(f"{page.name}.ipynb")
        result = subprocess.run(
            [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", name],
            input=cells,
            cwd=ROOT,
            capture_output=True,
            encoding="utf-8",
        )
        if result.returncode:  # its diff has a header for every cell, changed or not
            report = result.stdout + result.stderr
            yield "ruff:\n" + re.sub(r"(?m)^--- .*\n\+\+\+ .*\n(?!@@)", "", report)


def check_twin(page: Path) -> list[str]:
    """Return every fault of a page and its stored twin, without running either."""
    if not page.with_suffix(".ipynb").exists():
        return ["the page has no twin: run `make twins`"]
    twin = nbformat.read(page.with_suffix(".ipynb"), as_version=4)
    try:
        notebook = restored(page, twin)
    except PageError as error:
        return [str(error)]
    faults = check_page(page, notebook)
    if not faults and twin_of(page, notebook) != twin:
        faults.append("the twin's text is not the page's: run `make twins`")
    return faults
