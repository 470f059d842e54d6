"""Cost-complexity pruning at each alpha."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.model_selection import StratifiedKFold

from figures_src import style
from figures_src.interactive import shapes
from figures_src.interactive.controls import button, slider, switch
from figures_src.interactive.widget import Panel, Widget, rounded
from treelib import TreeClassifierCV, datasets, plot_partition, plot_tree
from treelib.arrays import Floats, Ints
from treelib.report.formats import number
from treelib.selection.cross_validation import choose

START = 0.01
LIMITS = [[0, 1], [0, 1]]


def _validated(X: Floats, y: Ints, max_depth: int | None) -> TreeClassifierCV:
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    return TreeClassifierCV(max_depth=max_depth, cv=folds, textbook=True, keep_path=True).fit(X, y)


def _alphas(models: list[TreeClassifierCV]) -> Floats:
    """Zero and round values of even ratio, with more where a subtree would be missed."""
    alphas = {0.0, *(float(f"{alpha:.2g}") for alpha in 10 ** (np.arange(-80, -10) / 20))}
    for model in models:
        for low, high in pairwise(rounded(model.path_.ccp_alphas, 10)):
            if not any(low <= alpha < high for alpha in alphas):
                alphas.add(_round_between(low, high))
    return np.array(sorted(alphas))


def _round_between(low: float, high: float) -> float:
    return float(number((low + high) / 2, lambda alpha: low < alpha < high, digits=2))


def _path(model: TreeClassifierCV, alphas: Floats, limits: Any) -> dict[str, Any]:
    path, results = model.path_, model.cv_results_
    steps = path.steps_of(alphas)
    risk, error = np.array([results["cv_risk"], results["cv_se"]], dtype=float)
    return {
        "limits": limits,
        "nodes": shapes.nodes(path.tree, limits, step=path.node_steps),
        "breakpoints": path.ccp_alphas,
        "leaves": path.n_leaves,
        "risks": path.impurities,
        "cv": risk,
        "se": error,
        "steps": steps,
        "costs": path.impurities[steps] + alphas * path.n_leaves[steps],
        "least": choose(risk, error, "min"),
        "oneSe": choose(risk, error, "1se"),
    }


def slide_alpha(X: Any = None, y: Any = None, max_depth: int | None = 3) -> Widget:
    """The pruned tree, its boxes, the lower envelope and the cross-validated risk together.

    The trees are the page's, the same grown in full, and a full tree on the noisier moons.
    """
    X, y = shapes.sample(X, y, datasets.three_classes())
    moons, limits = datasets.moons()[::2], shapes.limits(X, LIMITS)
    shallow, full = (_validated(X, y, depth) for depth in (max_depth, None))
    noisy = _validated(*moons, None)
    alphas, three = _alphas([shallow, full, noisy]), shapes.points(X, y, decimals=3)
    texts = [f"{alpha:g}" for alpha in alphas]
    grown = [f"to depth {shallow.path_.tree.max_depth}", "in full", "on the moons"]
    return Widget(
        script="alpha",
        title="the pruned tree at each alpha",
        controls=[
            slider("alpha", "α", texts, list(alphas).index(START), room=600),
            switch("grown", "Grown", grown),
            button("choose", "Choose by CV"),
        ],
        readouts={
            "leaves": "Leaves |<i>T</i>|",
            "risk": "Training risk <i>R</i>(<i>T</i>)",
            "cost": "<i>R</i>(<i>T</i>) + α|<i>T</i>|",
            "cv": "CV risk ± SE",
        },
        panels={
            "tree": Panel("The pruned tree T(α)", 250),
            "regions": Panel("Its regions", 250),
            "envelope": Panel("Cost lines (axes zoom with α)", 205),
            "cv": Panel("Cross-validated risk", 205),
        },
        data={
            "alphas": alphas,
            "paths": [
                _path(shallow, alphas, limits) | {"points": three},
                _path(full, alphas, limits) | {"points": three},
                _path(noisy, alphas, shapes.MOONS_LIMITS) | {"points": shapes.points(*moons)},
            ],
        },
        still=lambda: _still(shallow, X, y),
    )


def _still(model: TreeClassifierCV, X: Floats, y: Ints) -> Figure:
    """The four panels at the starting alpha."""
    path = model.path_
    tree = path.subtree(START)
    figure, axes = style.subplots(2, 2, height=5.8, height_ratios=[6, 5], width_ratios=[6, 5])
    (diagram, regions), (envelope, errors) = axes
    style.panels(axes, rf"$T({START})$", "its regions", "each subtree's line", "cross-validation")
    plot_partition(tree, X, y, limits=shapes.limits(X, LIMITS), legend=False, ax=regions)
    alphas = np.append(path.ccp_alphas, 0.2)
    costs = path.impurities + np.outer(alphas, path.n_leaves)
    envelope.plot(alphas, costs, color=style.SILVER, linewidth=1)
    envelope.plot(alphas, costs.min(axis=1), "o-", color=style.INK, markevery=slice(-1), ms=3.5)
    envelope.axvline(START, color=style.ACCENT)
    envelope.set(xlabel=r"$\alpha$", ylabel=r"$R(T) + \alpha |T|$", ylim=(0, 1))
    risk, error = model.cv_results_["cv_risk"], model.cv_results_["cv_se"]
    errors.errorbar(path.n_leaves, risk, error, marker="o", **style.HELD_OUT)
    style.mark(errors, tree.n_leaves, risk[path.n_leaves == tree.n_leaves][0])
    errors.set(xlabel="leaves", ylabel="CV risk", xticks=path.n_leaves, ylim=(0, None))
    plot_tree(tree, decimals=2, ax=diagram)
    return figure
