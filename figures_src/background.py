"""Figures for appendix C: the probability and statistics that the chapters use."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve

from figures_src import style
from treelib import datasets, population
from treelib.arrays import Floats, Ints
from treelib.engine.criteria.classes import Entropy


def bayes_rule(moons: population.Mixture, X: Floats, y: Ints) -> Figure:
    """The moons' true probability of class 1, with the Bayes boundary and the training points."""
    x1, x2 = np.meshgrid(np.linspace(-1.8, 2.8, 116), np.linspace(-1.3, 1.8, 78))
    truth = moons.probability(np.column_stack([x1.ravel(), x2.ravel()]))[:, 1]
    figure, ax = style.subplots(height=4.0, width=6.2)
    shading = ax.pcolormesh(
        x1, x2, truth.reshape(x1.shape), cmap=style.PROBABILITY, vmin=0, vmax=1, shading="gouraud"
    )
    style.points(ax, X, y)
    ax.set(xlabel="x1", ylabel="x2", xlim=(x1.min(), x1.max()), ylim=(x2.min(), x2.max()))
    style.bayes_boundary(ax, moons)
    figure.colorbar(shading, label="true probability of class 1")
    style.legend_above(ax, columns=3)
    return figure


def bias_and_variance(grid: Floats, fits: Mapping[int | None, Floats]) -> Figure:
    """Trees from fresh samples, with their average and the true mean.

    ``fits`` holds, for each depth, every sample's predictions on ``grid``.
    """
    names = {0: "one leaf", None: "full trees"}
    titles = [names.get(depth, f"depth {depth}") for depth in fits]
    figure, axes = style.row(*titles, height=2.8, sharey=True)
    for ax, predictions in zip(axes, fits.values(), strict=True):
        ax.plot(grid, predictions[:5].T, color=style.SILVER, linewidth=0.6, label="single trees")
        ax.plot(grid, predictions.mean(axis=0), color=style.BLUE, label="average tree")
        ax.plot(grid, datasets.wave_mean(grid), label="true mean", **style.POPULATION)
        ax.set_xlabel("x")
    axes[0].set_ylabel("prediction")
    style.shared_legend(figure)
    style.on_a_phone(figure, columns=2)
    return figure


def jensen(low: float = 0.1, high: float = 0.7) -> Figure:
    """The entropy of two classes, a chord, and the distance between them at its middle."""
    figure, ax = style.subplots(height=3.2, width=5.6)
    shares, middle = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2, (low + high) / 2
    marked = np.array([low, high, middle])
    *ends, on_curve = Entropy.total_loss(np.array([1 - marked, marked]))
    on_chord = sum(ends) / 2
    ax.plot(shares, Entropy.total_loss(np.array([1 - shares, shares])), color=style.INK)
    ax.plot([low, high], ends, "o-", color=style.GREY, linewidth=1.2)
    ax.plot([middle, middle], [on_chord, on_curve], "o-", color=style.ACCENT)
    above = style.label(ax, "function of the average", (middle, on_curve), (-4, 6))
    below = style.label(ax, "average of the function", (middle, on_chord), (4, -6))
    style.on_a_phone(
        figure,
        lambda: above.set(horizontalalignment="center", position=(0, 9)),
        lambda: below.set(text="average of\nthe function"),
    )
    ax.set(xlabel="share of class 1", ylabel="entropy in bits", xlim=(0, 1), ylim=(0, 1.15))
    return figure


def reliability(truth: Floats, y: Ints) -> Figure:
    """Observed shares against stated probabilities, for the truth and for two distortions of it."""
    forecasts = {
        "true probability": (truth, style.INK, "o"),
        "overconfident": (truth**3 / (truth**3 + (1 - truth) ** 3), style.PURPLE, "s"),
        "underconfident": (0.25 + truth / 2, style.GREEN, "^"),
    }
    figure, ax = style.subplots(height=3.6, width=5.6)
    ax.plot([0, 1], [0, 1], **style.GUIDE)
    for name, (forecast, colour, marker) in forecasts.items():
        observed, stated = calibration_curve(y, forecast, n_bins=8, strategy="uniform")
        ax.plot(stated, observed, marker=marker, color=colour, label=name)
    ax.set(xlabel="stated probability", ylabel="observed share of class 1", aspect="equal")
    style.shared_legend(figure)
    return figure
