"""Figures for chapter 16: where a grower's work goes, and what rounding does to it."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from figures_src import style
from figures_src.pruning import split_gains
from treelib import TreeRegressor, datasets, population
from treelib.arrays import Bools, Floats, Ints
from treelib.export.geometry import layout

BINS = (2, 4, 8, 16, 32, 64, 128, 255)


def count_steps(X: Floats, y: Floats, depth: int) -> dict[str, float]:
    """The steps that five searches take to grow one tree, apart from a sort at the start."""
    model = TreeRegressor(max_depth=depth).fit(X, y)
    tree, leaves = model.tree_, model.apply(X)
    inner = np.flatnonzero(~tree.is_leaf)
    sizes = tree.n_rows[inner]

    cuts = []
    for node in inner:
        below = [leaf for leaf in np.unique(leaves).tolist() if node in tree.path_to(leaf)]
        own = X[np.isin(leaves, below)]
        cuts.append(sum(len(np.unique(x)) - 1 for x in own.T))

    d = X.shape[1]
    moves = sizes.sum()  # each row is sent left or right
    bins = len(inner) * sum(min(len(np.unique(x)), BINS[-1]) for x in X.T)
    parents = np.unique(tree.parent[inner[1:]])
    smaller = np.minimum(tree.n_rows[tree.left[parents]], tree.n_rows[tree.right[parents]])
    subtractions = len(parents) * bins / len(inner)
    return {
        "each cut afresh": sizes @ cuts,
        "running sums": d * np.sum(sizes * np.log2(sizes) + sizes) + moves,
        "sorting once": 2 * d * moves,
        "histograms": d * moves + bins + moves,
        "with subtraction": d * (len(y) + smaller.sum()) + subtractions + bins + moves,
    }


@cache
def steps() -> dict[str, float]:
    """The steps for a tree of depth 6 on the bikes."""
    X, _, y, _ = datasets.bikes()
    return count_steps(X.to_numpy(), y.to_numpy(), depth=6)


def work() -> Figure:
    """The steps of the five searches."""
    figure, ax = style.subplots(height=2.4)
    millions = np.array(list(steps().values())) / 1e6
    style.bars(ax, list(steps()), millions, ".2f", style.BLUE)
    ax.set(xscale="log", xlim=(0.1, 8 * millions.max()), xlabel="millions of steps")
    ax.set_xticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
    ax.minorticks_off()
    return figure


def _strip(ax: Axes, rows: Ints, height: float, left: Ints, gap_after: int) -> None:
    """One feature's list of rows, each box coloured by the row's side."""
    for place, row in enumerate(rows):
        x = place + 0.5 * (place >= gap_after)
        colour = style.BLUE if row in left else style.ORANGE
        corner = (x - 0.45, height - 0.35)
        ax.add_patch(Rectangle(corner, 0.9, 0.7, facecolor=style.tint(colour), edgecolor=colour))
        ax.text(x, height, str(row), ha="center", va="center")


def stable_partition(features: Mapping[str, Floats], goes_left: Bools) -> Figure:
    """Two features' sorted lists of rows, before and after a split."""
    left = np.flatnonzero(goes_left)
    n_rows = len(goes_left)
    figure, (before, after) = style.row("in the parent", "in the children", height=1.7, sharey=True)
    for height, x in zip((1, 0), features.values(), strict=True):
        order = x.argsort()
        dealt = np.concatenate([order[goes_left[order]], order[~goes_left[order]]])
        _strip(before, order, height, left, gap_after=n_rows)
        _strip(after, dealt, height, left, gap_after=len(left))
    for ax in before, after:
        ax.set(xlim=(-0.6, n_rows + 0.1), ylim=(-0.5, 1.5), xticks=[], frame_on=False)
        ax.tick_params(length=0, labelcolor=style.INK, labelsize=10)
    before.set_yticks([1, 0], list(features))
    after.set_xticks([(len(left) - 1) / 2, (len(left) + n_rows) / 2], ["left", "right"])
    return figure


def subtraction(parent: Floats, right: Floats) -> Figure:
    """A parent's sums in four bins of humidity, less its right child's, are its left child's."""
    titles = "the parent", "minus the right child", "is the left child"
    figure, axes = style.row(*titles, height=2.5, sharey=True)
    left, nothing = parent - right, np.zeros(len(parent))
    bins = np.arange(len(parent))
    for ax, blue, orange in zip(axes, (left, nothing, left), (right, right, nothing), strict=True):
        ax.bar(bins, blue, color=style.BLUE)
        ax.bar(bins, orange, bottom=blue, color=style.ORANGE)
        for place, total in enumerate(blue + orange):
            style.label(ax, f"{total:g}", (place, total), (0, 2))
        ax.set(xticks=bins, xlabel="bin of humidity", ylim=(0, 1.2 * parent.max()))
    axes[0].set_ylabel("sum of the targets")
    return figure


