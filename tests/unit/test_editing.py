"""Editing by hand, against brute force and against refitting."""

import datetime
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeRegressor

from tests.unit.oracles import assert_same_tree, reloaded, split_loss
from treelib import (
    SurvivalTree,
    SurvivalTreeCV,
    TreeClassifier,
    TreeClassifierCV,
    TreeRegressor,
    TreeRegressorCV,
    edit,
    explain,
    export_html,
    export_sql,
    export_text,
)
from treelib.export.json_writer import to_json

RISING = {"income": 1, "owner": 1}
GRADES = ["low", "mid", "high", "top"]


def table(seed=0, n=240):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "income": random.normal(100, 20, n).round(1),
            "debt": np.where(random.random(n) < 0.2, np.nan, random.random(n)),
            "job": random.choice(list("abcde"), n),
            "owner": random.random(n) < 0.5,
            "grade": pd.Categorical(random.choice(GRADES, n), GRADES, ordered=True),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 99, n), "D"),
        }
    )
    signal = X.income / 20 - 2 * X.debt.fillna(1) + X.job.isin(["a", "d"]) + X.owner
    return X, (signal + random.normal(0, 1, n)).to_numpy()


def target(model, amount):
    if isinstance(model, SurvivalTree | SurvivalTreeCV):
        return np.column_stack([np.exp(-amount / 2), np.arange(len(amount)) % 4 > 0])
    if isinstance(model, TreeClassifier | TreeClassifierCV):
        return np.where(amount > 5, "yes", "no")
    return np.floor(amount - 4).clip(0) if model.criterion == "poisson" else amount


MODELS = [
    TreeRegressor(ccp_alpha=0.03, min_samples_leaf=4),
    TreeRegressor(max_depth=3, criterion="absolute_error"),
    TreeRegressor(max_depth=3, criterion="poisson"),
    TreeRegressor(max_leaf_nodes=7, shrinkage=20.0),
    TreeRegressor(max_depth=4, monotonic_cst=RISING),
    TreeRegressor(max_depth=3, monotonic_cst=RISING, missing="surrogate", shrinkage=5.0),
    TreeClassifier(max_depth=4, monotonic_cst=RISING, costs={("yes", "no"): 3}),
    TreeClassifier(min_impurity_decrease=0.01, class_weight="balanced", missing="surrogate"),
    TreeClassifierCV(cv=3, costs={("yes", "no"): 2}),
    TreeRegressorCV(cv=3, shrinkage="cv", max_depth=4),
    SurvivalTree(max_depth=3),
    SurvivalTreeCV(cv=3),
]


def fitted(model, weighted=False):
    X, amount = table()
    y = target(model, amount)
    weight = np.random.default_rng(1).choice([0, 0.5, 1.3, 2], len(X)) if weighted else None
    return clone(model).fit(X, y, weight), X, y, weight


def random_move(editor, X, random):
    node = int(random.integers(editor.tree.n_nodes))
    column = str(random.choice(X.columns))
    if not editor.tree.is_leaf[node] and random.random() < 0.5:
        column = X.columns[editor.tree.feature[node]]
    at = X[column].iloc[random.choice(editor.rows(node))]
    moves = [
        lambda: editor.split(node, column),
        lambda: editor.split(node, column, at=at),
        lambda: editor.prune(node),
        lambda: editor.finish(node),
        editor.undo,
    ]
    before = editor.moves, to_json(editor.tree)
    try:
        moves[random.choice(5, p=[0.2, 0.5, 0.1, 0.1, 0.1])]()
    except ValueError as error:
        message = str(error)
    else:
        return
    assert f"ode {node}" in message or repr(column) in message or "undo" in message
    assert (editor.moves, to_json(editor.tree)) == before


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_finishing_from_the_root_or_from_the_best_split_gives_the_fitted_tree(model, weighted):
    model, X, y, weight = fitted(model, weighted)
    editor = edit(model, X, y, weight)
    assert_same_tree(editor.prune(0).finish().tree, model.tree_)
    best = editor.candidates(0)["column"][0]
    assert_same_tree(editor.prune(0).split(0, best).finish().tree, model.tree_)
    assert editor.tree.by_hand.nonzero()[0].tolist() == [0]


