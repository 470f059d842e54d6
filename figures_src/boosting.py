"""Figures for the chapter on boosting."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from figures_src import style
from figures_src.by_hand import eight_tumours, six_hours
from figures_src.regression import WAVE_GRID, error_axes, true_wave
from treelib import datasets, population
from treelib.arrays import Floats
from treelib.textbook import Leaf, Split
from treelib.textbook.boosting import TreeSum, adaboost, gradient_boost, values
from treelib.textbook.boosting_losses import LogLoss, SquaredError, sigmoid

_DAY = np.linspace(0, 24, 481)[:, None]
_RADII = np.linspace(9, 20, 441)[:, None]
#: The line from a prediction to its target.
_RESIDUAL: dict[str, Any] = {"linewidth": 1.6, "label": "residual"}


def residual_rounds() -> Figure:
    """The sum of 0 to 3 stumps on the six hours, and each stump on the residuals before it."""
    X, y = six_hours()
    model = gradient_boost(X, y, SquaredError(), n_trees=3, rate=1, depth=1)
    fitted, curves = model.stages(X), model.stages(_DAY)
    figure, axes = style.subplots(4, 2, height=7.2)
    figure.delaxes(axes[-1, 1])
    titles = ["the mean, $F_0$"]
    for b, (ax, predicted, curve) in enumerate(zip(axes[:, 0], fitted, curves, strict=True)):
        ax.vlines(X[:, 0], predicted, y, style.ACCENT, **_RESIDUAL)
        ax.plot(_DAY, curve, color=style.BLUE, label="prediction")
        ax.plot(X, y, "o", color=style.INK, label="bikes rented")
        ax.set(ylim=(-200, 2500), ylabel="bikes")
        if b > 0:
            titles += [f"stump {b}, fitted to those residuals", f"$F_{b} = F_{b - 1}$ + stump {b}"]
    for ax, predicted, tree in zip(axes[:, 1], fitted, model.trees, strict=False):
        ax.axhline(0, color=style.SILVER, linewidth=0.8)
        ax.vlines(X[:, 0], 0, y - predicted, style.ACCENT, **_RESIDUAL)
        ax.plot(_DAY, values(tree, _DAY), "--", color=style.GREEN, label="stump")
        ax.set(ylim=(-1000, 1700), ylabel="residual")
    for ax in figure.axes:
        ax.set(xlim=(0, 24), xticks=X[:, 0], xlabel="hour")
    style.panels(figure.axes, *titles)
    style.shared_legend(figure)
    return figure


def one_hour_through_stumps(hour: float = 18) -> Figure:
    """The three stumps of the six hours as trees, with the leaf that one hour reaches in each."""
    model = gradient_boost(*six_hours(), SquaredError(), n_trees=3, rate=1, depth=1)
    totals = model.stages(np.array([[hour]]))[:, 0]
    figure, axes = style.row("stump 1", "stump 2", "stump 3", height=1.9)
    for ax, tree, before, after in zip(axes, model.trees, totals, totals[1:], strict=False):
        _stump(ax, tree, hour)
        ax.text(0, -0.5, f"{before:.0f} becomes {after:.0f}", ha="center", va="center")
        ax.set(xlim=(-2, 2), ylim=(-0.7, 1.25))
        ax.set_axis_off()
    return figure


def _stump(ax: Axes, tree: Leaf | Split, hour: float) -> None:
    def node(x: float, y: float, text: str, colour: str) -> None:
        box = {"boxstyle": "round,pad=0.4", "facecolor": style.PAPER, "edgecolor": colour}
        ax.text(x, y, text, ha="center", va="center", bbox=box)

    left, threshold, right = steps(tree)
    node(0, 1, f"hour ≤ {threshold:g}", style.INK)
    branches = [(-1, "yes", left, hour <= threshold), (1, "no", right, hour > threshold)]
    for x, answer, value, is_taken in branches:
        colour = style.BLUE if is_taken else style.SILVER
        ax.plot([0, x], [1, 0], color=colour, linewidth=3 if is_taken else 1)
        style.label(ax, answer, (x / 2, 0.5), (9 * x, 0))
        node(x, 0, f"{value:+.0f}".replace("-", "\N{MINUS SIGN}"), colour)


def gradient_descent(rate: float = 0.5, n_steps: int = 3) -> Figure:
    """Steps down the squared error of the quietest and the busiest of the six hours."""
    X, y = six_hours()
    rows = [y.argmin(), y.argmax()]
    titles = [f"hour {X[row, 0]:g}, with $y$ = {y[row]:g}" for row in rows]
    figure, axes = style.row(*titles, height=2.9, sharey=True)
    for ax, target in zip(axes, y[rows], strict=True):
        _descent(ax, target, y.mean(), rate, n_steps)
    axes[0].set_ylabel("loss (thousands)")
    style.shared_legend(figure)
    return figure


def _descent(ax: Axes, target: float, start: float, rate: float, n_steps: int) -> None:
    def loss(F: Any) -> Any:
        return (target - F) ** 2 / 2 / 1000

    visited = [start]
    for _ in range(n_steps):
        visited.append(visited[-1] + rate * (target - visited[-1]))
    around = np.linspace(-400, 2800, 101)
    near = start + np.array([-350, 350])
    tangent = loss(start) + (start - target) * (near - start) / 1000
    ax.plot(around, loss(around), color=style.SILVER, label="squared error")
    ax.plot(near, tangent, "--", color=style.ACCENT, label="slope at the start")
    ax.plot(visited, loss(np.array(visited)), "o", color=style.BLUE, label="predictions")
    arrow = {"arrowstyle": "->", "color": style.BLUE, "shrinkA": 3, "shrinkB": 3}
    for before, after in pairwise(visited):
        ax.annotate("", (after, loss(after)), (before, loss(before)), arrowprops=arrow)
    inwards = 12 * np.sign(target - start)
    style.label(ax, "$F_0$", (start, loss(start)), (inwards, 6))
    ax.set(xlabel="prediction, $F$", xticks=[0, 1000, 2000], ylim=(-120, 1400))


def score_to_probability() -> Figure:
    """The logistic curve, and its tangent at the score 0."""
    scores = np.linspace(-5, 5, 101)
    near = np.array([-1.8, 1.8])
    figure, ax = style.subplots(height=2.4, width=5)
    ax.plot(scores, sigmoid(scores), color=style.INK, label="probability")
    ax.plot(near, 1 / 2 + near / 4, "--", color=style.BLUE, label="slope 1/4")
    style.mark(ax, 0, 1 / 2)
    ax.set(xlabel="score, $F$", ylabel="probability, $p$", yticks=[0, 0.5, 1])
    style.legend_above(ax, 2)
    return figure


def _tumours(ax: Axes, X: Floats, y: Floats, heights: Floats, sizes: Floats) -> None:
    for k, name in enumerate(["benign", "malignant"]):
        rows = y == k
        look: dict[str, Any] = {"color": style.class_colour(k), "marker": style.class_marker(k)}
        ax.scatter(X[rows], heights[rows], sizes[rows], linewidths=0, zorder=3, **look)
        ax.scatter([], [], 30, label=name, **look)
    ax.set(xlim=(_RADII.min(), _RADII.max()), xlabel="radius", xticks=range(10, 21, 2))


def newton_step() -> Figure:
    """The log loss of the first stump's right leaf against its step, and Newton's parabola."""
    X, y = eight_tumours()
    model = gradient_boost(X, y, LogLoss(), n_trees=1, rate=1, depth=1)
    _, threshold, step = steps(model.trees[0])
    labels = y[X[:, 0] > threshold]
    scores = np.full(len(labels), model.start)
    slope = LogLoss().gradient(labels, scores).sum()
    curvature = LogLoss().hessian(labels, scores).sum()

    c = np.linspace(-1, 3, 81)
    moved = scores + c[:, None]
    loss = np.sum(np.logaddexp(0, moved) - labels * moved, axis=1)
    parabola = np.interp(0, c, loss) + slope * c + curvature * c**2 / 2
    figure, ax = style.subplots(height=2.5, width=5)
    ax.plot(c, loss, color=style.INK, label="log loss")
    ax.plot(c, parabola, "--", color=style.BLUE, label="parabola")
    style.mark(ax, step, float(np.interp(step, c, parabola)))
    ax.set(xlabel="step, $c$", ylabel="the leaf's loss")
    style.legend_above(ax, 2)
    return figure


def probability_rounds() -> Figure:
    """The probabilities for the eight tumours at the start, and after one and two stumps."""
    X, y = eight_tumours()
    model = gradient_boost(X, y, LogLoss(), n_trees=2, rate=1, depth=1)
    figure, axes = style.row("the start", "one stump", "two stumps", height=2.7, sharey=True)
    for ax, scores, curve in zip(axes, model.stages(X), model.stages(_RADII), strict=True):
        ax.vlines(X[:, 0], sigmoid(scores), y, style.SILVER, **_RESIDUAL)
        ax.plot(_RADII, sigmoid(curve), color=style.INK, linewidth=1.3, label="prediction")
        _tumours(ax, X, y, heights=y, sizes=np.full(len(y), 30))
    axes[0].set_ylabel("probability of malignant")
    style.shared_legend(figure)
    return figure


def steps(tree: Leaf | Split) -> list[float]:
    """A tree on one feature from left to right: a value, a cut, a value, and so on."""
    if isinstance(tree, Leaf):
        return [tree.value]
    return [*steps(tree.left), tree.threshold, *steps(tree.right)]


def wave_errors(model: TreeSum, noise: float = datasets.WAVE_NOISE) -> Floats:
    """Each stage's population error on the wave, by the midpoint rule between all the jumps."""
    cuts = [cut for tree in model.trees for cut in steps(tree)[1::2]]
    edges = np.union1d(np.linspace(0, datasets.WAVE_END, 3001), [datasets.WAVE_JUMP_AT, *cuts])
    middles = (edges[:-1] + edges[1:]) / 2
    misses = model.stages(middles[:, None]) - datasets.wave_mean(middles)
    return np.asarray(noise**2 + misses**2 @ np.diff(edges) / datasets.WAVE_END)


