"""The kinds of target, and checking and encoding a target and its weights."""

import datetime as dt
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from treelib.arrays import Bools, Floats, Ints
from treelib.tables.frames import as_array
from treelib.tables.messages import some, warn, warn_of_respellings
from treelib.tables.refusals import is_amount, strays_among
from treelib.tables.values import NUMBERS, exactly, factorise, is_gap


@dataclass(frozen=True, eq=False)
class Target(ABC):
    """A kind of target, with what it learnt from the training rows about how to encode one.

    An encoded target is one number a row, which is also the key by which a node's rows are sorted.
    Only the kind's own criterion and leaves know what else that number means.
    """

    @classmethod
    def read(cls, y: Any, n_rows: int, weight: Floats | None) -> tuple[Self, NDArray[Any]]:
        """Check the training rows' targets, and encode them."""
        target = cls()
        return target, target.encode(y, n_rows)

    @abstractmethod
    def encode(self, y: Any, n_rows: int) -> NDArray[Any]:
        """Check new rows' targets, and encode them."""

    def is_pure(self, least: NDArray[Any], greatest: NDArray[Any]) -> Bools:
        """Whether no split could help each node, given the ends of its encoded targets."""
        return np.equal(least, greatest)

    def strata(self, y: NDArray[Any]) -> Ints | None:
        """Each row's stratum, if folds should share out the rows of each evenly."""
        return None


@dataclass(frozen=True, eq=False)
class Numbers(Target):
    """A number is its own code."""

    def encode(self, y: Any, n_rows: int) -> Floats:
        return read_numbers(y, "y", n_rows)


@dataclass(frozen=True, eq=False)
class Classes(Target):
    """A label's code is its position among the sorted classes."""

    classes: NDArray[Any]
    #: Each class's total ``sample_weight``, if there was one.
    class_totals: Floats | None = None

    @classmethod
    def read(cls, y: Any, n_rows: int, weight: Floats | None) -> tuple[Self, Ints]:
        classes, codes = read_labels(y, n_rows)
        if weight is None:
            return cls(classes), codes
        return cls(classes, np.bincount(codes, weight).astype(float)), codes

    def encode(self, y: Any, n_rows: int) -> Ints:
        codes = match_labels(y, self.classes, n_rows)
        if codes.min() < 0:
            first = int(codes.argmin())
            label = _as_vector(y).ravel().tolist()[first]
            raise ValueError(
                f"y holds {label!r} at position {first}, which is none of the tree's classes, "
                f"{some(self.classes.tolist())}. Write it as in training, or drop the row."
            )
        return codes

    def strata(self, y: Ints) -> Ints:
        return y


def _as_vector(values: Any) -> NDArray[Any]:
    if type(values).__module__.startswith("pyarrow") and hasattr(values, "to_pylist"):
        return as_array(values.to_pylist())  # NumPy would give a coded column's gaps a level
    return as_array(values)


def _vector(values: Any, name: str, n_rows: int) -> NDArray[Any]:
    """One value a row, with none missing or infinite."""
    if values is None:
        raise ValueError("A tree requires y to be passed, but the target y is None.")
    array = _as_vector(values)
    if array.ndim == 2 and array.shape[1] == 1 and name == "y":
        # scikit-learn's users filter this warning by its class, but we must not import it.
        category = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", Warning)
        warn(
            "A column-vector y was passed when a 1d array was expected. Pass its column.", category
        )
        array = array[:, 0]
    if array.shape != (n_rows,):
        raise ValueError(
            f"{name} should be a 1d array with one value for each of X's {n_rows} rows, "
            f"but its shape is {array.shape}."
        )
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real.")
    bad = np.zeros(1, dtype=bool)
    if array.dtype.kind in "fmM":
        bad = ~np.isfinite(array)
    elif array.dtype.kind == "O":
        distinct, codes = factorise(array, name)
        bad = np.array([is_gap(value) or value in (np.inf, -np.inf) for value in distinct])[codes]
    if bad.any():
        raise ValueError(
            f"{name} is missing (NaN) or infinite in {bad.sum()} of its rows, first at position "
            f"{bad.argmax()}. Drop those rows, or fill them in."
        )
    return array


def refuse_misaligned(X: Any, **vectors: Any) -> None:
    """Rows are paired by position, so stop if pandas' index says that they are in another order."""
    if not nw.dependencies.is_pandas_dataframe(X):
        return
    for name, vector in vectors.items():
        index = getattr(vector, "index", None)
        if not nw.dependencies.is_pandas_index(index) or index.equals(X.index):
            continue
        if len(index) == len(X) and index.isin(X.index).all() and X.index.isin(index).all():
            raise ValueError(
                f"{name} has the index of X in another order. Pass {name}.loc[X.index] to pair "
                f"the rows by index, or {name}.to_numpy() to pair them by position."
            )


def read_numbers(values: Any, name: str, n_rows: int) -> Floats:
    """A numeric target, or weights."""
    array = _vector(values, name, n_rows)
    if array.dtype.kind == "m":
        raise ValueError(
            f"{name} holds durations. Divide by a unit, such as one day, to get numbers."
        )
    if array.dtype.kind not in "biuf":
        others = [value for value in factorise(array, name)[0] if not isinstance(value, NUMBERS)]
        if others:
            advice = ", or use a classifier" if name == "y" else ""
            raise ValueError(
                f"{name} must be numbers, but holds {some(others)}. "
                f"Convert it by treelib.to_numbers{advice}."
            )
    return exactly(array, name)


