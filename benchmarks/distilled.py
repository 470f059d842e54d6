"""Distilled trees beside the cross-validated tree, with at most eight leaves each."""

import time
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.base import clone

from benchmarks.skill import FOLDS, estimator_for, squared_error
from benchmarks.tables import FURTHER_TABLES, OTHER_TABLES, TABLES, RawTable, is_amount
from benchmarks.timing import print_header, print_row
from treelib.variants import DistilledTreeClassifier, DistilledTreeRegressor

MOST_ROWS = 3000


def measure(model: Any, X: Any, y: Any) -> list[float]:
    """Held-out skill, the disagreement between the folds' trees, their leaves, and seconds a fit.

    Disagreement is the mean squared difference between two trees' predictions for all the rows, as
    a share of a single leaf's squared error.
    """
    skills, predictions, leaves, seconds = [], [], [], []
    for train, test in FOLDS.split(X):
        old, new = (X.iloc[train], y.iloc[train]), (X.iloc[test], y.iloc[test])
        start = time.process_time()
        fitted = clone(model).fit(*old)
        seconds.append(time.process_time() - start)
        leaf = estimator_for(y, max_depth=0, cv=2).fit(*old)
        skills.append(1 - squared_error(fitted, *new) / squared_error(leaf, *new))
        predictions.append(fitted.predict(X) if is_amount(y) else fitted.predict_proba(X))
        leaves.append(fitted.get_n_leaves())
    differences = [np.square(a - b).sum() / len(X) for a, b in combinations(predictions, 2)]
    disagreement = np.divide(differences, squared_error(leaf, X, y))
    return [float(np.mean(each)) for each in (skills, disagreement, leaves, seconds)]


def _print_results(title: str, tables: list[RawTable]) -> None:
    def row(name: str, results: Any) -> None:
        skills = [f"{skill:.3f} ({leaves:.0f})" for skill, _, leaves, _ in results]
        disagreements = [f"{disagreement:.3f}" for _, disagreement, _, _ in results]
        print_row(name, *skills, *disagreements, f"{results[-1][-1]:.2f}")

    header = ["table", "skill: CV", "shrunk", "distilled"]
    header += ["disagreement: CV", "shrunk", "distilled", "distilled fit, s"]
    print_header(title, *header)
    results = []
    for table in tables:
        X, y = table.load()
        if len(X) >= MOST_ROWS:
            continue
        models = (
            estimator_for(y, max_leaf_nodes=8),
            estimator_for(y, max_leaf_nodes=8, shrinkage="cv"),
            DistilledTreeRegressor() if is_amount(y) else DistilledTreeClassifier(),
        )
        results.append([measure(model, X, y) for model in models])
        row(f"{table.name}, {len(X):,} × {X.shape[1]}", results[-1])
    row("**mean**", np.mean(results, axis=0))


def distilled() -> None:
    """Skill and stability of distilled trees on small raw tables."""
    _print_results("Distilled trees", TABLES + OTHER_TABLES)
    _print_results("The same on ten further tables", FURTHER_TABLES)
