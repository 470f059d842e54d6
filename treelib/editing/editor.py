"""The moves by which a person edits a tree. They need only a ``Tree`` and its ``Sample``."""

from dataclasses import replace
from datetime import timedelta
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import Ints
from treelib.editing.branches import bounds_at, graft, grown_below
from treelib.editing.forced import (
    best_stump,
    breaks_constraint,
    grow_stump,
    in_own_terms,
    read_question,
)
from treelib.engine.candidates import Candidate, best_questions
from treelib.engine.limits import Settings
from treelib.engine.prepare import Prepared
from treelib.engine.refit import refit, settle
from treelib.leaves import PruneLoss
from treelib.report.conditions import Branch, condition, outline
from treelib.report.wording import Wording
from treelib.routing import find_leaves, walk
from treelib.selection.shrinkage import shrink
from treelib.splits import LEFT, RIGHT, Splits
from treelib.tables.messages import some
from treelib.tables.sample import Sample
from treelib.tree import Tree

_MOST_LINES = 200
_CANDIDATE_TYPES = {
    "column": object,
    "question": object,
    "at": object,
    "gain": float,
    "left_rows": np.int64,
    "right_rows": np.int64,
}


class Edit(NamedTuple):
    """One move: the method that made it, and its arguments in plain Python."""

    method: str
    node: int
    column: str | None = None
    at: Any = None

    def __str__(self) -> str:
        arguments = [str(self.node)]
        if self.column is not None:
            arguments.append(repr(self.column))
        if self.at is not None:
            arguments.append(f"at={self.at!r}")
        return f"{self.method}({', '.join(arguments)})"


