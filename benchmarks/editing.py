"""The time of each move in editing a tree by hand."""

from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.cases import case, censored
from benchmarks.timing import best_times, ms, print_header, print_row
from treelib import SurvivalTree, TreeClassifier, TreeRegressor, edit


def _times(model: Any, X: Any, y: Any, weight: Any = None) -> list[str]:
    """Each move at the root, which has the most rows; and a whole fit, to compare."""
    editor = edit(model.fit(X, y, weight), X, y, weight)
    best = editor.candidates(0)
    own, other = best["column"][:2]

    def undone(move: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        return lambda: move(*arguments).undo()

    times = best_times(
        partial(editor.candidates, 0),
        undone(editor.split, 0, other),
        undone(editor.split, 0, other, best["at"][1]),
        undone(editor.split, 0, own, best["at"][0]),
        undone(editor.prune, 0),
        lambda: editor.prune(0).finish().undo().undo(),
        partial(model.fit, X, y, weight),
        budget=0.6,
    )
    return [f"{model.get_n_leaves():,}", *map(ms, times)]


def editing() -> None:
    """Editing by hand."""
    moves = ["split on a column", "at a given cut", "move the cut", "prune", "finish"]
    print_header("Editing, in ms", "table", "leaves", "candidates", *moves, "fit")
    small: dict[str, Any] = {"max_depth": 5}
    for one in (
        case(300, 15, **small),
        case(30_000, 15, **small),
        case(30_000, 15, "gappy", 2, weighted=True, **small),
        case(30_000, 15, "gappy", missing="surrogate", **small),
        case(30_000, 15, monotonic_cst=[1] + [0] * 14, **small),
        case(30_000, 15, min_samples_leaf=20),
        case(30_000, 15),
    ):
        kind = TreeClassifier if one.n_classes else TreeRegressor
        print_row(one, *_times(kind(**one.settings), *one.data()))
    survival = SurvivalTree(max_depth=5)
    print_row("30,000 × 15, survival, max_depth=5", *_times(survival, *censored(30_000, 15)))
