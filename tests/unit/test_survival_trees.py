"""Survival trees: their input, brute force, and every export. tests/rpart compares them with R."""

import json
import pickle
import sqlite3
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, StratifiedKFold

import treelib
from treelib import SurvivalTree, SurvivalTreeCV, export_text, leaf_table
from treelib.engine.fitting import read_sample
from treelib.pruning import node_risks
from treelib.selection.folds import shuffled_folds
from treelib.survival import concordance

HEART = pd.read_csv(treelib.datasets.heart_failure_path())
Y = HEART[["time", "DEATH_EVENT"]]
X = HEART.drop(columns=Y.columns)
TIME, EVENT = Y.to_numpy().T


@pytest.fixture(scope="module")
def model():
    return SurvivalTree(max_leaf_nodes=4).fit(X, Y)


def simulated(seed, n_rows, rate=None):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.random(n_rows), rng.integers(0, 5, n_rows)])
    rate = np.exp(X[:, 0] + X[:, 1] % 2) if rate is None else rate(X)
    time, end = rng.exponential(1 / rate), rng.exponential(size=n_rows)
    return X, np.column_stack([np.minimum(time, end), time <= end]), rng


@pytest.mark.parametrize(
    "y",
    [
        Y.to_numpy(),
        Y.to_numpy().tolist(),
        Y.astype({"time": "Int64", "DEATH_EVENT": "boolean"}),
        pl.DataFrame({"days": TIME, "died": EVENT == 1}),
        pd.DataFrame({"died": EVENT == 1, "days": TIME}),
        np.array(list(zip(EVENT, TIME, strict=True)), dtype=[("event", "?"), ("time", "<f8")]),
    ],
    ids=["array", "lists", "nullable", "polars", "event first", "scikit-survival"],
)
def test_every_form_of_y_gives_the_same_tree(y, model):
    assert export_text(clone(model).fit(X, y)) == export_text(model)
    assert model.score(X, y) == model.score(X, Y)


@pytest.mark.parametrize(
    ("y", "complaint"),
    [
        (Y["time"], "two columns"),
        (None, "two columns"),
        ((TIME, EVENT), "column_stack"),
        (Y[:10], "'time' should be .* 299 rows"),
        (Y[::-1], "another order"),
        (Y[["DEATH_EVENT", "time"]], "'time' must be 1 or True.*time first"),
        (Y.assign(DEATH_EVENT=EVENT + 1), "'DEATH_EVENT' must be 1 or True.*subtract 1"),
        (Y.assign(DEATH_EVENT="dead"), "'DEATH_EVENT' must be numbers"),
        (Y.assign(DEATH_EVENT=0), "'DEATH_EVENT' has no event"),
        (Y.assign(time=TIME - 4), "'time' must be a time above 0, but is 0 at position 0"),
        (Y.assign(time=np.where(TIME == 6, np.nan, TIME)), "'time' is missing.*position 1"),
        (Y.assign(time=pd.to_timedelta(TIME, "D")), "'time' holds durations"),
    ],
)
def test_a_bad_y_is_refused_by_its_column(y, complaint):
    with pytest.raises(ValueError, match=complaint):
        SurvivalTree().fit(X, y)


@pytest.mark.parametrize("times", [[-1], [np.nan], [[1, 2]], ["a year"]])
def test_bad_times_are_named(times, model):
    with pytest.raises(ValueError, match="times"):
        model.predict_survival(X, times)


@pytest.mark.parametrize("seed", range(6))
def test_the_split_is_the_best_of_all_cuts_and_subsets(seed):
    X, y, rng = simulated(seed, 60)
    X[rng.random(60) < 0.2, 0] = np.nan
    weight = rng.uniform(0.5, 3, 60)
    model = SurvivalTree(max_depth=1, ccp_alpha=None, categorical_features=[1]).fit(X, y, weight)
    leaves = model.tree_.leaves
    expected = weight * np.interp(y[:, 0], leaves.baseline_time, leaves.baseline_hazard)
    events = weight * y[:, 1]
    assert expected.sum() == pytest.approx(events.sum())

    def likelihood(left):
        sums = [(events[side].sum(), expected[side].sum()) for side in (left, ~left)]
        return sum(seen * np.log(seen / due) for seen, due in sums if seen)

    sides = [np.isin(X[:, 1], levels) for n in (1, 2) for levels in combinations(range(5), n)]
    sides += [side for cut in X[:, 0] for side in (X[:, 0] <= cut, X[:, 0] > cut)]
    best = max(likelihood(side) for side in [*sides, np.isnan(X[:, 0])] if 7 <= side.sum() <= 53)
    assert likelihood(model.apply(X) == 1) == pytest.approx(best)


