from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.unit.oracles import best_cut, random_table, split_loss, splits_made
from treelib.variants.significance import SignificanceTreeClassifier, association


@pytest.mark.parametrize("seed", range(10))
def test_the_statistics_are_pearsons_and_kruskal_and_wallis(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 5, 50).astype(float), rng.integers(0, 3, 50)
    pearson = stats.chi2_contingency(stats.contingency.crosstab(x, y).count)
    assert association(x, y, True) == pytest.approx((pearson.statistic * 49 / 50, pearson.dof))
    ranked = association(x, y, False)
    kruskal = stats.kruskal(*(x[y == k] for k in range(3)))
    assert (ranked.statistic, ranked.p_value) == pytest.approx(tuple(kruskal))


@pytest.mark.parametrize("categorical", [True, False])
def test_the_mean_over_all_shuffles_is_the_degrees_of_freedom(categorical):
    x = np.array([0.0, 0, 1, 2, 2, 3])
    shuffles = set(permutations([0, 0, 0, 1, 1, 2]))
    tests = [association(x, np.array(y), categorical) for y in shuffles]
    assert np.mean([test.statistic for test in tests]) == pytest.approx(tests[0].degrees)


def test_gaps_are_left_out_and_a_constant_cannot_be_tested():
    x, y = np.array([1, 2, np.nan, 4, 3]), np.array([0, 0, 2, 1, 1])
    assert association(x, y, False) == association(np.delete(x, 2), np.delete(y, 2), False)
    assert association(np.array([1, 1, np.nan, 1, 1]), y, False) is None
    assert association(np.full(5, np.nan), y, True) is None


@pytest.mark.parametrize("seed", range(8))
def test_each_node_makes_the_best_split_of_the_column_with_the_least_p_value(seed):
    X, y = random_table(seed, "gini", gaps=seed % 2, categories=True)
    model = SignificanceTreeClassifier(significance=None, max_depth=3, categorical_features=[4, 5])
    assert model.fit(X, y).get_n_leaves() > 1
    for feature, rows, left in splits_made(model, X):
        tests = [association(x[rows], y[rows], j > 3) for j, x in enumerate(X.T)]
        assert tests[feature].p_value == pytest.approx(min(t.p_value for t in tests if t))
        ones = np.ones(rows.sum())
        least = best_cut("gini", X[rows][:, [feature]], y[rows], ones, [0] * int(feature > 3))[0]
        assert split_loss("gini", y[rows], ones, left) == pytest.approx(least)


def test_p_values_that_underflow_are_still_told_apart():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 5000)
    X = np.column_stack([y ^ (rng.random(5000) < flips) for flips in (0.1, 0.02)]).astype(float)
    assert [association(x, y, False).p_value for x in X.T] == [0, 0]
    assert SignificanceTreeClassifier(max_depth=1).fit(X, y).tree_.feature[0] == 1


def test_noise_is_split_about_as_often_as_the_significance_says():
    rng = np.random.default_rng(0)
    model = SignificanceTreeClassifier(significance=0.1, max_depth=1)
    fits = (model.fit(rng.random((60, 5)), rng.integers(0, 2, 60)) for _ in range(300))
    assert 15 <= sum(fit.get_depth() for fit in fits) <= 45


def test_a_column_with_no_legal_cut_gives_way_to_the_next():
    y = np.arange(20) < 3
    X = np.column_stack([y, np.arange(20)])
    model = SignificanceTreeClassifier(max_depth=1)
    assert model.fit(X, y).tree_.feature[0] == 0
    assert model.set_params(min_samples_leaf=5).fit(X, y).tree_.feature[0] == 1


def test_the_pruning_path_starts_from_its_own_tree():
    X, y = [[f"person {i}", "ab"[i % 2]] for i in range(20)], [0, 1] * 10
    assert SignificanceTreeClassifier().cost_complexity_pruning_path(X, y).tree.feature[0] == 1


def test_a_significance_of_five_is_refused():
    with pytest.raises(ValueError, match="significance"):
        SignificanceTreeClassifier(significance=5).fit([[0], [1]], [0, 1])


@parametrize_with_checks([SignificanceTreeClassifier(significance=None, max_depth=3)])
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)
