"""The book's one figure style, and the drawing that several chapters share.

Ink is grey unless a colour means something. See docs/figures.md.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from numpy.typing import ArrayLike

# The figures take all their colours and marks from this module, and so these too.
from treelib.drawing.palette import (  # noqa: F401
    ACCENT,
    BLUE,
    CLASS_COLOURS,
    GREEN,
    GREY,
    INK,
    MIST,
    ORANGE,
    PAPER,
    PURPLE,
    SILVER,
    SKY,
    class_colour,
    tint,
)
from treelib.plot.canvas import RING, legend_above  # noqa: F401
from treelib.plot.colour_maps import VALUES, class_marker  # noqa: F401
from treelib.plot.partition import scatter_class

if TYPE_CHECKING:  # it imports SciPy and scikit-learn, which a lab's page does not wait for
    from treelib.population import Mixture

#: The text column's width in inches. A wider figure is shrunk, and its text with it.
WIDTH = 7.0
#: The same on a phone of 375 pixels.
NARROW = 3.4
#: Line styles for errors, the same in every chapter: ``ax.plot(x, y, **TRAINING)``.
TRAINING: dict[str, Any] = {"color": SILVER}
HELD_OUT: dict[str, Any] = {"color": BLUE}
POPULATION: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 1.3}
#: A line to compare with, such as a diagonal.
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1.1}
#: The probability of class 1, from class 0's tint through white to class 1's.
PROBABILITY = LinearSegmentedColormap.from_list("p", [tint(BLUE, 0.35), PAPER, tint(ORANGE, 0.35)])

_SETTINGS: dict[Any, Any] = {
    "figure.figsize": (WIDTH, 3.4),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.06,
    "figure.constrained_layout.h_pad": 0.06,
    # An opaque card, so that the same picture reads in the dark theme.
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
    "font.family": "DejaVu Sans",  # ships with Matplotlib, so every machine lays text out alike
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=CLASS_COLOURS),
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "xtick.major.size": 3,
    "ytick.major.size": 3,
    "grid.color": MIST,
    "lines.linewidth": 1.8,
    "lines.markersize": 4.5,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "image.cmap": "cividis",
}


def use() -> None:
    """Make this style Matplotlib's default."""
    mpl.rcParams.update(_SETTINGS)


def subplots(
    rows: int = 1, columns: int = 1, *, height: float = 3.4, width: float = WIDTH, **options: Any
) -> tuple[Figure, Any]:
    """A figure as wide as the column, and its axes. Options are those of ``Figure.subplots``."""
    use()
    figure = Figure(figsize=(width, height))
    return figure, figure.subplots(rows, columns, **options)


def row(*titles: str, **options: Any) -> tuple[Figure, Any]:
    """A figure with a lettered panel for each title, and an array of them, even if of one."""
    figure, (axes,) = subplots(1, len(titles), squeeze=False, **options)
    panels(axes, *titles)
    return figure, axes


def row_above(*titles: str, height: float, height_ratios: Sequence[float]) -> tuple[Figure, Any]:
    """As `row`, but the last panel lies under the others, as wide as them all."""
    use()
    figure = Figure(figsize=(WIDTH, height))
    above: list[Any] = list(ascii_lowercase[: len(titles) - 1])
    figure.subplot_mosaic([above, ["below"] * len(above)], height_ratios=height_ratios)
    panels(figure.axes, *titles)
    return figure, figure.axes


@dataclass(frozen=True)
class NarrowForm:
    """What a figure asks of tools/figures/restack.py."""

    changes: tuple[Callable[[], object], ...] = ()
    columns: int = 1
    width: float = NARROW


def on_a_phone(
    figure: Figure, *changes: Callable[[], object], columns: int = 1, width: float = NARROW
) -> None:
    """Adjust the narrow form that the build makes of a figure, where that needs help.

    The ``changes`` are called once the panels stand in ``columns``. A ``width`` above NARROW
    makes the reader scroll sideways.
    """
    vars(figure)["narrow_form"] = NarrowForm(changes, columns, width)


