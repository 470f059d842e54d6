"""Inputs on which rounding, scale or order could decide, and must not."""

import copy
import pickle
from fractions import Fraction

import numpy as np
import pytest

from tests.unit import oracles
from tests.unit.oracles import CRITERIA, estimator, random_table
from treelib import TreeClassifier, TreeClassifierCV, TreeRegressor, TreeRegressorCV

pytestmark = pytest.mark.filterwarnings("error")

STEP = np.repeat([0.0, 1.0], 20)
INDEX = np.arange(40.0)[:, None]
FOR_NUMBERS = ["squared_error", "absolute_error", "poisson"]


def test_a_timestamp_is_cut_exactly():
    tree = TreeClassifier().fit(1798761600 + INDEX, STEP).tree_
    assert (tree.n_leaves, tree.threshold[0]) == (2, 1798761619.5)


def test_prediction_is_in_float64():
    model = TreeClassifier().fit([[0], [1]], [0, 1])
    assert model.predict([[0.5 + 1e-9], [0.5]]).tolist() == [1, 0]


@pytest.mark.parametrize(
    "x",
    [
        INDEX * 1e-9,
        INDEX * 5e-324,
        (INDEX - 19.5) * 9e306,
        1e308 + INDEX * 1e306,
        1 + INDEX * 2.0**-52,
    ],
)
def test_any_scale_of_a_feature(x):
    model = TreeClassifier().fit(x, STEP)
    assert model.get_n_leaves() == 2
    np.testing.assert_array_equal(model.predict(x), STEP)


@pytest.mark.parametrize("criterion", FOR_NUMBERS)
@pytest.mark.parametrize("kind", [TreeRegressor, TreeRegressorCV])
@pytest.mark.parametrize(
    ("offset", "scale"),
    [(1e-8, 1e-8), (1e9, 1), (1e15, 1), (1e-300, 1e-300), (1e300, 1e300), (1e308, 7e307)],
)
def test_any_scale_or_offset_of_a_target(criterion, kind, offset, scale):
    y = offset + scale * STEP
    model = kind(criterion=criterion).fit(INDEX, y)
    assert (model.get_n_leaves(), model.feature_importances_.tolist()) == (2, [1])
    np.testing.assert_array_equal(model.predict(INDEX), y)


def test_an_offset_does_not_touch_the_impurity():
    assert TreeRegressor().fit(INDEX, 1e9 + STEP).tree_.impurity.tolist() == [0.25, 0, 0]


def test_a_constant_target_is_one_leaf():
    model = TreeRegressor().fit(np.arange(100.0)[:, None], np.full(100, 19.99))
    assert (model.get_n_leaves(), model.predict([[3]])[0]) == (1, 19.99)


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
@pytest.mark.parametrize("scales", [(1e12, 1e-12), (1e300, 1e-300), (1e-300, 1e300)])
def test_far_apart_scales_within_one_tree(criterion, scales):
    y = np.concatenate([(10 + STEP) * scale for scale in scales])
    x = np.arange(80.0)[:, None]
    model = TreeRegressor(criterion=criterion).fit(x, y)
    assert model.get_n_leaves() == 4
    np.testing.assert_array_equal(model.predict(x), y)


def test_a_target_that_spans_all_of_float64():
    y = (2 * STEP - 1) * 1.7e308
    np.testing.assert_array_equal(TreeRegressor().fit(INDEX, y).predict(INDEX), y)


def counts(*pairs):
    x = np.repeat(np.arange(len(pairs)), np.sum(pairs, axis=1))
    return x[:, None], np.concatenate([np.repeat([0, 1], pair) for pair in pairs])


def test_a_split_that_gains_nothing_has_no_alpha_of_its_own():
    path = TreeClassifier().cost_complexity_pruning_path(*counts((2, 3), (4, 6)))
    assert (path.tree.n_leaves, path.ccp_alphas.tolist(), path.n_leaves.tolist()) == (2, [0], [1])


def test_tied_links_go_together():
    path = TreeRegressor().cost_complexity_pruning_path(INDEX[:4], [0, 1, 10, 11])
    assert path.ccp_alphas.tolist() == [0, 0.125, 25]
    path = TreeRegressor().cost_complexity_pruning_path(INDEX[:4], [0.1, 0.2, 10.1, 10.2])
    assert path.n_leaves.tolist() == [4, 2, 1]


