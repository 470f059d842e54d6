"""Greedy growth on samples of XOR, stopped by a least gain."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from figures_src import style
from figures_src.interactive import shapes
from figures_src.interactive.controls import slider
from figures_src.interactive.widget import Panel, Widget
from figures_src.pruning import split_gains
from treelib import TreeClassifier, datasets, plot_partition, population
from treelib.arrays import Floats, Ints
from treelib.pruning import node_risks

SEEDS = range(12)
LEAST_GAINS, START = np.arange(31) / 1000, 10
LIMITS = [[-1, 1], [-1, 1]]


def _sample(X: Floats, y: Ints) -> dict[str, Any]:
    """The full tree, and its scores when stopped. A stopped tree is the top of the full one."""
    full = TreeClassifier().fit(X, y).tree_
    gains = split_gains(full)
    stops = LEAST_GAINS.searchsorted(gains, "right")  # the first setting that refuses each split
    scores = np.empty((len(LEAST_GAINS), 2))
    for stop in np.union1d(0, stops):
        tree = full.collapse(stops <= stop)
        training = 1 - node_risks(tree, "error")[tree.is_leaf].sum()
        scores[stop:] = training, population.XOR.accuracy(tree)  # until a later stop overwrites it
    return {
        "points": shapes.points(X, y),
        "nodes": shapes.nodes(full, LIMITS, gain=gains, stop=stops),
        "scores": scores,
    }


def xor_growth(X: Any = None, y: Any = None) -> Widget:
    """A sample and a stopping threshold to change, with the splits that stopping never reaches.

    ``X, y`` is sample 0, and the others have its size.
    """
    X, y = shapes.sample(X, y, datasets.xor())
    samples = [(X, y), *(datasets.xor(len(y), seed=seed) for seed in SEEDS[1:])]
    texts = (f"{gain:.3f}" for gain in LEAST_GAINS)
    return Widget(
        script="xor",
        title="greedy growth on XOR with a stopping threshold",
        controls=[
            slider("sample", "Sample", SEEDS, 0),
            slider("least", "<code>min_impurity_decrease</code>", texts, START, room=340),
        ],
        readouts={
            "root": "Root's gain",
            "leaves": "Leaves",
            "training": "Training accuracy",
            "population": "Population accuracy",
        },
        panels={
            "regions": Panel("The sample and the cuts", 270),
            "tree": Panel("The tree", 270),
            "gains": Panel("Each split against the stopping line", 200),
            "samples": Panel("Population accuracy on each sample", 200),
        },
        data={
            "limits": LIMITS,
            "least": LEAST_GAINS,
            "samples": [_sample(*each) for each in samples],
        },
        still=lambda: _still(samples),
    )


def _still(samples: list[tuple[Floats, Ints]]) -> Figure:
    """The full trees of three samples, and their splits against the starting threshold."""
    least = LEAST_GAINS[START]
    figure, axes = style.subplots(2, 3, height=4.4, sharey="row", height_ratios=[5, 4])
    for seed, (top, bottom) in enumerate(axes.T):
        X, y = samples[seed]
        tree = TreeClassifier().fit(X, y).tree_
        plot_partition(tree, X, y, limits=LIMITS, legend=False, ax=top)
        top.set(title=f"sample {seed}: {tree.n_leaves} leaves in full", xticks=[-1, 0, 1])
        top.set(ylabel="" if seed else top.get_ylabel(), yticks=[-1, 0, 1])
        gains, splits = split_gains(tree), np.flatnonzero(~tree.is_leaf)
        links = np.array([splits[1:], tree.parent[splits[1:]]])
        bottom.plot(tree.depth[links], gains[links], color=style.SILVER, linewidth=1)
        bottom.plot(tree.depth[splits], gains[splits], "o", color=style.INK)
        bottom.axhline(least, color=style.ACCENT, linewidth=1.3)
        bottom.set(xlabel="depth of the split", yscale="log", xticks=range(6), xlim=(-0.4, 5.4))
    axes[1, 0].set(ylabel="weighted gain")
    style.label(axes[1, 0], "stopping line", (5.4, least), (-2, 3), colour=style.ACCENT)
    return figure