def growth_orders() -> Figure:
    """The splits of the bikes' tree of depth 3, numbered in three orders."""
    X, _, y, _ = datasets.bikes()
    tree = TreeRegressor(max_depth=3).fit(X, y).tree_
    inner = np.flatnonzero(~tree.is_leaf).tolist()
    orders = {
        "depth-first": [node for node in tree.preorder() if node in inner],
        "level-wise": inner,  # nodes are numbered by depth
        "best-first": tree.best_first(split_gains(tree), len(inner)),
    }
    across = layout(tree)

    figure, axes = style.row(*orders, height=1.9)
    for ax, order in zip(axes, orders.values(), strict=True):
        for turn, node in enumerate(order, 1):
            path = tree.path_to(node)[-2:]
            ax.plot(across[path], -tree.depth[path], color=style.SILVER, zorder=1)
            fill = style.tint(style.BLUE, 0.35) if turn <= 4 else style.PAPER
            at = across[node], -tree.depth[node]
            ax.plot(*at, "o", markersize=20, color=fill, markeredgecolor=style.GREY)
            ax.text(*at, str(turn), ha="center", va="center")
        ax.set(xlim=(-0.2, 8.2), ylim=(-2.4, 0.4), xticks=[], yticks=[], frame_on=False)
    return figure


def binned_errors(bins: Sequence[int | None], n_samples: int = 30) -> Floats:
    """The population error of a 32-leaf tree on 2,000 rows of the wave: samples by bins."""
    samples = [datasets.wave(2000, seed=seed) for seed in range(n_samples)]
    models = [TreeRegressor(max_leaf_nodes=32, max_bins=count) for count in bins]
    return np.array([[population.WAVE.error(m.fit(*s)) for m in models] for s in samples])


def binning(X: Floats, y: Floats, errors: Floats) -> Figure:
    """What a tree on few bins looks like, and its error as the bins get finer."""
    figure, (left, right) = style.row("a tree on 8 bins", "error against bins", height=3.1)
    grid = np.linspace(0, 3, 1201)
    model = TreeRegressor(max_leaf_nodes=32, max_bins=8).fit(X, y)
    left.plot(grid, datasets.wave_mean(grid), **style.POPULATION)
    left.plot(grid, model.predict(grid[:, None]), color=style.BLUE)
    left.set(xlabel="$x$", ylabel="$y$")
    *binned, exact = errors.mean(axis=0)
    right.semilogx(BINS, binned, "o-", color=style.BLUE)
    style.reference(right, y=exact)
    style.label(right, "every cut", (BINS[0], exact), (0.1, 4), colour=style.GREY)
    right.set(xlabel="bins", ylabel="population MSE", ylim=(0, None))
    right.set_xticks(BINS, map(str, BINS))
    right.minorticks_off()
    return figure


def cancellation() -> Figure:
    """The error of two ways to find one variance, as a constant is added to the targets."""
    offsets = 10.0 ** np.arange(0, 13)
    # Multiples of 1/1024 stay exact under every offset, so the true variance never changes.
    y = np.random.default_rng(0).integers(-1024, 1025, 100) / 1024
    X = np.zeros((len(y), 1))
    shortcut = [np.mean((y + c) ** 2) - np.mean(y + c) ** 2 for c in offsets]
    ours = [TreeRegressor().fit(X, y + c).tree_.impurity[0] for c in offsets]
    figure, ax = style.subplots(height=3.1)
    errors = np.abs(np.array([shortcut, ours]) / y.var() - 1).clip(1e-16)
    ax.loglog(offsets, errors[0], "^-", color=style.ORANGE, label="the shortcut")
    ax.loglog(offsets, errors[1], "o-", color=style.BLUE, label="subtracting first")
    style.reference(ax, y=1)
    style.label(ax, "no correct digit", (offsets[0], 1), (1, 3), colour=style.GREY)
    ax.legend(loc="upper left")
    ax.set(xlabel="constant added to every target", ylabel="relative error of the variance")
    ax.minorticks_off()
    return figure
