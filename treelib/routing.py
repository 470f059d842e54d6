"""Sending rows of an encoded table down a tree."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from treelib.arrays import Bools, Floats, Ints, gather, pick
from treelib.splits import LEFT, NONE, RIGHT, UNKNOWN, Splits
from treelib.tree import Tree

_BLOCK_ROWS = 8192
#: Rows take this many steps before those that have reached a leaf are set aside.
_STEPS = 10


def goes_left(
    questions: Sequence[Splits], gap_left: Bools, X: Floats, rows: Ints, nodes: Ints, x: Floats
) -> Bools:
    """Whether each row goes left at its node: by the first question that it can answer.

    ``x`` holds each row's value for the first.
    """
    side = questions[0].answer(nodes, x)
    left: Bools = side == LEFT
    waiting = (side == UNKNOWN).nonzero()[0]
    for surrogate in questions[1:]:
        if not len(waiting):
            break
        at = nodes[waiting]
        feature = surrogate.feature[at]
        side = surrogate.answer(at, pick(X, rows[waiting], feature))
        side[feature == NONE] = UNKNOWN
        left[waiting] = side == LEFT
        waiting = waiting[side == UNKNOWN]
    left[waiting] = gap_left[nodes[waiting]]
    return left


def walk(
    tree: Tree, X: Floats, rows: Ints, roots: Ints | None = None
) -> Iterator[tuple[Ints, Ints]]:
    """For each depth in turn, the places in ``rows`` that get that deep, and their nodes.

    Where there are several trees, ``roots`` holds the one at which each row starts.
    """
    nodes = roots
    if nodes is None:
        nodes = np.zeros(len(rows), dtype=np.intp)
    places: Ints = np.arange(len(rows))
    X = _contiguous(X)
    router = _Router.of(tree)
    while len(places):
        yield places, nodes
        going = (~tree.is_leaf.take(nodes)).nonzero()[0]
        places = places.take(going)
        nodes = router.descend(X, rows.take(places), nodes.take(going), 1)


def nodes_reached(
    tree: Tree, X: Floats, rows: Ints, roots: Ints | None = None
) -> tuple[Ints, Ints]:
    """All of a ``walk`` at once: a place in ``rows`` for each node that its row passes through."""
    places, nodes = zip(*walk(tree, X, rows, roots), strict=True)
    return np.concatenate(places), np.concatenate(nodes)


def find_leaves(tree: Tree, X: Floats) -> Ints:
    """The leaf in which each row of an encoded table ends."""
    X = _contiguous(X)
    router = _Router.of(tree)
    leaves = np.zeros(len(X), dtype=np.intp)
    for start in range(0, len(X), _BLOCK_ROWS):
        rows: Ints = np.arange(start, min(start + _BLOCK_ROWS, len(X)))
        nodes: Ints = np.zeros(len(rows), dtype=np.intp)
        for steps_left in range(tree.max_depth, 0, -_STEPS):
            nodes = router.descend(X, rows, nodes, min(steps_left, _STEPS))
            leaves[rows] = nodes
            going = (~gather(tree.is_leaf, nodes)).nonzero()[0]
            if not len(going):
                break
            rows = gather(rows, going)
            nodes = gather(nodes, going)
    return leaves


def _contiguous(X: Floats) -> Floats:
    """A table that is stored by rows or by columns, so that one flat index reaches any value."""
    if X.flags.forc:
        return X
    return np.ascontiguousarray(X)


class _Router:
    """A tree's questions as comparisons. A leaf asks something harmless, and leads to itself."""

    def __init__(self, tree: Tree) -> None:
        self.questions = (tree.splits, *tree.surrogates)
        leaf = tree.is_leaf
        self.feature = tree.feature.clip(0).astype(np.intp)
        self.gap_left = tree.gap_left | leaf
        self.left = np.where(leaf, np.arange(tree.n_nodes), tree.left)  # the right child is next
        self.threshold = np.where(leaf, np.inf, tree.threshold)
        # A category of two levels that sends its first left and its second right is a cut at 1/2.
        node, level, side = tree.splits.levels.T
        two_levels = np.array([len(column.levels) == 2 for column in tree.columns])
        in_order = node[two_levels[tree.feature[node]] & (side == np.where(level, RIGHT, LEFT))]
        self.threshold[np.bincount(in_order, minlength=tree.n_nodes) == 2] = 0.5
        self.only_cuts = not (tree.surrogates or np.isnan(self.threshold).any())

    @staticmethod
    def of(tree: Tree) -> "_Router":
        if tree not in _ROUTERS:
            _ROUTERS[tree] = _Router(tree)
        return _ROUTERS[tree]

    def descend(self, X: Floats, rows: Ints, nodes: Ints, n_steps: int) -> Ints:
        """Move rows down together, from these nodes."""
        flat = X.ravel("K")
        by_rows = X.flags.c_contiguous
        start = rows
        if by_rows:
            start = rows * X.shape[1]
        for _ in range(n_steps):
            place = gather(self.feature, nodes)
            if not by_rows:
                place *= len(X)
            place += start
            x = gather(flat, place)
            threshold = gather(self.threshold, nodes)
            right = x > threshold
            if self.only_cuts:
                gaps = np.isnan(x)
                if np.count_nonzero(gaps):
                    right |= gaps & ~gather(self.gap_left, nodes)
            else:
                # A gap is neither above nor below, and nor is a level, whose threshold is NaN.
                rest = (right == (x <= threshold)).nonzero()[0]
                if len(rest):
                    undecided = gather(rows, rest), gather(nodes, rest), gather(x, rest)
                    right[rest] = ~goes_left(self.questions, self.gap_left, X, *undecided)
            nodes = gather(self.left, nodes)
            nodes += right
        return nodes


_ROUTERS: WeakKeyDictionary[Tree, _Router] = WeakKeyDictionary()