@pytest.mark.parametrize("seed", range(len(MODELS)))
def test_random_moves_leave_a_true_model_that_its_code_repeats(seed, tmp_path):
    model, X, y, weight = fitted(MODELS[seed], weighted=seed % 2)
    before = to_json(model)
    editor, random = edit(model, X, y, weight), np.random.default_rng(seed)
    for _ in range(16):
        random_move(editor, X, random)
    edited = editor.model
    tree = edited.tree_
    assert editor.moves
    assert to_json(model) == before

    weights = np.ones(len(X)) if weight is None else weight
    leaf_of = edited.apply(X)
    for leaf in np.flatnonzero(tree.is_leaf):
        rows = np.flatnonzero((leaf_of == leaf) & (weights > 0))
        assert editor.rows(leaf).tolist() == rows.tolist()
        assert tree.n_rows[leaf] == len(rows)
        own = tree.leaves.own_value[leaf]
        if tree.criterion in ("squared_error", "poisson"):
            assert own == pytest.approx(np.average(y[rows], weights=weights[rows]))
        elif tree.criterion == "survival":
            assert tree.leaves.events[leaf] == pytest.approx(y[rows, 1] @ weights[rows])
        elif tree.classes is not None and not model.class_weight:
            assert own[1] == pytest.approx(np.average(y[rows] == "yes", weights=weights[rows]))

    if getattr(model, "monotonic_cst", None):
        predict = getattr(edited, "predict_proba", edited.predict)
        for column, values in ("income", np.arange(40.0, 160, 5)), ("owner", [False, True]):
            swept = predict(pd.concat([X.assign(**{column: value}) for value in values]))
            swept = swept.reshape(len(values), len(X), -1)[..., -1]
            assert np.diff(swept, axis=0).min() >= -1e-12

    loaded = reloaded(edited, tmp_path)
    assert export_text(loaded) == export_text(edited)
    assert (loaded.predict(X) == edited.predict(X)).all()
    assert edit(loaded, X, y, weight).tree.by_hand.tolist() == tree.by_hand.tolist()
    again = edit(model, X, y, weight)
    exec(editor.code("again"), {"again": again})
    assert to_json(again.model) == to_json(edited)
    while editor.moves:
        editor.undo()
    assert to_json(editor.model) == before


def test_candidates_are_the_best_of_all_cuts_and_subsets():
    model, X, y, _ = fitted(TreeRegressor(max_depth=1))
    editor = edit(model, X, y)
    X, y = X.iloc[editor.rows(2)], y[editor.rows(2)]
    ways = {
        "job": [X.job.isin([c for i, c in enumerate("abcde") if k >> i & 1]) for k in range(32)]
    }
    for name in X.columns.drop("job"):
        cuts = [X[name] <= value for value in X[name].dropna().unique()]
        ways[name] = cuts + [cut | X[name].isna() for cut in cuts]
    found = editor.candidates(2)
    assert sorted(found["column"]) == sorted(X.columns)
    assert (np.diff(found["gain"]) <= 0).all()
    for name, at, gain, n_left in zip(
        *(found[key] for key in ("column", "at", "gain", "left_rows")), strict=True
    ):
        lefts = [way.to_numpy() for way in ways[name] if 0 < way.sum() < len(y)]
        least = min(split_loss("squared_error", y, np.ones(len(y)), left) for left in lefts)
        assert gain == pytest.approx(1 - least / (len(y) * y.var()))
        tree = editor.split(2, name, at=at).tree
        assert tree.n_rows[3] == n_left
        assert tree.impurity[3:] @ tree.n_rows[3:] == pytest.approx(least)
        editor.undo()


