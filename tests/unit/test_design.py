"""Promises of the library's design: many trees at once, complete criteria, and checks that bite."""

import dataclasses
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from tests.unit import oracles
from tests.unit.oracles import CRITERIA, estimator, random_table
from treelib import (
    TreeClassifier,
    TreeClassifierCV,
    TreeRegressor,
    export_text,
    plot_pruning,
    plot_tree,
)
from treelib.engine.criteria.classes import ClassCriterion
from treelib.engine.criteria.rank_bound import GainBound
from treelib.engine.fitting import read_sample
from treelib.engine.grow import Grower, grow
from treelib.engine.limits import Settings
from treelib.engine.prepare import Prepared
from treelib.engine.searches import plan
from treelib.routing import find_leaves, walk


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("missing", ["learn", "surrogate"])
@pytest.mark.parametrize("weighted", [False, True])
def test_trees_grown_together_are_those_grown_alone(criterion, missing, weighted):
    rng = np.random.default_rng(0)
    X, y = random_table(3, criterion, 200, gaps=True, categories=True)
    w = rng.uniform(0.2, 2, 200) if weighted else None
    sample = read_sample(X, y, criterion, w, categorical_features=[4, 5])
    options = {"quantile": 0.3} if criterion == "quantile" else {}
    settings = Settings(criterion, max_depth=5, missing=missing, options=options)
    pure = np.flatnonzero(y == y.max())
    subsets = [np.arange(150), pure, rng.integers(0, 200, 200), np.arange(50, 200)]
    for first in range(len(subsets)):
        rows, *_ = turned = subsets[first:] + subsets[:first]
        forest = Grower(Prepared(sample, settings), turned).grow()
        own = dataclasses.replace(
            sample, X=sample.X[rows], y=sample.y[rows], weight=w[rows] if weighted else None
        )
        oracles.assert_same_tree(forest.collapse(forest.is_leaf), grow(own, settings))


def test_each_row_walks_down_its_own_tree():
    sample, settings = read_sample(*random_table(0, "gini", gaps=True), "gini"), Settings("gini")
    table, subsets = Prepared(sample, settings), [np.arange(30), np.arange(30, 60)]
    forest = Grower(table, subsets).grow()
    reached = np.empty(60, dtype=int)
    for places, nodes in walk(forest, sample.X, np.arange(60), np.ones(60, dtype=int)):
        reached[places] = nodes
    alone = Grower(table, subsets[1:]).grow()
    np.testing.assert_array_equal(forest.value[reached], alone.value[find_leaves(alone, sample.X)])


@pytest.mark.parametrize("criterion", ["gini", "squared_error", "quantile"])
@pytest.mark.parametrize("max_features", [1, 3])
def test_scoring_only_the_drawn_columns_changes_nothing(criterion, max_features, monkeypatch):
    tables = [random_table(seed, criterion, 300, gaps=True, categories=True) for seed in range(3)]
    X = np.column_stack([*(X for X, _ in tables), np.zeros((300, 5)), np.eye(300)[:, :9]])
    model = estimator(
        criterion, max_features=max_features, random_state=0, categorical_features=[5]
    )
    lazy = model.fit(X, tables[0][1]).tree_
    monkeypatch.setattr(plan, "_LAZY_SHARE", 0)
    oracles.assert_same_tree(lazy, model.fit(X, tables[0][1]).tree_)