def adaboost_rounds() -> Figure:
    """Three stumps on the eight tumours, each with the weights it was given, and their vote."""
    X, y = eight_tumours()
    signs = 2 * y - 1
    model = adaboost(X, signs, n_trees=3)
    # A row's weight is in proportion to its exponential loss so far.
    losses = np.exp(-signs * model.stages(X)[:-1])
    weights = [*(losses / losses.sum(axis=1, keepdims=True)), np.full(len(y), 1 / len(y))]
    answers = [*(values(tree, _RADII) for tree in model.trees), model.stages(_RADII)[-1]]
    titles = [f"stump {b}, with the vote {vote:.2f}" for b, vote in enumerate(model.weights, 1)]

    figure, axes = style.subplots(4, 1, height=4.6, sharex=True)
    style.panels(axes, *titles, "the three together")
    for ax, w, answer in zip(axes, weights, answers, strict=True):
        extent = (_RADII.min(), _RADII.max(), -1, 1)
        ax.imshow(np.sign(answer)[None], style.PROBABILITY, vmin=-2, vmax=2, extent=extent)
        _tumours(ax, X, y, heights=np.zeros(len(y)), sizes=900 * w)
        ax.set(aspect="auto", yticks=[])
        ax.spines["left"].set_visible(False)
        ax.label_outer()
    style.shared_legend(figure)
    return figure


