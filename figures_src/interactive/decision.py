"""A classifier's mistakes, its place on the ROC curve and its cost, at each decision threshold."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from sklearn.metrics import roc_curve

from figures_src import style
from figures_src.interactive.controls import button, slider, switch
from figures_src.interactive.widget import Panel, Widget
from treelib import TreeClassifier, datasets

THRESHOLDS = np.arange(101) / 100
#: What a false negative may cost, when a false positive costs 1.
RATIOS = (1, 4, 9)
START, START_RATIO = 50, 1  # places in those two


def move_decision(positive: ArrayLike | None = None, p: ArrayLike | None = None) -> Widget:
    """From the true classes and the probabilities ``p``; by default, a tree's on the moons."""
    if positive is None:
        X, X_test, y, positive = datasets.moons()
        p = TreeClassifier(max_depth=3).fit(X, y).predict_proba(X_test)[:, 1]
    truth = np.asarray(positive, dtype=bool)
    called = np.asarray(p) > THRESHOLDS[:, None]
    outcomes = [~truth & ~called, ~truth & called, truth & ~called, truth & called]
    counts = np.sum(outcomes, axis=2).T
    data = {
        "thresholds": THRESHOLDS,
        "ratios": RATIOS,
        "counts": counts,
        "costs": [(counts[:, 1] + ratio * counts[:, 2]) / len(truth) for ratio in RATIOS],
        "roc": np.column_stack(roc_curve(truth, p, drop_intermediate=False)[:2]),
    }
    return Widget(
        script="decision",
        title="the mistakes at each decision threshold",
        controls=[
            slider("threshold", "Threshold", (f"{t:.2f}" for t in THRESHOLDS), START, room=400),
            switch("ratio", "A false negative costs", RATIOS, START_RATIO),
            button("theory", "Use 1/(1 + r)"),
        ],
        readouts={
            "accuracy": "Accuracy",
            "precision": "Precision",
            "recall": "Recall",
            "cost": "Mean cost",
        },
        panels={
            "matrix": Panel("Confusion matrix", 150, wide=True),
            "roc": Panel("ROC curve", 240),
            "cost": Panel("Mean cost", 240),
        },
        data=data,
        still=partial(_still, data),
    )


def _still(data: dict[str, Any]) -> Figure:
    ratio, costs = RATIOS[START_RATIO], data["costs"][START_RATIO]
    figure, (roc, cost) = style.row("ROC curve", f"a false negative costs {ratio}", height=3.3)
    tn, fp, fn, tp = data["counts"][START]
    roc.plot([0, 1], [0, 1], **style.GUIDE)
    roc.plot(*data["roc"].T, **style.HELD_OUT)
    style.mark(roc, fp / (fp + tn), tp / (tp + fn))
    roc.set(xlabel="false positive rate", ylabel="recall")
    cost.plot(THRESHOLDS, costs, **style.HELD_OUT)
    style.mark(cost, THRESHOLDS[START], costs[START])
    style.reference(cost, x=1 / (1 + ratio), text="1/(1 + r)")
    cost.set(xlabel="decision threshold", ylabel="mean cost", ylim=(0, None))
    return figure
