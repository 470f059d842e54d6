"""Figures of chapter 14: optimal, oblique and model trees."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.datasets import load_breast_cancer

from figures_src import by_hand, style
from treelib import TreeClassifier, TreeRegressor, datasets, plot_partition, population
from treelib.arrays import Floats
from treelib.export.geometry import boxes, leaves_in_order
from treelib.plot import colour_maps
from treelib.variants import ModelTreeRegressor, ObliqueTreeClassifier, OptimalTreeClassifier
from treelib.variants.optimal import OptimalSearch

#: The sizes of training set on which greedy and optimal trees are compared.
SIZES = (25, 50, 100, 200)


def greedy_and_optimal() -> Figure:
    """The cuts and the mistakes of two trees of depth 2 on the eight tumours."""
    X, y = by_hand.eight_tumours()
    radii = np.linspace(9.5, 19.7, 1000)[:, None]
    extent = (radii.min(), radii.max(), -1, 1)
    figure, axes = style.subplots(2, 1, height=2.7, sharex=True)
    style.panels(axes, "greedy", "optimal")
    for ax, kind in zip(axes, (TreeClassifier, OptimalTreeClassifier), strict=True):
        model = kind(max_depth=2).fit(X, y)
        ax.imshow(model.predict(radii)[None], style.PROBABILITY, vmin=-0.5, vmax=1.5, extent=extent)
        first, *second = model.tree_.threshold[~model.tree_.is_leaf]
        ax.axvline(first, color=style.INK)
        for cut in second:
            ax.axvline(cut, color=style.INK, linestyle=":")
        style.points(ax, np.c_[X, np.zeros(len(y))], y.astype(int), ["benign", "malignant"])
        for marks in ax.collections:
            marks.set_sizes([45])
        for (radius,) in X[model.predict(X) != y]:
            style.mark(ax, radius, 0, ms=16)
        ax.set(aspect="auto", yticks=[], xlabel="radius")
        ax.spines["left"].set_visible(False)
        ax.label_outer()
    style.shared_legend(figure)
    return figure


def cancer_search() -> OptimalSearch:
    """The finished search for the best tree of depth 2 on all the breast cancer rows."""
    X, y = load_breast_cancer(return_X_y=True)
    search = OptimalSearch(X, np.eye(2, dtype=int)[:, y])
    search.best(np.ones(len(y), dtype=bool), 2)
    return search


def bounds(search: OptimalSearch) -> Figure:
    """The errors at every cut of the winning feature, the cuts tried, and the bounds between."""
    best = search.best(np.ones(len(search.X), dtype=bool), 2)
    x = search.X[:, best.feature]
    masks = x <= np.unique(x)[:-1, None]
    sizes = masks.sum(axis=1)
    is_tried = [search.has_solved(yes, 1) and search.has_solved(~yes, 1) for yes in masks]
    tried = np.flatnonzero(is_tried)
    every = OptimalSearch(search.X, search.counts)
    left = np.array([every.best(yes, 1).errors for yes in masks])
    right = np.array([every.best(~yes, 1).errors for yes in masks])
    total = left + right

    # The ranges at the two ends have a cut on one side only.
    edges = np.r_[0, sizes[tried], len(x)]
    floors = np.r_[0, left[tried]] + np.r_[right[tried], 0]
    has_cuts = np.diff(np.r_[-1, tried, len(sizes)]) > 1
    figure, ax = style.subplots(height=3.2)
    ax.plot(sizes, total, color=style.SILVER, label="every cut")
    ax.plot(sizes[tried], total[tried], "o", color=style.INK, label="cuts tried")
    starts, ends = edges[:-1][has_cuts], edges[1:][has_cuts]
    ax.hlines(floors[has_cuts], starts, ends, color=style.ORANGE, linewidth=2.5, label="bound")
    style.mark(ax, int(np.sum(x <= best.value)), best.errors)
    style.reference(ax, y=best.errors)
    ax.set(xlabel="tumours that the first cut sends left", ylabel="errors of the best tree")
    style.legend_above(ax, 3)
    return figure


def moons_errors(n_samples: int = 40, depth: int = 3) -> Floats:
    """Error rates by size, sample, tree (greedy, optimal) and rows (training, population)."""
    errors = np.empty((len(SIZES), n_samples, 2, 2))
    for size, seed in np.ndindex(len(SIZES), n_samples):
        X, y = datasets.bootstrap_moons(SIZES[size], seed=seed)
        for tree, kind in enumerate([TreeClassifier, OptimalTreeClassifier]):
            model = kind(max_depth=depth).fit(X, y)
            errors[size, seed, tree] = 1 - model.score(X, y), population.MOONS.error(model)
    return errors


def does_it_carry(errors: Floats) -> Figure:
    """Mean errors of both trees, and what the optimal tree saves, from `moons_errors`."""
    titles = "error rate", "greedy minus optimal"
    figure, (means, saved) = style.row(*titles, height=3.4, sharex=True)
    for tree, (name, colour) in enumerate([("greedy", style.GREY), ("optimal", style.BLUE)]):
        training, beyond = errors[:, :, tree].mean(axis=1).T
        means.plot(SIZES, training, "o-", color=colour, label=f"{name}, training")
        means.plot(SIZES, beyond, "s--", color=colour, label=f"{name}, population")
    difference = errors[:, :, 0] - errors[:, :, 1]
    margin = 2 * difference.std(axis=1, ddof=1) / np.sqrt(errors.shape[1])
    for rows, (name, look, up) in enumerate([("training", "o-", 14), ("population", "s--", -26)]):
        mean = difference[:, :, rows].mean(axis=1)
        saved.errorbar(SIZES, mean, margin[:, rows], fmt=look, color=style.INK, elinewidth=0.9)
        style.label(saved, name, (SIZES[1], mean[1]), (8, up))
    style.reference(saved, y=0)
    for ax in (means, saved):
        ax.set(xscale="log", xlabel="training rows")
        ax.set_xticks(SIZES, map(str, SIZES))
        ax.minorticks_off()
    style.shared_legend(figure)
    return figure


def _polygons(oblique: ObliqueTreeClassifier, box: Floats) -> Iterator[tuple[int, Floats]]:
    """Each leaf, with the corners of its part of the box."""
    tree = oblique.tree_
    waiting = [(0, box)]
    while waiting:
        node, corners = waiting.pop()
        if tree.is_leaf[node]:
            yield node, corners
            continue
        rows = pd.DataFrame(corners, columns=oblique.feature_names_in_)
        excess = oblique.with_sums(rows)[:, tree.feature[node]] - tree.threshold[node]
        waiting.append((tree.left[node], _clipped(corners, excess)))
        waiting.append((tree.right[node], _clipped(corners, -excess)))


def _clipped(corners: Floats, height: Floats) -> Floats:
    """The part of a convex polygon in which a linear function, given at its corners, is <= 0."""
    kept = []
    for a, b in pairwise([*range(len(corners)), 0]):
        if height[a] <= 0:
            kept.append(corners[a])
        if height[a] * height[b] < 0:
            along = height[a] / (height[a] - height[b])
            kept.append(corners[a] + along * (corners[b] - corners[a]))
    return np.array(kept)


def slanted(
    stairs: TreeClassifier, oblique: ObliqueTreeClassifier, X: pd.DataFrame, y: Any
) -> Figure:
    """The regions of a greedy tree and of an oblique tree, on two features."""
    titles = f"greedy, {stairs.get_n_leaves()} leaves", f"oblique, {oblique.get_n_leaves()} leaves"
    figure, (plain, tilted) = style.row(*titles, height=3.7, sharex=True, sharey=True)
    plot_partition(stairs, X, y, legend=False, ax=plain)

    west, east, south, north = plain.axis()
    box = np.array([[west, south], [east, south], [east, north], [west, north]])
    for leaf, corners in _polygons(oblique, box):
        tilted.fill(*corners.T, fc=colour_maps.fills(oblique.tree_)[leaf], ec=style.GREY, lw=0.9)
    names, classes = np.unique(y, return_inverse=True)
    style.points(tilted, X, classes, names.tolist())
    tilted.set(xlim=(west, east), ylim=(south, north), xlabel=plain.get_xlabel())
    tilted.spines[:].set_visible(True)
    style.shared_legend(figure)
    return figure


def steps_and_lines(
    steps: TreeRegressor, lines: ModelTreeRegressor, X: pd.DataFrame, y: Floats
) -> Figure:
    """A tree of constants and a model tree, of the evenings' rentals against their temperature."""
    titles = "a constant in each leaf", "a line in each leaf"
    figure, axes = style.row(*titles, height=3.1, sharex=True, sharey=True)
    x = X.to_numpy()[:, 0]
    fits = (steps.predict, steps.tree_), (lines.predict, lines.partition_)
    for ax, (predict, tree) in zip(axes, fits, strict=True):
        ax.plot(x, y, "o", color=style.SILVER, markersize=3)
        low, high = np.clip(boxes(tree), x.min(), x.max())[:, leaves_in_order(tree), 0]
        for ends in zip(np.nextafter(low, np.inf), high, strict=True):
            heights = predict(pd.DataFrame(np.array(ends), columns=X.columns))
            ax.plot(ends, heights, color=style.BLUE, linewidth=2.2, label="prediction")
        ax.set_xlabel("temperature (°C)")
    axes[0].set_ylabel("bikes")
    return figure