def test_the_path_is_exact_although_the_prior_makes_some_splits_lose():
    X, y, _ = simulated(0, 400)
    model = SurvivalTree(min_samples_split=2, min_samples_leaf=1)
    path = model.cost_complexity_pruning_path(X, y)
    tree, risk = path.tree, node_risks(path.tree)
    assert path.scaled_gains.min() < 0
    for alpha, impurity, size in zip(path.ccp_alphas, path.impurities, path.n_leaves, strict=True):
        least = risk + alpha
        for node in np.flatnonzero(~tree.is_leaf)[::-1]:
            least[node] = min(least[node], least[tree.left[node]] + least[tree.right[node]])
        assert impurity + alpha * size == pytest.approx(least[0])
    assert model.fit(X, y).get_n_leaves() == path.n_leaves[0]


def test_whole_weights_are_repeated_rows_and_the_unit_of_time_is_free():
    X, y, rng = simulated(1, 200)
    times = rng.integers(0, 4, 200)
    model = SurvivalTree(max_depth=2, min_samples_split=2, min_samples_leaf=1)
    weighted = clone(model).fit(X, y, times)
    repeated = clone(model).fit(X.repeat(times, axis=0), y.repeat(times, axis=0) * [1e6, 1])
    np.testing.assert_allclose(weighted.predict(X), repeated.predict(X))
    curves = weighted.predict_survival(X, [0.1, 0.5]), repeated.predict_survival(X, [1e5, 5e5])
    np.testing.assert_allclose(*curves)


def test_weights_that_add_up_to_one_are_not_swamped_by_the_prior(model):
    scaled = clone(model).fit(X, Y, 1 / len(X))
    np.testing.assert_allclose(scaled.predict(X), model.predict(X))


def test_a_node_without_events_is_not_split():
    X, y = np.arange(60.0)[:, None], [[1, 1]] * 20 + [[time, 0] for time in range(2, 42)]
    assert SurvivalTree(ccp_alpha=None).fit(X, y).get_n_leaves() == 2


def test_cross_validation_finds_the_true_tree_and_its_curves():
    X, y, _ = simulated(2, 4000, lambda X: np.where(X[:, 0] > 0.5, 3.0, 1.0))
    model = SurvivalTreeCV().fit(X, y)
    assert model.get_n_leaves() == 2
    assert export_text(SurvivalTree(**model.best_params_).fit(X, y)) == export_text(model)
    found = model.predict_survival([[0.1, 0], [0.9, 0]], [0, 0.2, 0.5])
    np.testing.assert_allclose(found, np.exp(-np.outer([1, 3], [0, 0.2, 0.5])), atol=0.04)


def test_folds_share_out_the_events():
    events = [EVENT[test].sum() for _, test in shuffled_folds(read_sample(X, Y, "survival"))]
    assert set(events) == {9, 10}
    stratified = SurvivalTreeCV(cv=StratifiedKFold(3, shuffle=True, random_state=0))
    listed = SurvivalTreeCV(cv=list(stratified.cv.split(X, EVENT)))
    np.testing.assert_equal(stratified.fit(X, Y).cv_results_, listed.fit(X, Y).cv_results_)


@pytest.mark.parametrize("seed", range(4))
def test_concordance_counts_every_pair(seed):
    rng = np.random.default_rng(seed)
    time, event, rate = rng.integers([1, 0, 0], [9, 2, 11], (80, 3)).T
    weight = rng.random(80)
    outlasts = (time > time[:, None]) | ((time == time[:, None]) & (event == 0))
    pairs = np.outer(weight * event, weight) * outlasts
    right = (1 + np.sign(rate[:, None] - rate)) / 2
    found = concordance(time * (2.0 * event - 1), rate, weight)
    assert found == pytest.approx(np.average(right, weights=pairs))