def adaboost_errors(training: Floats, test: Floats, bound: Floats, full_tree: float) -> Figure:
    """Error rates after 1, 2, ... trees, under the theorem's bound."""
    figure, ax = style.subplots(height=3.2)
    trees = np.arange(1, len(test) + 1)
    ax.plot(trees, bound, color=style.ACCENT, label="bound")
    ax.plot(trees, test, label="test", **style.HELD_OUT)
    ax.plot(trees, training, label="training", **style.TRAINING)
    style.reference(ax, y=full_tree, text="one full tree, test")
    ax.set(xlim=(0, len(test)), ylim=(0, 1), xlabel="trees", ylabel="error rate")
    style.legend_above(ax, 3)
    return figure


def margin_losses() -> Figure:
    """Three losses of a classifier, against its margin."""
    figure, ax = style.subplots(height=3.0)
    margin = np.linspace(-3, 2, 251)
    ax.plot([-3, 0, 0, 2], [1, 1, 0, 0], color=style.GREY, label="zero-one")
    ax.plot(margin, np.exp(-margin), color=style.ACCENT, label="exponential")
    ax.plot(margin, np.log2(1 + np.exp(-2 * margin)), "--", color=style.BLUE, label="log")
    ax.set(xlim=(-3, 2), ylim=(-0.2, 12), xlabel="margin $yF$", ylabel="loss")
    style.legend_above(ax, 3)
    return figure


