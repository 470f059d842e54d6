"""What is printed about a tree is true: of new rows, under weights, and through a pipeline."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from tests.unit.reader import Reader, awkward_table
from treelib import (
    TreeClassifier,
    TreeRegressor,
    as_tree,
    datasets,
    explain,
    export_html,
    export_text,
    leaf_table,
    plot_tree,
    variants,
)
from treelib.export.geometry import leaves_in_order

# (76, 4) at x = 0, and (14, 6) at x = 1.
RARE = (
    np.repeat([[0], [0], [1], [1]], [76, 4, 14, 6], axis=0),
    np.repeat([0, 1, 0, 1], [76, 4, 14, 6]),
)


def leaves_by_rules(model, X, **options):
    numbers = [number for number, _ in Reader(X).apply(export_text(model, **options), X)]
    return leaves_in_order(as_tree(model))[numbers]


@pytest.mark.filterwarnings("ignore:.*new to the tree")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("gaps", "missing"), [(0, "learn"), (0.3, "learn"), (0.3, "surrogate")])
def test_any_new_row_meets_exactly_the_rule_of_its_leaf(seed, gaps, missing):
    X, y = awkward_table(seed, gaps)
    model = TreeClassifier(missing=missing).fit(X, y)
    rng = np.random.default_rng(seed)
    new = X.apply(lambda column: column.sample(frac=1, random_state=rng).set_axis(X.index))
    new.loc[::5, "if or"] = "never seen"
    for name in ("day", "seen", "wait"):  # between the training values
        new[name] += (X[name].max() - X[name].min()) * rng.random(len(X)) / 30
        new[name] = new[name].dt.floor("us") if name != "seen" else new[name].dt.as_unit("us")
    new = new.mask(rng.random(X.shape) < 0.1)
    for options in ({"flat": True}, {"gaps": True}):
        assert np.array_equal(leaves_by_rules(model, new, **options), model.apply(new))


def test_the_outline_places_a_level_that_its_node_never_saw():
    X = pd.DataFrame({"x": [0] * 5 + [1] * 5, "g": list("aaabbaabcc")})
    model = TreeRegressor().fit(X, [0, 0, 0, 1, 1, 9, 9, 9, 9, 9])
    new = pd.DataFrame({"x": [0], "g": ["c"]})
    assert "|   g != b -> 0 " in export_text(model)
    assert leaves_by_rules(model, new) == model.apply(new)


@pytest.mark.parametrize("kind", [TreeClassifier, DecisionTreeClassifier])
@pytest.mark.parametrize("typed", [True, False])
def test_rules_agree_with_predict_on_and_beside_each_threshold(kind, typed):
    rng = np.random.default_rng(0)
    x = rng.integers(-300, 300, 150) / 10 if typed else rng.normal(size=150)
    model = kind().fit(pd.DataFrame({"x": x}), rng.integers(0, 2, 150))
    tree = as_tree(model)
    cuts = tree.threshold[~tree.is_leaf]
    near = cuts.round(2) if typed else np.r_[cuts.round(4), cuts + 1e-6, cuts - 1e-6]
    if kind is TreeClassifier and not typed:
        near = np.r_[near, cuts, np.nextafter(cuts, 9)]
    new = pd.DataFrame({"x": near})
    assert np.array_equal(tree.prediction[leaves_by_rules(model, new)], model.predict(new))


def test_a_midpoint_that_floats_just_miss_is_printed_short_and_true():
    model = TreeClassifier().fit([[42.3], [42.4]], ["a", "b"])
    assert model.predict([[42.35]]) == "b"
    assert export_text(model).splitlines()[1] == "x1 >= 42.35 -> b (1 of 1 row)"
    assert explain(model, [42.35]).startswith("x1 = 42.35, so x1 >= 42.35\n")


def test_a_cut_between_two_days_is_at_noon():
    model = TreeClassifier().fit(
        pd.DataFrame({"x": pd.date_range("2024", periods=2)}), ["old", "new"]
    )
    assert export_text(model).splitlines()[1].startswith("x > 2024-01-01 12:00 -> new")


@pytest.mark.parametrize("kind", [TreeClassifier, DecisionTreeClassifier])
def test_counts_are_of_rows_whatever_the_class_weights(kind):
    model = kind(class_weight={0: 1, 1: 10}).fit(*RARE)
    said = "-> class 1 (30% class 1: 6 of 20 rows, weighted share 0.81)"
    assert export_text(model).endswith(said)
    assert explain(model, [1]).endswith(said)
    assert leaf_table(model)["count"].tolist() == [4, 6]


def test_counts_that_scikit_learn_did_not_keep_are_not_made_up():
    model = DecisionTreeClassifier().fit(*RARE, sample_weight=1 + RARE[1])
    assert "class 0 (20 rows, weighted share 0.46 class 1)\n" in export_text(model)
    model = DecisionTreeClassifier(class_weight="balanced").fit([[0]] * 10, [0] * 2 + [1] * 8)
    assert export_text(model) == "always class 0 (10 rows, weighted share 0.5)"


def test_a_leaf_under_costs_names_its_decision_and_not_its_majority():
    model = TreeClassifier(costs={(1, 0): 10}).fit(*RARE)
    assert export_text(model).endswith("-> class 1 (30% class 1: 6 of 20 rows)")
    assert export_text(model, event=0).endswith("-> class 1 (70% class 0: 14 of 20 rows)")
    with pytest.raises(ValueError, match="event must be one of the classes, 0, 1"):
        export_text(model, event="bad")


def test_shrunk_values_stand_beside_the_rows_own():
    model = TreeClassifier(shrinkage=100).fit(*RARE)
    assert "(30% class 1: 6 of 20 rows, shrunk share 0.2)\n" in export_text(model)
    model = TreeRegressor(shrinkage=4).fit([[0], [0], [1], [1]], [0, 2, 8, 10])
    assert export_text(model).endswith("-> 7 (2 rows, sd 1, shrunk from mean 9)")


@pytest.mark.parametrize(
    ("options", "weight", "said"),
    [
        ({}, None, "2 (3 rows, sd 2.2)"),
        ({}, [1, 1, 2], "2.75 (weighted mean of 3 rows, sd 2.3)"),
        ({"criterion": "absolute_error"}, None, "1 (median of 3 rows, sd 2.2)"),
        ({"criterion": "quantile", "quantile": 0.9}, None, "5 (0.9 quantile of 3 rows, sd 2.2)"),
        ({"criterion": "poisson"}, None, "2 (6 events in 3 rows)"),
        ({"criterion": "poisson"}, [1, 1, 2], "2.75 (11 events in exposure 4, 3 rows)"),
    ],
)
def test_each_kind_of_amount_says_what_it_is(options, weight, said):
    model = TreeRegressor(**options).fit([[0]] * 3, [0, 1, 5], sample_weight=weight)
    assert export_text(model) == f"always {said}"


def test_the_models_own_names_in_another_order_are_matched():
    X, y = pd.DataFrame({"a": [0, 0, 1, 1], "b": 0}), pd.Series(["well", "well", "ill", "ill"])
    model = TreeClassifier().fit(X, y)
    assert export_text(model, class_names=y.unique(), feature_names=["b", "a"]) == export_text(
        model
    )
    assert export_text(model, class_names=["Well", "Ill"]).startswith("a <= 0.5 -> Well")
    assert export_text(TreeClassifier().fit(X, [1, 1, 0, 0]), class_names=[1, 0]).startswith(
        "a <= 0.5 -> 1 "
    )
    with pytest.raises(ValueError, match="would call the class 'ill' 'well'"):
        export_text(model, class_names=["well", "sick"])


@pytest.mark.parametrize("kind", [TreeClassifier, DecisionTreeClassifier])
def test_a_pipeline_is_explained_after_its_steps(kind):
    X, y = pd.DataFrame({"age": [20, 30, 50, 60]}), ["no", "no", "yes", "yes"]
    model = make_pipeline(StandardScaler(), "passthrough", kind()).fit(X, y)
    for row in ({"age": 30}, [30], X.iloc[1], X.iloc[[1]]):
        note, step, outcome = explain(model, row).splitlines()
        assert note == "Values are as the tree sees them, after StandardScaler."
        assert step.startswith("age = -0.63246, so age <= ")
        assert outcome == "-> no (2 of 2 rows)"
    assert export_text(model).endswith(note)
    assert note in export_html(model)
    assert note in leaf_table(model)["rule"][0]
    with pytest.raises(TypeError, match="take the pipeline itself"):
        as_tree(model)
    with pytest.raises(ValueError, match="row lacks 'age'"):
        explain(model, {"years": 30})


def test_a_pipeline_that_encodes_and_imputes_agrees_with_its_predictions():
    X = pd.read_csv(datasets.penguins_path())
    y = X.pop("species")
    encode = make_column_transformer(
        (OneHotEncoder(), ["island", "sex"]), remainder=SimpleImputer(), sparse_threshold=1
    )
    model = make_pipeline(encode, DecisionTreeClassifier(max_depth=3)).fit(X, y)
    for k in (3, 8, 200, 300):
        said = explain(model, X.iloc[k].to_dict()).splitlines()
        assert said[1].startswith("remainder__")
        assert said[-1].startswith(f"-> {model.predict(X.iloc[[k]])[0]} ")
    assert np.array_equal(leaf_table(model, X, y)["count"], leaf_table(model)["count"])


def test_a_tree_is_exported_without_scikit_learn_or_matplotlib():
    check = """
