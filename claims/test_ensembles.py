"""The claims of chapters 7 to 9, on scikit-learn's ensembles at a realistic size."""

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor
from sklearn.linear_model import LinearRegression

from claims.trials import (
    SEEDS,
    TABLES,
    TREES,
    always,
    claim,
    errors,
    forest,
    halves,
    mse,
    numeric,
    sometimes,
    usually,
)
from treelib import TreeRegressorCV, datasets


def booster(n_trees, rate, depth=3, **settings):
    settings |= {"n_estimators": n_trees, "learning_rate": rate, "max_depth": depth}
    return GradientBoostingRegressor(random_state=SEEDS[0], **settings)


def members(table, q):
    """Each tree's errors on new rows, a tree a row."""
    X, X_new, y, y_new = halves(table)
    return np.array([tree.predict(X_new) - y_new for tree in forest(q).fit(X, y)])


@claim(7, "About a third of the rows are left out of it")
def test_a_third_of_the_rows_are_out_of_bag():
    resamples = datasets.resamples(1000, 20, seed=SEEDS[0])
    assert always(round(3 * (1 - len(set(rows)) / 1000)) == 1 for rows in resamples)


@claim(7, "Adding trees does not cause overfitting")
@claim(8, "More trees never raise the expected squared error")
def test_more_trees_do_no_harm():
    def falls(table):
        misses = members(table, 1.0)
        groups = [misses.reshape(-1, size, misses.shape[1]) for size in (1, 10, TREES)]
        return np.all(np.diff([np.mean(group.mean(axis=1) ** 2) for group in groups]) < 0)

    assert always(map(falls, TABLES))


@claim(7, "growing them too deep can. On noisy data, tune the size of the members")
def test_smaller_members_can_be_better():
    assert sometimes(errors(forest(1.0, min_samples_leaf=10)) < errors(forest(1.0)))


@claim(7, "An ensemble usually predicts better than one tree")
def test_bagging_beats_the_pruned_tree():
    assert usually(errors(forest(1.0)) < errors(TreeRegressorCV()))


@claim(8, "Its trees are worse but less alike, so their average is often better")
def test_a_forest_against_bagging():
    pairs = [(members(table, 1 / 3), members(table, 1.0)) for table in TABLES]
    assert usually(np.mean(few**2) > np.mean(every**2) for few, every in pairs)
    assert usually(few.var(axis=0).mean() > every.var(axis=0).mean() for few, every in pairs)
    assert usually(errors(forest()) < errors(forest(1.0)))


@claim(8, "It can replace cross-validation if the rows are independent and not very few")
def test_out_of_bag_error_is_within_two_standard_errors_of_cross_validation():
    def agrees(table, by_folds):
        X, y = numeric(table)
        losses = (forest(oob_score=True).fit(X, y).oob_prediction_ - y) ** 2 / y.var()
        return abs(losses.mean() - by_folds) < 2 * losses.std() / np.sqrt(len(y))

    assert always(map(agrees, TABLES, errors(forest())))


@claim(8, "Noisy data, or many overlapping features, favour a small $q$")
def test_noise_favours_a_small_q():
    def lead_of_small_q(table, noise):
        X, X_new, y, y_new = halves(table)
        noisy = y + np.random.default_rng(SEEDS[0]).normal(0, noise * y.std(), len(y))
        return np.subtract(*(mse(forest(q).fit(X, noisy), X_new, y_new) for q in (1.0, 1 / 3)))

    assert usually(lead_of_small_q(table, 2) > lead_of_small_q(table, 0) for table in TABLES)


@claim(8, "A few dominant features favour a large one")
def test_dominant_features_favour_a_large_q():
    def large_wins(seed):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(600, 9))
        y = X[:, 0] + np.sin(2 * X[:, 1]) + rng.normal(0, 0.3, 600)
        fits = (forest(q).fit(X[:300], y[:300]) for q in (1.0, 1 / 3))
        return np.less(*(mse(fit, X[300:], y[300:]) for fit in fits))

    assert always(map(large_wins, SEEDS[:3]))


@claim(8, "which gives a smoother average")
def test_extra_trees_take_smaller_steps():
    grid = np.linspace(0, 3, 3000)[:, None]

    def is_smoother(seed):
        models = ExtraTreesRegressor(TREES, random_state=seed), forest(1.0)
        curves = (model.fit(*datasets.wave(seed=seed)).predict(grid) for model in models)
        return np.less(*(np.sum(np.diff(curve) ** 2) for curve in curves))

    assert always(map(is_smoother, SEEDS[:5]))


@claim(8, "it cannot extrapolate, and it needs many rows to learn a sum of many effects")
def test_where_forests_fail():
    def fails(seed):
        X = np.random.default_rng(seed).uniform(size=(600, 10))
        y = X.sum(axis=1)
        fitted, line = forest().fit(X[:300], y[:300]), LinearRegression().fit(X[:300], y[:300])
        stays_inside = fitted.predict(X + 5).max() <= y.max()
        return stays_inside and mse(fitted, X[300:], y[300:]) > mse(line, X[300:], y[300:])

    assert always(map(fails, SEEDS[:3]))


@claim(9, "It lowers bias, which averaging cannot")
def test_boosted_stumps_beat_bagged_stumps():
    assert always(errors(booster(100, 0.1, depth=1)) < errors(forest(1.0, max_depth=1)))


@claim(9, "It overfits if it runs too long")
def test_a_booster_overfits():
    def rises(table):
        X, X_new, y, y_new = halves(table)
        stages = booster(600, 0.2).fit(X, y).staged_predict(X_new)
        curve = [np.mean((predicted - y_new) ** 2) for predicted in stages]
        return np.argmin(curve) < len(curve) / 2

    assert usually(map(rises, TABLES))


@claim(9, "Take a small learning rate, allow plenty of trees, and stop early on a validation set")
def test_the_recipe_beats_a_large_rate_too_few_trees_and_one_tree():
    stopping = {"n_iter_no_change": 20, "validation_fraction": 0.2}
    recipe = errors(booster(3000, 0.05, **stopping))
    rivals = booster(3000, 1.0, **stopping), booster(20, 0.05), TreeRegressorCV()
    assert all(usually(recipe < errors(rival)) for rival in rivals)


@claim(9, "The depth limits how many features can interact")
def test_stumps_cannot_learn_a_product():
    def needs_depth(seed):
        X = np.random.default_rng(seed).uniform(-1, 1, (1000, 2))
        y = X[:, 0] * X[:, 1]
        scores = [
            booster(200, 0.3, d).fit(X[:500], y[:500]).score(X[500:], y[500:]) for d in (1, 2)
        ]
        return scores[0] < 0.5 < scores[1]

    assert always(map(needs_depth, SEEDS[:5]))
