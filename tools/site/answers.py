"""In print, answers go to the back, and a still gives no orders."""

from pathlib import Path

from docutils import nodes
from sphinx import addnodes

from tools.notebooks.steps import is_lab
from tools.site.boxes import is_solution
from tools.site.doctree import latex, latex_line, with_class


def mark_stills(book: nodes.document) -> None:
    """Say that a figure moves on the web, and leave out the prompts to move it."""
    for cell in with_class(book, "cell"):
        html = "".join(node.astext() for node in cell.findall(nodes.raw))
        if 'class="treebook widget"' not in html:
            continue
        caption = cell.next_node(nodes.caption)
        if caption:
            caption += nodes.Text(" (A still: the figure is interactive in the web edition.)")
        box = cell.next_node(descend=False, siblings=True)
        if isinstance(box, nodes.admonition) and box[0].astext() == "Try this":
            box.parent.remove(box)


def move_answers(book: nodes.document) -> None:
    """Gather each chapter's quiz answers and solutions into a last chapter."""
    back = nodes.section("", nodes.title("", "Answers and solutions"))
    for key, page in enumerate(list(book.findall(addnodes.start_of_file))):
        answers = [*_take_quiz_answers(page, key), *_take_solutions(page, key)]
        if not answers:
            continue
        # book.sty numbers what is in the answers on from where the chapter stopped.
        page.next_node(nodes.section).insert(1, latex_line(rf"\savechapter{{{key}}}"))
        page += latex_line(rf"\savecounters{{{key}}}")
        resume = latex_line(rf"\resumecounters{{{key}}}")
        # Sphinx names a label after the file that holds it, so the copy keeps the page's name.
        moved = addnodes.start_of_file(docname=page["docname"], names=page["names"])
        moved += nodes.section("", _heading(page, key), resume, *answers)
        back += moved
    if len(back) > 1:
        book.next_node(nodes.section).append(back)


def _heading(page: nodes.Element, key: int) -> nodes.title:
    heading = nodes.title("", page.next_node(nodes.title).astext())
    if not is_lab(Path(page["docname"])):
        heading.insert(0, latex(rf"\savedchapter{{{key}}}"))
    return heading


def _take_quiz_answers(page: nodes.Element, key: int) -> list[nodes.Node]:
    taken = []
    for quiz in with_class(page, "quiz-answers"):
        quiz.parent.replace(quiz, _pointer("The answers are", key))
        taken += [nodes.rubric("", "Quiz"), *quiz.children]
    return taken


def _take_solutions(page: nodes.Element, key: int) -> list[nodes.Node]:
    solutions = list(page.findall(is_solution))
    for solution in solutions[:-1]:
        solution.parent.remove(solution)
    if solutions:
        solutions[-1].parent.replace(solutions[-1], _pointer("The solutions start", key))
    return solutions


def _pointer(words: str, key: int) -> nodes.raw:
    return latex_line(rf"\par\noindent\emph{{{words} on page~\pageref{{answers:{key}}}.}}\par")