def test_ties_go_to_the_first_column_then_the_lowest_threshold():
    assert TreeClassifier().fit([[0, 0], [1, 1]], [0, 1]).predict([[0, 1]]).tolist() == [0]
    assert TreeRegressor().fit(INDEX[:4], [0.1, 0.7, 0.7, 0.1]).tree_.threshold[0] == 0.5


def test_a_tied_vote_goes_to_the_first_class():
    model = TreeClassifier().fit(np.zeros((3, 1)), [0, 1, 1], sample_weight=[0.3, 0.1, 0.2])
    assert model.predict([[0]]).tolist() == [0]


@pytest.mark.parametrize(("loss", "n_leaves"), [("impurity", 2), ("error", 1)])
def test_two_leaves_of_one_class(loss, n_leaves):
    model = TreeClassifier(prune_loss=loss).fit(*counts((100, 0), (60, 40)))
    assert model.get_n_leaves() == n_leaves


def test_missing_against_present():
    model = TreeClassifier().fit([[1], [2], [3], [np.nan], [np.nan]], [0, 0, 0, 1, 1])
    assert (model.get_n_leaves(), model.tree_.threshold[0]) == (2, -np.inf)
    assert model.predict([[-1e308], [1e308], [np.nan]]).tolist() == [0, 0, 1]


def test_a_gap_first_seen_at_prediction_goes_to_the_heavier_child():
    X, y = INDEX[:3], [0, 1, 1]
    assert TreeClassifier().fit(X, y).predict([[np.nan]]).tolist() == [1]
    assert TreeClassifier().fit(X, y, sample_weight=[3, 1, 1]).predict([[np.nan]]).tolist() == [0]


def test_a_column_whose_present_rows_are_all_one_class():
    X = np.column_stack([[*range(6), *[np.nan] * 4], np.arange(10) % 3])
    assert TreeClassifier(missing="surrogate").fit(X, [0] * 6 + [1] * 4).tree_.feature[0] == 1


def test_an_unseen_level_goes_as_a_gap_would():
    g = [[level] for level in "abcd" * 5] + [[None]]
    model = TreeClassifier().fit(g, [1, 0, 1, 0] * 5 + [1])
    assert model.get_n_leaves() == 2
    with pytest.warns(UserWarning, match="'x1'.*'z'"):
        assert model.predict([["a"], ["b"], ["c"], ["d"], ["z"]]).tolist() == [1, 0, 1, 0, 1]


def test_absolute_error_needs_more_than_the_order_of_the_means():
    g, y = [[level] for level in "aaabbbccc"], [0, 0, 30, 1, 1, 1, 5, 5, 5]
    model = TreeRegressor(criterion="absolute_error", max_depth=1).fit(g, y)
    assert np.abs(model.predict(g) - y).sum() == 31


@pytest.mark.parametrize("criterion", CRITERIA)
def test_ten_thousand_levels(criterion):
    rng = np.random.default_rng(0)
    level = rng.permutation(20_000) // 2
    y = 1 + rng.integers(0, 3, 10_000)[level]
    model = estimator(criterion, categorical_features=[0]).fit(level[:, None], y)
    assert model.get_n_leaves() == 3
    np.testing.assert_allclose(model.predict(level[:, None]), y)


def test_a_full_tree_on_ten_thousand_levels_is_stored_sparsely():
    y = np.random.default_rng(0).normal(size=10_000)
    X = np.arange(10_000)[:, None]
    model = TreeRegressor(categorical_features=[0], textbook=True).fit(X, y)
    np.testing.assert_array_equal(model.predict(X), y)
    assert len(pickle.dumps(model)) < 12e6


