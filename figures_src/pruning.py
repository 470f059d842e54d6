"""Figures of chapter 6: stopping and pruning."""

from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.metrics import root_mean_squared_error

from figures_src import style
from figures_src.classification import gains_of_cuts
from treelib import (
    TreeClassifier,
    TreeRegressor,
    TreeRegressorCV,
    plot_partition,
    plot_tree,
    textbook,
)
from treelib.arrays import Floats, Ints
from treelib.pruning import node_risks
from treelib.tree import Tree


def split_gains(tree: Tree) -> Floats:
    """Each split's gain times its share of the rows, and zero at a leaf."""
    risk = node_risks(tree)
    return np.where(tree.is_leaf, 0, risk - risk[tree.left] - risk[tree.right])


def xor_gains(model: TreeClassifier, X: Floats, y: Ints, least_gain: float) -> Figure:
    """A tree's regions, and the weighted gain of every cut at the root and in its children."""
    tree = model.tree_
    titles = "the full tree", "at the root", "in its children"
    figure, (square, root, children) = style.row(*titles, height=2.9)
    plot_partition(model, X, y, legend=False, ax=square)
    for j, colour in enumerate([style.SILVER, style.INK]):
        cuts, gains = gains_of_cuts(X[:, j], y, textbook.gini)
        root.plot(cuts, gains, color=colour, lw=1.3, label=f"x{j + 1}")
    left = X[:, tree.feature[0]] <= tree.threshold[0]
    sides = (tree.left[0], left, "left", style.PURPLE), (tree.right[0], ~left, "right", style.GREEN)
    asked = set()
    for child, rows, name, colour in sides:
        if not tree.is_leaf[child]:
            cuts, gains = gains_of_cuts(X[rows, tree.feature[child]], y[rows], textbook.gini)
            children.plot(cuts, gains * rows.mean(), color=colour, lw=1.3, label=name)
            asked.add(f"x{tree.feature[child] + 1}")
    root.set(xlabel="threshold", ylabel="fall in risk")
    children.set(xlabel=f"threshold on {' or '.join(sorted(asked))}")
    for ax, headroom in ((root, 1.6), (children, 1.3)):
        ax.set_ylim(0, headroom * max(least_gain, ax.dataLim.ymax))
        ax.legend(loc="upper center", ncols=2, handlelength=0.9, columnspacing=0.9, borderpad=0)
        ax.axhline(least_gain, color=style.ACCENT, linestyle="--", linewidth=1.2)
    style.label(root, "stopping line", (0, least_gain), (0, 3), colour=style.ACCENT)
    return figure


def lettered_tree(model: TreeRegressor) -> Figure:
    """A small tree, with a letter for each split and its SSE as a leaf."""
    tree = model.tree_
    sse = tree.n_rows * tree.impurity
    letters = zip(ascii_uppercase, np.flatnonzero(~tree.is_leaf).tolist(), strict=False)
    notes = {t: f"{letter}: SSE {sse[t]:.0f}" for letter, t in letters}
    figure, ax = style.subplots(height=3.3)
    plot_tree(model, notes=notes, ax=ax)
    return figure


def _leaves(count: int) -> str:
    return "1 leaf" if count == 1 else f"{count} leaves"


def subtree_fits(hours: pd.DataFrame, y: pd.Series) -> Figure:
    """The predictions and errors of each tree on the pruning path of a few consecutive hours."""
    alphas = TreeRegressor().cost_complexity_pruning_path(hours, y).ccp_alphas
    x = hours["hour"].to_numpy()
    edges = np.append(x - 0.5, x[-1] + 0.5)
    figure, (axes,) = style.subplots(1, len(alphas), height=2.5, sharey=True, squeeze=False)
    titles = []
    for ax, alpha in zip(axes, alphas, strict=True):
        model = TreeRegressor(ccp_alpha=alpha).fit(hours, y)
        predicted = model.predict(hours)
        ax.stairs(predicted, edges, baseline=None, color=style.BLUE, linewidth=1.8)
        ax.vlines(x, predicted, y, color=style.ACCENT, linewidth=1.4)
        ax.plot(x, y, "o", color=style.INK)
        ax.set(xlabel="hour", xticks=x)
        titles.append(f"{_leaves(model.get_n_leaves())}\nSSE {np.sum((y - predicted) ** 2):.0f}")
    axes[0].set_ylabel("bikes (hundreds)")
    style.panels(axes, *titles)
    style.on_a_phone(figure, columns=2)
    return figure


