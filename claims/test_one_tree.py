"""The claims of chapters 1 to 6."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV

from benchmarks.tables import RawTable
from claims.trials import (
    AMOUNTS,
    CLASSES,
    SEEDS,
    TABLES,
    always,
    claim,
    errors,
    halves,
    held_out,
    mse,
    numeric,
    raw,
    root_feature,
    sometimes,
    usually,
)
from treelib import TreeClassifier, TreeRegressor, TreeRegressorCV, datasets
from treelib.variants import OptimalTreeClassifier, SignificanceTreeClassifier

FULL = TreeRegressor()
PRUNED = TreeRegressorCV(textbook=True, rule="min")
WITH_LEVELS = (
    RawTable("ggplot2/mpg", "hwy", ("cty",)),
    RawTable("modeldata/Sacramento", "price"),
    RawTable("modeldata/hpc_data", "compounds"),
)


@claim(1, "A tree that is too small underfits, and one that is too large overfits")
def test_the_best_size_lies_between():
    between = np.min([errors(TreeRegressor(max_leaf_nodes=k)) for k in (2, 4, 8, 16, 32)], axis=0)
    assert always(between < np.minimum(1, errors(FULL)))


@claim(1, "Only rows that a tree has not seen can tell you how good it is")
@claim(3, "Training error cannot find the best point in this trade-off")
def test_training_error_prefers_another_size_than_new_rows_do():
    trees = [TreeRegressor(max_leaf_nodes=k) for k in (2, 4, 8, 16, 32, None)]
    seen = [[mse(tree.fit(*numeric(t)), *numeric(t)) for t in TABLES] for tree in trees]
    assert always(np.argmin(seen, axis=0) > np.argmin([errors(tree) for tree in trees], axis=0))


@claim(1, "Keep a tree small by pre-pruning or post-pruning")
@claim(6, "It is simple and often enough")
def test_a_tuned_stopping_rule_does_about_as_well_as_pruning():
    stopped = errors(GridSearchCV(TreeRegressor(), {"min_samples_leaf": [5, 10, 20, 40, 80]}))
    assert always(stopped < errors(FULL))
    assert usually(stopped < 1.05 * errors(PRUNED))


@claim(1, "its rules can change with the sample")
@claim(7, "A small change in the sample can change even the root")
def test_the_root_changes_between_resamples():
    def roots(X, y):
        resamples = datasets.resamples(len(y), 20, seed=SEEDS[0])
        return {root_feature(X[rows], y[rows]) for rows in resamples}

    assert sometimes(len(roots(*numeric(table))) > 1 for table in TABLES)


@claim(2, "trees need no scaling, are little harmed by outliers in the features")
def test_only_the_order_of_a_feature_matters():
    def same_leaves(X, y):
        wild = np.where(X.max(axis=0) == X, 1e9, np.cbrt(X))
        small = TreeRegressor(max_depth=4)
        return np.allclose(small.fit(X, y).predict(X), small.fit(wild, y).predict(wild))

    assert always(same_leaves(*numeric(table)) for table in TABLES)


@claim(2, "Smooth and additive functions need many leaves")
def test_a_plane_defeats_a_small_tree():
    def line_wins(seed):
        X = np.random.default_rng(seed).uniform(size=(2000, 4))
        y = X.sum(axis=1)
        models = LinearRegression(), *(TreeRegressor(max_leaf_nodes=k) for k in (128, 16))
        scores = [mse(model.fit(X[:1000], y[:1000]), X[1000:], y[1000:]) for model in models]
        return scores == sorted(scores)

    assert always(map(line_wins, SEEDS))


@claim(2, "can miss the best tree of its depth")
def test_greedy_growth_misses_the_best_tree():
    def is_beaten(X, y):
        X, y = X[:200], y[:200]
        models = OptimalTreeClassifier(2), TreeClassifier(max_depth=2)
        return np.greater(*(model.fit(X, y).score(X, y) for model in models))

    assert sometimes(is_beaten(*numeric(table)) for table in CLASSES)


@claim(3, "More depth lowers the bias, but small leaves raise the variance")
def test_depth_trades_bias_for_variance():
    grid = np.linspace(0, 3, 300)[:, None]

    def trades(seed):
        samples = [datasets.wave(seed=20 * seed + k) for k in range(20)]
        fits = [[TreeRegressor(max_depth=d).fit(*s).predict(grid) for s in samples] for d in (2, 9)]
        bias = np.mean((np.mean(fits, axis=1) - datasets.wave_mean(grid[:, 0])) ** 2, axis=1)
        return bias[1] < bias[0]

    def varies_more(table):
        X, X_new, y, _ = halves(table)
        resamples = datasets.resamples(len(y), 20, seed=SEEDS[0])
        fits = [
            [TreeRegressor(min_samples_leaf=size).fit(X[r], y[r]).predict(X_new) for r in resamples]
            for size in (1, 20)
        ]
        return np.greater(*np.var(fits, axis=1).mean(axis=1))

    assert always(map(trades, SEEDS[:5])) and always(map(varies_more, TABLES))


@claim(3, "whose error stays near $2\\sigma^2$ however many rows it has")
def test_the_full_tree_doubles_the_noise():
    def ratio(n):
        fitted = TreeRegressor().fit(*datasets.wave(n, seed=SEEDS[0]))
        return mse(fitted, *datasets.wave(20_000, seed=SEEDS[1])) / datasets.WAVE_NOISE**2

    assert always(round(ratio(n)) == 2 for n in (500, 5_000, 50_000))


@claim(3, "medians, which resist outliers in leaves of several rows")
def test_medians_resist_typing_errors():
    def resists(table):
        X, X_new, y, y_new = halves(table)
        typed = np.where(np.arange(len(y)) % 25 == 0, 10 * y, y)
        models = [
            TreeRegressor(criterion=c, min_samples_leaf=10)
            for c in ("absolute_error", "squared_error")
        ]
        return np.less(*(mse(model.fit(X, typed), X_new, y_new) for model in models))

    assert always(map(resists, AMOUNTS))


@claim(3, "Pinball loss gives other quantiles, and needs large leaves")
def test_a_quantile_needs_large_leaves():
    def miss(table, size):
        model = TreeRegressor(criterion="quantile", quantile=0.9, min_samples_leaf=size)
        return abs(np.mean(numeric(table)[1] <= held_out(model, table)) - 0.9)

    assert always(miss(table, 50) < miss(table, 5) for table in AMOUNTS)


@claim(4, "so it misses useful splits")
def test_misclassification_gives_worse_probabilities():
    trees = [
        TreeClassifier(criterion=c, min_samples_leaf=30) for c in ("gini", "misclassification")
    ]
    assert usually(np.less(*(errors(tree, CLASSES) for tree in trees)))


@claim(4, "give trees of much the same accuracy")
def test_gini_and_entropy_differ_by_less_than_two_standard_errors():
    def alike(table):
        y = numeric(table)[1]
        trees = [TreeClassifier(criterion=c, max_leaf_nodes=8) for c in ("gini", "entropy")]
        gini, entropy = (np.mean((held_out(tree, table) > 0.5) == y) for tree in trees)
        return abs(gini - entropy) < 2 * np.sqrt(gini * (1 - gini) / len(y))

    assert always(map(alike, CLASSES))


@claim(4, "Larger leaves and Laplace smoothing both help")
def test_pure_leaves_are_overconfident():
    def both_help(table):
        X, X_new, y, y_new = halves(table)
        full, large = (TreeClassifier(min_samples_leaf=size).fit(X, y) for size in (1, 30))
        n = full.tree_.n_rows[full.apply(X_new)]
        pure = full.predict_proba(X_new)[:, 1]
        others = (n * pure + 1) / (n + 2), large.predict_proba(X_new)[:, 1]
        return max(log_loss(y_new, p) for p in others) < log_loss(y_new, pure)

    assert always(map(both_help, CLASSES))


@claim(4, "When mistakes have different costs, move the decision threshold")
def test_moving_the_threshold_lowers_the_cost():
    def cost(table, threshold):
        y = numeric(table)[1]
        says = held_out(TreeClassifier(min_samples_leaf=30), table) > threshold
        return 5 * np.sum(~says & (y == 1)) + np.sum(says & (y == 0))

    assert always(cost(table, 1 / 6) < cost(table, 1 / 2) for table in CLASSES)


@claim(5, "a tree usually needs more leaves to use it")
def test_encoded_levels_cost_leaves():
    def fits_worse(table):
        X, y = raw(table)
        X = X.select_dtypes("category")
        forms = X, pd.get_dummies(X, dtype=float), X.apply(lambda x: x.cat.codes)
        tree = TreeRegressor(max_leaf_nodes=4, textbook=True)
        subsets, *encoded = (mse(tree.fit(form, y), form, y) for form in forms)
        return subsets < min(encoded)

    assert usually(map(fits_worse, WITH_LEVELS))


def _error_with_gaps(table, missing, erase):
    X, X_new, y, y_new = halves(table)
    root = root_feature(X, y)
    X[erase(y, True), root] = X_new[erase(y_new, False), root] = np.nan
    return mse(TreeRegressor(missing=missing, min_samples_leaf=20).fit(X, y), X_new, y_new)


@claim(5, "A default direction uses what a value's absence says about the target")
def test_a_default_direction_wins_when_gaps_tell():
    def erase(y, is_training):
        return (y > np.mean(y)) & (np.arange(len(y)) % 2 == 0)

    rules = "learn", "surrogate"
    assert usually(np.less(*(_error_with_gaps(t, rule, erase) for rule in rules)) for t in TABLES)


@claim(5, "works even if the training table was complete")
def test_surrogates_win_when_gaps_are_new():
    def erase(y, is_training):
        return (np.arange(len(y)) % 2 == 0) & (not is_training)

    rules = "surrogate", "learn"
    assert usually(np.less(*(_error_with_gaps(t, rule, erase) for rule in rules)) for t in TABLES)


@claim(5, "CART favours features with many levels, even useless ones")
def test_a_useless_code_wins_splits_and_does_harm():
    def with_code(table):
        X, y = raw(table)
        codes = np.random.default_rng(SEEDS[0]).integers(0, len(y) // 4, len(y))
        return X.assign(code=[f"code {code}" for code in codes]), y

    tree = TreeRegressor(max_leaf_nodes=8, textbook=True)
    assert always(tree.fit(*with_code(t)).feature_importances_[-1] > 0 for t in TABLES)
    assert usually(errors(tree, form=raw) < errors(tree, form=with_code))


@claim(5, "Choosing the feature by a test removes the bias")
def test_a_test_gives_useless_features_the_same_chance():
    def many_levels_win(seed):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame({f"of {size}": rng.integers(0, size, 300).astype(str) for size in (2, 10)})
        model = SignificanceTreeClassifier(significance=1, max_depth=1)
        return model.fit(X, rng.integers(0, 2, 300)).tree_.feature[0]

    roots = np.array([many_levels_win(SEEDS[0] + k) for k in range(400)])
    roots = roots[roots >= 0]
    assert abs(roots.mean() - 0.5) < 3 * 0.5 / np.sqrt(len(roots))


@claim(6, "it misses a weak split that leads to strong ones")
def test_a_least_gain_stops_at_the_root_of_xor():
    def pruning_wins(seed):
        train, test = datasets.xor(seed=seed), datasets.xor(seed=seed + 100)
        stopped = TreeRegressor(min_impurity_decrease=0.02)
        return mse(PRUNED.fit(*train), *test) < mse(stopped.fit(*train), *test)

    assert always(map(pruning_wins, SEEDS))


@claim(6, "Take the $\\alpha$ with the least error, or use the one-standard-error rule")
def test_either_rule_beats_the_full_tree():
    cautious = TreeRegressorCV(textbook=True, rule="1se")
    assert usually(np.maximum(errors(PRUNED), errors(cautious)) < errors(FULL))


@claim(6, "On the bikes, pruning removes nearly all the leaves and lowers the test error")
def test_pruning_helps_whichever_weeks_are_held_out():
    def helps(held_out):
        X, X_new, y, y_new = datasets.bikes(held_out=held_out)
        PRUNED.fit(X, y, groups=datasets.bike_weeks(X))
        FULL.fit(X, y)
        is_small = PRUNED.get_n_leaves() < FULL.get_n_leaves() / 10
        return is_small and mse(PRUNED, X_new, y_new) < mse(FULL, X_new, y_new)

    assert always(map(helps, range(4)))
