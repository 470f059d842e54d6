"""The weakest-link path against every subtree, and cross-validation against refitting."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.datasets import load_iris
from sklearn.model_selection import GroupKFold, KFold, RepeatedKFold, ShuffleSplit, TimeSeriesSplit

from tests.unit import oracles
from tests.unit.oracles import CRITERIA, FOR_CLASSES, estimator, random_table
from treelib import TreeClassifier, TreeClassifierCV, TreeRegressor, TreeRegressorCV
from treelib.pruning import node_risks

CASES = [(name, "impurity") for name in CRITERIA] + [("gini", "error")]


@pytest.mark.parametrize(("criterion", "loss"), CASES)
@pytest.mark.parametrize("seed", range(6))
def test_each_subtree_is_the_smallest_minimiser(criterion, loss, seed):
    X, y = random_table(seed, criterion, 50)
    path = estimator(criterion, max_depth=4, prune_loss=loss).cost_complexity_pruning_path(X, y)
    subtrees, risk = oracles.all_subtrees(path.tree), node_risks(path.tree, loss)
    risks = np.array([risk[leaves].sum() for leaves in subtrees])
    sizes = np.array([len(leaves) for leaves in subtrees])
    assert path.ccp_alphas[0] == 0
    assert (np.diff(path.n_leaves) < 0).all()
    assert path.n_leaves[-1] == 1
    for step, alpha in enumerate(path.ccp_alphas):
        for trial, expected in (
            (alpha, step),
            (alpha * 1.00001, step),
            (alpha * 0.99999, step - (step > 0)),
        ):
            cost = risks + trial * sizes
            smallest = sizes[cost <= cost.min() + 1e-13].min()
            subtree = path.subtree(trial)
            assert subtree.n_leaves == smallest == path.n_leaves[expected]
            leaf_risks = node_risks(subtree, loss)[subtree.is_leaf]
            assert leaf_risks.sum() == pytest.approx(path.impurities[expected])
            assert path.impurities[expected] + trial * smallest == pytest.approx(cost.min())


@pytest.mark.parametrize("seed", range(3))
def test_a_large_path_is_that_of_cutting_one_weakest_link_at_a_time(seed):
    X, y = random_table(seed, "squared_error", 300)
    path = TreeRegressor().cost_complexity_pruning_path(X, y)
    tree, alphas = path.subtree(0), [0.0]
    while tree.n_leaves > 1:
        risk = node_risks(tree)
        below, leaves = risk.copy(), np.ones(tree.n_nodes)
        for node in np.flatnonzero(~tree.is_leaf)[::-1]:
            children = [tree.left[node], tree.right[node]]
            below[node], leaves[node] = below[children].sum(), leaves[children].sum()
        link = np.where(tree.is_leaf, np.inf, (risk - below) / (leaves - 1).clip(1))
        alphas.append(link.min())
        tree = tree.collapse(link <= link.min() * (1 + 1e-10))
    np.testing.assert_allclose(path.ccp_alphas, alphas, rtol=1e-7)


def held_out_loss(model, X, y):
    if model.criterion not in FOR_CLASSES:
        mean = model.predict(X)
        if model.criterion == "poisson":
            return y * np.log(np.maximum(y, 1e-300) / mean) - y + mean
        if model.criterion == "quantile":
            return oracles.pinball(y - mean)
        return np.abs(y - mean) ** (2 if model.criterion == "squared_error" else 1)
    if model.prune_loss == "error" or model.criterion == "misclassification":
        return 1.0 * (model.predict(X) != y)
    p, truth = model.predict_proba(X), model.classes_ == y[:, None]
    if model.criterion == "gini":
        return np.square(p - truth).sum(axis=1)
    n_rows = model.tree_.n_rows[model.apply(X)]
    return -np.log2((p[truth] * n_rows + 0.5) / (n_rows + 0.5 * p.shape[1]))


@pytest.mark.parametrize(("criterion", "loss"), CASES)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.filterwarnings("ignore:The chosen tree is a single leaf")
def test_the_cv_table_is_what_refitting_at_every_alpha_gives(criterion, loss, weighted):
    X, y = random_table(5, criterion, 120, gaps=True, categories=True)
    w = np.random.default_rng(0).uniform(0.2, 2, len(y)) if weighted else np.ones(len(y))
    settings = {
        "criterion": criterion,
        "prune_loss": loss,
        "max_depth": 4,
        "categorical_features": [5],
    }
    folds = KFold(3, shuffle=True, random_state=0)
    model = estimator(cv=folds, rule="1se", **settings).fit(X, y, w if weighted else None)
    table, all_losses = model.cv_results_, []
    for alpha, risk, error in zip(
        table["scored_alpha"], table["cv_risk"], table["cv_se"], strict=True
    ):
        losses = np.empty(len(y))
        for train, test in folds.split(X):
            fold = estimator(ccp_alpha=alpha, **settings).fit(X[train], y[train], w[train])
            losses[test] = held_out_loss(fold, X[test], y[test])
        all_losses.append(losses)
        assert risk == pytest.approx(np.average(losses, weights=w))
        assert error == pytest.approx(np.linalg.norm(w * (losses - risk)) / w.sum())
    least = np.flatnonzero(np.isclose(table["cv_risk"], table["cv_risk"].min(), rtol=1e-10))[-1]
    within = table["cv_risk"] <= table["cv_risk"][least] + table["cv_se"][least]
    assert model.get_n_leaves() == table["n_leaves"][within].min()
    refit = estimator(ccp_alpha=model.ccp_alpha_, **settings).fit(X, y, w)
    oracles.assert_same_tree(model.tree_, refit.tree_)
    assert model.set_params(rule="min").fit(X, y, w).best_index_ == least
    excess = np.array(all_losses) - all_losses[least]
    mean = np.average(excess, axis=1, weights=w)
    paired_error = np.linalg.norm(w * (excess - mean[:, None]), axis=1) / w.sum()
    paired = norm.ppf(0.75).round(4) * paired_error
    model.set_params(rule="auto").fit(X, y, w)
    assert model.cv_results_["cv_limit"] == pytest.approx(table["cv_risk"][least] + paired)
    assert model.get_n_leaves() == table["n_leaves"][mean <= paired + 1e-12].min()


def test_a_sorted_table_gets_a_sound_tree():
    X, y = load_iris(return_X_y=True)
    assert TreeClassifierCV(cv=3).fit(X, y).score(X, y) > 0.95
    x = np.arange(200.0)[:, None]
    assert TreeRegressorCV(cv=2).fit(x, x[:, 0] // 50).get_n_leaves() == 4


@pytest.mark.filterwarnings("error")
def test_a_rare_class_keeps_its_leaf():
    x, y = np.append(np.arange(200), [900, 901, 902])[:, None], [0] * 200 + [1] * 3
    assert TreeClassifierCV().fit(x, y).predict([[905], [3]]).tolist() == [1, 0]


@pytest.mark.filterwarnings("error", "ignore:The chosen tree is a single leaf")
@pytest.mark.parametrize("y", [[0], [0, 1], [1, 1], [0, 1, 2], [0, 0, 1], [0, 0, 0, 1, 1, 1]])
@pytest.mark.parametrize("kind", [TreeClassifierCV, TreeRegressorCV])
def test_a_tiny_table_is_answered(kind, y):
    x = (np.arange(len(y)) + 10.0 * np.array(y))[:, None]
    model = kind().fit(x, y)
    assert np.isfinite(model.cv_results_["cv_risk"]).all()
    assert len(y) < 6 or model.predict(x).tolist() == y


@pytest.mark.parametrize(
    "cv",
    [
        GroupKFold(4),
        ShuffleSplit(5, random_state=0),
        TimeSeriesSplit(3),
        [(range(90), range(90, 120))],
    ],
)
def test_any_splitter_is_taken(cv):
    rng = np.random.default_rng(0)
    x = rng.uniform(size=(120, 1))
    y = (x[:, 0] > 0.5) + rng.normal(0, 0.1, 120)
    groups = np.arange(120) // 10 if isinstance(cv, GroupKFold) else None
    assert TreeRegressorCV(cv=cv).fit(x, y, groups=groups).get_n_leaves() == 2


@pytest.mark.parametrize("n_folds", [2, 5])
def test_a_number_of_folds_is_stratified(n_folds):
    X, y = np.random.default_rng(0).random((100, 2)), np.repeat([0, 1, 2], [10, 30, 60])
    table = TreeClassifierCV(cv=n_folds, max_depth=0).fit(X, y).cv_results_
    assert table["cv_risk"][-1] == pytest.approx(table["train_risk"][-1], rel=1e-12)


def test_repeating_the_folds_does_not_shrink_the_standard_error():
    X, y = random_table(0, "squared_error", 200)
    once, often = (
        TreeRegressorCV(cv=RepeatedKFold(n_splits=5, n_repeats=n, random_state=0)).fit(X, y)
        for n in (1, 4)
    )
    assert often.cv_results_["cv_se"][-1] == pytest.approx(once.cv_results_["cv_se"][-1], rel=0.05)


def test_jobs_change_nothing_and_verbose_reports(capsys):
    X, y = random_table(0, "gini", 200)
    quiet = TreeClassifierCV(cv=10).fit(X, y)
    assert capsys.readouterr() == ("", "")
    loud = TreeClassifierCV(cv=10, n_jobs=2, verbose=1).fit(X, y)
    assert "10 out of  10" in "".join(capsys.readouterr())
    np.testing.assert_array_equal(quiet.cv_results_["cv_risk"], loud.cv_results_["cv_risk"])


def test_the_path_reads_as_scikit_learns_does_and_refuses_a_negative_alpha():
    path = TreeClassifier().cost_complexity_pruning_path([[0], [1]], [0, 1])
    assert (path["ccp_alphas"].tolist(), path["impurities"].tolist()) == ([0, 0.5], [0, 0.5])
    assert "ccp_alphas" in path
    assert "tree" not in path
    assert dict(path)["n_leaves"].tolist() == [2, 1]
    with pytest.raises(ValueError, match="alpha must be"):
        path.subtree(-1)


def test_asking_for_the_path_leaves_the_estimator_unfitted():
    model = TreeClassifier()
    model.cost_complexity_pruning_path([[0], [1]], [0, 1])
    assert vars(model) == vars(TreeClassifier())


def test_collapse_takes_numbers_or_a_mask_and_refuses_the_rest():
    tree = TreeRegressor().fit([[0], [1], [2], [3]], [0, 1, 10, 11]).tree_
    for cut in [1], 1, np.arange(7) == 1:
        assert tree.collapse(cut).value.tolist() == [5.5, 0.5, 10.5, 10, 11]
    assert tree.collapse([]).n_leaves == 4
    for cut in [7], [-1], [0.5], [True, False], [0, 1, 0, 0, 0, 0, 0]:
        with pytest.raises(ValueError, match="nodes from 0 to 6"):
            tree.collapse(cut)
    with pytest.raises(ValueError, match="from 0 to 6"):
        tree.path_to(-1)
