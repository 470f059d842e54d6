"""The claims of chapters 11 and 12."""

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from claims.trials import (
    AMOUNTS,
    CLASSES,
    SEEDS,
    TABLES,
    always,
    claim,
    errors,
    folds,
    forest,
    halves,
    held_out,
    numeric,
    root_feature,
    sometimes,
    usually,
)
from treelib import TreeRegressor
from treelib.textbook.inspection import (
    accumulated_effects,
    conditional_importance,
    ice,
    shuffle_importance,
)
from treelib.textbook.shapley import path_contributions, tree_shap

DEEP = DecisionTreeClassifier(min_samples_leaf=5, random_state=0)
PRUNED = GridSearchCV(
    DecisionTreeClassifier(random_state=0),
    {"ccp_alpha": [0.001, 0.003, 0.01, 0.03]},
    scoring="neg_brier_score",
)


@claim(11, "A target encoder used outside the pipeline can leak")
def test_only_the_pipeline_scores_a_random_code_honestly():
    def leaks(table):
        y = numeric(table)[1].astype(float)
        codes = np.random.default_rng(SEEDS[0]).integers(len(y) // 2, size=(len(y), 1))
        encoder, tree = TargetEncoder(target_type="continuous"), DecisionTreeRegressor(max_depth=3)
        outside = cross_val_score(tree, encoder.fit(codes, y).transform(codes), y, cv=folds())
        inside = cross_val_score(make_pipeline(encoder, tree), codes, y, cv=folds())
        return inside.mean() < 0 < outside.mean()

    assert always(map(leaks, TABLES))


@claim(11, "keep rows that belong together in one fold")
def test_random_folds_flatter_a_tree_on_repeated_visits():
    def is_flattered(table):
        X, y = numeric(table)
        case = np.arange(len(y)).repeat(3)
        X = X[case] + np.random.default_rng(SEEDS[0]).normal(0, X.std(axis=0) / 50, X[case].shape)
        tree = DecisionTreeRegressor(random_state=0)
        grouped = cross_val_score(tree, X, y[case], groups=case, cv=GroupKFold(4, shuffle=False))
        return cross_val_score(tree, X, y[case], cv=folds()).mean() > grouped.mean()

    assert always(map(is_flattered, TABLES))


@claim(11, "Choose `ccp_alpha` by a grid search")
def test_the_grid_search_beats_the_default_tree():
    assert always(errors(PRUNED, CLASSES) < errors(DecisionTreeClassifier(random_state=0), CLASSES))


@claim(11, "Costs choose the threshold")
def test_the_threshold_of_the_formula_beats_one_half():
    def cost(table, threshold):
        y, says = numeric(table)[1], held_out(PRUNED, table) > threshold
        return 4 * np.sum(~says & (y == 1)) + np.sum(says & (y == 0))

    assert usually(cost(table, 1 / 5) < cost(table, 1 / 2) for table in CLASSES)


@claim(11, "Small leaves give overconfident probabilities")
def test_small_leaves_are_too_sure():
    def is_too_sure(table):
        p = held_out(DEEP, table)
        return p[p > 0.8].mean() > numeric(table)[1][p > 0.8].mean()

    assert always(map(is_too_sure, CLASSES))


@claim(11, "Pruning and calibration are two remedies")
def test_pruning_and_calibrating_both_help():
    calibrated = CalibratedClassifierCV(DEEP, method="isotonic", ensemble=False)
    remedied = np.maximum(errors(PRUNED, CLASSES), errors(calibrated, CLASSES))
    assert usually(remedied < errors(DEEP, CLASSES))


@claim(11, "Report a tree beside a single leaf, a linear model and an ensemble")
def test_a_linear_model_can_beat_the_tree():
    linear = make_pipeline(StandardScaler(), LogisticRegression())
    assert sometimes(errors(linear, CLASSES) < errors(PRUNED, CLASSES))


@claim(12, "Its contributions depend on the order of the questions")
@claim(12, "add up to the prediction minus the base value")
def test_paths_and_shapley_values_differ_and_both_add_up():
    def holds(table):
        X, y = numeric(table)
        model = TreeRegressor(max_depth=4).fit(X, y)
        by_path, shapley = (credit(model.tree_, X) for credit in (path_contributions, tree_shap))
        totals = [y.mean() + each.sum(axis=1) for each in (by_path, shapley)]
        return np.allclose(totals, model.predict(X)) and not np.allclose(by_path, shapley)

    assert always(map(holds, TABLES))


@claim(12, "Impurity importance credits noise in a deep tree")
def test_noise_ranks_higher_by_impurity_than_by_permutation():
    def holds(table):
        X, X_new, y, y_new = halves(table)
        rng = np.random.default_rng(SEEDS[0])
        X, X_new = (np.c_[rows, rng.normal(size=len(rows))] for rows in (X, X_new))
        model = forest(1.0).fit(X, y)
        columns = range(X.shape[1])
        shuffled = [shuffle_importance(model.predict, X_new, y_new, [j], 1) for j in columns]
        return model.feature_importances_[-1] > shuffled[-1] / np.abs(shuffled).sum()

    assert usually(map(holds, TABLES))


def _with_echo(table, noise):
    """A forest on a table with one more column: its strongest one, plus some noise."""
    X, X_new, y, y_new = halves(table)
    j = root_feature(X, y)
    rng = np.random.default_rng(SEEDS[0])
    spread = noise * X[:, j].std()
    X, X_new = (np.c_[rows, rng.normal(rows[:, j], spread)] for rows in (X, X_new))
    return forest().fit(X, y), X_new, y_new, j


@claim(12, "Correlation can lower a permutation importance or raise it")
@claim(12, "Shuffle related columns together to measure the group")
def test_a_copy_lowers_an_importance_and_the_group_restores_it():
    def holds(table):
        model, X_new, y_new, j = _with_echo(table, 0)
        X, _, y, _ = halves(table)
        alone = shuffle_importance(forest().fit(X, y).predict, X_new[:, :-1], y_new, [j])
        one, both = (shuffle_importance(model.predict, X_new, y_new, c) for c in ([j], [j, -1]))
        return one < alone < both

    assert usually(map(holds, AMOUNTS))


@claim(12, "shuffle among similar rows to measure what one of them adds")
def test_a_noisy_echo_looks_important_until_it_is_shuffled_among_similar_rows():
    def holds(table):
        model, X_new, y_new, j = _with_echo(table, 0.3)
        source = X_new[:, [j]]
        groups = TreeRegressor(min_samples_leaf=10).fit(source, X_new[:, -1]).apply(source)
        within = conditional_importance(model.predict, X_new, y_new, -1, groups)
        return shuffle_importance(model.predict, X_new, y_new, [-1]) > abs(within)

    assert usually(map(holds, AMOUNTS))


@claim(12, "it rests on rows that never occur, which accumulated local effects avoid")
def test_local_effects_ignore_what_a_model_does_far_from_the_data():
    def holds(seed):
        rng = np.random.default_rng(seed)
        x = rng.uniform(size=500)
        X, edges = np.c_[x, x + rng.uniform(-0.1, 0.1, 500)], np.linspace(0, 1, 11)

        def predict(rows):
            return rows[:, 0] + 5 * (rows[:, 0] - rows[:, 1] > 0.3)

        partial = ice(predict, X, 0, edges).mean(axis=0)
        is_true = np.allclose(accumulated_effects(predict, X, 0, edges), edges)
        return is_true and not np.allclose(partial - partial[0], edges)

    assert always(map(holds, SEEDS))


@claim(12, "None says what would happen if you changed the world")
def test_a_confounder_reverses_the_sign():
    def misleads(seed):
        rng = np.random.default_rng(seed)
        severity = rng.uniform(size=2000)
        treated = (rng.uniform(size=2000) < severity)[:, None] * 1.0
        stay = 15 * severity - 2 * treated[:, 0] + rng.normal(size=2000)
        without, with_drug = TreeRegressor().fit(treated, stay).predict([[0], [1]])
        return with_drug > without

    assert always(map(misleads, SEEDS))
