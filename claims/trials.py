"""What the claims are tried on, and what it takes to pass. docs/writing.md has the rules."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold, cross_val_predict

from benchmarks.tables import RawTable, coded, is_amount
from treelib import TreeRegressor

#: The book draws its own samples with small seeds, so these are fresh.
SEEDS = range(7000, 7020)
TREES = 200
MOST_ROWS = 1000
#: Real tables with correlated features, on which no chapter rests.
AMOUNTS = (
    RawTable("ISLR/Auto", "mpg"),
    RawTable("ISLR/Hitters", "Salary"),
    RawTable("AER/CASchools", "read", ("math", "district", "county")),
    RawTable("modeldata/Sacramento", "price", ("city", "zip")),
)
CLASSES = (
    RawTable("ISLR/OJ", "Purchase"),
    RawTable("ISLR/College", "Private"),
    RawTable("modeldata/credit_data", "Status"),
)
TABLES = AMOUNTS + CLASSES

#: Marks a test with a chapter's number and the words of it that the test tries.
claim = pytest.mark.claim


@cache
def raw(table):
    """A table with its categories and gaps. Of two classes, the rarer is 1."""
    X, y = coded(*table.load())
    X = X.sample(min(len(X), MOST_ROWS), random_state=SEEDS[0])
    y = y[X.index]
    if not is_amount(y):
        y = (y == y.value_counts().idxmin()).astype(int)
    return X, y.to_numpy()


@cache
def numeric(table):
    """The same, as an array with no gaps and with a column for each level."""
    X, y = raw(table)
    X = pd.get_dummies(X, drop_first=True, dtype=float)
    return X.fillna(X.median()).to_numpy(dtype=float), y


def folds():
    return KFold(4, shuffle=True, random_state=SEEDS[0])


def halves(table, seed=SEEDS[0]):
    X, y = numeric(table)
    train = np.random.default_rng(seed).permutation(len(y)) % 2 == 0
    return X[train], X[~train], y[train], y[~train]


def forest(q=1 / 3, **settings):
    return RandomForestRegressor(TREES, max_features=q, random_state=SEEDS[0], **settings)


def root_feature(X, y):
    return TreeRegressor(max_depth=1).fit(X, y).tree_.feature[0]


def mse(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


_PREDICTED = {}


def held_out(model, table, form=numeric):
    """Each row's prediction by a model that did not see it. A classifier gives a probability."""
    key = repr(model), table, form
    if key not in _PREDICTED:
        method = "predict_proba" if is_classifier(model) else "predict"
        predicted = cross_val_predict(model, *form(table), cv=folds(), method=method)
        _PREDICTED[key] = predicted[:, 1] if predicted.ndim == 2 else predicted
    return _PREDICTED[key]


def errors(model, tables=TABLES, form=numeric):
    """The held-out squared error on each table, as a share of a single leaf's."""
    targets = [form(table)[1] for table in tables]
    pairs = zip(tables, targets, strict=True)
    return np.array([np.mean((held_out(model, t, form) - y) ** 2) / y.var() for t, y in pairs])


def _holds(cases):
    cases = np.array(list(cases), dtype=bool)
    assert len(cases) >= 3
    print(f"holds in {cases.sum()} of {len(cases)}")
    return cases


def always(cases):
    """For a claim with no qualifier."""
    return _holds(cases).all()


def usually(cases):
    """For "usually", "often", and advice: it must hold on more than half."""
    return _holds(cases).mean() > 0.5


def sometimes(cases):
    """For "can" and "may"."""
    return _holds(cases).any()