class Editor:
    """A tree, the sample on which it grew, and the moves made on it so far.

    Nodes are numbered by depth from the root at 0, so a move may renumber the nodes that are
    deeper than its own. Print the editor to see the numbers. A refused move changes nothing.

    ``settings``, ``alpha``, ``loss`` and ``shrinkage`` say how the tree was grown, pruned and
    shrunk. Each move returns the editor.
    """

    def __init__(
        self,
        tree: Tree,
        sample: Sample,
        settings: Settings,
        alpha: float | None = 0.0,
        loss: PruneLoss = "impurity",
        shrinkage: float = 0.0,
    ) -> None:
        self._sample = sample
        self._table = Prepared(sample, settings)
        self._alpha = alpha
        self._loss = loss
        self._shrinkage = shrinkage
        self._original = tree
        self._moves: list[Edit] = []
        #: The tree at the start and after each move, before shrinkage.
        self._trees = [self._as_grown(tree)]

    @property
    def tree(self) -> Tree:
        """The tree as it now stands."""
        if not self._moves:
            return self._original
        return shrink(self._trees[-1], self._shrinkage)

    @property
    def moves(self) -> tuple[Edit, ...]:
        """The moves that have not been undone, oldest first."""
        return tuple(self._moves)

    def code(self, name: str = "editor") -> str:
        """Python that repeats the moves on a new editor of this name."""
        lines = [f"{name}.{move}" for move in self._moves]
        if any(isinstance(move.at, timedelta) for move in self._moves):
            lines.insert(0, "import datetime")
        return "\n".join(lines)

    def rows(self, node: int) -> Ints:
        """The positions in the training table of the rows that reach a node."""
        rows = self._rows(self._node(node))
        if self._sample.source is None:
            return rows
        return np.unique(self._sample.source[rows])

    def candidates(self, node: int = 0) -> dict[str, NDArray[Any]]:
        """Each column's best question at a node, best first, as a dict of columns.

        The keys are "column", "question" (yes goes left), "at" (as ``split`` takes it), "gain"
        (the share of the node's loss that it removes), "left_rows" and "right_rows". A column is
        left out if the least leaf or a monotone constraint allows it no question. Under
        surrogates, only the rows that can answer are counted.
        """
        node = self._node(node)
        rows = self._rows(node)
        found = self._best_questions(node, rows).values()
        ranked = sorted(found, key=lambda candidate: -round(candidate.gain, 10))
        words = Wording(self._trees[-1], brief=True)
        entries = [self._describe(candidate, rows, words) for candidate in ranked]
        return {
            key: np.fromiter((entry[key] for entry in entries), kind)
            for key, kind in _CANDIDATE_TYPES.items()
        }

    def split(self, node: int, column: str | int, at: Any = None) -> Self:
        """Make a node ask about a column, which is given by its name or its position.

        Values up to ``at`` go left. It is a number, a date, a duration or an ordered category's
        level; for any other category, it is the set of levels that go left. Without ``at``, the
        column's best question is asked. Gaps go to the side that suits them, or by surrogates.

        Moving a node's cut along the same column keeps the questions below it, except any that
        then divides no rows. Any other question gets two leaves. A person may pass the limits on
        depth and size, but a cut against a monotone constraint is refused.
        """
        node, feature = self._node(node), self._feature(column)
        tree, rows = self._trees[-1], self._rows(node)
        name = tree.columns[feature].name
        if self._is_pure(rows):
            raise ValueError(f"The rows of node {node} all have one outcome, so no split can help.")
        if at is None:
            stump = self._best_stump(node, rows, feature)
        else:
            question = read_question(self._sample, feature, at)
            at = in_own_terms(tree.columns[feature], question)
            stump = self._forced_stump(node, rows, question, f"{name!r} at {at!r}")

        both_cut = np.isfinite([tree.threshold[node], stump.threshold[0]]).all()
        if tree.feature[node] == feature and both_cut:
            edited = settle(graft(tree, np.array([node]), stump, keep_children=True), self._table)
        else:
            edited = refit(graft(tree, np.array([node]), stump), self._table)
        if edited.leaves.is_rate and not edited.leaves.own_value.all():
            raise ValueError(
                f"Splitting node {node} on {name!r} there would leave a leaf with no events, and "
                "a Poisson rate cannot be zero. Choose another cut, or prune the node first."
            )
        return self._make(Edit("split", node, name, at), edited)

    def prune(self, node: int) -> Self:
        """Make a node a leaf."""
        node, tree = self._node(node), self._trees[-1]
        if tree.is_leaf[node]:
            raise ValueError(f"Node {node} is already a leaf. Print the editor to see the nodes.")
        return self._make(Edit("prune", node), tree.collapse([node]))

    def finish(self, node: int = 0) -> Self:
        """Let the algorithm grow on from every leaf, or from those below a node.

        The new branches keep the model's limits and are pruned at its alpha. The questions that
        were already there all stay.
        """
        node = self._node(node)
        grown = grown_below(self._trees[-1], self._table, self._rows(node), self._alpha, self._loss)
        return self._make(Edit("finish", node), grown)

    def undo(self) -> Self:
        """Take back the last move."""
        if not self._moves:
            raise ValueError("There is no move to undo.")
        self._moves.pop()
        self._trees.pop()
        return self

    def __repr__(self) -> str:
        """The tree as an outline, with each node's number."""
        tree = self.tree
        words = Wording(tree, brief=True)
        summary = tree.leaves.summary()
        lines = [f"[0] all rows -> {summary.outcome(0)}"]
        for node, depth, branch in islice(outline(tree), _MOST_LINES):
            test = words.branch(branch, False) + words.author(tree.parent[node])
            lines.append(f"{'|   ' * depth}[{node}] {test} -> {summary.outcome(node)}")
        if tree.n_nodes > len(lines):
            lines.append(f"... and {tree.n_nodes - len(lines):,} more nodes")
        return "\n".join(lines)

    def _make(self, move: Edit, tree: Tree) -> Self:
        self._moves.append(move)
        self._trees.append(tree)
        return self

    def _as_grown(self, tree: Tree) -> Tree:
        """The tree before shrinkage, if the sample is the one that grew it."""
        sample = self._sample
        own = _recoded(tree, sample)
        reached = find_leaves(own, sample.X).take(sample.rows)
        if np.count_nonzero(np.bincount(reached)) == tree.n_leaves:
            own = refit(own, self._table)
            if _are_alike(shrink(own, self._shrinkage), tree):
                return own
        raise ValueError(
            "These rows do not give the tree's own leaves. Pass the X, y, sample_weight and "
            "groups with which it was fitted, and leave its parameters as they were."
        )

    def _node(self, node: Any) -> int:
        last = self._trees[-1].n_nodes - 1
        if isinstance(node, bool) or not (isinstance(node, Integral) and 0 <= int(node) <= last):
            raise ValueError(f"There is no node {node!r}. The nodes are now 0 to {last}.")
        return int(node)

    def _feature(self, column: Any) -> int:
        names = [each.name for each in self._sample.columns]
        if isinstance(column, Integral) and 0 <= int(column) < len(names):
            column = names[int(column)]
        if not (isinstance(column, str) and column in names):
            raise ValueError(f"There is no column {column!r}. The columns are {some(names)}.")
        feature = names.index(column)
        if self._sample.columns[feature].kind == "empty":
            raise ValueError(f"Column {column!r} is empty or was set aside. Choose another.")
        return feature

    def _rows(self, node: int) -> Ints:
        """The sample's rows that reach a node."""
        tree, sample = self._trees[-1], self._sample
        steps = walk(tree, sample.X, sample.rows)
        places, nodes = next(islice(steps, tree.depth[node], None))
        return sample.rows.take(places[nodes == node])

    def _is_pure(self, rows: Ints) -> bool:
        y = self._sample.y.take(rows)
        return bool(self._sample.target.is_pure(y.min(keepdims=True), y.max(keepdims=True)))

    def _count(self, rows: Ints) -> int:
        if self._sample.counts is None:
            return len(rows)
        return int(self._sample.counts[rows].sum())

    def _best_questions(self, node: int, rows: Ints) -> dict[int, Candidate]:
        if self._is_pure(rows):
            return {}
        table = self._table.with_settings(max_features=None)
        return best_questions(table, rows, bounds_at(self._trees[-1], node))

    def _describe(self, candidate: Candidate, rows: Ints, words: Wording) -> dict[str, Any]:
        question, gain, left_rows = candidate
        feature = question.feature.item()
        column, x = self._sample.columns[feature], self._sample.X[:, feature]
        if self._table.settings.missing == "surrogate":
            rows = rows[~np.isnan(x.take(rows))]
        takes_gaps = bool(np.isnan(x.take(left_rows)).any())
        branch = Branch(condition(words.tree, question, 0, LEFT), takes_gaps, takes_gaps)
        at = in_own_terms(column, question)
        if column.kind == "category" and not len(question.subset(0, RIGHT)):
            at = None  # it only asks about gaps
        return {
            "column": column.name,
            "question": words.branch(branch, False),
            "at": at,
            "gain": gain,
            "left_rows": self._count(left_rows),
            "right_rows": self._count(rows) - self._count(left_rows),
        }

    def _best_stump(self, node: int, rows: Ints, feature: int) -> Tree:
        best = self._best_questions(node, rows).get(feature)
        if best is None:
            raise ValueError(
                f"Column {self._sample.columns[feature].name!r} has no question at node {node} "
                "that divides its rows, leaves enough on each side and keeps any constraint. "
                f"candidates({node}) lists the columns that have one."
            )
        bounds = bounds_at(self._trees[-1], np.array([node]))
        return grow_stump(self._table, rows, bounds, best.question, best.left_rows)

    def _forced_stump(self, node: int, rows: Ints, question: Splits, asked: str) -> Tree:
        x = self._sample.X[:, question.feature.item()].take(rows)
        side = question.answer(np.zeros(len(rows), dtype=np.intp), x)
        if not ((side == LEFT).any() and (side == RIGHT).any()):
            raise ValueError(
                f"Splitting node {node} on {asked} would send all its values one way. "
                f"candidates({node}) shows questions that divide them."
            )
        ways = [rows[side == LEFT]]
        if np.isnan(x).any() and self._table.settings.missing == "learn":
            ways.insert(0, rows[side != RIGHT])  # in a tie, gaps go left
        bounds = bounds_at(self._trees[-1], np.array([node]))
        stumps = [grow_stump(self._table, rows, bounds, question, left) for left in ways]
        legal = [stump for stump in stumps if not breaks_constraint(stump, self._sample)]
        if not legal:
            raise ValueError(
                f"Splitting node {node} on {asked} would break that column's monotone constraint, "
                "since these rows go the other way. Choose another cut, or leave out at."
            )
        return best_stump(legal)