def panels(axes: Any, *labels: str) -> None:
    """Letter the panels (a), (b), ..., each with a few words if given."""
    axes = np.ravel(axes)
    for ax, letter, words in zip(axes, ascii_lowercase, labels or [""] * len(axes), strict=False):
        ax.set_title(f"({letter}) {words}".strip())


def points(ax: Axes, X: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None) -> None:
    """Points in the plane of classes 0, 1, ..., drawn as ``plot_partition`` draws them."""
    X, y = np.asarray(X), np.asarray(y)
    for k in np.unique(y):
        scatter_class(ax, X[y == k], k, f"class {k}" if names is None else names[k], len(X))


def label(
    ax: Axes,
    text: str,
    at: tuple[float, float],
    offset: tuple[float, float] = (6, 0),
    *,
    colour: Any = INK,
    arrow: bool = False,
) -> Annotation:
    """Words beside a data point, ``offset`` points away and aligned to lead away from it."""
    across, up = (int(np.sign(step)) for step in offset)
    line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.8, "shrinkA": 1, "shrinkB": 4}
    return ax.annotate(
        text,
        at,
        offset,
        textcoords="offset points",
        ha=("center", "left", "right")[across],
        va=("center", "bottom", "top")[up],
        size=9,
        color=_READABLE.get(colour, colour),
        arrowprops=line if arrow else None,
        annotation_clip=False,
    )


def label_line(
    line: Line2D, text: str, index: int = -1, offset: tuple[float, float] = (6, 0)
) -> Annotation:
    """Name a curve in its own colour beside one of its points, by default the last."""
    x, y = np.asarray(line.get_xydata())[index]
    assert isinstance(line.axes, Axes)
    return label(line.axes, text, (x, y), offset, colour=line.get_color())


def mark(ax: Axes, x: float, y: float, **options: Any) -> None:
    """Ring the point that the reader should look at."""
    ax.plot(x, y, "o", **RING | options)


def reference(ax: Axes, *, x: float | None = None, y: float | None = None, text: str = "") -> None:
    """A dotted line across the axes at ``x`` or at ``y``, named at its top or its right end."""
    words: dict[str, Any] = {"textcoords": "offset points", "size": 9, "color": GREY}
    if x is not None:
        ax.axvline(x, zorder=1, **GUIDE)
        ax.annotate(text, (x, 1), (4, -2), ax.get_xaxis_transform(), va="top", **words)
    if y is not None:
        ax.axhline(y, zorder=1, **GUIDE)
        ax.annotate(text, (1, y), (-2, 4), ax.get_yaxis_transform(), ha="right", **words)


def bars(
    ax: Axes, names: Sequence[str], values: ArrayLike, spec: str = "g", colour: Any = SILVER
) -> None:
    """Horizontal bars from the top down, each with its value. ``colour`` may be one a bar."""
    ax.barh(list(names), values, color=colour, height=0.68)
    for row, value in enumerate(np.asarray(values)):
        # A negative value is written to the right of zero, clear of the names.
        label(ax, format(value, spec).replace("-", "\N{MINUS SIGN}"), (max(value, 0), row), (4, 0))
    ax.yaxis.set_inverted(True)
    ax.margins(x=0.12)
    ax.tick_params(axis="y", length=0, labelcolor=INK)


def bayes_boundary(ax: Axes, distribution: "Mixture") -> None:
    """The Bayes boundary of two classes, leaving the axes' limits as they are."""
    for k, curve in enumerate(distribution.bayes_boundary()):
        name = "Bayes boundary" if k == 0 else None
        ax.plot(*curve.T, scalex=False, scaley=False, label=name, zorder=4, **POPULATION)


def shared_legend(figure: Figure, columns: int = 4) -> None:
    """One legend under all the panels, naming each label once."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, names = ax.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


# Darker stand-ins for the colours that are too pale to read as text.
_READABLE = {SILVER: GREY, ORANGE: "#9a6700", SKY: "#1f78ab", GREEN: "#007a59", PURPLE: "#a64d80"}
