"""A layout as coloured shapes, which Matplotlib and SVG only have to copy."""

from dataclasses import replace

from treelib.drawing.palette import PAPER, ink_on
from treelib.drawing.plan import Plan
from treelib.drawing.shapes import LINE, Badge, Chart, Label, Rectangle, Shape, Stroke
from treelib.drawing.sketch import BADGE, MARGIN, PAD_Y, Box, Sketch
from treelib.export.geometry import leaves_in_order
from treelib.leaves import Votes


def paint_boxes(sketch: Sketch) -> dict[int, list[Shape]]:
    """Each node's box, of which the outline comes first."""
    plan = sketch.plan
    fills = plan.nodes.fills(list(sketch.boxes))
    numbers = {}
    if plan.numbered:
        numbers = {leaf: k for k, leaf in enumerate(leaves_in_order(plan.tree).tolist(), 1)}
    shapes = {}
    for node, box in sketch.boxes.items():
        shapes[node] = _box(plan, box, fills.get(node, PAPER))
        if node in numbers:
            y = box.top + box.height + 0.56 * BADGE
            shapes[node].append(Badge(box.x, y, numbers[node], sketch.spacing.small))
    return shapes


def paint_branches(sketch: Sketch) -> dict[int, list[Shape]]:
    """The branch into each node. The lit ones come last, so that they lie over their siblings."""
    nodes = sorted(list(sketch.boxes)[1:], key=sketch.plan.path.__contains__)
    return {node: _branch(sketch, node) for node in nodes}


def paint_caption(sketch: Sketch) -> list[Shape]:
    """The heading above the tree, and the key and the notes beneath it."""
    middle = sketch.width / 2
    top = sketch.height - MARGIN - len(sketch.footer) * LINE
    shapes = _placed(sketch.key, middle, top - sketch.key.height)
    for k, line in enumerate(sketch.heading):
        shapes.append(Label(middle, MARGIN + (k + 0.5) * LINE, line, "ink"))
    for k, line in enumerate(sketch.footer):
        shapes.append(Label(middle, top + (k + 0.5) * LINE, line, "grey"))
    return shapes


def _box(plan: Plan, box: Box, fill: str) -> list[Shape]:
    ink = lesser_ink = ink_on(fill)
    if box.kind == "question" and plan.nodes.summary.event is None:
        fill, ink, lesser_ink = "paper", "ink", "grey"
    shapes: list[Shape] = [_outline(plan, box, fill)]
    y = box.top + PAD_Y
    for line in box.lines:
        colour = lesser_ink if line.lesser else ink
        shapes.append(Label(box.x, y + line.size * LINE / 2, line, colour))
        y += line.size * LINE
    return shapes + _placed(box.chart, box.x, y + PAD_Y / 2)


def _outline(plan: Plan, box: Box, fill: str) -> Rectangle:
    left = box.x - box.width / 2
    outline = Rectangle(left, box.top, box.width, box.height, fill, "silver", radius=0.45)
    leaves = plan.tree.leaves
    if box.kind == "stub":
        outline = replace(outline, colour="grey", dashed=True)
    if box.kind != "question" and isinstance(leaves, Votes):
        outline = replace(outline, colour=plan.nodes.hues[leaves.decision[box.node]])
    if box.node in plan.dashed:
        outline = replace(outline, colour="ink", dashed=True)
    if box.node in plan.path:
        outline = replace(outline, colour="ink", thickness=1.7)
    return outline


def _branch(sketch: Sketch, node: int) -> list[Shape]:
    """Half of a brace: down from the parent, across, and down to the child."""
    plan, drop = sketch.plan, sketch.spacing.drop
    parent, child = sketch.boxes[plan.tree.parent.item(node)], sketch.boxes[node]
    level, turn = child.row_top - 0.73 * drop, 0.22 * drop
    run = min(max((child.x - parent.x) / 2, -1.5 * turn), 1.5 * turn)
    points = [
        (parent.x, parent.top + parent.height),
        *[(parent.x, level - turn), (parent.x, level), (parent.x + run, level)],
        *[(child.x - run, level), (child.x, level), (child.x, level + turn)],
        (child.x, child.top),
    ]
    thickness = 0.9 + 3.2 * plan.nodes.n_rows.item(child.node) / plan.nodes.n_rows.item(0)
    stroke = Stroke(0, 0, points, "silver", thickness, bends=(2, 5))
    answer = Label(child.x, child.row_top - 0.35 * drop, child.branch, "grey", backed=True)
    if child.node in plan.path:
        stroke = replace(stroke, colour="ink", thickness=max(thickness, 2.0))
        answer = replace(answer, colour="ink", line=child.branch._replace(bold=True))
    if parent.node in plan.dashed:
        stroke = replace(stroke, colour="ink", thickness=1.0, dashed=True)
    return [stroke, answer]


def _placed(chart: Chart, middle: float, top: float) -> list[Shape]:
    left = middle - chart.width / 2
    return [replace(shape, x=shape.x + left, y=shape.y + top) for shape in chart.shapes]
