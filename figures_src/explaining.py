"""Figures for the chapter on explaining predictions."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from figures_src import style
from treelib import TreeRegressor, datasets
from treelib.arrays import Floats
from treelib.textbook.shapley import expected


def four_hours() -> Any:
    """Noon and evening of the first held-out days in January and in June, with their bikes."""
    _, X, _, y = datasets.bikes()
    hours = X.assign(bikes=y)[X["hour"].isin([12, 18]) & X["month"].isin([1, 6])]
    return hours.groupby("month").head(2)


def simulated_tables(seed: int) -> dict[str, tuple[Floats, Floats]]:
    """The chapter's made-up features and targets, which one generator draws in turn."""
    rng = np.random.default_rng(seed)
    tables = {}
    X = rng.normal(size=(1000, 3))
    tables["sum"] = X, X @ [2, 1.6, 0] + rng.normal(size=1000)
    X = rng.uniform(-1, 1, (1000, 2))
    tables["product"] = X, X.prod(axis=1)
    x1, other = rng.uniform(size=(2, 1000))
    seconds = {"independent": other, "correlated": x1 + rng.normal(0, 0.03, 1000)}
    for name, x2 in seconds.items():
        tables[name] = np.c_[x1, x2], x1 + x2 + rng.normal(0, 0.1, 1000)
    return tables


def _staircase(ax: Axes, means: Floats, asked: Sequence[str]) -> None:
    steps = np.diff(means)
    places = np.arange(len(means) + 1)
    ax.barh(places[1:-1], steps, 0.6, left=means[:-1], color=style.tint(style.BLUE, 0.5))
    ax.vlines(means, places[:-1], places[1:], color=style.GREY, linewidth=0.8)
    ax.plot(means[[0, -1]], places[[0, -1]], "o", color=style.INK)
    ends = [means[0], *np.maximum(means[:-1], means[1:]), means[-1]]
    texts = [f"{means[0]:.0f}", *(f"{step:+.0f}" for step in steps), f"{means[-1]:.0f}"]
    for place, (end, text) in enumerate(zip(ends, texts, strict=True)):
        style.label(ax, text.replace("-", "\N{MINUS SIGN}"), (end, place))
    ax.set_yticks(places, ["base value", *asked, "prediction"])
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.use_sticky_edges = False
    ax.margins(x=0.3, y=0.12)
    ax.yaxis.set_inverted(True)
    ax.set_xlabel("bikes")


def two_orders(model: TreeRegressor, row: Any) -> Figure:
    """The steps from the base value to a prediction, as two features are revealed in each order."""
    tree = model.tree_
    names = [column.name for column in tree.columns]
    figure, axes = style.row(*(f"{name} first" for name in names), height=2.4, sharex=True)
    for ax, (j, k) in zip(axes, [(0, 1), (1, 0)], strict=True):
        means = [expected(tree, row, known) for known in (set(), {j}, {j, k})]
        _staircase(ax, np.array(means), [names[j], names[k]])
    return figure


def shapley_summary(phi: Floats, X: Floats, names: Sequence[str], j: int) -> Figure:
    """The mean size of each feature's Shapley values, and those of feature ``j`` row by row."""
    figure, (sizes, rows) = style.row("every feature", names[j], height=3.0)
    size = np.abs(phi).mean(axis=0)
    order = np.argsort(-size, kind="stable")
    colours = [style.BLUE if k == j else style.SILVER for k in order]
    style.bars(sizes, [names[k] for k in order], size[order], ".0f", colours)
    sizes.margins(x=0.2)
    sizes.set_xlabel(r"mean $|\phi_j|$ (bikes)")
    rows.scatter(X[:, j], phi[:, j], s=10, color=style.BLUE, alpha=0.6, linewidths=0)
    style.reference(rows, y=0)
    rows.set(xlabel=names[j], ylabel="Shapley value (bikes)")
    return figure