@pytest.mark.parametrize("criterion", ["absolute_error", "quantile"])
@pytest.mark.parametrize("seed", range(3))
def test_the_bound_that_skips_cuts_is_never_below_a_cuts_gain(criterion, seed):
    rng = np.random.default_rng(seed)
    X, y = random_table(seed, criterion, 80)
    y, w = y + (seed == 2) * rng.standard_cauchy(80), rng.uniform(0.1, 3, 80)
    options = {"quantile": oracles.QUANTILE} if criterion == "quantile" else {}
    table = Prepared(read_sample(X, y, criterion, w), Settings(criterion, options=options))
    order = X[table.whole.rows].T.argsort(axis=1)
    bounds = table.criterion(table.whole, table.settings).bound.of(order)
    for positions, bound in zip(order, bounds, strict=True):
        rows = table.whole.rows[positions]
        left = (np.arange(80) <= cut for cut in range(79))
        losses = np.array([oracles.split_loss(criterion, y[rows], w[rows], each) for each in left])
        assert (bound[:-1] >= 1 - losses / oracles.total_loss(criterion, y, w) - 1e-12).all()


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_large_table_gets_the_tree_that_the_searches_for_small_ones_give(criterion, monkeypatch):
    X, y = random_table(2, criterion, 12_000, gaps=True, categories=True)
    X = np.column_stack([X, X[:, 0] > 1.5, X[:, 2] > 0])
    model = estimator(criterion, max_depth=5, categorical_features=[5])
    weight = 1 + np.arange(12_000) % 3 if criterion == "absolute_error" else None
    usual = model.fit(X, y, weight).tree_
    monkeypatch.setattr(plan, "histogram_pays", lambda *_: False)
    monkeypatch.setattr("treelib.engine.tracks._FEW_VALUES", 0)
    monkeypatch.setattr("treelib.engine.criteria.base.Criterion.raise_bar", lambda *_: None)
    monkeypatch.setattr(GainBound, "of", lambda _, order: np.ones(order.shape))
    oracles.assert_same_tree(usual, model.fit(X, y, weight).tree_)


@pytest.mark.parametrize("criterion", oracles.FOR_CLASSES)
@pytest.mark.parametrize("n_classes", [5, 8, 30])
@pytest.mark.parametrize("weighted", [False, True])
def test_many_classes_get_the_best_cut(criterion, n_classes, weighted):
    rng = np.random.default_rng(n_classes)
    X = rng.normal(size=(150, 3)).round(1)
    y = (X[:, 1] * n_classes / 4 + rng.normal(size=150)).astype(int) % n_classes
    w = rng.uniform(0.1, 3, 150) if weighted else np.ones(150)
    model = estimator(criterion, max_depth=2).fit(X, y, w if weighted else None)
    oracles.assert_best_cuts(model, X, y, w)


def peak(model, X, y):
    tracemalloc.start()
    model.fit(X, y)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def test_many_classes_cost_no_more_memory_than_the_tree_needs(monkeypatch):
    monkeypatch.setattr("treelib.engine.prepare.keep_freed_memory", lambda: None)
    X = np.random.default_rng(0).random((10_000, 3))
    y = np.array([f"k{k}" for k in range(500)])[(X[:, 0] * 500).astype(int)]
    rows_by_classes = 10_000 * 500 * 8
    stump = TreeClassifier(criterion="misclassification", max_depth=1)
    assert peak(stump, X, y) < rows_by_classes / 4
    one_fit = peak(TreeClassifier(criterion="entropy"), X, y)
    assert peak(TreeClassifierCV(criterion="entropy", cv=3), X, y) < 2 * one_fit


@pytest.mark.filterwarnings("ignore")
def test_many_levels_with_as_many_classes_need_no_table_of_both(monkeypatch):
    level = np.arange(3000) % 300
    widths = []
    add_up = ClassCriterion.sums_by_key

    def watched(self, key, n_keys, *rest):
        widths.append(n_keys)
        return add_up(self, key, n_keys, *rest)

    monkeypatch.setattr(ClassCriterion, "sums_by_key", watched)
    model = TreeClassifier(max_depth=3, categorical_features=[0]).fit(level[:, None], level)
    assert model.get_depth() == 3
    assert max(widths) < 10


