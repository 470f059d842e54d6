"""Every cut of one feature, and the error that it leaves."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from figures_src import style
from figures_src.interactive import shapes
from figures_src.interactive.controls import button, slider, switch
from figures_src.interactive.widget import Panel, Widget, rounded
from treelib import TreeClassifier, TreeRegressor, datasets, textbook
from treelib.arrays import Floats


def _scan(x: Floats, y: Floats, criterion: str) -> dict[str, Any]:
    """Each cut's children. Squared error is a total over the rows, and Gini impurity a mean."""
    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    impurity = textbook.LOSSES[criterion].impurity
    per = len(y) if criterion == "gini" else 1
    children = [(y[x <= cut], y[x > cut]) for cut in cuts]
    errors = np.array([sum(len(side) * impurity(side) for side in both) for both in children])
    estimator = TreeClassifier if criterion == "gini" else TreeRegressor
    stump = estimator(max_depth=1).fit(x[:, None], y).tree_
    return {
        "values": rounded(values, 3),
        "cuts": cuts,
        "rows": [len(left) for left, _ in children],
        "means": [[side.mean() for side in both] for both in children],
        "parent": len(y) * impurity(y) / per,
        "errors": errors / per,
        "best": np.abs(cuts - stump.threshold[0]).argmin(),
        "start": len(cuts) // 8,
    }


def _evenings(X: Any, y: Any) -> dict[str, Any]:
    """Hundreds of bikes against the temperature: by default, on workdays at 6 p.m."""
    if X is None:
        hours, _, bikes, _ = datasets.bikes()
        is_evening = (hours["hour"] == 18) & (hours["workday"] == 1)
        X, y = hours.loc[is_evening, ["temperature"]], bikes[is_evening] / 100
    at = np.column_stack([X, y])
    scan = _scan(at[:, 0], at[:, 1], "squared_error")
    return scan | {
        # In errors this large, the sixth decimal can depend on the machine.
        "errors": rounded(scan["errors"], 4),
        "at": rounded(at, 3),
        "limits": shapes.limits(at, [[-15, 38], [0, 38]]),
        "labels": ["temperature", "hundreds of bikes", "squared error"],
        "places": 0,
        "cutPlaces": 2,
    }


def _moons(order: list[int]) -> dict[str, Any]:
    """The moons, with the feature to cut drawn across."""
    X, _, y, _ = datasets.moons()
    scan = _scan(X[:, order[0]], y, "gini") | shapes.points(X[:, order], y)
    return scan | {
        "limits": [shapes.MOONS_LIMITS[j] for j in order],
        "labels": [*(shapes.FEATURES[j] for j in order), "Gini impurity"],
        "places": 3,
        "cutPlaces": 3,
    }


def drag_threshold(X: Any = None, y: Any = None) -> Widget:
    """A threshold to drag over the evenings ``X, y`` or the moons, against the best cut."""
    scans = [_evenings(X, y), _moons([0, 1]), _moons([1, 0])]
    sliders = []
    for k, scan in enumerate(scans):
        texts = [f"{cut:z.{scan['cutPlaces']}f}" for cut in scan["cuts"]]
        sliders.append(slider(f"cut{k}", "Threshold", texts, scan["start"], room=260))
    return Widget(
        script="threshold",
        title="the error that each threshold leaves",
        controls=[
            switch("data", "Data", ["bikes", "moons x₁", "moons x₂"]),
            *sliders,
            button("best", "Best cut"),
        ],
        readouts={
            "rows": "Rows left | right",
            "parent": "Error before",
            "children": "Error after",
            "fall": "Fall",
            "best": "Best cut's fall",
        },
        panels={
            "rows": Panel("Drag the threshold", 230, wide=True),
            "errors": Panel("What each threshold leaves in the children", 180, wide=True),
        },
        data={"scans": scans},
        still=lambda: _still(scans[0]),
    )


def _still(scan: dict[str, Any]) -> Figure:
    """The starting cut of the evenings, against all the others."""
    start, best, cuts, errors = (scan[key] for key in ("start", "best", "cuts", "errors"))
    x, y = np.transpose(scan["at"])
    cut, means = cuts[start], scan["means"][start]
    figure, (top, bottom) = style.subplots(2, height=4.2, sharex=True, height_ratios=[3, 2])
    top.vlines(x, y, np.where(x <= cut, *means), color=style.SILVER, linewidth=0.6)
    top.plot(x, y, ".", color=style.GREY)
    top.hlines(means, [x.min(), cut], [cut, x.max()], color=style.BLUE)
    top.set(ylabel="hundreds of bikes")
    bottom.stairs(errors, scan["values"], baseline=None, color=style.INK, linewidth=1.4)
    style.reference(bottom, y=scan["parent"], text="no split")
    style.mark(bottom, cuts[best], errors[best], mec=style.INK, ms=9, mew=1.2)
    style.label(bottom, "best", (cuts[best], errors[best]), (0, -7))
    bottom.set(xlabel="threshold (°C)", ylabel="squared error")
    bottom.margins(y=0.3)
    for ax in (top, bottom):
        ax.axvline(cut, color=style.ACCENT)
    return figure
