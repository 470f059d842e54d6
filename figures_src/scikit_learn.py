"""Figures of chapter 11: the same work in scikit-learn. The page passes in what it has computed."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from sklearn.calibration import calibration_curve

from figures_src import style


def leak(encoded: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> Figure:
    """Each class's histogram of a target-encoded column, from named pairs of column and class."""
    figure, axes = style.row(*encoded, height=2.9, sharex=True, sharey=True)
    for ax, (column, high) in zip(axes, encoded.values(), strict=True):
        for k, name in enumerate(["low income", "high income"]):
            values = np.asarray(column)[np.asarray(high) == k]
            counts, edges = np.histogram(values.round(9), bins=5, range=(0, 1))
            left, colour = edges[:-1] + 0.02 + 0.08 * k, style.class_colour(k)
            ax.bar(left, counts / len(values), 0.08, align="edge", color=colour, label=name)
        ax.set(xlabel="encoded postcode", xticks=[0, 0.5, 1])
    axes[0].set_ylabel("share of the class")
    style.shared_legend(figure)
    return figure


def grid(search: Any) -> Figure:
    """The accuracy in each fold of a search over ``ccp_alpha``, with its mean and the winner."""
    results = search.cv_results_
    alphas = np.asarray(results["param_tree__ccp_alpha"], dtype=float)
    by_fold = np.array([results[f"split{k}_test_score"] for k in range(search.n_splits_)])
    figure, ax = style.subplots(height=3.1)
    every = np.tile(alphas, len(by_fold)), by_fold.ravel()
    ax.plot(*every, "o", color=style.SILVER, markersize=3.5, label="one fold")
    ax.plot(alphas, by_fold.mean(axis=0), "o-", label="mean of the folds", **style.HELD_OUT)
    style.mark(ax, alphas[search.best_index_], search.best_score_)
    ax.set(xscale="log", xlabel="ccp_alpha (larger prunes more)", ylabel="held-out accuracy")
    style.legend_above(ax, 2)
    return figure


def reliability(high: ArrayLike, probabilities: Mapping[str, ArrayLike]) -> Figure:
    """A reliability diagram for each model's probabilities, in five bins of equal width."""
    figure, axes = style.row(*probabilities, height=2.8, sharex=True, sharey=True)
    for ax, p in zip(axes, probabilities.values(), strict=True):
        observed, predicted = calibration_curve(high, p, n_bins=5, strategy="uniform")
        ax.plot([0, 1], [0, 1], **style.GUIDE)
        ax.plot(predicted, observed, "o-", **style.HELD_OUT)
        ax.set(xlabel="predicted probability", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    axes[0].set_ylabel("share of high incomes")
    return figure


def two_kinds_of_fold(errors: Any) -> Figure:
    """A frame of errors, with a row for each model and a column for each of two kinds of fold."""
    figure, ax = style.subplots(height=2.9)
    places = np.arange(len(errors))
    ax.hlines(places, *errors.to_numpy().T, color=style.SILVER)
    for name, look in zip(errors, [("o", style.GREY), ("s", style.BLUE)], strict=True):
        ax.plot(errors[name], places, look[0], color=look[1], markersize=6, label=name)
    ax.set_yticks(places, errors.index)
    ax.set(xlabel="root mean squared error, MPa", xlim=(0, 1.08 * errors.max(axis=None)))
    ax.set_ylim(len(errors) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.grid(axis="x")
    style.legend_above(ax, 2)
    return figure
