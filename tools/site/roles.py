"""Kept and given numbers in the text, and the names of chapters in references."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.util.docutils import SphinxRole

from tools.notebooks.markup import fill_maths


class KeptRole(SphinxRole):
    """Show a kept value, with its name in a class so that tests can find it."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        value = self.env.temp_data["kept"].get(self.text, "?")  # the checks report a missing one
        return [nodes.inline(value, value, classes=["kept", f"kept-{self.text}"])], []


class GivenRole(SphinxRole):
    """Show an input or a quoted fact as it was typed, with maths between dollar signs."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        parts = enumerate(self.text.split("$"))
        return [nodes.math(text, text) if k % 2 else nodes.Text(text) for k, text in parts], []


def fill_formulas(page: nodes.document, kept: dict[str, str]) -> None:
    """Do inside formulas what the two roles do outside them."""
    for node in page.findall(lambda n: isinstance(n, nodes.math | nodes.math_block)):
        node[:] = [nodes.Text(fill_maths(node.astext(), kept, _classed))]


def _classed(name: str, tex: str) -> str:
    return rf"\class{{kept-{name}}}{{{tex}}}"


def name_chapters(page: nodes.document) -> None:
    """Make {numref} say "Chapter 3" or "Appendix A" of a page, where Sphinx says "Section"."""
    names = {"ch": "Chapter %s", "app": "Appendix %s"}
    for reference in page.findall(addnodes.pending_xref):
        match = re.fullmatch(r"(ch|app)-\w+", reference["reftarget"])
        if match and reference["reftype"] == "numref" and not reference["refexplicit"]:
            reference["refexplicit"] = True
            reference[0][0] = nodes.Text(names[match[1]])
