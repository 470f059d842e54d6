"""One `Tree` from any fitted tree model, ours or scikit-learn's."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.base import BaseEstimator, is_classifier
from sklearn.tree import BaseDecisionTree
from sklearn.utils.validation import check_is_fitted

from treelib.arrays import Floats, Ints
from treelib.engine.criteria import CRITERIA
from treelib.leaves import Leaves
from treelib.leaves.amounts import Means
from treelib.routing import walk
from treelib.splits import LEFT, NONE, RIGHT, Splits
from treelib.tables.column import Column, numbered_columns
from treelib.tables.rows import read_rows
from treelib.tree import Tree

_OUR_NAMES = {"log_loss": "entropy", "friedman_mse": "squared_error"}
_FORESTS = (
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
)


def as_tree(model: Any, X: Any = None) -> Tree:
    """The `Tree` of a fitted model.

    A scikit-learn tree is converted, and sends every row where scikit-learn does, although
    scikit-learn rounds its input to float32. The nodes are renumbered by depth.

    Parameters
    ----------
    model : Tree, treelib estimator or scikit-learn tree
        A fitted tree.
    X : table, optional
        The rows that a scikit-learn tree was trained on; other models do not need them.
        scikit-learn records neither how near those rows come to a threshold nor whether they
        had gaps. Without them, drawings and explanations keep all of float32's digits, and gaps
        are mentioned only if the tree betrays that it saw some.

    Returns
    -------
    Tree

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from treelib import as_tree, explain
    >>> X, y = [[1 / 3], [0.8]], ["no", "yes"]
    >>> model = DecisionTreeClassifier().fit(X, y)
    >>> print(explain(as_tree(model, X), [0.7]))
    x1 = 0.7, so x1 > 0.567
    -> yes (1 of 1 row)
    """
    if isinstance(model, Tree):
        return model
    if isinstance(model, BaseEstimator):
        check_is_fitted(model)
    # Some variants keep a Tree that does not hold their predictions, and say what to use instead.
    if hasattr(model, "_not_one_tree"):
        raise TypeError(model._not_one_tree)
    tree = getattr(model, "tree_", None)
    if isinstance(tree, Tree):
        return tree
    if hasattr(model, "named_steps"):
        raise TypeError(
            "A pipeline's tree does not take the pipeline's rows. export_text, export_html, "
            "explain, leaf_table and plot_tree take the pipeline itself. Elsewhere pass model[-1], "
            "and give it only rows that have been through model[:-1].transform."
        )
    if not isinstance(model, BaseDecisionTree):
        raise TypeError(
            f"model must be one fitted tree, from treelib or scikit-learn, not "
            f"{type(model).__name__}. {_advice(model)}"
        )
    tree = _convert(model)
    if X is None:
        return tree
    return _with_training_rows(tree, read_rows(tree, X))


def _advice(model: Any) -> str:
    """What to do with a model that is not one tree."""
    if hasattr(model, "best_estimator_"):
        return "Of a search, pass model.best_estimator_."
    advice = (
        "No single tree explains a forest or a boosted model. For that, use SHAP values or "
        "sklearn.inspection; for one readable tree, fit TreeClassifierCV or TreeRegressorCV."
    )
    if not isinstance(model, _FORESTS):
        return advice
    # A forest's trees know their classes and columns only by position.
    arguments = ["model.estimators_[0]"]
    if is_classifier(model):
        arguments.append("class_names=model.classes_")
    if hasattr(model, "feature_names_in_"):
        arguments.append("feature_names=model.feature_names_in_")
    return f"{advice} To look at one of this forest's trees anyway, pass {', '.join(arguments)}."


def _convert(model: BaseDecisionTree) -> Tree:
    if model.n_outputs_ != 1:
        raise ValueError(f"model predicts {model.n_outputs_} targets; treelib's trees have one.")
    source, columns = model.tree_, _columns(model)
    inner = source.children_left != NONE
    left = source.children_left.copy()
    right = source.children_right.copy()
    gap_left = source.missing_go_to_left.astype(bool)
    n_rows = source.n_node_samples
    # Without gaps in training, scikit-learn always sends them to the child with more rows.
    betrays_gaps = inner & (gap_left != (n_rows[left] > n_rows[right]))

    levels = _level_sides(model, columns)
    is_cut = inner.copy()
    is_cut[levels[:, 0]] = False
    threshold, below, above = _float64_cuts(np.where(is_cut, source.threshold, np.nan))
    # Its "x <= inf" is our "x is missing", with the answers exchanged.
    swap = is_cut & np.isposinf(source.threshold)
    left[swap], right[swap] = right[swap], left[swap]
    threshold[swap] = -np.inf
    below[swap] = -np.inf
    above[swap] = np.inf
    gap_left[swap] = True

    feature = np.where(inner, source.feature, NONE)
    unordered = Tree(
        columns=columns,
        left=left,
        right=right,
        splits=replace(Splits.cuts(feature, threshold, below, above), levels=levels),
        surrogates=(),
        gap_left=gap_left,
        gap_learnt=np.isin(feature, feature[betrays_gaps | swap]),
        leaves=_leaves(model),
    )
    return unordered.collapse(np.zeros_like(inner))


def _leaves(model: BaseDecisionTree) -> Leaves:
    source = model.tree_
    kind = CRITERIA[_OUR_NAMES.get(model.criterion, model.criterion)].leaves
    value = np.array(source.value[:, 0])
    impurity = source.impurity.clip(0)
    n_rows = source.n_node_samples.copy()
    weight = source.weighted_n_node_samples.copy()
    fields: dict[str, Any] = {"is_observed": not np.any(model.monotonic_cst)}
    if is_classifier(model):
        fields.update(value=value, classes=model.classes_.copy())
    elif kind is Means:
        fields.update(value=value[:, 0], spread=np.sqrt(impurity))
    else:
        fields.update(value=value[:, 0], spread=np.full(len(value), np.nan))
    if getattr(model, "class_weight", None) is not None:
        fields["tally"] = _rows_of_each_class(value * weight[:, None], n_rows)
        if fields["tally"] is None and np.array_equal(weight, n_rows):
            weight = np.nextafter(weight, 0)  # or one balanced leaf would pass for unweighted
    return kind(n_rows=n_rows, weight=weight, scaled_impurity=impurity, **fields)


def _rows_of_each_class(totals: Floats, n_rows: Ints) -> Ints | None:
    """The counts behind each node's class weights, if one weight a class explains them all."""
    rows_per_weight, _, rank, _ = np.linalg.lstsq(totals, n_rows.astype(float), rcond=None)
    counts = totals * rows_per_weight
    whole: Ints = np.rint(counts).astype(np.int64)
    fits = np.abs(counts - whole).max() < 1e-6 and np.array_equal(whole.sum(axis=1), n_rows)
    if fits and rank == totals.shape[1] and whole.min() >= 0:
        return whole
    return None