def test_finishing_below_a_forced_cut_is_fitting_each_side():
    model, X, y, _ = fitted(TreeRegressor(ccp_alpha=0.04, max_depth=4))
    predicted = edit(model, X, y).split(0, "day", at="2020-02-01").finish().model.predict(X)
    for side in X.day <= "2020-02-01", X.day > "2020-02-01":
        alone = TreeRegressor(ccp_alpha=0.04 / side.mean(), max_depth=3).fit(X[side], y[side])
        np.testing.assert_allclose(predicted[side], alone.predict(X[side]))


def test_a_moved_cut_keeps_the_questions_below_that_still_divide_rows():
    X, y = np.arange(8.0)[:, None], [0, 0, 1, 1, 10, 10, 12, 12]
    editor = edit(TreeRegressor().fit(X, y), X, y)
    assert editor.split(0, 0, at=4).tree.threshold[:3].tolist() == [4, 1.5, 5.5]
    assert editor.tree.value[3:].tolist() == [0, 4, 10, 12]
    assert editor.split(0, 0, at=1).tree.n_rows.tolist() == [8, 2, 6, 4, 2]


@pytest.mark.parametrize(
    ("column", "at", "rule"),
    [
        ("income", 98.7654, "income <= 98.7654"),
        ("day", datetime.date(2020, 2, 1), "day <= 2020-02-01"),
        ("day", np.datetime64("2020-02-01"), "day <= 2020-02-01"),
        ("grade", "mid", "grade <= mid"),
        ("grade", {"low", "mid"}, "grade <= mid"),
        ("job", {"e", "b"}, "job in {b, e}"),
        ("owner", True, "owner is True"),
        ("wait", datetime.timedelta(days=30), "wait <= 30 days"),
        ("zoned", "2020-02-01T01:00+01:00", "zoned <= 2020-02-01 00:00 UTC"),
    ],
)
def test_a_question_is_asked_and_marked_in_the_columns_own_terms(column, at, rule):
    X, y = table()
    X = X.assign(wait=X.day - X.day.min(), zoned=X.day.dt.tz_localize("UTC"))
    model = TreeRegressor(max_depth=0).fit(X, y)
    editor = edit(model, X, y).split(0, column, at=at)
    edited = editor.model
    assert export_text(edited).startswith(f"{rule} [by hand] -> ")
    assert f"Chosen by hand: {rule}" in export_text(edited, flat=True)
    assert export_html(edited).count("[by hand]") == 2
    assert f"{rule} [by hand]" in explain(edited, X.iloc[editor.rows(1)[:1]])
    assert f"[1] {rule} [by hand]" in repr(editor)
    assert column in export_sql(edited, dialect="duckdb")
    again = edit(model, X, y)
    exec(editor.code(), {"editor": again})
    assert to_json(again.tree) == to_json(editor.tree)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((9, "income"), "no node 9"),
        ((0, "wage"), "no column 'wage'"),
        ((0, "income", 1000), "node 0 on 'income' at 1000 would send all"),
        ((0, "income", "high"), "'income', at must be one finite number"),
        ((0, "income", np.inf), "'income', at must be one finite number"),
        ((0, "income", {1, 2}), "'income', at must be one finite number"),
        ((0, "day", 5), "'day', at must be one date"),
        ((0, "job", {"z"}), "'job' has no level 'z'"),
        ((0, "job", set()), "node 0 on 'job'"),
        ((0, "grade", {"low", "top"}), "'grade' is ordered"),
        ((0, "income", 100), "node 0 on 'income' at 100 would break"),
        ((0, "owner", True), "node 0 on 'owner' at .True. would break"),
    ],
)
def test_a_refused_split_names_its_cause(arguments, message):
    model = TreeRegressor(max_depth=1, monotonic_cst={"income": -1, "owner": -1})
    editor = edit(*fitted(model))
    with pytest.raises(ValueError, match=message):
        editor.split(*arguments)
    assert not editor.moves


