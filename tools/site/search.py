"""List the book's passages, for book/_static/search.js to search."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from tools.notebooks.labels import Label, labels_of
from tools.site.boxes import is_solution

#: In a passage's text and place, this stands on both sides of each formula's TeX.
FORMULA = "\0"


class Passage(NamedTuple):
    target: nodes.Element  # where its link leads
    quoted: nodes.Element
    kind: str
    names: list[str]  # what it defines


def _passages(node: nodes.Node) -> Iterator[Passage]:
    if is_solution(node):
        return  # a search should spoil no exercise
    match node:
        case nodes.definition_list_item() if node[0]["ids"]:
            terms = [term.astext() for term in node.findall(nodes.term)]
            yield Passage(node[0], node[-1], "glossary", terms)
        case addnodes.desc():
            signature, description = node[0], node[-1]
            summary = description.next_node(nodes.paragraph) or signature
            yield Passage(signature, summary, "reference", [_name_of(node)])
            yield from _passages(description)
        case nodes.title(parent=nodes.section()):
            yield Passage(node.parent, node, "heading", [node.astext()])
        case nodes.title() | nodes.caption():
            yield Passage(node.parent, node, "text", [])
        case nodes.literal_block():
            yield Passage(node, node, "code", [])
        case nodes.paragraph() | nodes.row() if not node.next_node(nodes.bullet_list):
            terms = [bold.astext() for bold in node.findall(nodes.strong)]
            yield Passage(node, node, "text", terms)
        case _:
            for child in node.children:
                yield from _passages(child)


def _name_of(entry: addnodes.desc) -> str:
    return entry.next_node(addnodes.desc_name).astext()


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math | nodes.math_block):
        return f"{FORMULA}{node.astext()}{FORMULA}"
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.raw):
        return ""
    text = ""
    for child in node.children:
        text += _text(child)
        if not isinstance(child, nodes.Inline | nodes.Text):
            text += " "
    return text


def _place(node: nodes.Element, labels: dict[str, Label]) -> str:
    """Return the names of the page, the section and the box or function that hold a node."""
    names = []
    while node.parent:
        node = node.parent
        if isinstance(node, addnodes.desc):
            names.append(_name_of(node))
        elif isinstance(node, nodes.section):
            if isinstance(node[0], nodes.title):  # the body of a box is a section with no title
                names.append(_text(node[0]))
        elif node["ids"] and node["ids"][0] in labels:
            names.append(labels[node["ids"][0]].name)
    return " › ".join(reversed(names))


def _saved(app: Sphinx, docname: str) -> Path:
    return app.doctreedir / f"{docname}.passages.json"


def list_passages(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Give each passage an id, and save the page's list, since a build may skip other pages."""
    if app.builder.format != "html":
        return
    labels = labels_of(Path(app.env.doc2path(docname)).resolve())
    found = []
    for number, passage in enumerate(_passages(doctree)):
        ids = passage.target["ids"]
        if not ids:
            ids.append(f"passage-{number}")
        found.append(
            {
                "page": f"{docname}.html",
                "id": ids[0],
                "place": _place(passage.quoted, labels),
                "kind": passage.kind,
                "names": passage.names,
                "text": _text(passage.quoted),
            }
        )
    _saved(app, docname).write_text(json.dumps(found), "utf-8")


def write_passages(app: Sphinx) -> None:
    """Write them as a script, which a page opened from disk may load."""
    passages = []
    for docname in sorted(app.env.found_docs):
        passages += json.loads(_saved(app, docname).read_text("utf-8"))
    text = json.dumps(passages, ensure_ascii=False, separators=(",", ":"))
    (app.outdir / "_static" / "passages.js").write_text(f"const PASSAGES = {text};\n", "utf-8")
