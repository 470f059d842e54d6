"""A tree's drawing as an SVG file, which needs no Matplotlib."""

import re
from collections.abc import Collection, Mapping, Sequence
from html import escape
from types import SimpleNamespace
from typing import Any

from treelib.drawing import palette
from treelib.drawing.helvetica import measure
from treelib.drawing.painter import paint_boxes, paint_branches, paint_caption
from treelib.drawing.plan import Plan
from treelib.drawing.shapes import Badge, Label, Line, Rectangle, Shape, Stroke
from treelib.drawing.sketch import Sketch, lay_out

#: An em in the file's units, which are thus points at the usual size; and in a screen's pixels.
_EM, _PIXELS = 10, 14
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# A program that knows no CSS variables skips these rules, and uses each shape's own attributes.
_THEME_RULES = "".join(
    f".treelib-svg .{part}-{name}{{{part}:var(--tree-{name},{colour})}}"
    for name, colour in palette.THEME.items()
    for part in ("fill", "stroke")
)


class Svg(str):
    """SVG text, which a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("A tree as SVG. export_text gives it as plain text.")


def export_svg(
    model: Any,
    *,
    X: Any = None,
    y: Any = None,
    sample_weight: Any = None,
    groups: Any = None,
    confidence: float = 0.95,
    row: Any = None,
    feature_names: Sequence[Any] | None = None,
    class_names: Sequence[Any] | None = None,
    target_name: str | None = None,
    feature_formats: Mapping[str, str] | None = None,
    target_format: str | None = None,
    event: Any = None,
    colors: Any = None,
    charts: bool = False,
    max_depth: int | None = None,
    max_leaves: int = 24,
    numbered: bool = False,
    notes: Mapping[int, Any] | None = None,
    dashed: Collection[int] = (),
    decimals: int | None = None,
    reveal: int = 0,
) -> Svg:
    """The drawing of `plot_tree` as an SVG file, made with NumPy alone.

    End a notebook's cell with it, write it to a file, or put it in a page. It has no script and
    no ids, and names and levels stay text. A screen reader gets a title, a description, and a
    sentence for each node.

    Each node is a group whose ``data-node`` is its number, and whose class is ``question``,
    ``leaf`` or ``stub``. They come in reading order, and the first ``rect`` of each is its box. A
    page can set the CSS variables ``--tree-paper``, ``--tree-ink``, ``--tree-grey`` and
    ``--tree-silver`` for a dark theme. A shaded box keeps its shade and its text's colour.

    Parameters
    ----------
    model : Tree, treelib estimator, scikit-learn tree, or a pipeline that ends in one
        A fitted tree.
    X, y, sample_weight, groups, confidence, row, event, charts : optional
        As in `plot_tree`.
    feature_names, class_names, target_name, feature_formats, target_format : optional
        As in `plot_tree`.
    colors : optional
        Colours such as ``"#0072b2"``. For classes, a list of them or a dict from class to colour.
        For numbers, a list from low to high.
    max_depth, max_leaves, numbered, notes, dashed, decimals : optional
        As in `plot_tree`.
    reveal : int, optional
        If the tree is too large to draw whole, draw the way to this node first.

    Returns
    -------
    str
        The whole file, in ASCII.

    Examples
    --------
    >>> from treelib import TreeClassifier, export_svg
    >>> model = TreeClassifier().fit([[1], [2], [3], [4]], ["low", "mid", "mid", "top"])
    >>> export_svg(model, target_name="grade").count("data-node")
    5
    """
    plan = Plan(SimpleNamespace(**locals()), palette.hues, measure, reveal)
    sketch, _ = lay_out(plan)
    title = "Decision tree"
    if plan.title:
        title += f": {plan.title}"
    branches = "".join(map(_elements, paint_branches(sketch).values()))
    parts = [
        _opening(sketch),
        f"<title>{_text(title)}</title>",
        f"<desc>{_text(_description(sketch))}</desc>",
        f"<style>@supports (--a:0){{{_THEME_RULES}}}</style>",
        _element(Rectangle(0, 0, sketch.width, sketch.height, "paper")),
        f'<g aria-hidden="true">{branches}</g>',  # the nodes' sentences tell of them
    ]
    boxes = paint_boxes(sketch)
    for node in sorted(boxes, key=plan.tree.path_to):  # which is reading order
        attributes = f'data-node="{node}" role="img" aria-label="{_text(_sentence(sketch, node))}"'
        kind = sketch.boxes[node].kind
        parts.append(f'<g class="{kind}" {attributes}>{_elements(boxes[node])}</g>')
    return Svg("\n".join([*parts, _elements(paint_caption(sketch)), "</svg>\n"]))


def _opening(sketch: Sketch) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" class="treelib-svg mathjax_ignore" role="group" '
        f'width="{sketch.width * _PIXELS:.0f}" height="{sketch.height * _PIXELS:.0f}" '
        f'viewBox="0 0 {_length(sketch.width)} {_length(sketch.height)}" text-anchor="middle" '
        'font-family="Helvetica, Arial, sans-serif" text-rendering="geometricPrecision">'
    )


def _description(sketch: Sketch) -> str:
    boxes = sketch.boxes.values()
    ends = [box for box in boxes if box.kind != "question"]
    first = _joined(sketch.boxes[0].lines)
    if len(ends) == 1:
        return f"One box, which says: {first}."
    footer = " ".join(line.text for line in sketch.footer)
    return f"Questions lead down to {len(ends)} boxes. The first is: {first}. {footer}".strip()


def _sentence(sketch: Sketch, node: int) -> str:
    """What a box says, and where its branches lead."""
    tree, box = sketch.plan.tree, sketch.boxes[node]
    sentence = f"Node {node}: {_joined(box.lines)}."
    if box.kind == "question":
        for child in tree.left.item(node), tree.right.item(node):
            sentence += f" If {sketch.boxes[child].branch.text}, node {child}."
    return sentence


def _joined(lines: list[Line]) -> str:
    main = " ".join(line.text for line in lines if not line.lesser)
    return "; ".join([main, *(line.text for line in lines if line.lesser)])


def _elements(shapes: list[Shape]) -> str:
    return "".join(map(_element, shapes))


def _element(shape: Shape) -> str:
    if isinstance(shape, Label):
        return _label(shape)
    if isinstance(shape, Badge):
        line = Line(str(shape.number), shape.size)
        radius = max(0.75 * shape.size, measure(line) / 2 + 0.15)
        circle = _lengths(cx=shape.x, cy=shape.y, r=radius)
        number = _label(Label(shape.x, shape.y, line, "ink"))
        return f"<circle {circle} {_paint(fill='paper', stroke='grey')}/>{number}"
    outline = f'stroke-width="{shape.thickness:.3g}"'
    if shape.dashed:
        outline += ' stroke-dasharray="3 2"'
    if isinstance(shape, Stroke):
        return f'<path d="{_path(shape)}" {_paint(fill="none", stroke=shape.colour)} {outline}/>'
    frame = _lengths(x=shape.x, y=shape.y, width=shape.width, height=shape.height, rx=shape.radius)
    return f"<rect {frame} {_paint(fill=shape.fill, stroke=shape.colour)} {outline}/>"


def _path(stroke: Stroke) -> str:
    commands = ["M"] + ["L"] * (len(stroke.points) - 1)
    for bend in stroke.bends:
        commands[bend : bend + 2] = "Q", " "
    points = [f"{_length(stroke.x + x)},{_length(stroke.y + y)}" for x, y in stroke.points]
    return "".join(command + point for command, point in zip(commands, points, strict=True))


def _label(label: Label) -> str:
    """Text that is held to the width that it was given, whatever fonts the reader has."""
    line = label.line
    width = measure(line)
    attributes = _lengths(x=label.x, y=label.baseline, textLength=width)
    attributes += f' lengthAdjust="spacingAndGlyphs" font-size="{_length(line.size)}"'
    if line.bold:
        attributes += ' font-weight="bold"'
    text = f"<text {attributes} {_paint(fill=label.colour)}>{_text(line.text)}</text>"
    if label.backed:
        backing = Rectangle(label.x - width / 2, label.y - 0.55, width, 1.1, "paper")
        return _element(backing) + text
    return text


def _paint(**colours: str) -> str:
    """The attributes of a fill or a stroke, and the classes through which a theme replaces them."""
    attributes = [f'{part}="{palette.THEME.get(name, name)}"' for part, name in colours.items()]
    classes = [f"{part}-{name}" for part, name in colours.items() if name in palette.THEME]
    if classes:
        attributes.append(f'class="{" ".join(classes)}"')
    return " ".join(attributes)


def _lengths(**lengths: float) -> str:
    return " ".join(f'{name}="{_length(ems)}"' for name, ems in lengths.items())


def _length(ems: float) -> str:
    return f"{ems * _EM:.1f}".removesuffix(".0")


def _text(text: str) -> str:
    """Text that cannot be read as markup, in ASCII."""
    legal = _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)
    return escape(legal).encode("ascii", "xmlcharrefreplace").decode()