def wave_stages(X: Floats, y: Floats, model: TreeSum, noise: float) -> Figure:
    """An early, the best and the last stage of boosting on the wave, and every stage's errors."""
    errors, last = wave_errors(model, noise), len(model.trees)
    best = int(errors[1:].argmin()) + 1
    shown = [min(5, last), best, last]
    titles = *(f"{b} trees" for b in shown), "every stage"
    figure, (*top, below) = style.row_above(*titles, height=5.2, height_ratios=[1, 1])
    error_axes(below, "trees", population.Wave(noise))
    for ax, fit in zip(top, model.stages(WAVE_GRID)[shown], strict=True):
        ax.scatter(X, y, s=8, color=style.SILVER, linewidths=0)
        ax.plot(WAVE_GRID, fit, color=style.BLUE, linewidth=1.4)
        true_wave(ax)
        ax.set_ylim(y.min() - 0.3, y.max() + 0.3)
    trees, training = np.arange(1, last + 1), np.mean((y - model.stages(X)) ** 2, axis=1)
    below.plot(trees, training[1:], label="training", **style.TRAINING)
    below.plot(trees, errors[1:], label="population", **style.POPULATION)
    style.mark(below, best, errors[best])
    below.set_ylim(0, 1.25 * errors[1:].max())
    below.legend(loc="upper right", ncols=2)
    return figure


def learning_rates(errors: Mapping[float, Sequence[float]]) -> Figure:
    """Validation error after 1, 2, ... trees at each learning rate, with a dot at its least."""
    figure, ax = style.subplots(height=3.2)
    for k, (rate, curve) in enumerate(errors.items()):
        look = {"color": style.class_colour(k), "linestyle": ["-", "--", "-."][k % 3]}
        ax.plot(np.arange(1, len(curve) + 1), curve, label=f"rate {rate:g}", **look)
        ax.plot(np.argmin(curve) + 1, min(curve), "o", color=style.INK, clip_on=False)
    ax.set(xscale="log", xlim=(1, None), ylim=(0, None), xlabel="trees", ylabel="validation RMSE")
    ax.xaxis.set(major_formatter="{x:g}", minor_locator=NullLocator())
    style.legend_above(ax, 3)
    return figure


def responses(hours: Floats, curves: Mapping[str, Floats]) -> Figure:
    """For each of two models, the predictions for a few people as their hours are changed."""
    figure, axes = style.row(*curves, height=3.0, sharey=True)
    for ax, people in zip(axes, curves.values(), strict=True):
        ax.plot(hours, people.T, linewidth=1.4, drawstyle="steps-mid")
        ax.set(xlabel="hours a week", ylabel="probability of a high income", ylim=(0, 1))
        ax.label_outer()
    return figure
