"""Figures for chapter 1: a tree as a game of questions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import DateFormatter, MonthLocator
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike
from sklearn.model_selection import GridSearchCV

from figures_src import style
from treelib import TreeClassifier, plot_partition, plot_tree, textbook
from treelib.arrays import Floats, Ints


def rival_questions(
    loans: Mapping[str, ArrayLike], good: tuple[str, float], useless: tuple[str, float]
) -> Figure:
    """The loans divided by each of two questions, with the impurity of every group."""
    outcomes, classes = np.unique(np.asarray(loans["outcome"]), return_inverse=True)
    names = outcomes.tolist()
    figure, axes = style.row("a good question", "a useless question", height=3.2)
    for ax, (feature, threshold) in zip(axes, [good, useless], strict=True):
        says_yes = np.asarray(loans[feature]) <= threshold
        gain = _group(ax, classes, names, (0, 2), above=True)
        for side, answer, rows in [(-1, "yes", says_yes), (1, "no", ~says_yes)]:
            gain -= rows.mean() * _group(ax, classes[rows], names, (3.4 * side, 0))
            ax.plot([1.8 * side, 3.4 * side], [1.02, 0.3], color=style.SILVER)
            style.label(ax, answer, (2.7 * side, 0.65), (7 * side, 3), colour=style.GREY)
        ax.text(0, 1.28, f"{feature} ≤ {threshold:g}?", ha="center", va="center", weight="bold")
        ax.text(0, -1.2, f"gain {abs(gain):.2f}", ha="center", weight="bold")
        ax.set(xlim=(-7, 7), ylim=(-1.35, 2.85))
        ax.set_axis_off()
    style.shared_legend(figure)
    return figure


def _group(
    ax: Axes, classes: Ints, names: Sequence[str], at: tuple[float, float], above: bool = False
) -> float:
    """Draw a node's rows in a line, last class first, and return its Gini impurity."""
    classes = np.sort(classes)[::-1]
    across = at[0] + np.arange(len(classes)) - (len(classes) - 1) / 2
    for k in np.unique(classes).tolist():
        own = across[classes == k]
        marker, colour = style.class_marker(k), style.class_colour(k)
        ax.scatter(own, [at[1]] * len(own), s=110, marker=marker, color=colour, label=names[k])
    gini = textbook.gini(classes)
    style.label(ax, f"Gini {gini:.2f}", at, (0, 12 if above else -12))
    return gini