def read_labels(y: Any, n_rows: int) -> tuple[NDArray[Any], Ints]:
    """The sorted classes, and each row's position among them."""
    array = _vector(y, "y", n_rows)
    codes: Ints
    if array.dtype.kind != "O":
        classes, codes = np.unique(array, return_inverse=True)
    else:
        distinct, codes = factorise(array, "y")
        numeric = [isinstance(label, NUMBERS) for label in distinct]
        if any(numeric) and not all(numeric):
            mixed = some([distinct[numeric.index(True)], distinct[numeric.index(False)]])
            raise ValueError(
                f"y mixes numbers and text, such as {mixed}. Make it one or the other."
            )
        labels = np.array(distinct, dtype=None if numeric[0] else object)
        try:
            classes, position = np.unique(labels, return_inverse=True)
        except TypeError:
            raise ValueError(
                f"y's labels cannot be sorted: {some(distinct)}. Give text or numbers."
            ) from None
        codes = position[codes]
    if classes.dtype.kind == "f" and (classes % 1).any():
        raise ValueError(
            f"Unknown label type: y is continuous, with values such as "
            f"{some(classes[classes % 1 != 0].tolist())}. Use a regressor, or give class labels."
        )
    if len(classes) > max(20, 2 * n_rows**0.5):
        _question_amounts(classes, n_rows)
    warn_of_respellings("y", classes.tolist())
    return classes, codes


def _question_amounts(classes: NDArray[Any], n_rows: int) -> None:
    """So many classes may be amounts that were given to a classifier."""
    texts = list(map(str, classes.tolist()))
    if classes.dtype.kind in "iuf" or all(map(str.isdigit, texts)):
        warn(
            f"y has {len(classes)} different numbers in {n_rows} rows, and each is taken as a "
            "class. If they are amounts, use TreeRegressor or TreeRegressorCV."
        )
    elif strays_among(texts, is_amount) is not None:
        raise ValueError(
            f"y is text, but holds numbers, such as {some(texts)}. Convert it: "
            "`y = treelib.to_numbers(y)`, and drop any rows that become gaps. Then use a "
            "regressor. If these really are classes, number them 0, 1, 2 and so on."
        )


def match_labels(y: Any, classes: NDArray[Any], n_rows: int) -> Ints:
    """Each new label's position among a fitted tree's classes, or -1 if it is not one of them."""
    labels, codes = factorise(_vector(y, "y", n_rows), "y")
    position = {label: number for number, label in enumerate(factorise(classes, "y")[0])}
    found = np.array([position.get(label, -1) for label in labels])
    if found.max() < 0:
        warn(
            f"No label in y is a known class: y has {some(labels)}, and the classes are "
            f"{some(list(position))}. Write the labels as they were in training."
        )
    return found.take(codes)


def class_labels(classes: NDArray[Any]) -> list[Any]:
    """The classes as values that equal a user's own, however a date or a duration is written."""
    if classes.dtype.kind in "mM":
        return list(classes.astype(f"{classes.dtype.kind}8[us]").tolist())
    return list(classes.tolist())


def as_label(label: Any, classes: NDArray[Any]) -> Any:
    """A label from a parameter, in the form that ``class_labels`` gives."""
    if classes.dtype.kind in "mM" and isinstance(label, dt.date | np.datetime64 | np.timedelta64):
        return class_labels(np.array([label], dtype=f"{classes.dtype.kind}8[us]"))[0]
    return label


def read_weights(sample_weight: Any, n_rows: int) -> Floats | None:
    """Rows' weights, if there are any."""
    if sample_weight is None:
        return None
    if isinstance(sample_weight, NUMBERS):
        sample_weight = np.full(n_rows, sample_weight)
    return _usable(read_numbers(sample_weight, "sample_weight", n_rows), "sample_weight")


def read_groups(groups: Any, n_rows: int) -> Ints | None:
    """Each row's group as a number, which does not depend on the order of the rows."""
    if groups is None:
        return None
    labels, codes = factorise(_vector(groups, "groups", n_rows), "groups")
    rank = np.argsort([str(label) for label in labels]).argsort()
    return rank[codes]


def weigh_classes(
    class_weight: Any, classes: NDArray[Any], y: Ints, weight: Floats | None
) -> Floats:
    """Each row's weight, times that of its class."""
    if weight is None:
        weight = np.ones(len(y))
    if class_weight == "balanced":
        totals = np.bincount(y, weight, len(classes))
        factors = np.zeros(len(classes))
        np.divide(totals.sum(), np.count_nonzero(totals) * totals, out=factors, where=totals > 0)
    else:
        labels = class_labels(classes)
        class_weight = {as_label(label, classes): factor for label, factor in class_weight.items()}
        strangers = [label for label in class_weight if label not in labels]
        # As in scikit-learn, a fold may lack a class, so long as every class that it has is named.
        if strangers and not all(label in class_weight for label in labels):
            raise ValueError(
                f"class_weight names {some(strangers)}, but y's classes are {some(labels)}."
            )
        given = [class_weight.get(label, 1.0) for label in labels]
        factors = read_numbers(given, "class_weight", len(labels))
        if factors.min() < 0:
            raise ValueError(
                f"class_weight is negative for {labels[factors.argmin()]!r}. Use 0 or more."
            )
    return _usable(weight * factors[y], "class_weight")


def _usable(weight: Floats, name: str) -> Floats:
    if weight.min() < 0:
        raise ValueError(
            f"{name} is negative, first at position {np.argmax(weight < 0)}. Use 0 or more."
        )
    if not weight.any():
        raise ValueError(f"{name} is zero in every row. At least one weight must be non-zero.")
    if weight.max() > np.finfo(float).max / len(weight):
        raise ValueError(f"{name} is too large to add up. Divide all the weights by a constant.")
    return weight
