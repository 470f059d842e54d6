"""A table's pruning path, as treelib's estimators would grow it, and the edits to a subtree."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import Bools
from treelib.editing.editor import Editor
from treelib.engine.fitting import read_sample
from treelib.engine.grow import grow
from treelib.engine.limits import Settings
from treelib.pruning import PruningPath
from treelib.report.formats import counted, number
from treelib.selection.aside import set_aside
from treelib.selection.cross_validation import cross_validate, typical_alphas
from treelib.selection.defaults import default_settings, pruning_loss
from treelib.selection.folds import Fold, shuffled_folds
from treelib.selection.held_out import HeldOut
from treelib.tables.cutting import Options
from treelib.tables.encoding import encode, read_table
from treelib.tables.frames import FileColumns
from treelib.tables.refusals import refuse_odd_rows
from treelib.tables.target import read_groups
from treelib.tree import Tree
from web.table.choices import Choices, File
from web.table.columns import all_rows, rows_with
from web.table.progress import announce, counting
from web.table.targets import by_text, complete, read_target

#: A move as the page holds it: "split", "prune" or "finish", and then that method's arguments.
Move = tuple[Any, ...]

_CRITERIA = {"classes": "gini", "amounts": "squared_error", "times": "survival"}
#: Above this many training rows, five folds choose as well as ten.
_MANY_ROWS = 20_000
#: Below this many, the folds grow together, too quickly to need a report.
_FEW_ROWS = 2_500
#: Past twenty leaves, each size on the slider is at least this many times the last.
_SIZE_STEP = 1.05


class Bench:
    """One file under one set of choices: the rows set aside, and the trees grown on the others."""

    def __init__(self, file: File, choices: Choices) -> None:
        self.file = file
        self.choices = choices
        self.rows, _ = rows_with(all_rows(file, Options(**choices.options())), choices.target)
        X = self.rows.features(choices)
        as_read = X.values | {choices.target: self.rows.values(choices.target)}
        refuse_odd_rows(as_read, choices.target, self.rows.lines)
        y = read_target(self.rows, choices)

        announce("Setting rows aside")
        categories = choices.used("as categories")
        self.aside = set_aside(X, y, categorical_features=categories, **self._aside_by())
        self.training = np.flatnonzero(~self.aside)
        #: The estimators' parameters that bear on how the table is read.
        self.parameters: dict[str, Any] = {"categorical_features": categories}
        self.parameters |= self._costs(y[self.training])
        self.parameters |= self._directions(X, y[self.training])
        self.sample = read_sample(
            taken(X, ~self.aside), y[self.training], _CRITERIA[choices.task], **self.parameters
        )
        self.X_aside, self.y_aside = taken(X, self.aside), y[self.aside]
        self.encoded_aside = encode(self.X_aside, self.sample.columns)

        self.settings = default_settings(self.sample)
        if choices.task == "times":
            self.settings = Settings("survival", min_samples_split=20, min_samples_leaf=7)
        self.loss = pruning_loss("auto", has_costs=self.sample.costs is not None)
        #: The candidates that were last ranked, under their node's rows and bounds.
        self.ranked: dict[Any, Any] = {}
        self._editor: Editor | None = None
        self._alpha = 0.0
        self._moves: list[Move] = []

    @cached_property
    def path(self) -> PruningPath:
        """The full tree's subtrees. After a Cancel it is grown again, but the folds are not."""
        announce("Growing the tree again")
        return PruningPath(grow(self.sample, self.settings), self.loss)

    def suggest(self) -> dict[str, Any]:
        """The sizes for the slider, smallest first, and the alpha that cross-validation chose."""

        def run(tasks: list[Callable[[], HeldOut]]) -> Iterator[HeldOut]:
            return (task() for task in counting(tasks, "Choosing its size: fold"))

        announce("Growing the tree")
        runner = run if len(self.training) > _FEW_ROWS else None
        choice = cross_validate(
            self.sample, self.settings, self._folds(), loss=self.loss, run=runner
        )
        self.path = choice.path
        sizes: list[tuple[int, float]] = []
        for step, n_leaves in reversed(list(enumerate(self.path.n_leaves.tolist()))):
            if step in (0, choice.index) or not sizes or n_leaves >= _SIZE_STEP * sizes[-1][0]:
                sizes.append((n_leaves, self._alpha_at(step)))
        return {"sizes": sizes, "suggested": self._alpha_at(choice.index)}

    def rival(self, n_leaves: int) -> Tree:
        """CART's own tree of a size. Where the path skips that size, the best splits fill it."""
        path = self.path
        is_on_path = path.node_steps > np.argmax(path.n_leaves <= n_leaves)
        kept = path.tree.best_first(np.where(is_on_path, np.inf, path.scaled_gains), n_leaves - 1)
        return path.tree.keeping(kept)

    def editor(self, alpha: float, moves: tuple[Move, ...]) -> Editor:
        """The subtree at an alpha, after some moves. Only those that are new are made."""
        if self._editor is None or alpha != self._alpha:
            tree = self.path.subtree(alpha)
            self._editor = Editor(tree, self.sample, self.settings, alpha, self.loss)
            self._alpha, self._moves = alpha, []
        while tuple(self._moves) != moves[: len(self._moves)]:
            self._editor.undo()
            self._moves.pop()
        for move in moves[len(self._moves) :]:
            self._make(self._editor, *move)
            self._moves.append(move)
        return self._editor

    def what_is_aside(self) -> str:
        """The rows set aside, as a phrase."""
        rows, by = counted(len(self.y_aside), "row"), self.choices.by
        if self.choices.aside == "groups":
            return f"{rows} set aside as whole groups of “{by}”"
        if self.choices.aside == "dates":
            return f"{rows} set aside as the latest by “{by}”"
        return f"{rows} set aside at random"

    def _make(self, editor: Editor, method: str, node: int, *question: Any) -> None:
        if method == "prune":
            editor.prune(node)
        elif method == "finish":
            editor.finish(node)
        else:
            name, at = question
            kinds = {column.name: column.kind for column in self.sample.columns}
            if kinds.get(name) == "duration" and at is not None:
                at = timedelta(seconds=at)  # JSON has no durations
            editor.split(node, name, at)

    def _aside_by(self) -> dict[str, Any]:
        how = self.choices.aside
        if how == "random":
            return {}
        if not self.choices.by:
            raise ValueError(f"Choose the column of {how}, under “Rows set aside”.")
        return {how: complete(self.rows, self.choices.by)}

    def _costs(self, y: NDArray[Any]) -> dict[str, Any]:
        if not self.choices.costs:
            return {}
        labels = by_text(y)
        costs = {}
        for truth, said, cost in self.choices.costs:
            if truth in labels and said in labels and cost != 1:
                costs[labels[truth], labels[said]] = cost
        return {"costs": costs}

    def _directions(self, X: FileColumns, y: NDArray[Any]) -> dict[str, Any]:
        sign = 1
        # treelib constrains the second class's probability, which is the event's or its opposite.
        if self.choices.task == "classes" and self.choices.event != str(max(y.tolist())):
            sign = -1
        directions = {}
        for name, direction in self.choices.directions:
            if direction and name in X.values:
                directions[name] = sign * direction
        return {"monotonic_cst": directions or None}

    def _folds(self) -> list[Fold]:
        """Folds that part the training rows in the way that the others were set aside."""
        sample = self.sample
        n_folds = 5 if len(self.training) > _MANY_ROWS else None
        if self.choices.aside == "random":
            return shuffled_folds(sample, n_folds)
        groups = self.rows.values(self.choices.by)[self.training]
        if self.choices.aside == "dates":
            when = read_table(groups[:, None])[0][:, 0]
            groups = np.searchsorted(np.quantile(when, np.linspace(0, 1, 11)), when)
            if not np.ptp(groups):
                return shuffled_folds(sample, n_folds)
        return shuffled_folds(replace(sample, groups=read_groups(groups, len(groups))), n_folds)

    def _alpha_at(self, step: int) -> float:
        """A round alpha well inside a subtree's interval, so that any machine gets that subtree."""
        alphas = self.path.ccp_alphas
        if step == len(alphas) - 1:
            return float(number(2 * alphas[step], digits=2))
        middle = typical_alphas(alphas[step : step + 2])[0]
        room = (middle - alphas[step]) / 2
        return float(number(middle, lambda shown: abs(shown - middle) <= room, digits=2))


def taken(X: FileColumns, rows: Bools) -> FileColumns:
    """Some rows of a table."""
    return X._replace(values={name: values[rows] for name, values in X.values.items()})


bench_of = lru_cache(maxsize=1)(Bench)
