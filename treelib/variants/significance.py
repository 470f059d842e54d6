"""A tree that chooses each node's feature by a test of independence, and only then its cut."""

from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import chdtrc
from scipy.stats import rankdata

from treelib.arrays import Bools, Floats, Ints
from treelib.engine.custom import grow_by
from treelib.engine.grow import grow
from treelib.engine.limits import Settings
from treelib.estimators.base import Classifier
from treelib.estimators.constraints import at_least, between
from treelib.pruning import PruningPath
from treelib.routing import find_leaves
from treelib.tables.sample import Sample
from treelib.tree import Tree


class Association(NamedTuple):
    """A statistic that is roughly chi-squared if a column is independent of the class."""

    statistic: float
    degrees: int

    @property
    def p_value(self) -> float:
        """The chance of so large a statistic under independence."""
        return float(chdtrc(self.degrees, self.statistic))

    @property
    def strength(self) -> tuple[float, float]:
        """Sorts by falling p-value, even among those too small for float64."""
        # Wilson and Hilferty: the cube root of a chi-squared variable is close to normal.
        variance = 2 / (9 * self.degrees)
        normal = (np.cbrt(self.statistic / self.degrees) - 1 + variance) / np.sqrt(variance)
        return -np.log(max(self.p_value, 1e-300)).round(9), normal.round(9)


def association(x: Floats, y: Ints, categorical: bool) -> Association | None:
    """Test a column against the class on the rows that have it; None if either is constant.

    A category gets Pearson's statistic times (n - 1)/n, and an ordered column Kruskal and
    Wallis's. Over all shuffles of y, the mean of either is exactly its degrees of freedom.
    """
    present = ~np.isnan(x)
    values, level = np.unique(x[present], return_inverse=True)
    _, label, in_class = np.unique(y[present], return_inverse=True, return_counts=True)
    n = len(label)
    n_levels = len(values)
    n_classes = len(in_class)
    if min(n_levels, n_classes) < 2:
        return None
    if categorical:
        table = np.zeros((n_levels, n_classes))
        np.add.at(table, (level, label), 1)
        expected = np.outer(table.sum(axis=1), in_class) / n
        share = np.sum((table - expected) ** 2 / expected) / n
        freedom = n_levels - 1
    else:
        ranks = rankdata(level) - (n + 1) / 2
        share = np.sum(np.bincount(label, ranks) ** 2 / in_class) / (ranks @ ranks)
        freedom = 1
    return Association((n - 1) * float(share), freedom * (n_classes - 1))


class SignificanceTreeClassifier(Classifier):
    """A classification tree that does not favour a feature for having many possible splits.

    Each node tests every column for independence of the class, takes the one with the least
    p-value, and makes that column's best split. This is a small form of the conditional
    inference tree of Hothorn, Hornik and Zeileis (2006).

    The tests use the rows that have the column, and a chi-squared approximation that is rough
    when levels have few rows. An ordered column is tested by its classes' mean ranks, so a class
    that lies on both sides of another can go unnoticed. Rows cannot be weighted.

    Parameters
    ----------
    significance : float or None
        Split only if the p-value, times the number of columns tested, is at most this.
        With None, the tests choose the column but never stop growth.
    criterion, max_depth, min_samples_leaf, categorical_features
        As for :class:`~treelib.TreeClassifier`. The criterion chooses the cut.

    Attributes
    ----------
    tree_ : Tree
        The fitted tree, which treelib's rules, explanations and drawings accept.

    Examples
    --------
    >>> from treelib import export_text
    >>> from treelib.variants import SignificanceTreeClassifier
    >>> X = [[f"person {i}", "ab"[i % 2]] for i in range(20)]
    >>> model = SignificanceTreeClassifier().fit(X, ["no", "yes"] * 10)
    >>> print(export_text(model, feature_names=["name", "group"]))
    group is a -> no (10 of 10 rows)
    group is b -> yes (10 of 10 rows)
    """

    _parameter_constraints = Classifier._parameter_constraints | {
        "significance": [between(0, 1, Real, closed="right"), None],
        "min_samples_leaf": [at_least(1)],
    }
    textbook = True
    significance: float | None
    min_samples_leaf: int

    def __init__(
        self,
        *,
        significance: float | None = 0.05,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        categorical_features: Any = "auto",
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        """Grow the tree."""
        return self._keep(self._grow(X, y), X)

    def cost_complexity_pruning_path(self, X: Any, y: Any) -> PruningPath:  # type: ignore[override]
        """Grow a tree and give its whole pruning path. The estimator itself is not changed."""
        return PruningPath(self._grow(X, y))

    def _grow(self, X: Any, y: Any) -> Tree:
        sample = self._read(X, y, None)
        limits = Settings(
            self.criterion, self.max_depth, min_samples_leaf=self.min_samples_leaf, textbook=True
        )

        def choose(rows: Ints, depth: int) -> tuple[int, Bools] | None:
            for feature in self._candidates(sample, rows):
                x = sample.X[rows, feature, None]
                alone = Sample(x, (sample.columns[feature],), sample.y[rows], sample.target)
                stump = grow(alone, replace(limits, max_depth=1))
                if stump.n_leaves == 2:  # the least leaf size may forbid every cut
                    return feature, find_leaves(stump, x) == stump.left[0]
            return None

        return grow_by(sample, limits, choose)

    def _candidates(self, sample: Sample, rows: Ints) -> list[int]:
        """The columns that pass their test, the strongest first."""
        tests = {}
        for feature, n_levels in enumerate(sample.n_levels):
            test = association(sample.X[rows, feature], sample.y[rows], n_levels > 0)
            if test:
                tests[feature] = test
        passed = list(tests)
        if self.significance is not None:  # with Bonferroni's correction
            passed = [
                each for each in tests if tests[each].p_value * len(tests) <= self.significance
            ]
        return sorted(passed, key=lambda feature: tests[feature].strength, reverse=True)
