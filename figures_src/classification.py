"""Figures for the chapter on classification trees."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from sklearn.metrics import roc_curve

from figures_src import style
from treelib import textbook
from treelib.arrays import Floats, Ints

_CURVES: dict[str, tuple[Callable[[Ints], float], float, str]] = {
    "entropy (bits), halved": (textbook.entropy, 0.5, style.GREEN),
    "Gini": (textbook.gini, 1, style.PURPLE),
    "misclassification": (textbook.misclassification, 1, style.GREY),
}
_POINTER: dict[str, Any] = {
    "ha": "center",
    "size": 9,
    "arrowprops": {"arrowstyle": "-", "color": style.GREY, "linewidth": 0.8, "shrinkB": 5},
}


def _curve(impurity: Callable[[Ints], float], n: int = 400) -> Floats:
    """The share of class 1, and the impurity, of every node of n rows."""
    return np.array([(k / n, impurity(np.repeat([0, 1], [n - k, k]))) for k in range(n + 1)]).T


def least_losses(p: float = 0.4) -> Figure:
    """A node's mean loss against the probability that it predicts, under three losses."""
    q = np.linspace(0, 1, 201)[1:-1]
    losses = {
        "share of mistakes": ("$M$", np.where(q > 0.5, 1 - p, p)),
        "Brier score": ("$G/2$", p * (1 - q) ** 2 + (1 - p) * q**2),
        "log loss (bits)": ("$H$", -p * np.log2(q) - (1 - p) * np.log2(1 - q)),
    }
    figure, axes = style.row(*losses, height=2.7, sharey=True)
    for ax, (symbol, loss) in zip(axes, losses.values(), strict=True):
        ax.plot(q, loss, color=style.INK)
        style.mark(ax, p, loss.min())
        style.label(ax, f"{symbol} = {loss.min():.2f}", (p, loss.min()), (0, 17))
        ax.set(xlim=(0, 1), ylim=(0, 2), xlabel="predicted $q$")
        ax.set_xticks([0, p, 1], ["0", f"$p$ = {p:g}", "1"])
    axes[0].set_ylabel("mean loss")
    return figure


def chords(left: Ints, right: Ints) -> Figure:
    """The three impurities, and the chord of one split under two of them."""
    titles = "three impurities", "Gini", "misclassification"
    figure, axes = style.row(*titles, height=3.1, width_ratios=[1.25, 1, 1])
    for name, (impurity, scale, colour) in _CURVES.items():
        p, height = _curve(impurity)
        axes[0].plot(p, scale * height, color=colour, label=name)
    axes[0].set(xlabel="$p$", ylabel="impurity", xlim=(0, 1), ylim=(0, 0.56))

    children = sorted([left, right], key=np.mean)
    parent = np.concatenate(children)
    shares, p = [child.mean() for child in children], parent.mean()
    for ax, name in zip(axes[1:], ["Gini", "misclassification"], strict=True):
        impurity, _, colour = _CURVES[name]
        ends = [impurity(child) for child in children]
        top, foot = impurity(parent), np.interp(p, shares, ends)
        ax.plot(*_curve(impurity), color=colour)
        ax.plot(shares, ends, "o--", color=style.INK, linewidth=1.1, label="children's chord")
        ax.plot([p, p], [foot, top], "o-", color=style.ACCENT, markevery=[1], linewidth=2.4)
        style.label(ax, f"$\\Delta$ = {abs(top - foot):.2f}", (p, top), (6, 4), colour=style.ACCENT)
        ax.set_xlim(max(shares[0] - 0.1, 0), min(shares[1] + 0.1, 1))
        ax.set(xlabel="$p$", ylim=(0, 0.56), yticklabels=[])
        ax.set_xticks([shares[0], p, shares[1]])
        ax.xaxis.set_major_formatter("{x:.2f}")
    style.shared_legend(figure)
    return figure


def gains_of_cuts(x: Floats, y: Ints, impurity: Callable[[Ints], float]) -> tuple[Floats, Floats]:
    """Every cut of one node's feature, and its gain."""
    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    children = [(y[x <= cut], y[x > cut]) for cut in cuts]
    left_over = np.array([sum(len(side) * impurity(side) for side in both) for both in children])
    return cuts, impurity(y) - left_over / len(y)


def cut_gains(radius: ArrayLike, malignant: ArrayLike) -> Figure:
    """A few tumours in order of their radius, and each criterion's gain at every cut."""
    x, y = np.asarray(radius), np.asarray(malignant)
    figure, (top, bottom) = style.subplots(2, height=3.5, sharex=True, height_ratios=[1, 3])
    for k in (0, 1):
        top.plot(x[y == k], y[y == k], style.class_marker(k), color=style.class_colour(k), ms=7)
    top.set(ylim=(-0.7, 1.7), yticks=[0, 1], yticklabels=["benign", "malignant"])
    for name, (impurity, scale, colour) in _CURVES.items():
        _, gains = gains_of_cuts(x, y, impurity)
        steps = scale * gains, np.unique(x)
        bottom.stairs(*steps, baseline=None, color=colour, linewidth=1.6, label=name)
    bottom.set(xlabel="mean radius", ylabel="gain of a cut here")
    style.shared_legend(figure, columns=3)
    return figure


def reliability(chances: Mapping[str, Floats], y: Floats) -> Figure:
    """Observed against predicted probability of class 1, in ten bins, for each model."""
    figure, axes = style.row(*chances, height=2.9, sharey=True)
    for ax, q in zip(axes, chances.values(), strict=True):
        bins = np.digitize(q, np.linspace(0.1, 0.9, 9))
        _, group, rows = np.unique(bins, return_inverse=True, return_counts=True)
        predicted, observed = np.bincount(group, q) / rows, np.bincount(group, y) / rows
        shown = rows >= len(q) / 100  # the share of a smaller group is mostly chance
        predicted, observed, rows = predicted[shown], observed[shown], rows[shown]
        ax.scatter(predicted, observed, 400 * rows / len(q), style.BLUE, linewidths=0, zorder=3)
        ax.vlines(predicted, predicted, observed, color=style.ACCENT, linewidth=1.6)
        ax.plot([0, 1], [0, 1], **style.GUIDE)
        words = f"says {predicted[-1]:.0%},\nfinds {observed[-1]:.0%}"
        ax.annotate(words, (predicted[-1], observed[-1]), (0.8, 0.08), **_POINTER)
        ax.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1.1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        ax.set_xlabel("predicted probability")
    axes[0].set_ylabel("observed share of class 1")
    return figure


def roc(q: Floats, y: ArrayLike, thresholds: Sequence[float]) -> Figure:
    """A model's ROC curve, with the points that some decision thresholds give."""
    positive = np.asarray(y) == 1
    false_positives, true_positives, _ = roc_curve(y, q)
    figure, ax = style.subplots(height=3.8, width=4.2)
    ax.plot(false_positives, true_positives, "o-", color=style.BLUE)
    ax.fill_between(false_positives, true_positives, color=style.tint(style.BLUE, 0.1))
    ax.plot([0, 1], [0, 1], **style.GUIDE)
    style.label(ax, "guessing", (0.5, 0.5), (4, -4), colour=style.GREY)
    for threshold, drop in zip(thresholds, cycle([-30, -12])):
        point = np.mean(q[~positive] > threshold), np.mean(q[positive] > threshold)
        style.mark(ax, *point)
        style.label(ax, f"threshold {threshold:.2f}", point, (16, drop), arrow=True)
    ax.set(xlabel="false positive rate", ylabel="true positive rate (recall)", aspect="equal")
    return figure