def _float64_cuts(threshold: Floats) -> tuple[Floats, Floats, Floats]:
    """The cut on ``x`` that equals ``float32(x) <= threshold``, and the float32s either side.

    A threshold lies strictly between two training values, so none is nearer than those two.
    """
    down, up = np.float32(-np.inf), np.float32(np.inf)
    nearest = threshold.astype(np.float32)
    last_left = np.where(nearest <= threshold, nearest, np.nextafter(nearest, down))
    first_right = np.nextafter(last_left, up).astype(float)
    halfway = (last_left + first_right) / 2
    cut = np.where(halfway.astype(np.float32) == last_left, halfway, np.nextafter(halfway, -np.inf))
    below = np.where(last_left < threshold, last_left, np.nextafter(last_left, down))
    return cut, below.astype(float), first_right


def _columns(model: BaseDecisionTree) -> tuple[Column, ...]:
    columns = list(numbered_columns(model.n_features_in_))
    if hasattr(model, "feature_names_in_"):
        columns = [Column(str(name)) for name in model.feature_names_in_]
    if getattr(model, "is_categorical_", None) is None:  # categories came in scikit-learn 1.10
        return tuple(columns)
    if model.splitter != "best" or model._categorical_encoder is None:
        raise ValueError(
            "model has categorical features and either splitter='random' or an ensemble that "
            "keeps its levels. Only a single tree with splitter='best' can be read."
        )
    known = model._categorical_encoder.categories_
    for feature, levels in zip(np.flatnonzero(model.is_categorical_), known, strict=True):
        present = levels[: model._categorical_counts[feature]].tolist()
        columns[feature] = Column(columns[feature].name, "category", tuple(present))
    return tuple(columns)


def _level_sides(model: BaseDecisionTree, columns: tuple[Column, ...]) -> Ints:
    """Rows of (node, level, side), read from the bit sets of the categorical nodes."""
    rows = [np.empty((0, 3), dtype=np.intp)]
    for feature, column in enumerate(columns):
        level = np.arange(len(column.levels))
        if not column.levels:
            continue
        for node in np.flatnonzero(model.tree_.feature == feature):
            is_left = model.tree_._left_cat_bitset[node][level // 32] >> (level % 32) & 1
            side = np.where(is_left, LEFT, RIGHT)
            rows.append(np.column_stack([np.full_like(level, node), level, side]))
    return np.concatenate(rows)


def _with_training_rows(tree: Tree, X: Floats) -> Tree:
    """The same tree, knowing which nodes saw gaps and the values nearest each threshold."""
    below, above = np.full((2, tree.n_nodes), np.nan)
    saw_gaps = np.zeros(tree.n_nodes, dtype=bool)
    for rows, nodes in walk(tree, X, np.arange(len(X))):
        x = X[rows, tree.feature[nodes]]
        threshold = tree.threshold[nodes]
        np.fmax.at(below, nodes, np.where(x <= threshold, x, np.nan))
        np.fmin.at(above, nodes, np.where(x > threshold, x, np.nan))
        saw_gaps[nodes[np.isnan(x)]] = True
    splits = replace(
        tree.splits,
        below=np.where(np.isnan(below), tree.splits.below, below),
        above=np.where(np.isnan(above), tree.splits.above, above),
    )
    return replace(tree, splits=splits, gap_learnt=saw_gaps & ~tree.is_leaf)
