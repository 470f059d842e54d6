"""Run each twin under nbval with its page's checks, and cache the outputs."""

from collections import defaultdict
from collections.abc import Generator

import pytest
from nbformat import NotebookNode, v4
from nbval.plugin import IPyNbCell, IPyNbFile

from tools.notebooks.execute import PREAMBLE, kernel_source, sources_digest, store
from tools.notebooks.pages import BULKY, PageError, code_cells, has_tag, is_withheld
from tools.notebooks.twin import restored

PAGE = pytest.StashKey[NotebookNode]()
PASSED = pytest.StashKey[list[list[NotebookNode]]]()


def _item(
    twin: IPyNbFile, name: str, number: int, source: str, outputs: list
) -> IPyNbCell:
    cell = v4.new_code_cell(source, execution_count=1, outputs=outputs)
    options = defaultdict(bool, check=True)
    return IPyNbCell.from_parent(
        twin, name=name, cell_num=number, cell=cell, options=options
    )


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator:
    """Put the page's checks and solutions in their places among the twin's cells."""
    report = yield
    if not (isinstance(collector, IPyNbFile) and report.result):
        return report
    try:
        page = restored(collector.path.with_suffix(".md"), collector.nb)
    except PageError:
        return report  # tests/book/test_twins.py reports that the twin is stale
    collector.stash[PAGE] = page
    sources_digest()  # taken first, so that a later edit invalidates these outputs
    own = (item for item in report.result if not has_tag(item.cell, "answer"))
    items = [_item(collector, "Preamble", 0, PREAMBLE, [])]
    for number, cell in enumerate(code_cells(page)):
        if is_withheld(cell):
            name, source = f"Page's cell {number}", kernel_source(cell)
            items.append(_item(collector, name, number, source, cell.outputs))
        else:
            items.append(next(own))
    report.result = items
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: IPyNbCell) -> Generator[None, None, None]:
    twin = item.parent
    twin.skip_compare = {*twin.skip_compare, *BULKY}
    yield  # raises if the cell fails
    passed = twin.stash.setdefault(PASSED, [])
    passed.append(item.test_outputs)
    page = twin.stash.get(PAGE, None)
    if page and len(passed) == 1 + len(code_cells(page)):
        for cell, outputs in zip(code_cells(page), passed[1:], strict=True):
            cell.outputs = outputs
        store(twin.path, page)
