"""Depth and criterion on the moons."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from figures_src import style
from figures_src.interactive import shapes
from figures_src.interactive.controls import slider, switch
from figures_src.interactive.widget import Panel, Widget
from treelib import TreeClassifier, datasets, plot_partition, plot_tree, population
from treelib.arrays import Floats, Ints

CRITERIA, START = ("gini", "entropy"), 2


def _state(model: TreeClassifier, split: Any, source: population.Mixture) -> dict[str, Any]:
    X_train, X_test, y_train, y_test = split
    wrong = [model.predict(X_train) != y_train, model.predict(X_test) != y_test]
    return {
        "tree": shapes.nodes(model.tree_, shapes.limits(np.r_[X_train, X_test])),
        "wrong": [np.flatnonzero(rows) for rows in wrong],
        "training": 1 - wrong[0].mean(),
        "test": 1 - wrong[1].mean(),
        "population": source.accuracy(model),
    }


def moons_depth(split: Any = None, source: population.Mixture = population.MOONS) -> Widget:
    """Regions, tree and accuracies at each depth up to the full tree's, by either criterion.

    ``split`` is what ``datasets.moons`` returns, and ``source`` the population that it came from.
    """
    X_train, X_test, y_train, y_test = split = [*map(np.asarray, split or datasets.moons())]
    full = [TreeClassifier(criterion=name).fit(X_train, y_train) for name in CRITERIA]
    depths = range(max(START, *(model.get_depth() for model in full)) + 1)
    models = [
        [TreeClassifier(criterion=name, max_depth=depth).fit(X_train, y_train) for depth in depths]
        for name in CRITERIA
    ]
    states = [[_state(model, split, source) for model in grown] for grown in models]
    return Widget(
        script="depth",
        title="a tree on the moons at each depth",
        controls=[
            slider("depth", "Depth", depths, START),
            switch("criterion", "Criterion", ["Gini", "entropy"]),
            switch("points", "Points", ["training", "test"]),
        ],
        readouts={
            "leaves": "Leaves",
            "training": "Training accuracy",
            "test": "Test accuracy",
            "population": "Population accuracy",
        },
        panels={
            "regions": Panel("What the tree predicts"),
            "tree": Panel("The tree (yes goes left)", 275),
            "accuracy": Panel("Accuracy at each depth", 170, wide=True),
        },
        data={
            "limits": shapes.limits(np.r_[X_train, X_test]),
            "points": [shapes.points(X_train, y_train), shapes.points(X_test, y_test)],
            "states": states,
        },
        still=lambda: _still(models[0][START], states[0], X_train, y_train),
    )


def _still(model: TreeClassifier, states: list[dict[str, Any]], X: Floats, y: Ints) -> Figure:
    """The Gini tree of the starting depth, and the accuracies at every depth."""
    depths = range(len(states))
    titles = "what the tree predicts", "the tree", "accuracy at each depth"
    figure, (regions, tree, accuracy) = style.row_above(*titles, height=4.9, height_ratios=[3, 2])
    plot_partition(model, X, y, limits=shapes.limits(X), legend=False, ax=regions)
    looks = {"training": style.TRAINING, "test": style.HELD_OUT, "population": style.POPULATION}
    for name, look in looks.items():
        accuracy.plot(depths, [state[name] for state in states], label=name, **look)
    style.reference(accuracy, x=START)
    accuracy.set(xlabel="depth", ylabel="accuracy", xticks=depths)
    accuracy.legend(loc="lower right", ncols=3)
    plot_tree(model, decimals=2, ax=tree)
    return figure
