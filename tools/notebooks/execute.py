"""Run pages, and cache their outputs under a key that covers everything they depend on."""

import hashlib
import json
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from sysconfig import get_path

import nbformat
from joblib import Parallel, delayed
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode, v4

from tools.notebooks.pages import BOOK, ROOT, PageError, code_cells, has_tag, read

CACHE = ROOT / "_build" / "executed"
SOURCES = [
    "treelib/**/*",
    "figures_src/**/*",
    "web/**/*.py",
    "book/**/*.csv*",
    "tests/documented_results.csv",
    "tools/notebooks/kernel.py",
    "tools/figures/*.py",
]
CELL_TIMEOUT = 120
#: What a kernel runs before a page's cells, in the build and under nbval.
PREAMBLE = "%load_ext tools.notebooks.kernel"


@cache
def sources_digest() -> str:
    """Return a digest of our code and data, and of the versions of Python and every library."""
    libraries = sorted(path.name for path in Path(get_path("purelib")).glob("*-info"))
    digest = hashlib.sha256(repr((sys.version, libraries)).encode())
    for path in sorted(path for pattern in SOURCES for path in ROOT.glob(pattern)):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def kernel_source(cell: NotebookNode) -> str:
    if has_tag(cell, "check"):
        return f"%%check\n{cell.source}"
    return cell.source


def _cache_file(page: Path, notebook: NotebookNode) -> Path:
    code = [kernel_source(cell) for cell in code_cells(notebook)]
    key = hashlib.sha256(repr((sources_digest(), code)).encode()).hexdigest()
    return CACHE / f"{page.stem}.{key[:32]}.json"


def store(page: Path, notebook: NotebookNode) -> None:
    """Cache the outputs of a notebook that has just run, in place of the page's older ones."""
    CACHE.mkdir(parents=True, exist_ok=True)
    for old in CACHE.glob(f"{page.stem}.*"):
        old.unlink()
    outputs = [cell.outputs for cell in code_cells(notebook)]
    _cache_file(page, notebook).write_text(json.dumps(outputs), "utf-8")


def run_cells(name: str, sources: list[str], folder: Path) -> list[NotebookNode]:
    """Return these cells with the outputs of a fresh kernel, started in a folder."""
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    client = NotebookClient(
        notebook,
        timeout=CELL_TIMEOUT,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": folder}},
    )
    try:
        return client.execute().cells
    except CellExecutionError as error:
        raise PageError(f"{name}: {error}") from None


def executed(page: Path) -> NotebookNode:
    """Return the page with current outputs: from the cache, or else fresh and with timings."""
    notebook = read(page)
    cells = code_cells(notebook)
    # The key is taken first, so that an edit made during the run invalidates its outputs.
    cached = _cache_file(page, notebook)
    if cached.exists():
        for cell, outputs in zip(cells, json.loads(cached.read_text("utf-8")), strict=True):
            cell.outputs = nbformat.from_dict(outputs)
    elif cells:
        _, *results = run_cells(page.name, [PREAMBLE, *map(kernel_source, cells)], BOOK)
        for cell, result in zip(cells, results, strict=True):
            cell.outputs, cell.metadata.execution = result.outputs, result.metadata.execution
        store(page, notebook)
    return notebook


def execute_all(pages: Iterable[Path]) -> None:
    """Bring the cache up to date for these pages, one kernel a core."""
    Parallel(n_jobs=-1, prefer="threads")(delayed(executed)(page) for page in pages)
