"""How good the default tree is on a raw table, beside scikit-learn's as an expert would tune it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.tables import (
    OTHER_TABLES,
    TABLES,
    RawTable,
    aggregated,
    coarse,
    duplicated,
    grouped,
    is_amount,
    plain,
)
from benchmarks.timing import print_header, print_row
from treelib import TreeClassifierCV, TreeRegressorCV

FOLDS = KFold(4, shuffle=True, random_state=0)


def estimator_for(y: Any, **settings: Any) -> Any:
    """The CV estimator for a target."""
    return (TreeRegressorCV if is_amount(y) else TreeClassifierCV)(**settings)


def tuned(X: Any, y: Any) -> Any:
    """Rare levels pooled, leaves of five rows, and the number of leaves chosen by five-fold CV."""
    text = [name for name in X if X[name].dtype.kind not in "iufb"]
    one_hot = OneHotEncoder(
        min_frequency=10, handle_unknown="infrequent_if_exist", sparse_output=False
    )
    kind = DecisionTreeRegressor if is_amount(y) else DecisionTreeClassifier
    search = GridSearchCV(
        kind(min_samples_leaf=5, random_state=0),
        {"max_leaf_nodes": [2, 4, 8, 16, 32, 64]},
        scoring=lambda model, X, y: -squared_error(model, X, y),
        cv=KFold(5, shuffle=True, random_state=0),
    )
    return make_pipeline(make_column_transformer((one_hot, text), remainder="passthrough"), search)


def squared_error(model: Any, X: Any, y: Any) -> float:
    """The mean squared error; for classes, the Gini loss, which is twice the Brier score."""
    if is_amount(y):
        return float(np.mean(np.square(y - model.predict(X))))
    shares, truth = model.predict_proba(X), np.asarray(y)[:, None] == model.classes_
    return float(np.mean(1 + (shares * (shares - 2 * truth)).sum(axis=1)))


def held_out(
    model: Any, X: Any, y: Any, form: Callable[..., Any] = plain
) -> tuple[float, float, float]:
    """The share of one leaf's error that is removed, the leaves, and 90% intervals' coverage.

    The model is fitted to the training rows in the given ``form``, and scored on plain rows.
    """
    results = []
    for train, test in FOLDS.split(X):
        old = form(X.iloc[train], y.iloc[train])
        fitted = clone(model).fit(**old)
        leaf = estimator_for(y, max_depth=0, cv=2).fit(X.iloc[train], y.iloc[train])
        # A column that the form added is a gap in the new rows.
        new = X.iloc[test].reindex(columns=old["X"].columns), y.iloc[test]
        tree = fitted[-1].best_estimator_ if hasattr(fitted, "steps") else fitted
        covered = np.nan
        # A textbook tree may split on names, and then rightly refuses an interval for new ones.
        if hasattr(fitted, "predict_interval") and not fitted.textbook:
            low, high = fitted.predict_interval(new[0]).T
            covered = np.mean((low <= new[1]) & (new[1] <= high))
        removed = 1 - squared_error(fitted, *new) / squared_error(leaf, *new)
        results.append([removed, tree.get_n_leaves(), covered])
    removed, leaves, covered = np.mean(results, axis=0)
    return removed, leaves, covered


def _print_skill(title: str, tables: list[RawTable]) -> None:
    def row(name: str, scores: Any) -> None:
        cells = [f"{removed:.3f} ({leaves:.0f})" for removed, leaves, _ in scores]
        print_row(name, *cells, "" if np.isnan(scores[0][2]) else f"{scores[0][2]:.1%}")

    names = ["treelib", "tuned peer", "textbook", 'shrinkage="cv"']
    print_header(title, "table", *names, "90% intervals cover")
    scores = []
    for table in tables:
        X, y = table.load()
        models = (
            estimator_for(y),
            tuned(X, y),
            estimator_for(y, textbook=True),
            estimator_for(y, shrinkage="cv"),
        )
        scores.append([held_out(model, X, y) for model in models])
        row(table.name, scores[-1])
    removed, leaves, covered = np.transpose(scores)
    coverage = np.ma.masked_invalid(covered).mean(axis=1).filled(np.nan)
    middle = removed.mean(axis=1), np.median(leaves, axis=1), coverage
    row("**mean (median leaves)**", np.transpose(middle))


def skill() -> None:
    """Held-out skill on raw tables."""
    _print_skill("Skill (and leaves) on raw tables", TABLES)
    _print_skill("The same on ten others", OTHER_TABLES)


def forms() -> None:
    """Skill when the training rows are not one independent case each."""
    header = ["table", "plain", "duplicated", "grouped", "coarse", "aggregated"]
    print_header("Skill on other forms of the same rows", *header)
    scores = []
    for table in TABLES + OTHER_TABLES:
        X, y = table.load()
        model, few = estimator_for(y), coarse(X, y)
        results = [held_out(model, X, y, form) for form in (plain, duplicated, grouped)]
        results += [held_out(model, *few, form) for form in (plain, aggregated)]
        scores.append([removed for removed, _, _ in results])
        print_row(table.name, *(f"{removed:.3f}" for removed in scores[-1]))
    print_row("**mean**", *(f"{removed:.3f}" for removed in np.mean(scores, axis=0)))


def _mean_cost(model: Any, X: Any, y: Any, rare: str, miss: float) -> float:
    """The held-out cost, as a share of the cost of the best constant answer."""
    paid = 0.0
    for train, test in FOLDS.split(X):
        said = clone(model).fit(X.iloc[train], y.iloc[train]).predict(X.iloc[test])
        truth = y.iloc[test].to_numpy()
        paid += np.sum((said != truth) * np.where(truth == rare, miss, 1))
    return float(paid / min(miss * np.sum(y == rare), np.sum(y != rare)))


def costs() -> None:
    """Held-out cost on the tables of two classes, when missing the rarer class costs more."""
    header = ["cost of a miss", "default", 'prune_loss="impurity"']
    print_header("Cost, as a share of the best constant's", *header)
    tables = [table.load() for table in TABLES + OTHER_TABLES]
    tables = [(X, y) for X, y in tables if y.nunique() == 2]
    for miss in 3, 10, 30:
        found = []
        for X, y in tables:
            common, rare = y.value_counts().index
            models = [
                TreeClassifierCV(costs={(rare, common): miss}, prune_loss=loss)
                for loss in ("auto", "impurity")
            ]
            found.append([_mean_cost(model, X, y, rare, miss) for model in models])
        print_row(miss, *(f"{cost:.3f}" for cost in np.mean(found, axis=0)))