def test_a_score_needs_a_pair(model):
    with pytest.raises(ValueError, match="no pair"):
        model.score(X, Y.assign(DEATH_EVENT=0))


def test_it_works_in_scikit_learns_tools():
    folds = list(StratifiedKFold(3, shuffle=True, random_state=0).split(X, EVENT))
    search = GridSearchCV(SurvivalTree(), {"max_depth": [0, 2]}, cv=folds).fit(X, Y)
    assert search.cv_results_["mean_test_score"][0] == pytest.approx(0.5)
    assert search.best_score_ > 0.6
    best = search.best_estimator_
    assert export_text(pickle.loads(pickle.dumps(best))) == export_text(best)


def test_every_export_has_the_curve_and_the_numbers_at_risk(model):
    said = "35 events in 48 rows; survival 56% at 60, 36% at 120, 27% at 180; at risk 26, 12, 8"
    assert f"serum_creatinine > 1.815 -> 2.92 (relative rate; {said})" in export_text(model)
    assert said in treelib.explain(model, X[:1])
    assert said in treelib.export_html(model)
    assert {"2.92", "56% at 60 (26)"} <= {t.get_text() for t in treelib.plot_tree(model).texts}


def test_sql_gives_the_rate_and_through_the_leaf_table_the_curve(model):
    database = sqlite3.connect(":memory:")
    X.to_sql("patients", database)
    pd.DataFrame(leaf_table(model)).to_sql("leaves", database)
    rate, leaf = (treelib.export_sql(model, output=each) for each in ("prediction", "leaf"))
    query = f'SELECT {rate}, "survival at 60" FROM patients JOIN leaves ON node = {leaf}'
    found = database.execute(f'{query} ORDER BY patients."index"').fetchall()
    np.testing.assert_allclose(found, np.c_[model.predict(X), model.predict_survival(X, 60)])


def test_a_curve_is_unknown_once_its_rows_are_all_censored():
    y = [[1, 1], [2, 0], [3, 1], [4, 1], [40, 1], [40, 0]]
    model = SurvivalTree(min_samples_split=2, min_samples_leaf=2).fit([[0]] * 2 + [[1]] * 4, y)
    assert "survival unknown at 10, unknown at 20" in export_text(model)
    assert np.isnan(leaf_table(model)["survival at 10"]).tolist() == [True, False]
    assert model.predict_survival([[0]], 10).tolist() == [[0.5]]


@pytest.mark.parametrize("weighted", [False, True])
def test_held_out_intervals_cover_the_true_relative_rate(weighted):
    rng = np.random.default_rng(0)
    X = np.arange(500).repeat(60)[:, None]
    y = np.stack([rng.exponential(size=(2, len(X))), np.ones((2, len(X)))], axis=2)
    y[0, :, 0] = np.where(X[:, 0] % 2, y[0, :, 0], y[0, :, 0].clip(0, 1.5))
    y[0, :, 1] = y[0, :, 0] != 1.5  # every leaf has the baseline's hazard, however it is censored
    model = SurvivalTree(ccp_alpha=None).fit(X, y[0])
    weight = rng.uniform(10, 10 + 40 * weighted, len(X))
    table = leaf_table(model, X, y[1], sample_weight=weight)
    assert 0.92 < np.mean((table["low"] <= 1) & (table["high"] >= 1)) < 0.98


def test_a_saved_tree_has_every_curve_and_a_changed_one_is_refused(model, tmp_path):
    treelib.save(model.tree_, path := tmp_path / "tree.json")
    loaded = treelib.load(path)
    assert repr(loaded) == "SurvivalTree()"
    for node in range(model.tree_.n_nodes):
        ours, theirs = (each.tree_.leaves.curve(node) for each in (model, loaded))
        np.testing.assert_equal([ours.time, ours.survival], [theirs.time, theirs.survival])
    document = json.loads(path.read_text())
    assert document["nodes"][2]["curve"]["at_risk"][0] == 48
    document["nodes"][2]["curve"]["survival"][3] = 0.5
    path.write_text(json.dumps(document))
    with pytest.raises(ValueError, match="damaged.*must follow from"):
        treelib.load(path)
