"""Costs, shrinkage and prediction intervals."""

import datetime as dt
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold

from tests.unit import oracles
from tests.unit.oracles import random_table
from treelib import TreeClassifier, TreeClassifierCV, TreeRegressor, TreeRegressorCV

COSTS = {(0, 1): 2, (1, 0): 7, (2, 0): 4, (2, 1): 0.5}
MATRIX = np.array([[0, 2, 1], [7, 0, 1], [4, 0.5, 0]])


def three_classes(n_rows=400):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, 3))
    return X, np.digitize(X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=n_rows), [0, 1.5])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("criterion", oracles.FOR_CLASSES)
def test_costs_guide_growth_and_decisions_but_leave_probabilities_true(criterion, weighted):
    X, y = three_classes()
    w = np.random.default_rng(1).uniform(0.5, 2, len(y)) if weighted else np.ones(len(y))
    model = TreeClassifier(criterion=criterion, costs=COSTS, max_depth=3)
    model.fit(X, y, w if weighted else None)
    tilted = TreeClassifier(criterion=criterion, max_depth=3).fit(X, y, w * MATRIX.sum(axis=1)[y])
    np.testing.assert_array_equal(model.apply(X), tilted.apply(X))
    for leaf in np.unique(model.apply(X)):
        rows = model.apply(X) == leaf
        weights = np.bincount(y[rows], w[rows], 3)
        np.testing.assert_allclose(model.predict_proba(X[rows])[0], weights / weights.sum())
        assert model.predict(X[rows])[0] == (weights @ MATRIX).argmin()
        assert model.tree_.weight[leaf] == pytest.approx(weights.sum())
        counts = np.bincount(y[rows], minlength=3)
        assert model.tree_.leaves.counts[leaf].tolist() == counts.tolist()


def test_pruning_by_error_counts_the_costs():
    X, y = three_classes()
    settings, folds = {"costs": COSTS, "prune_loss": "error", "max_depth": 3}, KFold(4)
    table = TreeClassifierCV(cv=folds, min_samples_leaf=1, **settings).fit(X, y).cv_results_
    for step, alpha in enumerate(table["scored_alpha"]):
        model, paid = TreeClassifier(ccp_alpha=alpha, **settings), []
        predicted = model.fit(X, y).predict(X)
        assert MATRIX[y, predicted].mean() == pytest.approx(table["train_risk"][step])
        for train, test in folds.split(X):
            paid += [*MATRIX[y[test], model.fit(X[train], y[train]).predict(X[test])]]
        assert np.mean(paid) == pytest.approx(table["cv_risk"][step])


def test_pruning_by_impurity_is_that_of_the_weighted_rows():
    X, y = three_classes()
    stakes, settings = MATRIX.sum(axis=1)[y] / 2, {"cv": KFold(4), "max_depth": 3}
    settings["prune_loss"] = "impurity"
    ours = TreeClassifierCV(costs=COSTS, **settings).fit(X, y).cv_results_
    weighted = TreeClassifierCV(**settings).fit(X, y, stakes).cv_results_
    np.testing.assert_allclose(ours["train_risk"], weighted["train_risk"] * stakes.mean())
    np.testing.assert_allclose(ours["cv_risk"][-1], weighted["cv_risk"][-1] * stakes.mean())


@pytest.mark.parametrize(
    ("costs", "complaint"),
    [
        ({"bad": 3}, r"\(true class, predicted class\)"),
        ({("bad", "fine"): 3}, "'fine'"),
        ({("bad", "good"): -1}, "from 0"),
        ({("bad", "good"): np.nan}, "from 0"),
        ({("bad", "bad"): 1}, "no mistake"),
        ({("bad", "good"): 0}, "free"),
    ],
)
def test_bad_costs_are_named(costs, complaint):
    with pytest.raises(ValueError, match=f"costs.*{complaint}"):
        TreeClassifier(costs=costs).fit([[0], [1]], ["bad", "good"])


def test_with_costs_the_default_tree_is_chosen_by_its_cost():
    X, y = three_classes()
    model = TreeClassifierCV(costs=COSTS).fit(X, y)
    by_cost = TreeClassifierCV(costs=COSTS, prune_loss="error").fit(X, y)
    oracles.assert_same_tree(model.tree_, by_cost.tree_)
    paid = MATRIX[y, model.predict(X)].mean()
    assert model.cv_results_["train_risk"][model.best_index_] == pytest.approx(paid)


