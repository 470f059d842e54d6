"""Appendix A's figure: every subset of the levels as a point in the plane."""

from itertools import product

import numpy as np
from matplotlib.figure import Figure

from figures_src import style
from treelib import datasets


def polygon() -> Figure:
    """The size and centred sum of each subset of the six levels, and the best gain's contour."""
    sizes, means = np.array(sorted(datasets.SIX_LEVELS.values(), key=lambda level: level[1])).T
    n = sizes.sum()
    levels = np.column_stack([sizes, sizes * (means - sizes @ means / n)])
    subsets = list(product([False, True], repeat=len(levels)))  # the empty and the full one too
    points = np.array(subsets) @ levels
    lower = np.vstack([[0, 0], levels.cumsum(axis=0)])
    upper = lower[-1] - lower
    figure, ax = style.subplots(height=4.2)
    ax.fill(*np.vstack([lower, upper]).T, color=style.MIST, alpha=0.6, linewidth=0)
    ax.scatter(*points.T, 12, color=style.GREY, label="a subset", zorder=2)
    ax.plot(*lower.T, "o-", color=style.BLUE, label="lowest means first")
    ax.plot(*upper.T, "^-", color=style.ORANGE, label="their complements")
    for r, corner in enumerate(lower):
        offset = {0: (-6, 0), len(levels): (6, 0)}.get(r, (0, 8))
        style.label(ax, f"$P_{r}$", tuple(corner), offset, colour=style.BLUE)

    u, v = lower[1:-1].T
    gains = v**2 * n / (u * (n - u))
    style.mark(ax, *lower[1 + gains.argmax()], ms=12)
    angle = np.linspace(0, 2 * np.pi, 401)  # points of equal gain lie on an ellipse
    u, v = n * (1 - np.cos(angle)) / 2, np.sqrt(gains.max() * n) * np.sin(angle) / 2
    ax.plot(u, v, "--", color=style.ACCENT, linewidth=1, label="the best gain")
    ax.set(xlabel="$u$, the rows in the subset", ylabel="$v$, the sum of their targets")
    ax.margins(0.06, 0.1)
    style.shared_legend(figure)
    style.on_a_phone(figure, lambda: ax.margins(x=0.13))
    return figure