def held_out_weeks(y_train: Any, y_test: Any, monday: str) -> Figure:
    """Each day's rentals in the training and test weeks, and each hour's in one test week."""
    figure, (year, week) = style.subplots(2, height=4.4)
    style.panels([year, week], "the year, day by day", "one test week, hour by hour")
    for y, name, look in (y_train, "training", style.TRAINING), (y_test, "test", style.HELD_OUT):
        days = y.groupby(y.index.normalize()).sum()
        year.bar(days.index, days / 1000, width=1, label=f"{name} weeks", **look)
    year.xaxis.set_major_locator(MonthLocator(interval=2))
    year.xaxis.set_major_formatter(DateFormatter("%b"))
    year.set(ylabel="thousands of bikes", xmargin=0.01)
    year.legend(loc="upper left")

    hours = np.datetime64(monday, "h") + np.arange(7 * 24)
    week.plot(y_test.reindex(hours).to_numpy(), **style.HELD_OUT)  # with a gap where it was shut
    week.set_xticks(range(12, len(hours), 24), ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"])
    week.set(ylabel="bikes", xmargin=0.01, ylim=(0, None))
    return figure


def path_and_boxes(model: TreeClassifier, X: Floats, y: Ints, point: tuple[float, float]) -> Figure:
    """A tree with one point's path lit, above its boxes."""
    # In a panel of fixed height, a deeper tree would be folded away.
    heights = [1.4 + 0.8 * min(max(model.get_depth(), 2), 5), 3.6]
    figure, (above, below) = style.subplots(2, 1, height=sum(heights), height_ratios=heights)
    style.panels([above, below], "the questions", "the regions")
    plot_partition(model, X, y, numbered=True, legend=False, ax=below)
    below.plot(*point, "*", ms=17, color=style.INK, mec=style.PAPER, label="the new point")
    style.shared_legend(figure)
    plot_tree(model, row=list(point), numbered=True, decimals=2, ax=above)
    return figure


def full_tree(model: TreeClassifier, X: Floats, y: Ints) -> Figure:
    """The boxes of a tree on the moons, and a closer view in which lone points are ringed."""
    figure, (whole, close) = style.subplots(2, 1, height=6.0)
    band = np.array([(-0.7, 1.8), (-0.15, 0.55)])
    plot_partition(model, X, y, legend=False, ax=whole)
    whole.add_patch(Rectangle(tuple(band[:, 0]), *np.ptp(band, axis=1), fill=False, lw=1.6))
    inside = ((band[:, 0] < X) & (band[:, 1] > X)).all(axis=1)
    plot_partition(model, X[inside], y[inside], limits=band, legend=False, ax=close)
    alone = inside & (model.tree_.n_rows[model.apply(X)] == 1)
    close.plot(*X[alone].T, "o", ms=11, mfc="none", mec=style.INK, label="alone in its region")
    style.panels([whole, close], f"all {model.get_n_leaves()} regions", "the frame, enlarged")
    style.shared_legend(figure)
    return figure


def mistakes_by_depth(depths: Sequence[int | None], training: Floats, new: Floats) -> Figure:
    """Mean mistakes in a thousand, on the training points and on new ones.

    ``training`` and ``new`` hold accuracies, with a row a sample and a column a depth.
    """
    figure, (left, right) = style.row("on the training points", "on new points", height=3.2)
    names = [str(depth or "no limit") for depth in depths]
    seen, unseen = 1000 * (1 - training.mean(axis=0)), 1000 * (1 - new.mean(axis=0))
    left.plot(names, seen, "o-", **style.TRAINING)
    right.plot(names, unseen, marker="o", **style.POPULATION)
    for ax in (left, right):
        ax.set(xlabel="greatest depth", ylabel="mistakes in 1,000", xmargin=0.1)

    # A scale that reached the shallowest tree would flatten the rest of the curve.
    low, high = unseen[1:].min(), unseen[1:].max()
    right.set_ylim(low - 0.3 * (high - low), high + 0.5 * (high - low))
    top = 1, right.get_ylim()[1]
    style.label(right, f"depth {names[0]} makes {unseen[0]:.0f}", top, (2, -4), colour=style.GREY)
    style.label(right, f"{unseen[1]:.0f}", (1, unseen[1]), (0, -8))
    style.label(right, f"{unseen[-1]:.0f}", (len(names) - 1, unseen[-1]), (0, 6))
    return figure


def leads(depths: Sequence[int | None], new: Floats) -> Figure:
    """The accuracy of the second depth, less that of the last, on each sample."""
    figure, ax = style.subplots(height=2.6)
    lead = new[:, 1] - new[:, -1]
    edges = np.arange(np.floor(lead.min() * 200), np.ceil(lead.max() * 200) + 1) / 200
    deepest = f"depth {depths[-1]}" if depths[-1] else "full tree"
    sides = [lead[lead > 0], lead[lead <= 0]]
    names = [f"depth {depths[1]} wins", f"{deepest} wins"]
    colours = [style.GREEN, style.SILVER]
    ax.hist(sides, edges, stacked=True, color=colours, edgecolor=style.PAPER, label=names)
    ax.set(xlabel=f"lead of depth {depths[1]} in accuracy", ylabel="training sets")
    style.shared_legend(figure)
    return figure


def turns(search: GridSearchCV) -> Figure:
    """The parts of a cross-validation, with the winner's score on the part held out each turn."""
    parts = range(search.n_splits_)
    scores = [search.cv_results_[f"split{k}_test_score"][search.best_index_] for k in parts]
    figure, ax = style.subplots(height=2.3, width=5)
    for turn, score in enumerate(scores):
        colours = [style.BLUE if part == turn else style.MIST for part in parts]
        ax.barh(turn, 0.96, height=0.8, left=np.array(parts) - 0.48, color=colours)
        ax.text(turn, turn, f"{score:.3f}", ha="center", va="center", color=style.PAPER)
    ax.set_xticks(parts, [f"part {k + 1}" for k in parts])
    ax.set_yticks(parts, [f"turn {k + 1}" for k in parts])
    ax.set_xlabel(f"mean of the scores: {np.mean(scores):.3f}")
    ax.yaxis.set_inverted(True)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return figure