def test_a_tree_whose_leaves_all_decide_alike_says_so():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 2, (2000, 1))
    y = np.where(rng.random(2000) < 0.02 + 0.15 * x[:, 0], "bad", "good")
    model = TreeClassifierCV(costs={("bad", "good"): 2})
    with pytest.warns(UserWarning, match="single leaf.*cheaper answer.*prune_loss='impurity'"):
        model.fit(x, y)
    with pytest.warns(UserWarning, match="Every leaf of the chosen tree predicts 'good'"):
        assert model.set_params(prune_loss="impurity").fit(x, y).get_n_leaves() == 2


def test_one_leaf_is_put_down_to_the_costs_where_only_chance_made_a_split_pay():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 3))
    y = np.where(rng.random(1000) < 0.01 + 0.04 * (X[:, 0] > 0), "bad", "good")
    with pytest.warns(UserWarning, match="single leaf.*cheaper answer for held-out rows"):
        model = TreeClassifierCV(costs={("bad", "good"): 5}).fit(X, y)
    assert model.cv_results_["n_leaves"][0] > 1


@pytest.mark.parametrize("unit", ["D", "s", "ns"])
@pytest.mark.parametrize("written", [pd.Timestamp, np.datetime64, dt.date.fromisoformat])
def test_costs_and_class_weights_may_name_dates(unit, written):
    y = np.array(["2020-01-01"] * 3 + ["2021-01-01"], dtype=f"datetime64[{unit}]")
    common, rare = written("2020-01-01"), written("2021-01-01")
    for settings in {"costs": {(rare, common): 5}}, {"class_weight": {rare: 5}}:
        assert TreeClassifier(**settings).fit([[0]] * 4, y).predict([[0]])[0] == y[-1]
    with pytest.raises(ValueError, match=r"classes are datetime.datetime\(2020, 1, 1"):
        TreeClassifier(costs={("2021", common): 5}).fit([[0]] * 4, y)


@pytest.mark.parametrize(
    ("kind", "fixed", "given"),
    [
        (TreeRegressorCV, TreeRegressor, {}),
        (TreeClassifierCV, TreeClassifier, {}),
        (TreeClassifierCV, TreeClassifier, {"costs": COSTS}),
    ],
)
@pytest.mark.parametrize("n_rows", [100, 400])
def test_the_best_parameters_grow_the_chosen_tree_again(kind, fixed, given, n_rows):
    X, y = three_classes(n_rows)
    model = kind(shrinkage="cv", **given).fit(X, y)
    again = fixed(**model.best_params_, **given).fit(X, y)
    np.testing.assert_array_equal(again.apply(X), model.apply(X))
    np.testing.assert_allclose(again.tree_.value, model.tree_.value)


@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
@pytest.mark.parametrize("weighted", [False, True])
def test_shrinkage_is_ridge_regression_on_the_trees_stumps(criterion, weighted):
    X, y = random_table(0, criterion, 200)
    w = np.random.default_rng(0).uniform(0.5, 2, 200) if weighted else np.ones(200)
    model = oracles.estimator(criterion, max_depth=4, shrinkage=15).fit(X, y, w)
    tree, inside = model.tree_, oracles.rows_by_node(model, X)
    sides = [(inside[tree.left[t]], inside[tree.right[t]]) for t in np.flatnonzero(~tree.is_leaf)]
    stumps = np.array([(a * (w @ b) - b * (w @ a)) / np.sqrt((w @ a) * (w @ b)) for a, b in sides])
    target = np.eye(y.max() + 1)[y] if criterion == "gini" else y
    slopes = np.linalg.solve(stumps * w @ stumps.T + 15 * np.eye(len(stumps)), stumps * w @ target)
    ridge = np.average(target, axis=0, weights=w) + stumps.T @ slopes
    np.testing.assert_allclose(tree.value[model.apply(X)], ridge, atol=1e-12)


def test_the_folds_choose_the_shrinkage_that_refitting_would():
    X, y = random_table(1, "squared_error", 150)
    settings = {"max_depth": 3, "min_samples_leaf": 1}
    model = TreeRegressorCV(cv=KFold(3), shrinkage="cv", **settings).fit(X, y)
    table = model.cv_results_

    def risk(alpha, strength):
        tree = TreeRegressor(ccp_alpha=alpha, shrinkage=strength, **settings)
        errors = [tree.fit(X[a], y[a]).predict(X[b]) - y[b] for a, b in KFold(3).split(X)]
        return np.mean(np.square(errors))

    alphas = table["scored_alpha"]
    risks = {s: [risk(alpha, s) for alpha in alphas] for s in (0, 1, 2, 5, 10, 20, 50)}
    assert model.shrinkage_ == min(risks, key=lambda s: min(risks[s])) > 0
    np.testing.assert_allclose(table["cv_risk"], risks[model.shrinkage_])
    assert model.best_index_ == table["cv_risk"].argmin()