def test_a_poisson_leaf_needs_an_event():
    X, y = np.arange(6.0)[:, None], [0, 0, 1, 0, 2, 3]
    editor = edit(TreeRegressor(criterion="poisson", max_depth=0).fit(X, y), X, y)
    with pytest.raises(ValueError, match="node 0 on 'x1'.*no events"):
        editor.split(0, "x1", at=1)


def test_other_rows_and_other_models_are_refused():
    model, X, y, weight = fitted(TreeRegressor(max_depth=2), weighted=True)
    for arguments in (X, y), (X, y + 1, weight), (X[:5], y[:5]), (X.iloc[:, ::-1], y, weight):
        with pytest.raises(ValueError, match="with which it was fitted"):
            edit(model, *arguments)
    with pytest.raises(TypeError, match="not a DecisionTreeRegressor"):
        edit(DecisionTreeRegressor(), X, y)


def test_an_edit_takes_away_the_cross_validated_scores_and_intervals():
    X, y = table()
    model = TreeRegressorCV(cv=KFold(3).split(X)).fit(X, y)
    editor = edit(model, X, y).prune(0)
    assert type(editor.model) is TreeRegressor
    assert "cross_validation" not in to_json(editor.model)
    assert "intervals" not in to_json(editor.model)
    assert (editor.undo().model.predict_interval(X) == model.predict_interval(X)).all()


def test_groups_and_the_levels_that_a_file_left_out(tmp_path):
    X, y = table()
    X["town"] = [f"t{row % 20}" for row in range(len(X))]
    groups = np.arange(len(X)) % 120
    model = TreeRegressorCV(cv=3, max_depth=2).fit(X, y, groups=groups)
    editor = edit(model, X, y, groups=groups)
    assert_same_tree(editor.prune(0).finish().tree, model.tree_)
    editor.prune(0).split(0, "income", at=70).split(1, "town")
    loaded = reloaded(editor.model, tmp_path)
    assert loaded.tree_.columns[-1].levels[-1] is None
    reopened = edit(loaded, X, y, groups=groups).split(2, "town", at={"t3"})
    assert (reopened.model.predict(X) == editor.split(2, "town", at={"t3"}).model.predict(X)).all()


@pytest.mark.parametrize("scale", [1, 10_000])
def test_a_table_of_counts_is_edited_as_its_cases(scale):
    X = pd.DataFrame({"sex": list("ffffmmmm"), "deck": list("aabbaabb")})
    y, counts = [0, 1] * 4, scale * np.array([5, 40, 20, 30, 35, 15, 60, 10])
    editor = edit(TreeClassifier().fit(X, y, counts), X, y, counts).split(0, "deck", at="b")
    assert editor.rows(1).tolist() == [2, 3, 6, 7]
    assert editor.tree.n_rows.tolist() == [215 * scale, 120 * scale, 95 * scale]
    assert editor.candidates(1)["left_rows"].tolist() == [50 * scale]


def test_the_core_needs_neither_scikit_learn_nor_pandas():
    code = """
import sys
sys.modules.update(sklearn=None, pandas=None, scipy=None)
from treelib.editing.editor import Editor
from treelib.engine.fitting import read_sample
from treelib.engine.grow import grow
from treelib.engine.limits import Settings
sample, settings = read_sample([[1], [2], [3], [4]], [0, 0, 1, 1], "gini"), Settings("gini")
editor = Editor(grow(sample, settings), sample, settings).split(0, "x1", at=1).finish()
print(editor.tree.n_leaves, editor.rows(2), *editor.candidates(2)["question"])
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert printed.stdout == "3 [1 2 3] x1 <= 2.5\n", printed.stderr


def test_a_candidate_that_parts_the_levels_from_the_gaps_can_be_asked():
    X, y = pd.DataFrame({"town": [*"abc", None] * 5}), [0, 0, 0, 9] * 5
    editor = edit(TreeRegressor(max_depth=0).fit(X, y), X, y)
    (at,) = editor.candidates(0)["at"]
    assert editor.split(0, "town", at).model.predict(X).tolist() == y
