"""Figures for the chapter on random forests."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from figures_src import style
from figures_src.pruning import split_gains
from treelib import TreeClassifier, datasets
from treelib.arrays import Floats, Ints
from treelib.textbook.forest import Predictor, predict_forest, predict_out_of_bag

_SIX_FEATURES = [
    "worst perimeter",
    "worst radius",
    "worst concave points",
    "mean compactness",
    "mean texture",
    "mean symmetry",
]


def root_gains() -> dict[str, float]:
    """The gain of the best cut of six measurements, on the training tumours."""
    X, _, y, _ = datasets.breast_cancer(as_frame=True)
    gains = {}
    for name in _SIX_FEATURES:
        stump = TreeClassifier(max_depth=1).fit(X[[name]], y).tree_
        gains[name] = float(split_gains(stump)[0])
    return gains


def drawn_features() -> Figure:
    """The contest for the root among all six measurements, and in three draws of two."""
    gains = root_gains()
    names = list(gains)
    draws = {"all six": names, "draw 1": names[1::3], "draw 2": names[2::3], "draw 3": names[3:5]}
    figure, axes = style.row(*draws, height=2.3, sharey=True)
    for ax, drawn in zip(axes, draws.values(), strict=True):
        winner = max(drawn, key=gains.__getitem__)
        hidden = [name for name in names if name not in drawn]
        colours = dict.fromkeys(names, style.GREY) | {winner: style.BLUE}
        colours |= dict.fromkeys(hidden, style.PAPER)
        ax.barh(names, list(gains.values()), 0.68, color=list(colours.values()), ec=style.SILVER)
        ax.set(xlabel="gain", xticks=[0, 0.2], ylim=(len(names) - 0.5, -0.5))
        ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    return figure


def digit_votes(image: Floats, shares: Floats) -> Figure:
    """An image of a digit, and the share of a forest's trees that vote for each class."""
    titles = "the image", "the votes"
    figure, (picture, votes) = style.row(*titles, height=2.2, width=5.5, width_ratios=[1, 2])
    picture.imshow(image.reshape(8, 8), cmap="gray_r")
    picture.set_axis_off()
    votes.bar(range(len(shares)), shares, color=style.BLUE)
    votes.set(xticks=range(len(shares)), xlabel="digit", ylabel="share of the trees")
    return figure


def out_of_bag(
    true_errors: Sequence[float],
    oob_errors: Sequence[float],
    forest: Sequence[Predictor],
    resamples: Ints,
    training: tuple[Floats, Floats],
    fresh: tuple[Floats, Floats],
) -> Figure:
    """Out-of-bag against true error for many forests, and both as one forest grows."""
    figure, (samples, growth) = style.row(f"{len(oob_errors)} samples", "one sample", height=3.3)
    span = [min(*true_errors, *oob_errors), max(*true_errors, *oob_errors)]
    (equal,) = samples.plot(span, span, **style.GUIDE)
    style.label_line(equal, "equal", index=0, offset=(10, 0))
    samples.plot(true_errors, oob_errors, "o", **style.HELD_OUT)
    samples.set(xlabel="true error", ylabel="out-of-bag error")

    (X, y), (X_new, y_new) = training, fresh
    sizes = np.unique(np.geomspace(min(5, len(forest)), len(forest), 12).round().astype(int))
    oob = [np.nanmean((y - predict_out_of_bag(forest[:b], resamples[:b], X)) ** 2) for b in sizes]
    growth.plot(sizes, oob, label="out-of-bag", **style.HELD_OUT)
    growth.plot(sizes, _errors(forest, X_new, y_new)[sizes - 1], label="true", **style.POPULATION)
    growth.plot(sizes, _errors(forest, X, y)[sizes - 1], label="training", **style.TRAINING)
    growth.set(xscale="log", xlabel="trees", ylabel="mean squared error", ylim=(0, None))
    growth.xaxis.set_major_formatter("{x:g}")
    growth.legend(loc="upper right")
    return figure


def _errors(forest: Sequence[Predictor], X: Floats, y: Floats) -> Floats:
    """The mean squared error of the first tree, of the first two, and so on."""
    totals = np.cumsum([tree(X) for tree in forest], axis=0)
    return np.asarray(np.mean((y - totals / np.arange(1, len(forest) + 1)[:, None]) ** 2, axis=1))


def fitted_curves(X: Floats, y: Floats, ensembles: Mapping[str, Sequence[Predictor]]) -> Figure:
    """Each ensemble's average along one feature, over the rows that it was fitted to."""
    figure, axes = style.row(*ensembles, height=2.9, sharey=True)
    grid = np.union1d(np.linspace(X.min(), X.max(), 300), X)[:, None]
    for ax, forest in zip(axes, ensembles.values(), strict=True):
        ax.plot(grid, predict_forest(forest, grid), color=style.BLUE, linewidth=1.5)
        ax.plot(X, y, "o", color=style.INK, markersize=4)
        ax.set(xlabel="$x$", ylabel="$y$")
        ax.label_outer()
    return figure


def neighbours(X: Floats, point: Sequence[float], weights: Mapping[str, Floats]) -> Figure:
    """The rows on which two predictions at a point rest, each with an area for its weight."""
    figure, axes = style.row(*weights, height=3.6, sharex=True, sharey=True)
    for ax, weight in zip(axes, weights.values(), strict=True):
        ax.scatter(*X.T, s=4, color=style.SILVER, linewidths=0)
        ax.scatter(*X.T, s=1500 * weight, color=style.BLUE, alpha=0.6, linewidths=0)
        ax.plot(*point, "+", color=style.ACCENT, ms=12, mew=2.2)
        ax.set(xlabel="$x_1$, which matters", ylabel="$x_2$, which does not")
        ax.label_outer()
    return figure


def limits(
    targets: Floats,
    predicted: Floats,
    past: Floats,
    trend: Sequence[Predictor],
    truth: Callable[[Floats], Floats],
) -> Figure:
    """Predictions of a sum against the truth, and a forest fitted to ``past`` and taken beyond."""
    figure, (sums, beyond) = style.row("a sum of features", "a trend", height=3.2)
    span = [targets.min(), targets.max()]
    sums.scatter(targets, predicted, s=7, color=style.BLUE, alpha=0.6, linewidths=0)
    sums.plot(span, span, **style.POPULATION)
    sums.set(xlabel="true value", ylabel="prediction")

    grid = np.linspace(past.min(), past.max() + np.ptp(past) / 2, 200)[:, None]
    beyond.axvspan(past.min(), past.max(), color=style.MIST, label="training range")
    beyond.plot(grid, predict_forest(trend, grid), color=style.BLUE, label="forest")
    beyond.plot(grid, truth(grid), label="truth", **style.POPULATION)
    beyond.set(xlabel="$x$", ylabel="$y$")
    style.shared_legend(figure)
    return figure


def importances(measures: Mapping[str, Floats], n_useful: int) -> Figure:
    """A bar for each feature under each measure. The first ``n_useful`` are coloured."""
    figure, axes = style.row(*measures, height=3.0)
    for ax, values in zip(axes, measures.values(), strict=True):
        names = [f"$x_{{{j + 1}}}$" for j in range(len(values))]
        colours = [style.BLUE if j < n_useful else style.SILVER for j in range(len(values))]
        style.bars(ax, names, values, "z.2f", colours)
        ax.margins(x=0.18)
    return figure
