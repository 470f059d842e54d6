"""The claims of chapters 10, 13 and 18."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from claims.trials import (
    AMOUNTS,
    CLASSES,
    SEEDS,
    TABLES,
    always,
    claim,
    errors,
    forest,
    halves,
    numeric,
    root_feature,
    sometimes,
    usually,
)
from treelib import (
    TreeClassifier,
    TreeClassifierCV,
    TreeRegressor,
    TreeRegressorCV,
    datasets,
    export_text,
    leaf_table,
)
from treelib.textbook.uncertainty import conformal_margin, forest_quantiles, prediction_sets


def thirds(table, seed):
    """Rows to fit, to calibrate and to test on, each as X and y."""
    X, y = numeric(table)
    part = np.random.default_rng(seed).permutation(len(y)) % 3
    return [(X[part == k], y[part == k]) for k in range(3)]


def is_near(coverages, wanted):
    """Whether the mean is within three standard errors of what was asked for, or above it."""
    return np.mean(coverages) > wanted - 3 * np.std(coverages) / np.sqrt(len(coverages))


@claim(10, "Resample before you quote a rule")
def test_few_rules_survive_a_resample():
    def rules(X, y):
        return set(export_text(TreeRegressor(max_leaf_nodes=8).fit(X, y), flat=True).splitlines())

    def changes(X, y):
        (rows,) = datasets.resamples(len(y), 1, seed=SEEDS[0])
        conditions = [
            {r.split(" then ")[0] for r in rules(X[k], y[k])} for k in (rows, slice(None))
        ]
        return len(set.intersection(*conditions)) < 4

    assert usually(changes(*numeric(table)) for table in TABLES)


@claim(10, "The tree with the lowest cost need not be the most accurate one")
def test_a_tree_with_costs_is_cheaper_and_less_accurate():
    def trades(table):
        X, X_new, y, y_new = halves(table)
        models = TreeClassifierCV(costs={(1, 0): 4}), TreeClassifierCV()
        wrong = np.array([model.fit(X, y).predict(X_new) != y_new for model in models])
        return np.less(*(wrong @ (1 + 3 * y_new))) and np.greater(*wrong.sum(axis=1))

    assert sometimes(map(trades, CLASSES))


@claim(10, "A monotonic constraint or a cut moved by hand can make a tree easier to defend")
def test_a_free_tree_can_reverse_where_a_monotone_one_cannot():
    def reverses(table, is_constrained):
        X, y = numeric(table)
        j = root_feature(X, y)
        sign = int(np.sign(np.corrcoef(X[:, j], y)[0, 1]))
        constraint = sign * is_constrained * (np.arange(X.shape[1]) == j)
        model = TreeRegressor(min_samples_leaf=10, monotonic_cst=constraint).fit(X, y)
        higher = X.copy()
        higher[:, j] += sign * X[:, j].std() / 2
        return np.any(model.predict(higher) < model.predict(X))

    assert sometimes(reverses(table, False) for table in TABLES)
    assert always(not reverses(table, True) for table in TABLES)


@claim(10, "Give each leaf's interval from held-out rows")
@claim(13, "naive intervals miss too often")
def test_honest_intervals_cover_more_than_naive_ones():
    def coverage(table):
        hits = []
        for seed in SEEDS:
            own, other, rest = thirds(table, seed)
            model = TreeRegressor(min_samples_leaf=15).fit(*own)
            naive, honest, truth = (leaf_table(model, *rows) for rows in (own, other, rest))
            share = truth["observed"]
            hits.append(
                [np.mean((t["low"] <= share) & (share <= t["high"])) for t in (naive, honest)]
            )
        return np.mean(hits, axis=0)

    assert usually(np.less(*coverage(table)) for table in TABLES)


@claim(13, "Conformal prediction turns any model's errors on calibration rows into an interval")
def test_conformal_intervals_cover():
    def coverage(table, seed):
        own, *others = thirds(table, seed)
        model = TreeRegressor(min_samples_leaf=5).fit(*own)
        calibration, new = (np.abs(y - model.predict(X)) for X, y in others)
        return np.mean(new <= conformal_margin(calibration, 0.9))

    assert always(is_near([coverage(table, seed) for seed in SEEDS], 0.9) for table in AMOUNTS)


@claim(13, "It can be much lower for a rare class")
def test_the_rare_class_is_covered_less():
    def coverage(table, seed):
        own, (X_cal, y_cal), (X_new, y_new) = thirds(table, seed)
        p = TreeClassifier(min_samples_leaf=20).fit(*own).predict_proba
        return prediction_sets(p(X_cal), y_cal, p(X_new), 0.9)[y_new == 1, 1].mean()

    assert sometimes(not is_near([coverage(t, seed) for seed in SEEDS], 0.9) for t in CLASSES)


@claim(13, "expect no guarantee for a future that differs from the past")
def test_coverage_can_fail_on_rows_unlike_the_calibration_rows():
    def coverage(table):
        X, y = numeric(table)
        later = np.argsort(X[:, root_feature(X, y)])
        past, future = np.split(later, [2 * len(y) // 3])
        model = TreeRegressor(min_samples_leaf=5).fit(X[past[::2]], y[past[::2]])
        misses = np.abs(y - model.predict(X))
        return misses[future] <= conformal_margin(misses[past[1::2]], 0.9)

    assert sometimes(not is_near(coverage(table), 0.9) for table in AMOUNTS)


@claim(13, "CQR corrects them on average")
def test_conformalised_quantiles_cover():
    def coverage(table, seed):
        (X, y), *others = thirds(table, seed)
        model = RandomForestRegressor(100, max_features=1 / 3, random_state=seed).fit(X, y)
        every_row = np.tile(np.arange(len(y)), (100, 1))
        scores = []
        for X_new, y_new in others:
            leaves = model.apply(X).T, model.apply(X_new).T
            low, high = forest_quantiles(*leaves, every_row, y, np.array([0.05, 0.95])).T
            scores.append(np.maximum(low - y_new, y_new - high))
        return np.mean(scores[1] <= conformal_margin(scores[0], 0.9))

    assert always(is_near([coverage(t, seed) for seed in SEEDS[:8]], 0.9) for t in AMOUNTS)


@claim(13, "It suits many weak effects, where pruning suits a few strong ones")
def test_shrinkage_against_pruning():
    def shrinkage_wins(seed, mean):
        rng = np.random.default_rng(seed)
        X, X_new = rng.normal(size=(2, 400, 8))
        y = mean(X) + rng.normal(size=400)
        shrunk = [TreeRegressor(shrinkage=strength).fit(X, y) for strength in (10, 30, 100, 300)]
        least = min(rmse(mean(X_new), model.predict(X_new)) for model in shrunk)
        return least < rmse(mean(X_new), TreeRegressorCV().fit(X, y).predict(X_new))

    assert usually(shrinkage_wins(seed, lambda X: X.sum(axis=1) / 2) for seed in SEEDS[:7])
    assert usually(not shrinkage_wins(seed, lambda X: 3.0 * (X[:, 0] > 0)) for seed in SEEDS[:7])


@claim(18, "the error falls from one leaf to a pruned tree, a forest and a booster")
def test_the_order_on_the_bikes_whichever_weeks_are_held_out():
    def falls(held_out):
        X, X_new, y, y_new = datasets.bikes(held_out=held_out)
        models = [
            TreeRegressor(max_leaf_nodes=1).fit(X, y),
            TreeRegressorCV(textbook=True, rule="min").fit(X, y, groups=datasets.bike_weeks(X)),
            RandomForestRegressor(100, max_features=7, random_state=SEEDS[0]).fit(X, y),
            HistGradientBoostingRegressor(max_depth=6, early_stopping=False).fit(X, y),
        ]
        return np.all(np.diff([rmse(y_new, model.predict(X_new)) for model in models]) < 0)

    assert always(map(falls, range(4)))


@claim(18, "a linear model can match or beat them all")
@claim(18, "So compare one leaf, a linear model, a pruned tree and an ensemble")
def test_no_method_wins_on_every_table():
    linear = errors(make_pipeline(StandardScaler(), RidgeCV()))
    trees = np.min(
        [errors(m) for m in (TreeRegressorCV(), forest(), HistGradientBoostingRegressor())], 0
    )
    assert sometimes(linear <= trees) and sometimes(trees < linear)


@claim(18, "good predictions with little tuning")
def test_an_untuned_forest_beats_the_pruned_tree():
    assert usually(errors(forest()) < errors(TreeRegressorCV()))
