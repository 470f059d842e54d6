"""Full trees on resamples of the moons, and their running average."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from figures_src import style
from figures_src.interactive import shapes
from figures_src.interactive.controls import button, slider
from figures_src.interactive.widget import Panel, Widget, rounded
from treelib import TreeClassifier, datasets, plot_partition, population
from treelib.arrays import Floats, Ints
from treelib.export import geometry
from treelib.tree import Tree

N_TREES, START = 100, 3
#: The side of the cells in which the average is drawn, about a pixel and a half.
CELL = 0.02
_CORNER, _FAR_CORNER = np.transpose(shapes.MOONS_LIMITS)
_SHAPE = np.rint((_FAR_CORNER - _CORNER) / CELL).astype(int)


def _cells(tree: Tree) -> Ints:
    """Each leaf's box, as the numbers of its first cell and of the one past its last, and class."""
    corners = np.rint((geometry.boxes(tree) - _CORNER) / CELL).clip(0, _SHAPE)
    return np.column_stack([*corners, tree.prediction])[tree.is_leaf].astype(int)


def resample_average(
    X: Any = None,
    y: Any = None,
    trees: Sequence[TreeClassifier] = (),
    resamples: Any = None,
    source: population.Mixture = population.MOONS,
) -> Widget:
    """Trees to add to an average: each one jumps, and the average settles.

    The ``trees`` were grown on these ``resamples`` of ``X, y``, a sample of the ``source``.
    Only the first hundred are shown. The picture gives each leaf one vote, as pure leaves have.
    """
    X, y = shapes.sample(X, y, datasets.bootstrap_moons())
    if resamples is None:
        resamples = datasets.resamples(len(y), len(trees) or N_TREES)
    resamples = resamples[:N_TREES]
    trees = trees or [TreeClassifier().fit(X[rows], y[rows]) for rows in resamples]
    members = [model.tree_ for model in trees[:N_TREES]]
    copies = [np.bincount(rows, minlength=len(y)) for rows in resamples]
    data = {
        "copies": ["".join(np.base_repr(int(count), 36) for count in counts) for counts in copies],
        "leaves": [_cells(tree) for tree in members],
        "single": [source.accuracy(tree) for tree in members],
        "average": [source.accuracy(members[: k + 1]) for k in range(len(members))],
        "bayes": source.bayes_accuracy,
        "limits": shapes.MOONS_LIMITS,
        "cell": CELL,
        "shape": _SHAPE,
        "points": shapes.points(X, y),
        "boundary": [rounded(curve[::4], 2) for curve in source.bayes_boundary()],
    }
    rows = resamples[-1]
    return Widget(
        script="average",
        title="single trees and their average",
        controls=[
            slider("trees", "Trees", range(1, len(members) + 1), min(START, len(members)) - 1),
            button("add", "Resample and add") + button("restart", "Start again"),
        ],
        readouts={
            "single": "Newest tree's accuracy",
            "average": "Average's accuracy",
            "bayes": "Bayes accuracy",
        },
        panels={
            "single": Panel("The newest tree, on its resample", 245),
            "average": Panel("The average of the trees so far", 245),
            "accuracy": Panel("Population accuracy", 180, wide=True),
        },
        data=data,
        still=lambda: _still(members[-1], X[rows], y[rows], data),
    )


def _still(last: Tree, X: Floats, y: Ints, data: dict[str, Any]) -> Figure:
    """The last tree, the average of all, and the accuracies on the way."""
    count = len(data["leaves"])
    titles = f"tree {count}, on its resample", f"the average of {count}", "population accuracy"
    figure, (single, average, accuracy) = style.row_above(*titles, height=4.7, height_ratios=[3, 2])
    plot_partition(last, X, y, limits=shapes.MOONS_LIMITS, legend=False, ax=single)
    votes = np.zeros(_SHAPE.tolist())
    for left, bottom, right, top, vote in np.concatenate(data["leaves"]):
        votes[left:right, bottom:top] += vote / count
    extent = _CORNER[0], _FAR_CORNER[0], _CORNER[1], _FAR_CORNER[1]
    average.imshow(votes.T, style.PROBABILITY, origin="lower", extent=extent, aspect="auto")
    average.set(xlabel=single.get_xlabel(), ylabel=single.get_ylabel())
    for curve in data["boundary"]:
        average.plot(*np.transpose(curve), scalex=False, scaley=False, **style.POPULATION)
    counts = np.arange(1, count + 1)
    accuracy.plot(counts, data["single"], ".", color=style.SILVER, label="single tree")
    accuracy.plot(counts, data["average"], color=style.ACCENT, label="average")
    accuracy.axhline(data["bayes"], label="Bayes rule", **style.POPULATION)
    accuracy.set(xlabel="trees")
    style.legend_above(accuracy, 3)
    return figure
