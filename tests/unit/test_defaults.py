"""The default tree on raw tables: names and codes, rare events, noise, and the order of rows."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.ensemble import BaggingRegressor
from sklearn.model_selection import GroupKFold, TimeSeriesSplit, cross_val_score

import treelib
from tests.unit import oracles
from tests.unit.oracles import CRITERIA, codes, estimator
from treelib import TreeClassifier, TreeClassifierCV, TreeRegressor, TreeRegressorCV, datasets
from treelib.engine.credibility import credibility
from treelib.engine.groups import Groups

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def penguins():
    X = pd.read_csv(datasets.penguins_path())
    return X, X.pop("species")


@pytest.mark.parametrize("missing", ["learn", "surrogate"])
@pytest.mark.parametrize("kind", [TreeClassifier, TreeClassifierCV, TreeRegressor, TreeRegressorCV])
def test_a_column_of_names_is_set_aside(penguins, kind, missing):
    X, y = penguins
    y = y if "Classifier" in kind.__name__ else y.str.len()
    model = kind(max_depth=3, missing=missing)
    plain = model.fit(X, y).tree_
    with pytest.warns(UserWarning, match="'tag' was set aside"):
        model.fit(X.assign(tag=[f"P{row}" for row in range(len(X))]), y)
    oracles.assert_same_tree(model.tree_, plain)
    assert b"P343" not in pickle.dumps(model)
    assert len(model.predict(X.assign(tag="new"))) == len(X)


def test_textbook_cart_still_falls_for_it(penguins):
    X, y = penguins
    X.insert(0, "tag", codes(range(len(X))))
    assert TreeClassifier(max_depth=3, textbook=True).fit(X, y).tree_.feature[0] == 0


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("n_levels", [40, 200, 620])
@pytest.mark.parametrize("weighted", [False, True])
def test_many_levels_of_noise_do_not_displace_a_real_split(criterion, n_levels, weighted):
    rng = np.random.default_rng(n_levels)
    X = pd.DataFrame({"code": codes(rng.integers(0, n_levels, 1000)), "x": rng.random(1000)})
    y = oracles.random_target(rng, criterion, 1.0 * (X["x"] > 0.5).to_numpy())
    y = y > np.median(y) if criterion == "misclassification" else y
    weight = rng.exponential(size=1000) if weighted else None
    assert estimator(criterion, max_depth=1).fit(X, y, weight).tree_.feature[0] == 1


@pytest.mark.parametrize("rows_a_level", [4, 40])
def test_many_levels_that_matter_are_used(rows_a_level):
    rng = np.random.default_rng(0)
    shop, effect = np.arange(2000) // rows_a_level, rng.choice([0.0, 3], 500)
    X = pd.DataFrame({"x": rng.random(2000), "shop": codes(shop)})
    with pytest.warns(UserWarning, match="leans on column 'shop'"):
        model = TreeRegressorCV().fit(X, effect[shop] + rng.normal(size=2000))
    assert model.score(X, effect[shop]) > 0.9


def test_a_few_common_levels_are_found_among_many_rare_ones():
    rng = np.random.default_rng(0)
    job = np.where(rng.random(2000) < 0.4, rng.integers(0, 4, 2000), rng.integers(4, 900, 2000))
    truth = np.select([job < 2, job < 4], [1.0, -1.0])
    X = pd.DataFrame({"job": codes(job)})
    model = TreeRegressorCV().fit(X, truth + rng.normal(size=2000))
    assert model.score(X, truth) > 0.8


def test_rare_levels_draw_no_warning_from_the_members_of_an_ensemble():
    rng = np.random.default_rng(0)
    job = np.where(rng.random(600) < 0.8, rng.integers(0, 4, 600), rng.integers(4, 90, 600))
    X, y = pd.DataFrame({"job": codes(job)}), (job < 2) + rng.normal(0, 0.3, 600)
    assert BaggingRegressor(TreeRegressor(), 5, random_state=0).fit(X, y).score(X, y) > 0.6


def test_credibility_estimates_the_true_shrinkage():
    rng = np.random.default_rng(0)
    y = rng.normal(size=(20_000, 1)) + 2 * rng.normal(size=(20_000, 5))
    y -= y.mean()
    sums = y.sum(axis=1)[None]
    squares = np.square(y).sum(keepdims=True)[0]
    found = credibility(sums, squares, np.full(20_000, 5), Groups(np.array([20_000])))
    assert found == pytest.approx(4 * 1 / (4 * 1 + 2**2), abs=0.02)


def test_a_rare_event_keeps_its_split():
    rng = np.random.default_rng(0)
    X = rng.random((10_000, 10))
    y = rng.random(10_000) < np.where(X[:, 0] > 0.75, 0.12, 0.03)
    tree = TreeClassifierCV().fit(X, y).tree_
    assert (tree.n_leaves, tree.feature[0]) == (2, 0)
    assert tree.threshold[0] == pytest.approx(0.75, abs=0.02)


def test_small_tables_mostly_keep_a_rare_events_split_and_noise_gives_one_leaf():
    def leaves(seed, high):
        rng = np.random.default_rng(seed)
        X = rng.random((1000, 3))
        y = rng.random(1000) < np.where(X[:, 0] > 0.8, high, 0.02)
        return TreeClassifierCV(cv=10).fit(X, y).get_n_leaves()

    warnings.filterwarnings("ignore", "The chosen tree is a single leaf")
    assert sum(leaves(seed, 0.12) > 1 for seed in range(20)) >= 16
    assert sum(leaves(seed, 0.02) > 1 for seed in range(20)) <= 1


def test_one_leaf_says_what_to_look_at(penguins):
    X, y = penguins
    with pytest.warns(UserWarning, match="single leaf.*'tag'"):
        TreeClassifierCV(textbook=True).fit(X.assign(tag=codes(range(len(X)))), y)
    rng = np.random.default_rng(0)
    with pytest.warns(UserWarning, match="single leaf.*Check that y"):
        assert TreeRegressorCV().fit(rng.random((300, 3)), rng.random(300)).get_n_leaves() == 1
    with pytest.warns(UserWarning, match="single leaf.*constant or were set aside"):
        TreeRegressorCV().fit(np.ones((300, 3)), rng.random(300))


def test_every_fold_holds_its_share_of_a_rare_class():
    """Each fold's root then has the table's own proportions, so one leaf scores as it trains."""
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 2)), np.arange(300) < 30
    table = TreeClassifierCV(max_depth=0, criterion="gini").fit(X, y).cv_results_
    assert table["cv_risk"][-1] == pytest.approx(2 * 0.1 * 0.9, rel=1e-12)


def test_rows_in_any_order_give_one_tree(penguins):
    X, y = penguins
    X, y = pd.concat([X, X[:50]], ignore_index=True), pd.concat([y, y[:50]], ignore_index=True)
    weight = np.random.default_rng(0).integers(1, 4, len(y))
    first = TreeClassifierCV().fit(X, y, weight)
    for seed in range(4):
        rows = np.random.default_rng(seed).permutation(len(y))
        other = TreeClassifierCV().fit(X.iloc[rows], y.iloc[rows], weight[rows])
        oracles.assert_same_tree(first.tree_, other.tree_)
        np.testing.assert_allclose(first.cv_results_["cv_risk"], other.cv_results_["cv_risk"])


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("n_levels", [3, 4, 7, 15])
def test_levels_that_tie_are_split_alike_in_any_order_of_the_rows(criterion, n_levels):
    levels = codes(range(n_levels))
    X = np.array([[a, b] for a in levels for b in levels])
    y, model = 1 + (X[:, 0] == X[:, 1]), estimator(criterion, max_depth=2)
    first = model.fit(X, y).tree_
    for rows in (slice(None, None, -1), np.random.default_rng(0).permutation(len(y))):
        oracles.assert_same_tree(first, model.fit(X[rows], y[rows]).tree_)


@pytest.mark.parametrize("rule", ["min", "paired", "1se"])
def test_a_huge_step_does_not_hide_a_small_one(rule):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (2000, 2))
    y = np.where(X[:, 0], 999_999_999, 10 * X[:, 1] + rng.normal(size=2000))
    assert TreeRegressorCV(rule=rule).fit(X, y).get_n_leaves() == 3


@pytest.mark.parametrize("rule", ["auto", "1se"])
def test_a_fold_with_no_events_does_not_swamp_the_rest(rule):
    rng = np.random.default_rng(0)
    x = rng.random((600, 1))
    y = rng.poisson(np.where(x[:, 0] > 0.5, 8, 1)) * (np.arange(600) >= 100)
    model = TreeRegressorCV(criterion="poisson", cv=TimeSeriesSplit(5), rule=rule).fit(x, y)
    assert model.get_n_leaves() == 2


def test_a_pickle_holds_no_training_target_unless_the_path_is_kept():
    rng = np.random.default_rng(0)
    X = rng.random((600, 3))
    y = (X[:, 0] > 0.5) + rng.normal(0, 0.3, 600)
    model = TreeRegressorCV(textbook=True).fit(X, y)
    assert not any(value.tobytes() in pickle.dumps(model) for value in y[:50])
    with pytest.raises(AttributeError, match="keep_path=True"):
        _ = model.path_
    model.set_params(keep_path=True).fit(X, y)
    assert all(value.tobytes() in pickle.dumps(model) for value in y[:50])
    oracles.assert_same_tree(model.path_.subtree_at(model.best_index_), model.tree_)


def test_a_pickle_from_another_version_is_refused():
    stored = pickle.dumps(TreeClassifier().fit([[0], [1]], [0, 1]))
    assert pickle.loads(stored).predict([[1]]) == [1]
    other = "9" * len(treelib.__version__)
    with pytest.raises(ValueError, match=f"pickled by treelib {other}"):
        pickle.loads(stored.replace(treelib.__version__.encode(), other.encode()))


@pytest.mark.parametrize("inner", [3, GroupKFold(3)])
def test_groups_are_routed_to_whichever_splitter_needs_them(inner):
    X, y = datasets.wave()
    with sklearn.config_context(enable_metadata_routing=True):
        scores = cross_val_score(
            TreeRegressorCV(cv=inner), X, y, cv=GroupKFold(3), params={"groups": np.arange(120) % 9}
        )
    assert scores.min() > 0.3