def uneven_noise(seed, n_rows):
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, 2))
    return X, 10 * (X[:, 0] > 0.5) + np.where(X[:, 0] > 0.5, 4, 1) * rng.exponential(size=n_rows)


@pytest.mark.parametrize("coverage", [0.5, 0.9, 0.99])
def test_intervals_cover_new_rows_and_are_wider_where_the_tree_is_less_sure(coverage):
    model = TreeRegressorCV(max_depth=4).fit(*uneven_noise(0, 5000))
    X, y = uneven_noise(1, 20_000)
    low, high = model.predict_interval(X, coverage=coverage).T
    tail, noisy = (1 - coverage) / 2, X[:, 0] > 0.5
    for missed in (y < low, y > high):
        assert missed.mean() == pytest.approx(tail, abs=4 * np.sqrt(tail / 4000))
    assert np.median((high - low)[noisy]) > 3 * np.median((high - low)[~noisy])


def test_intervals_refuse_what_the_rows_cannot_support():
    model = TreeRegressorCV().fit(*uneven_noise(0, 30))
    with pytest.raises(ValueError, match=r"Too few rows.*at most (0\.\d+)") as refusal:
        model.predict_interval([[0, 0]], coverage=0.99)
    most = float(str(refusal.value).split("at most ")[1].split(",")[0])
    assert np.isfinite(model.predict_interval([[0, 0]], coverage=most)).all()
    with pytest.raises(ValueError, match="coverage must be"):
        model.predict_interval([[0, 0]], coverage=90)


@pytest.mark.parametrize("cv", [None, 10])
@pytest.mark.parametrize("times", [1, 3])
def test_more_deals_and_more_copies_of_twenty_rows_allow_no_more_coverage(cv, times):
    X, y = (part.repeat(times, axis=0) for part in uneven_noise(0, 20))
    with pytest.raises(ValueError, match=r"at most 0\.90"):
        TreeRegressorCV(cv=cv).fit(X, y).predict_interval(X, coverage=0.98)


@pytest.mark.parametrize("rows_a_group", [1, 8])
def test_the_most_that_twenty_cases_allow_is_covered(rows_a_group):
    def table(rng, n_groups):
        group = np.arange(n_groups).repeat(rows_a_group)
        x, effect = rng.random((len(group), 1)), rng.normal(size=n_groups)[group]
        return x, 4 * (x[:, 0] > 0.5) + effect + rng.normal(0, 0.3, len(group)), group

    rng, covered = np.random.default_rng(0), []
    X_new, y_new, _ = table(rng, 2000)
    for _ in range(100):
        X, y, group = table(rng, 20)
        with warnings.catch_warnings(action="ignore"):
            low, high = TreeRegressorCV().fit(X, y, groups=group).predict_interval(X_new).T
        covered.append(np.mean((low <= y_new) & (y_new <= high)))
    assert np.mean(covered) > 0.9 - 2 * np.std(covered) / np.sqrt(len(covered))
    with pytest.raises(ValueError, match="one group count as one"):
        TreeRegressorCV().fit(X, y, groups=group).predict_interval(X_new, 0.95)


def test_rates_with_unequal_exposures_get_no_interval_but_their_counts_do():
    rng = np.random.default_rng(0)
    x, exposure = rng.random(8000), 1000 ** rng.random(8000)
    count = rng.poisson(np.where(x > 0.5, 2, 1) * exposure)
    X, old, new = np.c_[x, exposure], slice(3000), slice(3000, None)
    rates = TreeRegressorCV(criterion="poisson").fit(X[:, :1], count / exposure, exposure)
    with pytest.raises(ValueError, match=r"unequal exposures.*fit the counts"):
        rates.predict_interval(X[:, :1])
    counts = TreeRegressorCV(criterion="poisson").fit(X[old], count[old])
    low, high = counts.predict_interval(X[new]).T
    inside = (low <= count[new]) & (count[new] <= high)
    assert inside.mean() == pytest.approx(0.9, abs=0.02)
    assert inside[exposure[new] < 10].mean() > 0.85


def test_an_interval_for_a_count_does_not_go_below_zero():
    rng = np.random.default_rng(0)
    x = rng.random((500, 1))
    model = TreeRegressorCV(criterion="poisson").fit(x, rng.poisson(0.1 + 5 * (x[:, 0] > 0.5)))
    assert model.predict_interval(x, 0.98).min() == 0