import sys, treelib
from treelib.engine.grow import grow
from treelib.engine.limits import Settings
from treelib.engine.fitting import read_sample
tree = grow(read_sample([[0], [1]], [0, 1], "squared_error"), Settings("squared_error"))
treelib.export_text(tree), treelib.export_html(tree), treelib.explain(tree, [0])
treelib.leaf_table(tree, [[0], [0]], [1, 2])
sys.exit(sorted({"sklearn", "scipy", "matplotlib", "pandas"} & set(sys.modules)) or 0)
"""
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("name", [name for name in variants.__all__ if name[0].isupper()])
def test_each_variant_refuses_another_versions_pickle(name, monkeypatch):
    saved = pickle.dumps(getattr(variants, name)())
    assert type(pickle.loads(saved)).__name__ == name
    monkeypatch.setattr("treelib.estimators.mixins.__version__", "99")
    with pytest.raises(ValueError, match="pickled by treelib"):
        pickle.loads(saved)


def drawn(model):
    return [text.get_text() for text in plot_tree(model).texts]


def test_a_tree_whose_leaves_all_decide_alike_says_so():
    X, y = [[0]] * 20 + [[1]] * 20, ["good"] * 33 + ["bad"] * 7
    note = "Every leaf predicts good. The splits change only its probability."
    model = TreeClassifier().fit(X, y)
    assert export_text(model).endswith(note)
    assert note in export_html(model)
    assert note in " ".join(drawn(model))
    assert "Every" not in export_text(TreeClassifier(costs={("bad", "good"): 5}).fit(X, y))


def test_one_columns_gaps_are_not_put_down_to_another():
    X = [[0, 0]] * 9 + [[1, 0]] * 3 + [[1, 1]] * 4 + [[1, np.nan]]
    model = DecisionTreeClassifier().fit(X, [0] * 9 + [1] * 3 + [2] * 4 + [1])
    lines = export_text(model).splitlines()
    assert [line.split()[1] for line in lines if "missing" in line] == ["x2"]


def test_a_level_that_was_seen_once_is_called_neither_missing_nor_unseen():
    towns = [f"town {letter}" for letter in "abcdefghijklmn"]
    X = pd.DataFrame({"town": towns * 10 + ["Lone Pine"]})
    model = TreeRegressor(max_depth=1).fit(X, [0, 1] * 70 + [0])
    assert "= Lone Pine was seen too seldom here in training" in explain(model, X.iloc[[-1]])
    labels = [text for text in drawn(model) if text.startswith(("yes", "no"))]
    assert sorted(labels) == ["no", "yes or other"]
    assert "“Other” is a rare or new level" in " ".join(drawn(model))


@pytest.mark.parametrize("kind", [TreeClassifier, DecisionTreeClassifier])
@pytest.mark.parametrize("nested", [False, True])
def test_a_pipeline_whose_step_cannot_name_its_columns_has_rules(kind, nested):
    step = FunctionTransformer(np.log)
    step = make_column_transformer((step, [0])) if nested else step
    model = make_pipeline(step, kind()).fit(np.array([[1.0], [100.0]]), ["low", "top"])
    assert export_text(model, decimals=1).startswith("x1 <= 2.3 -> low")
    assert "log size = 0, so" in explain(model, [1.0], feature_names=["log size"])


def test_the_advice_for_a_forest_keeps_its_labels_and_its_names():
    X, y = pd.DataFrame({"size": np.arange(40)}), [1] * 20 + [2] * 20
    model = RandomForestClassifier(3, random_state=0).fit(X, y)
    with pytest.raises(TypeError, match="No single tree explains a forest") as refusal:
        explain(model, X[-1:])
    arguments = str(refusal.value).partition("anyway, pass ")[2].removesuffix(".")
    said = eval(f"explain({arguments}, row=X[-1:])")
    assert said.startswith("size = 39")
    assert "-> 2 (" in said


@pytest.mark.parametrize("kind", [GradientBoostingClassifier, HistGradientBoostingClassifier])
def test_the_advice_for_a_booster_names_none_of_its_trees(kind):
    with pytest.raises(TypeError, match="boosted model.*SHAP") as refusal:
        export_text(kind().fit([[0], [1]], [0, 1]))
    assert "estimators_" not in str(refusal.value)
