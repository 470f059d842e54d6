"""Arrange the book for print: a preface, parts, lettered appendices and unnumbered back matter."""

from typing import Any

import yaml
from docutils import nodes
from sphinx import addnodes
from sphinx.builders.latex.nodes import thebibliography
from sphinx.transforms.post_transforms import SphinxPostTransform

from tools.notebooks.pages import ROOT
from tools.site import answers, boxes
from tools.site.doctree import latex_line, with_class


class BeforeResolving(SphinxPostTransform):
    default_priority = 1  # while an interactive figure still holds its HTML
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        _arrange(self.document)
        boxes.name_pages(self.document, self.env)
        answers.mark_stills(self.document)


class AfterResolving(SphinxPostTransform):
    default_priority = 760  # when every title and reference has been resolved
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        _return_references(self.document)
        boxes.mend_boxes(self.document, self.env)
        answers.move_answers(self.document)


def _arrange(book: nodes.document) -> None:
    if not book.next_node(addnodes.start_of_file):
        return  # a fragment that Sphinx is resolving on its own
    root = book.next_node(nodes.section)
    parts = with_class(root, "toctree-wrapper")
    for part in parts:
        part.parent.remove(part)
    preface = nodes.section("", nodes.title("", "Preface"), *root.children[1:])
    root[1:] = [latex_line(r"\setcounter{secnumdepth}{-2}"), preface]
    settings = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))["parts"]
    for part, setting in zip(parts, settings, strict=True):
        root += [_part_opening(setting), part]


def _part_opening(part: dict[str, Any]) -> nodes.raw:
    opening = rf"\bookpart{{{part['caption']}}}"
    if part.get("style") == "alphaupper":
        opening += r"\appendix"
    depth = 1 if part.get("numbered") else -2
    return latex_line(rf"{opening}\setcounter{{secnumdepth}}{{{depth}}}")


def _return_references(book: nodes.document) -> None:
    """Put the list of references back on its page, after Sphinx has moved it to the very end."""
    for page in book.findall(addnodes.start_of_file):
        if page["docname"] == "book/references":
            references = book.next_node(thebibliography)
            references.parent.remove(references)
            page.next_node(nodes.section).insert(1, references)  # under the title
