"""Slow, direct answers that share no code with the engine, and random tables to ask them about."""

from functools import partial
from itertools import combinations

import numpy as np

from treelib import TreeClassifier, TreeClassifierCV, TreeRegressor, TreeRegressorCV, load, save
from treelib.routing import walk
from treelib.tables.encoding import encode

FOR_CLASSES = ["gini", "entropy", "misclassification"]
CRITERIA = [*FOR_CLASSES, "squared_error", "absolute_error", "poisson", "quantile"]
QUANTILE = 0.8


def estimator(criterion, cv=None, **settings):
    """An estimator that keeps its tree as it grew, unless told otherwise."""
    if criterion == "quantile":
        settings.setdefault("quantile", QUANTILE)
    if cv is not None:
        kind = TreeClassifierCV if criterion in FOR_CLASSES else TreeRegressorCV
        return kind(criterion=criterion, cv=cv, **{"min_samples_leaf": 1, **settings})
    kind = TreeClassifier if criterion in FOR_CLASSES else TreeRegressor
    return kind(criterion=criterion, **{"ccp_alpha": None, **settings})


def reloaded(model, folder):
    save(model, folder / "tree.json")
    return load(folder / "tree.json")


def codes(numbers):
    return [f"N{number}x" for number in numbers]


def random_target(rng, criterion, signal):
    noisy = signal + rng.normal(size=len(signal))
    if criterion in FOR_CLASSES:
        shares = np.sort(rng.uniform(0.1, 0.9, rng.integers(1, 4)))
        return np.digitize(noisy, np.quantile(noisy, shares))
    if criterion == "poisson":
        return rng.poisson(np.exp(noisy.clip(-2, 2))) + (np.arange(len(signal)) == 0)
    return noisy.round() if rng.random() < 0.5 else noisy


def random_table(seed, criterion, n_rows=60, gaps=False, categories=False):
    """Continuous, few-valued and repeated columns; the last two are level codes if asked for."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=n_rows)
    columns = [x, rng.integers(0, 4, n_rows), rng.normal(size=n_rows).round(1), -x]
    signal = x + (columns[1] == 2)
    if categories:
        columns += [rng.integers(0, 3, n_rows), rng.integers(0, 6, n_rows)]
        signal += rng.normal(size=6)[columns[-1]]
    X = np.column_stack(columns)
    if gaps:
        X[rng.random(X.shape) < rng.choice([0, 0.1, 0.4], X.shape[1])] = np.nan
    return X, random_target(rng, criterion, signal)


def pinball(error):
    return np.where(error > 0, QUANTILE * error, (QUANTILE - 1) * error)


def total_loss(criterion, y, w):
    """The weighted loss of the best constant."""
    if criterion in FOR_CLASSES:
        p = np.bincount(y, w) / w.sum()
        p = p[p > 0]
        rates = {"gini": 1 - p @ p, "entropy": -p @ np.log2(p), "misclassification": 1 - p.max()}
        return w.sum() * rates[criterion]
    mean = np.average(y, weights=w)
    if criterion == "squared_error":
        return w @ (y - mean) ** 2
    if criterion == "absolute_error":
        return min(w @ np.abs(y - constant) for constant in np.unique(y))
    if criterion == "quantile":
        return min(w @ pinball(y - constant) for constant in np.unique(y))
    return (w * y)[y > 0] @ np.log(y[y > 0] / mean) if mean else np.inf


def all_cuts(x, categorical):
    """Every way to split on one column, as masks of the rows sent left, in the order of ties."""
    gaps, values = np.isnan(x), np.unique(x[~np.isnan(x)])
    if categorical:
        cells = [x == value for value in values] + [gaps] * int(gaps.any())
        for size in range(1, len(cells)):
            yield from (np.any(subset, axis=0) for subset in combinations(cells[1:], size))
        return
    yield gaps
    for value in values:
        yield (x <= value) | gaps
        if gaps.any():
            yield x <= value


def split_loss(criterion, y, w, left):
    return total_loss(criterion, y[left], w[left]) + total_loss(criterion, y[~left], w[~left])


def best_cut(criterion, X, y, w, categorical=(), min_leaf=1):
    """The least loss of any legal split, with its column and its left rows."""
    best = (np.inf, None, None)
    tie = 1e-10 * total_loss(criterion, y, w)
    for feature, x in enumerate(X.T):
        for left in all_cuts(x, feature in categorical):
            if min(left.sum(), (~left).sum()) >= min_leaf:
                loss = split_loss(criterion, y, w, left)
                best = (loss, feature, left) if loss < best[0] - tie else best
    return best


def rows_by_node(model, X):
    """Which training rows pass through each node."""
    inside = np.zeros((model.tree_.n_nodes, len(X)), dtype=bool)
    for rows, nodes in walk(model.tree_, encode(X, model.tree_.columns), np.arange(len(X))):
        inside[nodes, rows] = True
    return inside


def splits_made(model, X):
    """Each split's column, the training rows that reach it, and which of those go left."""
    tree, inside = model.tree_, rows_by_node(model, X)
    for node in np.flatnonzero(~tree.is_leaf):
        yield tree.feature[node], inside[node], inside[tree.left[node], inside[node]]


def assert_best_cuts(model, X, y, w):
    for feature, rows, left in splits_made(model, X):
        _, best_feature, best_left = best_cut(model.criterion, X[rows], y[rows], w[rows])
        assert feature == best_feature
        np.testing.assert_array_equal(left, best_left)


def all_subtrees(tree, node=0):
    """The leaves of every subtree that keeps the root."""
    if tree.is_leaf[node]:
        return [[node]]
    lefts, rights = all_subtrees(tree, tree.left[node]), all_subtrees(tree, tree.right[node])
    return [[node]] + [left + right for left in lefts for right in rights]


def assert_same_tree(first, second, thresholds=True, n_rows=True, weight=True):
    """Everything in two trees agrees. Weights may differ by one factor, if ``weight`` is False."""
    equal, close = np.testing.assert_array_equal, partial(np.testing.assert_allclose, atol=1e-12)
    assert first.criterion == second.criterion
    assert len(first.surrogates) == len(second.surrogates)
    for name in ("left", "right", "gap_left", "gap_learnt", "classes", *["n_rows"] * n_rows):
        equal(getattr(first, name), getattr(second, name), err_msg=name)
    every = zip((first.splits, *first.surrogates), (second.splits, *second.surrogates), strict=True)
    for ours, theirs in every:
        for name in ("feature", "levels", "reverse", *["threshold", "below", "above"] * thresholds):
            equal(getattr(ours, name), getattr(theirs, name), err_msg=name)
    close(first.value, second.value)
    close(first.impurity, second.impurity)
    close(*(tree.weight / (1 if weight else tree.weight[0]) for tree in (first, second)))
    (equal if first.classes is not None else close)(first.prediction, second.prediction)
    if first.criterion == "survival":
        for node in range(first.n_nodes):
            close(first.leaves.curve(node).survival, second.leaves.curve(node).survival)
    elif first.classes is None:
        close(first.leaves.spread, second.leaves.spread)
    elif n_rows:
        equal(first.leaves.counts, second.leaves.counts)
