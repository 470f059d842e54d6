"""A regression tree with a least-squares line, or plane, in each leaf."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted, validate_data

from treelib.arrays import TOLERANCE, Bools, Floats, Ints
from treelib.engine.custom import grow_by
from treelib.engine.fitting import read_sample
from treelib.engine.limits import Settings
from treelib.estimators.constraints import at_least, between
from treelib.estimators.mixins import PredictsNumbers, Versioned
from treelib.report.formats import counted, number
from treelib.report.text import if_then
from treelib.report.wording import Wording
from treelib.routing import find_leaves
from treelib.variants.numeric import (
    encode_numbers,
    formula,
    refuse_all_but_numbers,
    refuse_large,
    standardise,
)

MAX_DEPTH, MAX_COLUMNS, MAX_CELLS = 6, 40, 2_000_000
#: The most cuts of one feature that a node tries.
MAX_CUTS = 128


def squared_residuals(products: Floats) -> Floats:
    """The least squared error of a linear fit, from each sum of products of (1, features, y)."""
    xx = products[..., :-1, :-1]
    xy = products[..., :-1, -1:]
    yy = products[..., -1, -1]
    ridge = TOLERANCE * xx.max() * np.eye(xx.shape[-1])  # a feature may be constant in a child
    return np.asarray(yy - (xy * np.linalg.solve(xx + ridge, xy)).sum(axis=(-2, -1)))


def best_linear_split(X: Floats, y: Floats, min_leaf: int) -> tuple[int, Bools] | None:
    """The feature and the rows to send left, so that two linear fits leave the least error."""
    table = np.column_stack([np.ones(len(y)), standardise(np.column_stack([X, y]))[0]])
    total = table.T @ table
    tie = 100 * TOLERANCE * len(y)
    best, least = None, float(squared_residuals(total))
    for feature, x in enumerate(X.T):
        order = x.argsort()
        sizes = 1 + np.flatnonzero(x[order[:-1]] < x[order[1:]])
        sizes = sizes[(sizes >= min_leaf) & (sizes <= len(y) - min_leaf)]
        if not len(sizes):
            continue
        sizes = sizes[:: 1 + (len(sizes) - 1) // MAX_CUTS]
        left = np.cumsum([part.T @ part for part in np.split(table[order], sizes)[:-1]], axis=0)
        errors = squared_residuals(left) + squared_residuals(total - left)
        cut = np.argmax(errors <= errors.min() + tie)
        if errors[cut] < least - tie:
            best = feature, x <= x[order[sizes[cut] - 1]]
            least = errors[cut]
    return best


def fit_line(X: Floats, y: Floats) -> Floats:
    """The intercept and the slopes of least squares. A constant feature gets no slope."""
    Z, mean, scale = standardise(np.column_stack([X, y]))
    slopes = np.linalg.lstsq(Z[:, :-1], Z[:, -1], rcond=TOLERANCE)[0] * Z[:, :-1].any(axis=0)
    slopes *= scale[-1] / scale[:-1]
    return np.r_[mean[-1] - slopes @ mean[:-1], slopes]


class ModelTreeRegressor(PredictsNumbers, Versioned):
    """A greedy regression tree whose leaves predict by linear regression on all the features.

    A split is scored by the squared error of a linear fit on each side, and is made only if that
    beats one fit. A node tries at most 128 evenly spaced cuts of each feature. The fits do not
    meet at a border, and they extend without limit beyond the data.

    The table may have at most 40 columns and two million cells. Gaps and columns that are not
    numbers are refused. ``export_text``, ``explain`` and the drawings show constant leaves, so
    they refuse this model: print its :meth:`rules`.

    Parameters
    ----------
    max_depth : int
        The most questions asked of a row, from 0 to 6. With 0 this is linear regression.
    min_samples_leaf : int
        The fewest rows that a split may leave in a child. Whatever this is, a child has at least
        two more rows than there are columns, since a line can pass through any fewer.

    Attributes
    ----------
    partition_ : Tree
        The questions. Its own values are the nodes' means, which this model does not predict.
    lines_ : array of shape (nodes, 1 + columns)
        The intercept and the slopes of each leaf of ``partition_``; NaN at other nodes.

    Examples
    --------
    >>> from treelib.variants import ModelTreeRegressor
    >>> X, y = [[x] for x in range(8)], [1, 3, 5, 7, 6, 5, 4, 3]
    >>> model = ModelTreeRegressor(min_samples_leaf=4).fit(X, y)
    >>> print(model.rules())
    if x1 <= 3.5 then 1 + 2*x1 (4 rows)
    if x1 > 3.5 then 10 - x1 (4 rows)
    >>> model.predict([[20]]).round(6).tolist()
    [-10.0]
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "max_depth": [between(0, MAX_DEPTH)],
        "min_samples_leaf": [at_least(1)],
    }
    _not_one_tree = "A model tree's leaves are lines, not constants. Print model.rules() instead."

    def __init__(self, max_depth: int = 2, *, min_samples_leaf: int = 20) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree, and fit each leaf's line.

        Parameters
        ----------
        X : array, list of rows, or pandas or polars frame
            Numbers, with no gaps.
        y : array-like
            One number a row.
        """
        self._validate_params()
        sample = read_sample(X, y, "squared_error", textbook=True)
        matrix, columns, y = sample.X, sample.columns, sample.y
        refuse_all_but_numbers(matrix, columns)
        refuse_large(self.max_depth, MAX_COLUMNS, columns=len(columns))
        refuse_large(self.max_depth, MAX_CELLS, rows=len(matrix), columns=len(columns))
        min_leaf = max(self.min_samples_leaf, len(columns) + 2)
        tree = grow_by(
            sample,
            Settings("squared_error", self.max_depth, min_samples_leaf=min_leaf),
            lambda rows, _: best_linear_split(matrix[rows], y[rows], min_leaf),
        )
        leaves = find_leaves(tree, matrix)
        lines = np.full((tree.n_nodes, 1 + len(columns)), np.nan)
        for leaf in np.unique(leaves):
            lines[leaf] = fit_line(matrix[leaves == leaf], y[leaves == leaf])
        validate_data(self, X, skip_check_array=True)
        self.partition_, self.lines_ = tree, lines
        # How far each printed coefficient may stray, if all together may cost 1% of y's spread.
        reach = np.r_[1, np.abs(matrix).max(axis=0)]
        self._slack = 0.01 * standardise(y[:, None])[2] / len(reach) / np.where(reach, reach, 1)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The value of each row's leaf's line at that row."""
        matrix = self._encode(X)
        lines = self.lines_[find_leaves(self.partition_, matrix)]
        return np.asarray(lines[:, 0] + (lines[:, 1:] * matrix).sum(axis=1))

    def apply(self, X: Any) -> Ints:
        """The number of each row's leaf in ``partition_``."""
        matrix = self._encode(X)
        return find_leaves(self.partition_, matrix)

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        check_is_fitted(self)
        return self.partition_.n_leaves

    def rules(self, decimals: int | None = None) -> str:
        """One rule a leaf, with its line.

        As printed, the rules send any row to its own leaf, and give a training row's prediction to
        within a hundredth of the target's standard deviation. ``decimals`` rounds the thresholds.
        """
        check_is_fitted(self)
        tree, printed = self.partition_, []
        words = Wording(tree, decimals=decimals)
        names = ["", *(words.name(feature) for feature in range(len(tree.columns)))]
        for leaf, rule in words.rules(gaps=False):
            line = formula(list(map(_short, self.lines_[leaf], self._slack)), names)
            outcome = f"{line} ({counted(int(tree.n_rows[leaf]), 'row')})"
            printed.append(if_then(rule, outcome))
        return "\n".join(printed)

    def _encode(self, X: Any) -> Floats:
        check_is_fitted(self)
        return encode_numbers(X, self.partition_.columns)


def _short(x: float, slack: float) -> str:
    """``x`` to three digits, or as many more as keep it within the slack; mere rounding is 0."""
    if abs(x) < 1e-6 * slack:
        return "0"
    return number(x, lambda shown: abs(shown - x) <= slack)