@pytest.mark.parametrize("criterion", oracles.FOR_CLASSES)
def test_levels_scored_from_their_rows_get_the_gains_that_their_sums_give(criterion):
    rng = np.random.default_rng(0)
    level, y, w = np.arange(200) % 50, rng.integers(0, 40, 200), rng.uniform(0.1, 3, 200)
    sample = read_sample(level[:, None], y.astype(str) + "!", criterion, w)
    table = Prepared(sample, Settings(criterion))
    slots = level[table.whole.rows][None]
    order = rng.permutation(50)
    levels = table.criterion(table.whole, table.settings).levels(slots, np.array([0, 50]))
    gain, legal = levels.along(order)
    losses = [oracles.split_loss(criterion, y, w, np.isin(level, order[:k])) for k in range(1, 50)]
    expected = 1 - losses / oracles.total_loss(criterion, y, w)
    np.testing.assert_allclose(gain[:-1], expected, atol=1e-10)
    assert legal.tolist() == [True] * 49 + [False]


def test_a_quantile_tree_works_from_growth_to_drawing():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.random(3000), rng.integers(0, 4, 3000)])
    y = rng.normal(size=3000) * np.where(X[:, 1] % 2, 5, 1)  # only the spread differs
    model = estimator("quantile", cv=5, quantile=0.9, categorical_features=[1], max_depth=3)
    model.fit(X, y)
    assert (model.get_n_leaves(), model.tree_.feature[0]) == (2, 1)
    for odd in (0, 1):
        rows = X[:, 1] % 2 == odd
        assert model.predict(X[rows])[0] == pytest.approx(np.quantile(y[rows], 0.9), rel=0.01)
    assert "x2 in {1, 3}" in export_text(model)
    assert plot_tree(model).texts
    assert plot_pruning(model).get_ylabel() == "mean quantile loss"


def test_the_median_is_the_quantile_of_one_half():
    X, y = random_table(0, "absolute_error", 200, gaps=True)
    halves = TreeRegressor(criterion="quantile").fit(X, y).tree_
    medians = TreeRegressor(criterion="absolute_error").fit(X, y).tree_
    np.testing.assert_array_equal(halves.threshold, medians.threshold)
    np.testing.assert_allclose(2 * halves.impurity, medians.impurity)


def test_no_array_of_a_fitted_tree_can_be_written_to():
    model = TreeClassifier(missing="surrogate", categorical_features=[5])
    data = random_table(0, "gini", gaps=True, categories=True)
    tree = model.fit(*data).tree_
    for record in (tree, tree.leaves, tree.splits, *tree.surrogates):
        found = {name: getattr(record, name, None) for name in dir(record) if name[0] != "_"}
        arrays = {name: each for name, each in found.items() if isinstance(each, np.ndarray)}
        shared = [name for name, each in arrays.items() if each is getattr(record, name)]
        assert len(shared) > 4
        assert [name for name in shared if arrays[name].flags.writeable] == []


@pytest.mark.parametrize(
    "field", ["surrogates", "scaled_impurity", "n_rows", "weight", "gap_learnt"]
)
def test_the_comparison_of_trees_sees_every_part(field):
    tree = TreeClassifier(missing="surrogate").fit(*random_table(0, "gini", gaps=True)).tree_
    if field == "surrogates":
        other = dataclasses.replace(tree, surrogates=())
    elif field == "gap_learnt":
        other = dataclasses.replace(tree, gap_learnt=~tree.gap_learnt)
    else:
        leaves = dataclasses.replace(tree.leaves, **{field: 0 * getattr(tree, field)})
        other = dataclasses.replace(tree, leaves=leaves)
    with pytest.raises(AssertionError):
        oracles.assert_same_tree(tree, other)


def test_mypy_sees_a_misspelt_parameter(tmp_path):
    source, model = tmp_path / "slip.py", "treelib.TreeRegressorCV()"
    source.write_text(f"import treelib\n{model}.max_depth\n{model}.max_dpeth")
    report = subprocess.run([sys.executable, "-m", "mypy", source], capture_output=True, text=True)
    (complaint,) = (line for line in report.stdout.splitlines() if ": error:" in line)
    assert 'has no attribute "max_dpeth"' in complaint
