"""A tree's boxes and branches, drawn by Matplotlib."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch, Patch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from treelib.drawing.painter import paint_boxes, paint_branches, paint_caption
from treelib.drawing.palette import PAPER, THEME
from treelib.drawing.plan import Plan
from treelib.drawing.shapes import Badge, Label, Line, Rectangle, Shape, Stroke
from treelib.drawing.sketch import Room, lay_out
from treelib.plot import colour_maps
from treelib.plot.canvas import as_typed, badge, finished, new_axes
from treelib.plot.fonts import families


def plot_tree(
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
    ax: Axes | None = None,
) -> Axes:
    """Draw a tree. A branch is thicker the more rows took it.

    Yes goes left, except that a question about levels names the side that has fewer. Levels such
    as "no" and "yes" are written on the branches themselves. A question that a person chose,
    through `edit`, says so.

    Text has Matplotlib's ``font.size``, or to fit the room at least 0.8 of it. A new figure grows
    to hold the tree. If the tree passes ``max_depth`` or ``max_leaves``, or does not fit in
    ``ax``, the splits that lower the loss most are drawn, and dashed boxes say how many leaves
    each hides; `export_html` shows them all. A long threshold is rounded as far as leaves every
    training row on its own side. A long list of levels is shortened, with a key beneath.

    Parameters
    ----------
    model : Tree, treelib estimator, scikit-learn tree, or a pipeline that ends in one
        A fitted tree. For scikit-learn's, ``as_tree(model, X_train)`` prints better.
    X, y, sample_weight, groups, confidence : optional
        Held-out rows, as in `leaf_table`. Every node then shows what they found there, with its
        confidence interval, and is shaded by that. The model's prediction comes beneath.
    row : one row of a table, optional
        Light up this row's path.
    feature_names, class_names : sequence, optional
        As in `export_text`.
    target_name : str, optional
        A heading for the drawing. The default is the name of ``y``, if it has one.
    feature_formats : dict, optional
        A format for each of some columns, by name: ``"${}"``, ``"{} kg"``, ``"€{:.2f}"``, or
        ``"{:%}"`` to show 0.25 as 25%. A format never rounds a threshold. A column that was read
        with a currency or per cent sign keeps it by default.
    target_format : str, optional
        Such a format for a target that is a number. It never rounds a value to zero.
    event : class label, optional
        Show this class's rate in every node, and shade by it. The default is `export_text`'s.
    colors : optional
        For classes, a list of colours or a dict from class to colour. For numbers, a Matplotlib
        colour map or its name, or a list of colours from low to high.
    charts : bool, default False
        Add a small chart to each leaf, of the held-out rows if there are any: the classes' shares,
        an amount's spread, or the Kaplan-Meier curve with the numbers at risk. The leaves then
        stand in one row, if there is room.
    max_depth : int, optional
        Draw no more questions than this on any path. At most 32, which is the default.
    max_leaves : int, default 24
        Draw no more ends than this, cut-off subtrees included. At most 256.
    numbered : bool, default False
        Number the leaves from left to right, as `plot_partition` does.
    notes : dict, optional
        Text to add to nodes, by their numbers in ``as_tree(model)``.
    dashed : collection of int, optional
        Nodes whose splits are drawn dashed.
    decimals : int, optional
        Round thresholds to this many decimals, even if a training row then changes side.
    ax : Axes, optional
        Draw here. The tree is fitted to the room, so fill a figure's other panels first.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from treelib import TreeClassifier, datasets, plot_tree
    >>> X, _, y, _ = datasets.moons()
    >>> ax = plot_tree(TreeClassifier(max_depth=2).fit(X, y), row=[1.6, -0.3])
    """
    plan = Plan(SimpleNamespace(**locals()), colour_maps.hues, _measure)
    usual = float(mpl.rcParams["font.size"])
    if ax is None:
        sketch, scale = lay_out(plan)
        room = sketch.width * scale, sketch.height * scale
        ax = new_axes(room[0] * usual / 72, room[1] * usual / 72, bare=True)
        ax.set_axis_off()
    else:
        ax.set_axis_off()
        room = _room(ax, usual)
        sketch, scale = lay_out(plan, room)
    # The axes' unit is one em, y runs down the page, and the tree is in the middle of the room.
    width, height = room[0] / scale, room[1] / scale
    ax.set_xlim((sketch.width - width) / 2, (sketch.width + width) / 2)
    ax.set_ylim((sketch.height + height) / 2, (sketch.height - height) / 2)
    font = usual * scale
    for node, shapes in paint_boxes(sketch).items():
        _draw(ax, shapes, font, sketch.boxes[node].kind, node)
    for node, shapes in paint_branches(sketch).items():
        _draw(ax, shapes, font, "branch", node)
    _draw(ax, paint_caption(sketch), font, "caption", 0)
    return finished(ax)


def _room(ax: Axes, font: float) -> Room:
    """The width and height of the axes in ems, once their figure is laid out."""
    figure = ax.figure.figure
    engine = figure.get_layout_engine()
    if engine:
        engine.execute(figure)
    em = font * figure.dpi / 72
    return ax.bbox.width / em, ax.bbox.height / em


def _measure(line: Line) -> float:
    weight = "bold" if line.bold else "normal"
    font = FontProperties(family=families(line.text), size=100, weight=weight)
    return line.size * _width(line.text, font)


@lru_cache(maxsize=4096)
def _width(text: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 100


def _draw(ax: Axes, shapes: list[Shape], font: float, name: str, node: int) -> None:
    """Draw some shapes. The first, which is the box or the branch itself, gets the name."""
    for shape in shapes:
        if isinstance(shape, Label):
            _write(ax, shape, font)
        elif isinstance(shape, Badge):
            badge(ax, shape.x, shape.y, shape.number, font * shape.size)
        else:
            patch = _patch(shape)
            patch.set(
                edgecolor=_colour(shape.colour),
                linewidth=shape.thickness,
                linestyle=(0, (3, 2)) if shape.dashed else "-",
                zorder=1 if name == "branch" else 3,
                clip_on=False,
                in_layout=False,
                gid=f"{name}-{node}",
            )
            ax.add_artist(patch)
        name = "chart"


def _patch(shape: Rectangle | Stroke) -> Patch:
    if isinstance(shape, Rectangle):
        corner = shape.x, shape.y
        style = f"round,pad=0,rounding_size={shape.radius}"
        return FancyBboxPatch(corner, shape.width, shape.height, style, fc=_colour(shape.fill))
    codes = [Path.MOVETO] + [Path.LINETO] * (len(shape.points) - 1)
    for bend in shape.bends:
        codes[bend] = codes[bend + 1] = Path.CURVE3
    return PathPatch(Path(np.add(shape.points, (shape.x, shape.y)), codes), fill=False)


def _write(ax: Axes, label: Label, font: float) -> None:
    line = label.line
    text = ax.text(
        label.x,
        label.baseline,
        line.text,
        size=font * line.size,
        weight="bold" if line.bold else "normal",
        color=_colour(label.colour),
        ha="center",
        va="baseline",
        zorder=4,
        in_layout=False,
        **as_typed(line.text),
    )
    if label.backed:
        text.set_bbox({"boxstyle": "square,pad=0.06", "fc": PAPER, "ec": "none"})


def _colour(colour: str) -> str:
    return THEME.get(colour, colour)
