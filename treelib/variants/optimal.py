"""The tree of a given depth with the fewest training errors, by dynamic programming with bounds."""

import heapq
from typing import NamedTuple

import numpy as np

from treelib.arrays import Bools, Floats, Ints
from treelib.engine.custom import grow_by
from treelib.engine.limits import Settings
from treelib.estimators.constraints import between
from treelib.splits import NONE
from treelib.tables.sample import Sample
from treelib.tree import Tree
from treelib.variants.numeric import NumericClassifier, class_weights, refuse_large

#: The greatest rows x columns x classes at each depth.
MAX_SIZE = {0: 10_000_000, 1: 10_000_000, 2: 200_000, 3: 10_000, 4: 800}
#: The most counts that one search may add up. Each subproblem is charged ``_OVERHEAD`` more.
MAX_WORK, _OVERHEAD = 5_000_000_000, 15_000


class Best(NamedTuple):
    """The errors of the best tree for some rows, and its first question, if it asks one."""

    errors: int
    feature: int = NONE
    value: float = np.nan


class OptimalSearch:
    """Finds the best tree for any set of a table's rows, and remembers each answer.

    ``counts`` is a classes x rows table of whole weights, so all sums and ties are exact.
    """

    def __init__(self, X: Floats, counts: Ints) -> None:
        self.X, self.counts = X, counts
        self.order = np.argsort(X.T, axis=1)
        self.sorted = np.sort(X.T, axis=1)
        self.solved: dict[tuple[bytes, int], Best] = {}
        self.max_solved = MAX_WORK // (X.size * len(counts) + _OVERHEAD)

    def best(self, rows: Bools, depth: int) -> Best:
        """The best tree of at most this depth for the marked rows."""
        key = np.packbits(rows).tobytes(), depth
        if key not in self.solved:
            if len(self.solved) >= self.max_solved:
                raise ValueError(
                    f"No tree was proved optimal in {self.max_solved:,} subproblems: too many "
                    "cuts are about equally good. Lower max_depth, or use TreeClassifier."
                )
            if depth > 1:
                self.solved[key] = self.branch(rows, depth)
            else:
                self.solved[key] = self.scan(rows, depth)
        return self.solved[key]

    def has_solved(self, rows: Bools, depth: int) -> bool:
        """Whether the search has needed the best tree of this depth for these rows."""
        return (np.packbits(rows).tobytes(), depth) in self.solved

    def branch(self, rows: Bools, depth: int) -> Best:
        """Halve the range of cuts with the lowest bound, until no range can win."""
        best = self.best(rows, depth - 1)
        cuts = [np.unique(x)[:-1] for x in self.X[rows].T]
        # A range is (bound, feature, first cut, last cut, least left, least right).
        ranges = [(0, j, 0, len(c) - 1, 0, 0) for j, c in enumerate(cuts) if len(c)]
        while ranges and ranges[0][0] < best.errors:
            _, j, first, last, least_left, least_right = heapq.heappop(ranges)
            middle = (first + last) // 2
            yes = self.X[:, j] <= cuts[j][middle]
            left = self.best(rows & yes, depth - 1).errors
            right = self.best(rows & ~yes, depth - 1).errors
            if left + right < best.errors:
                best = Best(left + right, j, cuts[j][middle])
            if first < middle:  # a lower cut has at least these rows on its right
                lower = j, first, middle - 1, least_left, right
                heapq.heappush(ranges, (least_left + right, *lower))
            if middle < last:  # and a higher cut has at least these on its left
                higher = j, middle + 1, last, left, least_right
                heapq.heappush(ranges, (left + least_right, *higher))
        return best

    def scan(self, rows: Bools, depth: int) -> Best:
        """The best leaf or stump, from running class counts along every feature at once."""
        kept = rows.take(self.order).ravel().nonzero()[0]
        shape = len(self.order), -1
        x = self.sorted.take(kept).reshape(shape)
        left = self.counts.take(self.order.take(kept).reshape(shape), axis=1).cumsum(axis=2)
        totals = left[:, 0, -1]
        correct = left.max(axis=0) + (totals[:, None, None] - left).max(axis=0)
        correct[:, :-1] *= x[:, :-1] < x[:, 1:]  # no cut parts equal values
        j, i = divmod(int(correct.argmax()), x.shape[1])
        if depth == 0 or correct[j, i] == totals.max():
            return Best(int(totals.sum() - totals.max()))
        return Best(int(totals.sum() - correct[j, i]), j, x[j, i])


class OptimalTreeClassifier(NumericClassifier):
    """The tree with the fewest training errors among all trees of at most a given depth.

    The search is exact, and its time grows exponentially with the depth. So rows x columns x
    classes may be at most 200,000 at depth 2, 10,000 at depth 3 and 800 at depth 4 (and ten
    million for a stump). A larger table is refused, as are gaps and columns that are not numbers.
    Within these sizes even random labels take seconds. Labels that defeat the bounds, such as
    thousands that alternate along one feature, end in an error after a fixed amount of work.

    Many trees may share the least error. This one has no branch that a shallower branch could
    match, and it does not depend on the order of the rows. With weights, the weight of the
    misclassified rows is least.

    Parameters
    ----------
    max_depth : int
        The most questions asked of a row, from 0 to 4.

    Attributes
    ----------
    tree_ : Tree
        The fitted tree, which the rules, explanations and drawings take like any other.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from treelib import TreeClassifier
    >>> from treelib.variants import OptimalTreeClassifier
    >>> X, y = load_wine(return_X_y=True)
    >>> models = TreeClassifier(max_depth=2), OptimalTreeClassifier(max_depth=2)
    >>> [int(sum(model.fit(X, y).predict(X) != y)) for model in models]
    [14, 6]
    """

    _parameter_constraints = {"max_depth": [between(0, max(MAX_SIZE))]}

    def _unpruned(self, sample: Sample) -> Tree:
        (n, d), depth = sample.X.shape, self.max_depth
        refuse_large(depth, MAX_SIZE[depth], rows=n, columns=d, classes=sample.y.max() + 1)
        weights = class_weights(sample)
        # Scaling by a power of two keeps whole weights in exact proportion.
        counts = np.ceil(np.ldexp(weights, 60 - np.frexp(weights.sum())[1])).astype(np.int64)
        search = OptimalSearch(sample.X, counts)

        def choose(rows: Ints, used: int) -> tuple[int, Bools] | None:
            _, feature, value = search.best(np.isin(np.arange(n), rows), depth - used)
            if feature == NONE:
                return None
            return feature, sample.X[rows, feature] <= value

        return grow_by(sample, Settings("misclassification", depth), choose)
