"""Folded runs of text and cells, which a first reading can pass."""

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from tools.site.doctree import has_class, with_class


class FoldStart(SphinxDirective):
    """An empty folded box, for `fill_folds`. MyST runs no cell that is written inside a box."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        words, _ = self.state.inline_text(self.arguments[0], self.lineno)
        title = nodes.title("", "", *words)
        return [nodes.admonition("", title, classes=["dropdown", "fold"])]


class FoldEnd(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [nodes.container(classes=["fold-end"])]


def fill_folds(page: nodes.document) -> None:
    """Move into each fold what follows it."""
    for box in with_class(page, "fold"):
        _fill(box)


def _fill(box: nodes.admonition) -> None:
    section = box.parent
    for node in section[section.index(box) + 1 :]:
        section.remove(node)
        if has_class(node, "fold-end"):
            return
        box.append(node)
    raise ValueError(f'"{box[0].astext()}" needs a fold-end before the next heading')
