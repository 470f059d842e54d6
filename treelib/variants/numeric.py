"""What the trees that need complete, numeric tables share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from treelib.arrays import Floats
from treelib.estimators.base import Classifier
from treelib.tables.column import Column
from treelib.tables.encoding import encode
from treelib.tables.sample import Sample
from treelib.tree import Tree


def refuse_all_but_numbers(X: Floats, columns: Sequence[Column]) -> None:
    """Raise an error that names the first column with anything but numbers, or with a gap."""
    for column, gaps in zip(columns, np.isnan(X).T, strict=True):
        if column.kind not in ("number", "empty"):
            held = "text or categories" if column.levels else f"{column.kind}s"
            raise ValueError(
                f"Column {column.name!r} holds {held}, but this tree takes only numbers. "
                "Encode the column or drop it, or use TreeClassifier or TreeRegressor."
            )
        if gaps.any():
            raise ValueError(
                f"Column {column.name!r} has a gap (NaN), first at position {gaps.argmax()}, but "
                "this tree takes none. Fill it, drop the row, or use TreeClassifier or "
                "TreeRegressor."
            )


def refuse_large(max_depth: int, limit: int, **sizes: int) -> None:
    """Raise an error if the product of the named sizes is past the limit."""
    if np.prod(list(sizes.values()), dtype=float) > limit:
        raise ValueError(
            f"X is too large for max_depth={max_depth}: {' x '.join(sizes)} is "
            f"{' x '.join(f'{size:,}' for size in sizes.values())}, and the limit is {limit:,}. "
            "Lower max_depth, use a smaller table, or use TreeClassifier or TreeRegressor."
        )


def encode_numbers(X: Any, columns: Sequence[Column]) -> Floats:
    """New rows for a fitted model, which must have its columns and no gaps."""
    matrix = encode(X, columns)
    refuse_all_but_numbers(matrix, columns)
    return matrix


def standardise(X: Floats, weight: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """Columns of mean 0 and variance 1, or all 0 if constant; their old means; their old scales."""
    middle = X.min(axis=0) / 2 + X.max(axis=0) / 2
    reach = np.abs(X - middle).max(axis=0)
    reach[reach == 0] = 1
    unit = (X - middle) / reach  # between -1 and 1, so that no square overflows or vanishes
    mean = np.average(unit, axis=0, weights=weight)
    spread = np.sqrt(np.average((unit - mean) ** 2, axis=0, weights=weight))
    spread[spread == 0] = 1
    return (unit - mean) / spread, middle + mean * reach, spread * reach


def formula(weights: Sequence[str], names: Sequence[str]) -> str:
    """A weighted sum in words, such as "x1 - 0.5*x2". An empty name marks a constant."""
    text = ""
    for weight, name in zip(weights, names, strict=True):
        term = weight.removeprefix("-")
        if not float(term):
            continue
        if name:
            term = f"{term}*{name}".removeprefix("1*")
        sign = "-" if weight.startswith("-") else "+"
        if text:
            text += f" {sign} {term}"
        else:
            text = sign.strip("+") + term
    return text or "0"


class NumericClassifier(Classifier, ABC):
    """A classifier of complete, numeric tables that grows its ``Tree`` in its own way."""

    textbook = True
    max_depth: int
    min_samples_leaf: int

    def __init__(self, max_depth: int = 2) -> None:
        self.max_depth = max_depth

    @abstractmethod
    def _unpruned(self, sample: Sample) -> Tree:
        """The tree for this sample."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the tree.

        Parameters
        ----------
        X : array, list of rows, or pandas or polars frame
            Numbers, with no gaps.
        y : array-like
            One label a row.
        sample_weight : array-like, optional
            Weights of zero or more. A row of weight zero is ignored.
        """
        return self._keep(self._unpruned(self._read(X, y, sample_weight)), X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        return tags

    def _read(self, X: Any, y: Any, sample_weight: Any, groups: Any = None) -> Sample:
        sample = super()._read(X, y, sample_weight)
        refuse_all_but_numbers(sample.X, sample.columns)
        if sample.weight is None:
            return sample
        kept = sample.rows
        return replace(sample, X=sample.X[kept], y=sample.y[kept], weight=sample.weight[kept])

    def _encode(self, X: Any) -> Floats:
        check_is_fitted(self)
        return encode_numbers(X, self.tree_.columns[: self.n_features_in_])


def class_weights(sample: Sample) -> Floats:
    """A classes x rows table that holds each row's weight under its own class, and 0 elsewhere."""
    table: Floats = 1.0 * (sample.y == np.arange(sample.y.max() + 1)[:, None])
    if sample.weight is not None:
        table *= sample.weight
    return table
