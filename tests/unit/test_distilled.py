"""Distilled trees: what their leaves count, what they predict, and what they can read."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone

from tests.unit.oracles import reloaded
from treelib import TreeRegressor, datasets, export_sql, export_text, leaf_table, plot_tree
from treelib.variants import DistilledTreeClassifier, DistilledTreeRegressor

QUICK = {"n_synthetic": 1000}


def penguins(target):
    table = pd.read_csv(datasets.penguins_path()).dropna(subset=target)
    return table.drop(columns=target), table[target]


@pytest.mark.parametrize(
    ("kind", "target"),
    [(DistilledTreeClassifier, "species"), (DistilledTreeRegressor, "body_mass_g")],
)
def test_leaves_count_real_rows_and_the_model_is_an_ordinary_tree(kind, target, tmp_path):
    X, y = penguins(target)
    model = kind(**QUICK).fit(X, y)
    tree, leaf_of = model.tree_, model.apply(X)
    assert tree.n_leaves <= 8
    assert model.score(X, y) > 0.8
    for leaf in np.flatnonzero(tree.is_leaf):
        own = y[leaf_of == leaf]
        assert tree.n_rows[leaf] == tree.weight[leaf] == len(own) > 0
        if tree.classes is None:
            assert tree.leaves.own_value[leaf] == pytest.approx(own.mean())
        else:
            assert tree.leaves.counts[leaf].tolist() == [sum(own == name) for name in tree.classes]
    assert sum(leaf_table(model)["rows"]) == len(X)

    loaded = reloaded(model, tmp_path)
    assert (loaded.predict(X) == model.predict(X)).all()
    assert export_text(loaded) == export_text(model) == export_text(clone(model).fit(X, y))
    assert export_sql(loaded) == export_sql(model)
    axes = Figure().subplots()
    plot_tree(model, ax=axes)
    assert axes.texts


def test_it_is_nearer_a_smooth_truth_than_a_greedy_tree_is():
    random = np.random.default_rng(0)
    new = random.random((2000, 5))
    errors = []
    for _ in range(4):
        X = random.random((200, 5))
        y = X[:, 0] + X[:, 1] + random.normal(0, 0.5, len(X))
        models = (
            DistilledTreeRegressor(**QUICK),
            TreeRegressor(max_leaf_nodes=8, min_samples_leaf=5),
        )
        predicted = np.array([model.fit(X, y).predict(new) for model in models])
        errors.append(np.square(predicted - new[:, 0] - new[:, 1]).mean(axis=1))
    distilled, greedy = np.mean(errors, axis=0)
    assert distilled < 0.8 * greedy


def test_synthetic_rows_do_not_make_a_column_of_many_levels_credible():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"town": [f"t{row % 100}" for row in range(300)], "x": random.random(300)})
    y = X.x + random.normal(0, 0.3, len(X))
    assert DistilledTreeRegressor(max_leaf_nodes=4).fit(X, y).feature_importances_[0] < 0.05


def test_weights_count_and_rows_of_no_weight_do_not():
    X = np.repeat([0.0, 1.0], 60)[:, None]
    y = np.tile([0.0, 10.0, 1000.0], 40) + 100 * X[:, 0]
    model = DistilledTreeRegressor(**QUICK).fit(X, y, np.tile([0.9, 0.1, 0], 40))
    assert model.tree_.n_rows.tolist() == [80, 40, 40]
    np.testing.assert_allclose(model.predict([[0], [1]]), [1, 101], atol=0.5)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_dates_empty_columns_and_extreme_targets(scale):
    X = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=60), "blank": np.nan})
    y = scale * (np.arange(60) >= 30)
    model = DistilledTreeRegressor(max_leaf_nodes=2, **QUICK).fit(X, y)
    np.testing.assert_allclose(model.predict(X) / scale, y / scale, atol=0.1)


@pytest.mark.parametrize("kind", [DistilledTreeClassifier, DistilledTreeRegressor])
def test_tiny_tables_and_bad_parameters(kind):
    assert kind().fit([[1], [2]], [7, 7]).predict([[3]]).tolist() == [7]
    assert kind(n_synthetic=0).fit([[1], [2]], [0, 1]).tree_.n_rows[0] == 2
    assert kind(**QUICK).fit([[1], [1], [1]], [0, 1, 1]).get_n_leaves() == 1
    with pytest.raises(ValueError, match="max_leaf_nodes"):
        kind(max_leaf_nodes=0).fit([[1], [2]], [0, 1])