def two_importances(names: Sequence[str], impurity: Floats, permutation: Floats) -> Figure:
    """Two measures over the same features, of which the last is picked out."""
    order = np.argsort(-impurity, kind="stable")
    colours = [style.ACCENT if j == len(names) - 1 else style.SILVER for j in order]
    titles = "impurity importance", "permutation importance"
    figure, axes = style.row(*titles, height=3.7, sharey=True)
    measures = {"share of the training gain": impurity, "fall in held-out accuracy": permutation}
    for ax, (meaning, values) in zip(axes, measures.items(), strict=True):
        style.bars(ax, [names[j] for j in order], values[order], "z.3f", colours)
        ax.set_xlabel(meaning)
        ax.margins(x=0.3)
    return figure


def ice_curves(**panels: tuple[Floats, Floats]) -> Figure:
    """For each named feature's grid and curves, some of the curves and the mean of them all."""
    figure, (axes,) = style.subplots(1, len(panels), height=3.2, squeeze=False)
    style.panels(axes)
    for ax, (name, (grid, curves)) in zip(axes, panels.items(), strict=True):
        some = curves[:: math.ceil(len(curves) / 50)]
        ax.plot(grid, some.T, color=style.SILVER, linewidth=0.6, label="ICE curve of one row")
        ax.plot(grid, curves.mean(axis=0), color=style.BLUE, lw=2.5, label="partial dependence")
        ax.set(xlabel=name, ylabel="prediction")
    style.shared_legend(figure)
    return figure


def two_shuffles(rises: Any) -> Figure:
    """A frame of rises in error, with a row for each feature and a column for each shuffle."""
    ranked = rises.sort_values(rises.columns[0], ascending=False) / 1000
    figure, axes = style.row(*ranked, height=3.3, sharex=True, sharey=True)
    for ax, kind in zip(axes, ranked, strict=True):
        style.bars(ax, ranked.index, ranked[kind], "z.0f", style.tint(style.BLUE, 0.5))
        ax.set_xlabel("rise in MSE (thousands)")
        ax.margins(x=0.2)
    return figure


def two_way(temperatures: Floats, hours: Floats, means: Floats) -> Figure:
    """A map of the mean prediction, which has a row for each temperature."""
    figure, ax = style.subplots(height=3.1, width=6)
    cells = ax.pcolormesh(hours, temperatures, means, cmap=style.VALUES)
    figure.colorbar(cells, label="mean predicted bikes")
    ax.set(xlabel="hour", ylabel="temperature (°C)", xticks=[0, 6, 12, 18])
    return figure


def off_the_data(rows: Any, grid: Floats, curves: Mapping[str, Floats]) -> Figure:
    """The hours that partial dependence invents, and curves of the effect of temperature."""
    titles = "where the model is asked", "the effect of temperature"
    figure, (plane, ax) = style.row(*titles, height=3.3)
    hot = grid[-2]
    plane.scatter(rows["temperature"], rows["month"], s=7, color=style.SILVER, linewidths=0)
    plane.plot(np.full(12, hot), np.arange(1, 13), "x", color=style.ACCENT)
    style.label(plane, f"set to {hot:.0f} °C", (hot, 12.3), (0, 3), colour=style.ACCENT)
    plane.set(xlabel="temperature (°C)", ylabel="month", yticks=[1, 4, 7, 10], ylim=(0.3, 13.7))
    plane.margins(x=0.12)
    for (name, curve), look in zip(curves.items(), ["o-", "s--"], strict=True):
        ax.plot(grid, curve - curve[0], look, label=name)
    coldest = f"{grid[0]:.0f}".replace("-", "\N{MINUS SIGN}")
    ax.set(xlabel="temperature (°C)", ylabel=f"more bikes than at {coldest} °C")
    style.shared_legend(figure, 2)
    return figure


def fidelity(black_box: Floats, surrogate: Floats) -> Figure:
    """A surrogate's predictions against those that it imitates, with the worst one ringed."""
    figure, ax = style.subplots(height=3.2, width=4.6)
    ends = [black_box.min(), black_box.max()]
    ax.plot(ends, ends, label="perfect fidelity", **style.POPULATION)
    ax.scatter(black_box, surrogate, s=12, color=style.BLUE, alpha=0.5, linewidths=0)
    worst = np.abs(black_box - surrogate).argmax()
    style.mark(ax, black_box[worst], surrogate[worst])
    ax.set(xlabel="the ensemble's prediction (MPa)", ylabel="the surrogate's (MPa)")
    style.legend_above(ax, 1)
    return figure