def test_any_depth():
    x, y = np.arange(1500.0)[:, None], np.arange(1500) % 2
    model = copy.deepcopy(pickle.loads(pickle.dumps(TreeClassifier().fit(x, y))))
    assert (model.get_depth(), model.score(x, y)) == (1499, 1)
    assert model.cost_complexity_pruning_path(x, y).n_leaves[[0, -1]].tolist() == [1500, 1]


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("missing", ["learn", "surrogate"])
@pytest.mark.parametrize("seed", range(3))
class TestInvariance:
    @pytest.fixture(autouse=True)
    def table(self, criterion, missing, seed):
        self.X, self.y = random_table(seed, criterion, 150, gaps=True, categories=True)
        self.rng = np.random.default_rng(seed)
        self.weight = self.rng.uniform(0.1, 3, 150)
        bins = [None, None, 6][seed]
        self.model = estimator(
            criterion, missing=missing, categorical_features=[4, 5], max_bins=bins
        )

    def tree(self, rows=slice(None), weight=None):
        return self.model.fit(self.X[rows], self.y[rows], weight).tree_

    def test_row_order(self):
        rows = self.rng.permutation(150)
        oracles.assert_same_tree(self.tree(), self.tree(rows))
        oracles.assert_same_tree(self.tree(weight=self.weight), self.tree(rows, self.weight[rows]))

    def test_increasing_transforms(self, missing):
        before = self.tree()
        # To a surrogate, rows without the primary are new points: a moved midpoint may pass them.
        bent = np.exp(self.X[:, :4]) if missing == "learn" else self.X[:, :4]
        self.X[:, :4] = bent * [2.0**-600, 1, 2.0**600, 4]
        oracles.assert_same_tree(before, self.tree(), thresholds=False)

    def test_scaling_all_weights(self):
        usual = self.tree(weight=self.weight)
        for factor in 3, 1e-250, 1e250:
            oracles.assert_same_tree(usual, self.tree(weight=self.weight * factor), weight=False)
        oracles.assert_same_tree(self.tree(), self.tree(weight=np.full(150, 0.1)), weight=False)

    def test_whole_weights_are_repeated_rows(self, missing):
        if missing == "surrogate":  # a surrogate needs two rows each way, and limits count rows
            self.X, self.y = self.X[:75].repeat(2, axis=0), self.y[:75].repeat(2)
        times = self.rng.integers(1, 4, 150)
        repeated = self.tree(np.arange(150).repeat(times))
        oracles.assert_same_tree(self.tree(weight=times), repeated, n_rows=False)

    def test_a_zero_weight_is_a_dropped_row(self):
        kept = self.rng.random(150) < 0.8
        dropped = self.tree(kept, self.weight[kept])
        oracles.assert_same_tree(self.tree(weight=self.weight * kept), dropped)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_very_unequal_weights(criterion):
    y, weight = (1 + STEP).astype(int), np.where(STEP, 1e-12, 1)
    model = estimator(criterion).fit(INDEX, y, weight)
    assert model.tree_.threshold[0] == 19.5
    np.testing.assert_allclose(estimator(criterion).fit(INDEX, y, weight**20).predict(INDEX), y)


def test_cross_validation_ignores_the_scale_of_weights_and_rows_of_weight_zero():
    X, y = random_table(0, "gini", 200)
    weight = np.random.default_rng(0).integers(0, 4, 200)
    kept = weight > 0
    first = TreeClassifierCV().fit(X, y, weight)
    second = TreeClassifierCV().fit(X[kept], y[kept], weight[kept] / weight.sum())
    for name, column in first.cv_results_.items():
        np.testing.assert_allclose(column, second.cv_results_[name], atol=1e-12)


@pytest.mark.parametrize("n_classes", [2, 3, 12])
@pytest.mark.parametrize("share", [1e-5, 1e-8, 1e-11])
def test_light_rows_cost_a_split_no_more_than_the_stated_rounding(n_classes, share):
    """Gains in exact fractions, against the bound in docs/treelib.md."""

    def loss(rows):
        weights = [sum(map(Fraction, w[rows & (y == k)]), Fraction()) for k in range(n_classes)]
        return sum(weights) - sum(each * each for each in weights) / sum(weights)

    for seed in range(6):
        rng = np.random.default_rng(seed)
        X, y = rng.random((30, 2)), rng.permutation(30) % n_classes
        light = y > 0 if seed % 2 else rng.random(30) < 0.7
        w = rng.uniform(1, 2, 30) * np.where(light, share, 1)
        left = TreeClassifier(max_depth=1, ccp_alpha=None).fit(X, y, w).apply(X) == 1
        cuts = (x <= value for x in X.T for value in np.sort(x)[:-1])
        excess = loss(left) + loss(~left) - min(loss(cut) + loss(~cut) for cut in cuts)
        assert excess <= 1e-10 * loss(y >= 0) + 1e-15 * w.sum()
