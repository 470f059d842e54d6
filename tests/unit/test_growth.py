"""The engine against the textbook grower, brute force and scikit-learn."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.unit import oracles
from tests.unit.oracles import CRITERIA, FOR_CLASSES, estimator, random_table
from treelib import TreeClassifier, TreeRegressor, textbook
from treelib.engine import groups, grow
from treelib.engine.criteria import CRITERIA as CRITERIA_BY_NAME
from treelib.engine.custom import grow_by
from treelib.engine.limits import Settings
from treelib.engine.searches import histogram, plan
from treelib.tables.encoding import read_table
from treelib.tables.sample import Sample

every_criterion = pytest.mark.parametrize("criterion", CRITERIA)


def as_textbook(tree, node=0):
    if tree.is_leaf[node]:
        return textbook.Leaf(pytest.approx(tree.prediction[node]))
    left, right = as_textbook(tree, tree.left[node]), as_textbook(tree, tree.right[node])
    return textbook.Split(tree.feature[node], pytest.approx(tree.threshold[node]), left, right)


@pytest.mark.parametrize("criterion", textbook.LOSSES)
@pytest.mark.parametrize("seed", range(6))
def test_the_tree_is_the_textbook_growers(criterion, seed):
    X, y = random_table(seed, criterion)
    min_leaf = 1 + 3 * (seed % 2)
    model = estimator(criterion, min_samples_leaf=min_leaf).fit(X, y)
    plain = textbook.grow(X, y, criterion, min_leaf=min_leaf)
    assert as_textbook(model.tree_) == plain
    new = np.random.default_rng(seed).normal(size=(50, 4))
    np.testing.assert_allclose(model.predict(new), textbook.predict(plain, new), atol=1e-12)


@every_criterion
@pytest.mark.parametrize("seed", range(8))
def test_every_node_has_the_best_of_all_cuts(criterion, seed):
    X, y = random_table(seed, criterion, 45, gaps=seed % 4 > 0, categories=True)
    weight = np.random.default_rng(seed).uniform(0.1, 3, len(y)) if seed % 2 else None
    min_leaf = [1, 1, 4][seed % 3]
    model = estimator(criterion, categorical_features=[4, 5], min_samples_leaf=min_leaf)
    tree, inside = model.fit(X, y, weight).tree_, oracles.rows_by_node(model, X)
    w = np.ones(len(y)) if weight is None else weight
    for node, rows in enumerate(inside):
        data = y[rows], w[rows]
        own = oracles.total_loss(criterion, *data)
        assert tree.n_rows[node] == rows.sum()
        assert tree.impurity[node] * tree.weight[node] == pytest.approx(own, abs=1e-9)
        loss, feature, left = oracles.best_cut(criterion, X[rows], *data, [4, 5], min_leaf)
        assert tree.is_leaf[node] == (feature is None or len(set(y[rows])) == 1)
        if not tree.is_leaf[node]:
            ours = inside[tree.left[node]][rows]
            assert oracles.split_loss(criterion, *data, ours) == pytest.approx(loss, abs=1e-9)
            assert tree.feature[node] == feature
            assert feature >= 4 or (ours == left).all()


@pytest.mark.parametrize("seed", range(5))
def test_no_cut_parts_the_few_tied_rows_of_a_column(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(40, 4)), rng.normal(size=40)
    X[0, 1] = np.nan
    X[1, 2], X[4:10, 3] = X[2, 2], X[10:16, 3]
    oracles.assert_best_cuts(estimator("squared_error").fit(X, y), X, y, np.ones(40))


@every_criterion
@pytest.mark.parametrize("missing", ["learn", "surrogate"])
@pytest.mark.parametrize("weighted", [False, True])
def test_histograms_and_blocks_change_nothing(criterion, missing, weighted, monkeypatch):
    X, y = random_table(1, criterion, 1500, gaps=True, categories=True)
    weight = np.random.default_rng(0).uniform(0.1, 3, len(y)) if weighted else None
    model = estimator(criterion, categorical_features=[5], missing=missing, max_depth=8)
    usual = model.fit(X, y, weight).tree_
    for pays in (True, False):
        for module in (histogram, plan):
            monkeypatch.setattr(module, "histogram_pays", lambda *_, pays=pays: pays)
        monkeypatch.setattr(grow, "MAX_BATCH_ROWS", 300)
        monkeypatch.setattr(groups.blocks, "__defaults__", (1000,))
        monkeypatch.setattr(CRITERIA_BY_NAME[criterion], "block_size", 1000)
        oracles.assert_same_tree(model.fit(X, y, weight).tree_, usual)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error", "poisson"])
@pytest.mark.parametrize("missing", ["learn", "surrogate"])
@pytest.mark.parametrize("weighted", [False, True])
def test_columns_that_are_mostly_one_value_give_the_same_tree(
    criterion, missing, weighted, monkeypatch
):
    rng = np.random.default_rng(1)
    X = rng.choice([0, 1, -1, 2, np.nan], (1200, 12), p=[0.75, 0.1, 0.05, 0.05, 0.05])
    X[:, :5] = X[:, :5] > 0
    y = oracles.random_target(rng, criterion, np.nansum(X, axis=1))
    weight = rng.uniform(0.1, 3, len(y)) if weighted else None
    model = estimator(criterion, missing=missing, categorical_features=[0], max_depth=9)
    monkeypatch.setattr(groups.blocks, "__defaults__", (1000,))
    sparse = model.fit(X, y, weight).tree_
    arrivals = np.bincount(model.apply(X))
    np.testing.assert_array_equal(arrivals[sparse.is_leaf], sparse.n_rows[sparse.is_leaf])
    monkeypatch.setattr(plan, "histogram_pays", lambda *_: False)
    oracles.assert_same_tree(model.fit(X, y, weight).tree_, sparse)


def reached(model):
    tree = model.tree_
    if hasattr(tree, "weighted_n_node_samples"):
        return (tree.impurity * tree.weighted_n_node_samples)[tree.children_left < 0].sum()
    return (tree.impurity * tree.weight)[tree.is_leaf].sum()


@pytest.mark.parametrize("criterion", sorted({*CRITERIA} - {"misclassification", "quantile"}))
@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 3},
        {"min_samples_leaf": 0.05},
        {"min_samples_split": 400},
        {"min_impurity_decrease": 0.008},
        {"max_leaf_nodes": 9},
        {"ccp_alpha": 0.012},
    ],
    ids=str,
)
def test_the_impurity_reached_is_scikit_learns(criterion, settings):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(2000, 4)).astype(np.float32)
    y = oracles.random_target(rng, criterion, X[:, 0] + X[:, 1] * X[:, 2])
    # Sixty-fourths add exactly. With other weights, scikit-learn 1.9 and 1.10 leave large
    # impure leaves in a full Poisson tree.
    weight = rng.integers(32, 128, len(y)) / 64
    peer = DecisionTreeClassifier if criterion in FOR_CLASSES else DecisionTreeRegressor
    theirs = peer(criterion=criterion, random_state=0, **settings).fit(X, y, weight)
    ours = estimator(criterion, **settings).fit(X, y, weight)
    assert ours.get_n_leaves() == theirs.get_n_leaves() > 2
    assert reached(ours) == pytest.approx(reached(theirs))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


def test_xor_is_learnt_through_a_split_that_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert TreeClassifier().fit(X, y).predict(X).tolist() == y


def test_depth_zero_is_one_leaf():
    model = TreeRegressor(max_depth=0).fit([[0], [1]], [2, 4])
    assert (model.get_depth(), model.get_n_leaves()) == (0, 1)
    assert model.predict([[9]]).tolist() == [3]
    assert model.feature_importances_.tolist() == [0]


@pytest.mark.parametrize("seed", range(5))
def test_a_leaf_budget_adds_one_best_split_at_a_time(seed):
    X, y = random_table(seed, "squared_error", 40)
    full = estimator("squared_error").fit(X, y).tree_
    loss = full.impurity * full.weight
    fall = loss - loss[full.left] - loss[full.right]
    leaves = [0]
    while splittable := [leaf for leaf in leaves if not full.is_leaf[leaf]]:
        best = max(sorted(splittable), key=lambda leaf: round(fall[leaf], 9))
        leaves = [*set(leaves) - {best}, full.left[best], full.right[best]]
        model = estimator("squared_error", max_leaf_nodes=len(leaves)).fit(X, y)
        assert model.get_n_leaves() == len(leaves)
        assert reached(model) == pytest.approx(loss[leaves].sum(), abs=1e-9)


def test_max_features_draws_evenly_from_the_columns_that_can_split():
    X, y = random_table(0, "gini", gaps=True)
    X = np.column_stack([np.ones((len(y), 20)), X])
    stumps = [TreeClassifier(max_depth=1, max_features=1, random_state=s) for s in range(200)]
    counts = np.bincount([stump.fit(X, y).tree_.feature[0] for stump in stumps])
    assert not counts[:20].any()
    assert counts[20:].min() > 30


@pytest.mark.parametrize("n_rows", [80, 3000])
def test_max_features_is_repeatable_and_each_cut_is_its_columns_best(n_rows):
    X, y = random_table(2, "squared_error", n_rows, gaps=True, categories=True)
    settings = {"max_features": "sqrt", "random_state": 1, "categorical_features": [5]}
    model = estimator("squared_error", max_depth=3, **settings).fit(X, y)
    oracles.assert_same_tree(model.tree_, model.fit(X, y).tree_)
    for feature, rows, left in oracles.splits_made(model, X):
        x, data = X[rows, feature, None], (y[rows], np.ones(rows.sum()))
        best = oracles.best_cut("squared_error", x, *data, [0] * int(feature == 5))
        assert oracles.split_loss("squared_error", *data, left) == pytest.approx(best[0])


@every_criterion
def test_bins_give_the_exact_tree_of_the_binned_table(criterion):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1600, 3))
    y = oracles.random_target(rng, criterion, X[:, 0] + X[:, 1])
    eighths = X.argsort(axis=0).argsort(axis=0) // 200
    binned, exact = estimator(criterion, max_bins=8).fit(X, y), estimator(criterion).fit(eighths, y)
    oracles.assert_same_tree(binned.tree_, exact.tree_, thresholds=False)
    np.testing.assert_array_equal(binned.apply(X), exact.apply(eighths))


def test_bins_keep_gaps_apart_and_leave_few_values_alone():
    X, y = random_table(1, "gini", 500, gaps=True)
    few = X[:, [1]]
    binned = TreeClassifier(max_bins=4).fit(few, y)
    oracles.assert_same_tree(binned.tree_, TreeClassifier().fit(few, y).tree_)
    x = np.append(np.arange(100.0), np.nan)[:, None]
    assert TreeClassifier(max_bins=2).fit(x, np.isnan(x[:, 0])).score(x, np.isnan(x[:, 0])) == 1


def test_a_very_common_value_takes_one_bin():
    x = np.append(np.zeros(1000), np.arange(1, 22))[:, None]
    tree = TreeRegressor(max_bins=8).fit(x, x[:, 0]).tree_
    assert sorted(tree.threshold[~tree.is_leaf]) == [0.5, 3.5, 6.5, 9.5, 12.5, 15.5, 18.5]


def test_rounding_does_not_decide_a_share_of_the_rows():
    x = np.arange(100)
    assert TreeClassifier(min_samples_leaf=0.07).fit(x[:, None], x < 7).tree_.threshold[0] == 6.5


def test_class_weights_are_row_weights():
    X, y = random_table(4, "gini")
    for class_weight, factors in [
        ({0: 3}, np.where(y == 0, 3, 1)),
        ("balanced", 1 / np.bincount(y)[y]),
    ]:
        by_class = TreeClassifier(class_weight=class_weight, max_depth=3).fit(X, y)
        by_row = TreeClassifier(max_depth=3).fit(X, y, factors)
        oracles.assert_same_tree(by_class.tree_, by_row.tree_, weight=False)


def test_smoothing_adds_to_every_class():
    model = TreeClassifier(smoothing=1, max_depth=1).fit([[0], [0], [0], [1], [1]], list("aaabc"))
    np.testing.assert_allclose(
        model.predict_proba([[0], [1]]), [[4 / 6, 1 / 6, 1 / 6], [0.2, 0.4, 0.4]]
    )


def test_a_custom_chooser_that_is_greedy_gives_the_greedy_tree():
    X, y = random_table(0, "squared_error")

    def chooser(rows, depth):
        feature, threshold = textbook.best_split(X[rows], y[rows], textbook.LOSSES["squared_error"])
        return (feature, X[rows, feature] <= threshold) if depth < 3 else None

    tree = grow_by(Sample(*read_table(X), y), Settings("squared_error"), chooser)
    oracles.assert_same_tree(tree, estimator("squared_error", max_depth=3).fit(X, y).tree_)