def _are_alike(found: Tree, given: Tree) -> bool:
    """Whether two trees of one shape have the same leaves, but for rounding."""
    if found.criterion != given.criterion or found.value.shape != given.value.shape:
        return False
    return (
        (found.leaves.bounds is None) == (given.leaves.bounds is None)
        and np.array_equal(found.classes, given.classes)  # type: ignore[arg-type]
        and np.array_equal(found.n_rows, given.n_rows)
        and np.allclose(found.weight, given.weight, rtol=1e-9, atol=0)
        and np.allclose(found.value, given.value, rtol=0, atol=1e-9 * np.abs(given.value).max())
    )


def _recoded(tree: Tree, sample: Sample) -> Tree:
    """The tree with the sample's columns. A saved file may have left out some of their levels."""
    names = [column.name for column in tree.columns]
    given = [column.name for column in sample.columns]
    if given != names:
        raise ValueError(
            f"The tree was fitted to the columns {some(names)}, in that order, but X has "
            f"{some(given)}. Pass the table with which it was fitted."
        )
    codes = [{level: code for code, level in enumerate(each.levels)} for each in sample.columns]

    def recoded(questions: Splits) -> Splits:
        levels = questions.levels.copy()
        for entry in levels:
            feature = questions.feature[entry[0]]
            level = tree.columns[feature].levels[entry[1]]
            if level not in codes[feature]:
                raise ValueError(
                    f"Column {names[feature]!r} lacks the level {level!r}, about which the tree "
                    "asks. Pass the table with which it was fitted."
                )
            entry[1] = codes[feature][level]
        return replace(questions, levels=levels[np.lexsort(levels.T[::-1])])

    if tree.columns == sample.columns:
        return tree
    surrogates = tuple(map(recoded, tree.surrogates))
    return replace(tree, columns=sample.columns, splits=recoded(tree.splits), surrogates=surrogates)
