"""Trees with one child for each level: ID3's information gain, and C4.5's gain ratio."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted, validate_data

from treelib.arrays import TOLERANCE, Floats, Ints
from treelib.engine.fitting import read_sample
from treelib.estimators.constraints import at_least, one_of
from treelib.estimators.mixins import PredictsClasses, Versioned
from treelib.leaves.votes import EntropyVotes
from treelib.report.formats import quoted
from treelib.tables.encoding import encode
from treelib.tables.sample import Sample
from treelib.textbook import entropy

_GAP = -1


class MultiwayScore(NamedTuple):
    """A multiway split's information gain, the entropy of its children's sizes, and their ratio."""

    gain: float
    split_entropy: float
    gain_ratio: float


def rows_by_level(levels: Ints) -> dict[int, Ints]:
    """The rows of each level, found by one sort however many levels there are."""
    order = levels.argsort(kind="stable")
    distinct, starts = np.unique(levels[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=True))


def score_split(levels: Ints, y: Ints) -> MultiwayScore:
    """The scores, in bits, of giving each level a child of its own."""
    children = [y[rows] for rows in rows_by_level(levels).values()]
    gain = entropy(y) - sum(len(child) * entropy(child) for child in children) / len(y)
    gain = max(gain, 0.0)  # rounding can leave it just below zero
    split_entropy = entropy(levels)
    if len(children) == 1:
        return MultiwayScore(gain, split_entropy, 0.0)
    return MultiwayScore(gain, split_entropy, gain / split_entropy)


def multiway_scores(
    X: Any, y: Any, *, categorical_features: Any = "auto"
) -> dict[str, MultiwayScore]:
    """Each column's scores as a multiway split of the whole table.

    Parameters
    ----------
    X : array, list of rows, or pandas or polars frame
        Categorical columns. A gap counts as one more level.
    y : array-like
        One label a row.
    categorical_features : "auto", or a list of names, positions or booleans
        Columns of numbers or dates to read as categories.

    Returns
    -------
    dict
        From each column's name to its ``gain``, ``split_entropy`` and ``gain_ratio``.

    Examples
    --------
    >>> from treelib.variants import multiway_scores
    >>> multiway_scores([["a"], ["b"], ["c"], ["d"]], [0, 0, 1, 1])
    {'x1': MultiwayScore(gain=1.0, split_entropy=2.0, gain_ratio=0.5)}
    """
    sample = _read(X, y, categorical_features)
    columns = zip(sample.columns, _as_levels(sample.X).T, strict=True)
    return {column.name: score_split(levels, sample.y) for column, levels in columns}


@dataclass
class Node:
    """Class counts and, unless this is a leaf, a child for each level of ``feature`` seen here."""

    counts: Ints
    feature: int = 0
    children: dict[int, "Node"] = field(default_factory=dict)


class MultiwayTreeClassifier(PredictsClasses, Versioned):
    """An unpruned classification tree whose splits have one child for each level.

    It takes categorical columns only, and a gap counts as one more level. A row whose level a
    node never saw gets that node's prediction. Growth stops where no column gains anything, and
    ties go to the first column. Of C4.5 it has only the choice of column: no thresholds, least
    child size, fractional rows or pruning.

    Parameters
    ----------
    criterion : "gain" or "gain_ratio"
        Choose the column with the largest information gain, as ID3 does; or, as C4.5 does, the
        largest gain ratio among the columns whose gain is at least average.
    max_depth : int, optional
        The most questions asked of a row.
    categorical_features : "auto", or a list of names, positions or booleans
        Columns of numbers or dates to read as categories.

    Attributes
    ----------
    classes_ : array
        The class labels, sorted.
    root_ : Node
        The root: its class ``counts``, the ``feature`` that it asks about, and its ``children``.

    Examples
    --------
    >>> from treelib.variants import MultiwayTreeClassifier
    >>> X = [["red"], ["amber"], ["green"], ["green"]]
    >>> model = MultiwayTreeClassifier().fit(X, ["stop", "stop", "go", "go"])
    >>> print(model.export_text())
    x1 is amber -> stop (1 of 1 row)
    x1 is green -> go (2 of 2 rows)
    x1 is red -> stop (1 of 1 row)
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "criterion": [one_of("gain", "gain_ratio")],
        "max_depth": [at_least(0), None],
        "categorical_features": [one_of("auto"), "array-like"],
    }
    _not_one_tree = "A multiway tree is not a binary Tree. Print it with model.export_text()."

    def __init__(
        self,
        *,
        criterion: str = "gain",
        max_depth: int | None = None,
        categorical_features: Any = "auto",
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.categorical_features = categorical_features

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree."""
        self._validate_params()
        sample = _read(X, y, self.categorical_features)
        validate_data(self, X, skip_check_array=True)
        self.classes_, self._columns = np.asarray(sample.classes), sample.columns
        self.root_ = self._grow(_as_levels(sample.X), sample.y, depth=0)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The class proportions of the last node that each row reaches."""
        check_is_fitted(self)
        levels = _as_levels(encode(X, self._columns))
        shares = []
        for row in levels:
            node = self.root_
            while row[node.feature] in node.children:
                node = node.children[row[node.feature]]
            shares.append(node.counts / node.counts.sum())
        return np.array(shares)

    def predict(self, X: Any) -> NDArray[Any]:
        """The most common class of that node."""
        most_common = self.predict_proba(X).argmax(axis=1)
        return self.classes_.take(most_common)

    def export_text(self) -> str:
        """The tree's rules as an indented outline."""
        check_is_fitted(self)
        questions, nodes = zip(("", self.root_), *self._branches(self.root_, ""), strict=True)
        summary = _votes(nodes, self.classes_).summary()
        lines = list(questions)
        for number, node in enumerate(nodes):
            if not node.children:
                lines[number] += f" -> {summary.outcome(number)}"
        return "\n".join(lines[1:]) or f"always {summary.outcome(0)}"

    def _grow(self, levels: Ints, y: Ints, depth: int) -> Node:
        node = Node(np.bincount(y, minlength=len(self.classes_)))
        if depth == self.max_depth or np.all(y == y[0]):
            return node
        feature = self._choose(levels, y)
        if feature is not None:
            node.feature = feature
            for level, rows in rows_by_level(levels[:, feature]).items():
                node.children[level] = self._grow(levels[rows], y[rows], depth + 1)
        return node

    def _choose(self, levels: Ints, y: Ints) -> int | None:
        gain, split_entropy, ratio = np.array([score_split(x, y) for x in levels.T]).T
        if gain.max() <= TOLERANCE:
            return None
        # A lopsided split has a tiny divisor, so its ratio can be large though it gains little.
        enough = gain >= gain[split_entropy > 0].mean() - TOLERANCE
        score = ratio * enough
        if self.criterion == "gain":
            score = gain
        return int(np.argmax(score >= score.max() - TOLERANCE))

    def _branches(self, node: Node, indent: str) -> Iterator[tuple[str, Node]]:
        column = self._columns[node.feature]
        for level, child in node.children.items():
            answer = "missing"
            if level != _GAP:
                answer = quoted(str(column.levels[level]))
            yield f"{indent}{quoted(column.name)} is {answer}", child
            yield from self._branches(child, indent + "|   ")


def _votes(nodes: Sequence[Node], classes: NDArray[Any]) -> EntropyVotes:
    """These nodes as a binary tree would hold them, so that they print alike."""
    counts = np.array([node.counts for node in nodes])
    n_rows = counts.sum(axis=1)
    shares = counts / n_rows[:, None]
    bits = -(shares * np.log2(np.where(counts, shares, 1))).sum(axis=1)
    return EntropyVotes(
        n_rows=n_rows, weight=1.0 * n_rows, value=shares, scaled_impurity=bits, classes=classes
    )


def _as_levels(encoded: Floats) -> Ints:
    return np.nan_to_num(encoded, nan=_GAP).astype(np.intp)


def _read(X: Any, y: Any, categorical_features: Any) -> Sample:
    sample = read_sample(X, y, "entropy", categorical_features=categorical_features, textbook=True)
    for column in sample.columns:
        if column.kind not in ("category", "ordered", "empty"):
            raise ValueError(
                f"Column {column.name!r} holds {column.kind}s, but a multiway split needs levels. "
                "Cut it into ranges, or name it in categorical_features."
            )
    return sample