def weakest_links(X: Any, y: Any) -> Figure:
    """Each round of pruning a small tree: its links' strengths in SSE, with the weakest dashed."""
    path = TreeRegressor().cost_complexity_pruning_path(X, y)
    sizes = path.n_leaves[:-1]
    figure, axes = style.row(*map(_leaves, sizes), height=3.3)
    for step, ax in enumerate(axes):
        tree = path.subtree_at(step)
        sse = tree.n_rows * tree.impurity
        leaves = np.flatnonzero(tree.is_leaf).tolist()
        strengths = {}
        for t in np.flatnonzero(~tree.is_leaf).tolist():
            below = [leaf for leaf in leaves if t in tree.path_to(leaf)]
            strengths[t] = (sse[t] - sse[below].sum()) / (len(below) - 1)
        letters = zip(ascii_uppercase, strengths, strict=False)
        notes = {t: f"{letter}: {strengths[t]:.3g}" for letter, t in letters}
        plot_tree(tree, notes=notes, dashed=[min(strengths, key=strengths.__getitem__)], ax=ax)
    return figure


def envelope(X: Any, y: Any) -> Figure:
    """The cost of each tree on a short path against the price of a leaf, and the least cost."""
    path = TreeRegressor().cost_complexity_pruning_path(X, y)
    breakpoints, sse = len(y) * path.ccp_alphas, len(y) * path.impurities
    prices = np.append(breakpoints, 1.4 * breakpoints[-1])
    costs = sse + np.outer(prices, path.n_leaves)
    least = costs.min(axis=1)

    figure, ax = style.subplots(height=3.2)
    ax.plot(prices, costs, color=style.SILVER, linewidth=0.9)
    ax.plot(prices, least, "o-", color=style.BLUE, markevery=slice(1, -1), gid="envelope")
    for step, count in enumerate(path.n_leaves):
        middle = prices[step : step + 2].mean(), least[step : step + 2].mean()
        style.label(ax, _leaves(count), middle, (3, -4), colour=style.BLUE)
    ax.set(xlim=(0, prices[-1]), ylim=(-0.05 * least[-1], 1.25 * least[-1]), xticks=breakpoints)
    ax.set(xlabel="price of a leaf", ylabel="SSE + price \N{MULTIPLICATION SIGN} leaves")
    return figure


def path_errors(
    model: TreeRegressorCV, X_train: Any, X_test: Any, y_train: Any, y_test: Any
) -> Figure:
    """Training, cross-validated and test RMSE along a fitted model's pruning path."""
    results = model.cv_results_
    leaves, validated = results["n_leaves"], np.sqrt(results["cv_risk"])
    # The path has thousands of trees, so the test weeks score a few of evenly spread sizes.
    tested = np.unique([np.argmax(leaves <= size) for size in np.geomspace(1, leaves[0], 20)])
    test = []
    for alpha in results["ccp_alpha"][tested]:
        tree = TreeRegressor(ccp_alpha=alpha).fit(X_train, y_train)
        test.append(root_mean_squared_error(y_test, tree.predict(X_test)))

    figure, ax = style.subplots(height=3.4)
    ax.plot(leaves, np.sqrt(results["train_risk"].clip(0)), label="training", **style.TRAINING)
    ax.plot(leaves, validated, label="cross-validated", **style.HELD_OUT)
    ax.plot(leaves[tested], test, "--", color=style.ORANGE, label="test")
    chosen = model.get_n_leaves(), validated[model.best_index_]
    style.mark(ax, *chosen, gid="chosen")
    style.label(ax, f"chosen: {_leaves(chosen[0])}", chosen, (1, 10), colour=style.ACCENT)
    ax.set(xscale="log", xlabel="leaves", ylabel="RMSE (bikes an hour)", ylim=(0, None))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.legend(loc="upper right")
    return figure


def grid_search(search: Any, X: Any, y: Any) -> Figure:
    """The score of each alpha in a grid search that was fitted to X and y, and two choices."""
    trees = (clone(search.estimator).set_params(**each) for each in search.cv_results_["params"])
    leaves = np.array([tree.fit(X, y).get_n_leaves() for tree in trees])
    score, best = search.cv_results_["mean_test_score"], search.best_index_
    error = search.cv_results_["std_test_score"] / np.sqrt(search.n_splits_)
    floor = score[best] - error[best]
    simplest = np.flatnonzero(score >= floor)[-1]
    tied = np.isclose(score, score[best])

    figure, ax = style.subplots(height=3.3)
    ax.vlines(leaves, score - error, score + error, color=style.tint(style.BLUE, 0.5), lw=1.2)
    ax.plot(leaves, score, "o-", mfc=style.PAPER, **style.HELD_OUT)
    ax.plot(leaves[tied], score[tied], "o", color=style.BLUE, gid="tied")
    style.reference(ax, y=floor)
    note = style.label(ax, "best score minus one standard error", (leaves[0], floor), (-1, -10))
    style.on_a_phone(figure, lambda: note.set(text="best minus one SE"))
    for step, words in ((best, "first of the best"), (simplest, "one-SE rule")):
        style.mark(ax, leaves[step], score[step], gid=words)
        top = leaves[step], (score + error)[abs(leaves - leaves[step]) <= 1].max()
        style.label(ax, words.replace("SE ", "SE\n"), top, (0, 8), colour=style.ACCENT)
    ax.set(xlabel="leaves", ylabel="cross-validated accuracy")
    ax.locator_params(axis="x", integer=True)
    ax.margins(y=0.12)
    return figure
