"""What `make graded` publishes of each page holds no solution, and all the rest."""

import json

import pytest

from tools.notebooks.execute import executed
from tools.notebooks.graded import published, without_solutions
from tools.notebooks.pages import BOOK, code_cells, contents, has_tag, kept_values
from tools.notebooks.steps import pieces
from tools.notebooks.twin import twin_of


def text_of(page, notebook):
    return "\n".join(cell.source for cell in twin_of(page, notebook).cells)


@pytest.mark.parametrize("page", contents(), ids=lambda page: page.stem)
def test_a_page_loses_its_solutions_and_nothing_else(page):
    whole = executed(page)
    graded = without_solutions(page, whole, first=1)
    text = text_of(page, graded)
    assert not any(has_tag(cell, "solution") for cell in graded.cells)
    assert "{solution" not in json.dumps(graded) and "Solution</" not in text
    assert not any(piece.solution in text for piece in pieces() if piece.step)
    assert kept_values(graded) == kept_values(whole)
    assert len(code_cells(twin_of(page, graded))) == len(code_cells(twin_of(page, whole)))


def test_labs_before_the_first_graded_one_keep_their_solutions():
    page = BOOK / "labs" / "5-pruning.md"
    text = text_of(page, without_solutions(page, executed(page), first=3))
    for piece, shown in zip(pieces(), published(pieces(), first=3), strict=True):
        if piece.step:
            assert (piece.solution in text) == bool(shown.solution) == (piece.lab < "3")
