"""Figures for the chapter on regression trees."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from figures_src import style
from treelib import TreeRegressor, datasets, plot_partition, plot_tree, population
from treelib.arrays import Floats

#: Evenly spaced points of the wave's range, as a table of one column.
WAVE_GRID = np.linspace(0, datasets.WAVE_END, 601)[:, None]
TEMPERATURE, HUNDREDS = "temperature (°C)", "hundreds of bikes"


def true_wave(ax: Axes) -> None:
    """The wave's true mean, on axes that are the same in every figure."""
    ax.plot(WAVE_GRID, datasets.wave_mean(WAVE_GRID), label="true mean", **style.POPULATION)
    ax.set(xlim=(0, datasets.WAVE_END), ylim=(-2, 2.6), ylabel="$y$")
    ax.set_xlabel("$x$", parse_math=True)  # plot_partition turns maths off
    if not ax.get_subplotspec().is_first_col():  # type: ignore[union-attr]
        ax.set(ylabel="")
        ax.tick_params(labelleft=False)


def error_axes(ax: Axes, size: str, wave: population.Wave) -> None:
    """Axes for the wave's error against a model's size, with the error of its noise."""
    style.reference(ax, y=wave.bayes_error)
    style.label(ax, r"noise, $\sigma^2$", (1, wave.bayes_error), (1, 3))
    ax.set(xscale="log", xlabel=size, ylabel="mean squared error")
    ax.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_locator=NullLocator())
    ax.xaxis.set_major_formatter("{x:g}")


def _depth_name(depth: int | None) -> str:
    return "full tree" if depth is None else f"depth {depth}"


def residuals_of_cuts(x: Floats, y: Floats, thresholds: Sequence[float]) -> Figure:
    """A few evenings about their mean, and about the two means that each threshold gives."""
    figure, (axes,) = style.subplots(1, 1 + len(thresholds), height=2.8, sharey=True, squeeze=False)
    low, high = x.min() - 3, x.max() + 3
    titles = []
    for ax, cuts in zip(axes, [[], *([s] for s in thresholds)], strict=True):
        error = 0.0
        for start, end in pairwise([low, *cuts, high]):
            inside = (start < x) & (x <= end)
            mean = y[inside].mean()
            ax.hlines(mean, start, end, color=style.BLUE)
            ax.vlines(x[inside], y[inside], mean, color=style.SILVER)
            error += np.sum((y[inside] - mean) ** 2)
        for cut in cuts:
            style.reference(ax, x=cut)
        ax.plot(x, y, "o", color=style.INK)
        ax.set(xlabel=TEMPERATURE, xlim=(low, high), ylim=(0, 1.1 * y.max()))
        name = f"cut at {cuts[0]:g}" if cuts else "no split"
        titles.append(f"{name}: SSE {error:.0f}")
    axes[0].set_ylabel(HUNDREDS)
    style.panels(axes, *titles)
    return figure


def steps_by_depth(X: Floats, y: Floats, depths: Sequence[int]) -> Figure:
    """The evenings' rentals against their temperature, with a line and a tree of each depth."""
    figure, axes = style.row(*map(_depth_name, depths), height=3.1, sharey=True)
    line, ends = np.polynomial.Polynomial.fit(X[:, 0], y, 1), np.array([X.min(), X.max()])
    for ax, depth in zip(axes, depths, strict=True):
        plot_partition(TreeRegressor(max_depth=depth).fit(X, y), X, y, ax=ax)
        ax.lines[0].set_label("tree")
        ax.plot(ends, line(ends), "--", color=style.ACCENT, linewidth=1.2, label="straight line")
        ax.set(xlabel=TEMPERATURE, ylabel="")
    axes[0].set_ylabel(HUNDREDS)
    style.shared_legend(figure)
    return figure


def whole_tree(model: TreeRegressor, names: Sequence[str] | None = None) -> Figure:
    """A tree, with room for all its levels."""
    figure, ax = style.subplots(height=0.8 * (model.get_depth() + 1))
    plot_tree(model, feature_names=names, ax=ax)
    return figure


def depth_and_error(
    trees: Sequence[TreeRegressor], X: Floats, y: Floats, wave: population.Wave
) -> Figure:
    """Trees on the wave, above the errors of trees with ever more leaves."""
    names = [f"{_depth_name(model.max_depth)}: {model.get_n_leaves()} leaves" for model in trees]
    titles = *names, "trees of every size"
    figure, (*top, below) = style.row_above(*titles, height=5.4, height_ratios=[1, 1.25])
    for ax, model in zip(top, trees, strict=True):
        plot_partition(model, X, y, limits=[(0, datasets.WAVE_END)], ax=ax)
        ax.lines[0].set_label("tree")
        true_wave(ax)

    error_axes(below, "leaves", wave)
    sizes = np.unique(np.geomspace(1, len(y), 28).round().astype(int))
    grown = [TreeRegressor(max_leaf_nodes=size).fit(X, y) for size in sizes]
    training = [np.mean((y - model.predict(X)) ** 2) for model in grown]
    exact = [wave.error(model) for model in grown]
    below.plot(sizes, training, label="training", **style.TRAINING)
    below.plot(sizes, exact, label="population", **style.POPULATION)
    style.mark(below, sizes[np.argmin(exact)], min(exact))
    below.set_ylim(0, 3 * min(exact))  # a scale that reached the stump would hide the valley
    below.legend(loc="upper right")
    return figure


def refits(fits: Mapping[int | None, Sequence[Floats]], shown: int = 12) -> Figure:
    """Trees from fresh samples, and their mean, at the first, a middle and the last depth.

    ``fits`` holds, for each depth, every sample's predictions at evenly spaced points.
    """
    depths = [list(fits)[place] for place in (0, (len(fits) - 1) // 2, -1)]
    figure, axes = style.row(*map(_depth_name, depths), height=2.9, sharey=True)
    for ax, depth in zip(axes, depths, strict=True):
        curves = np.array(fits[depth])
        x = np.linspace(0, datasets.WAVE_END, curves.shape[1])
        ax.plot(x, curves[:shown].T, color=style.SILVER, linewidth=0.5, label="one sample's tree")
        ax.plot(x, curves.mean(axis=0), color=style.BLUE, label="average tree")
        true_wave(ax)
    style.shared_legend(figure)
    return figure
