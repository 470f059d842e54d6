"""Changing a tree's shape: grafting branches on, and growing on from its leaves."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treelib.arrays import TOLERANCE, Bools, Floats, Ints
from treelib.engine.grow import Grower
from treelib.engine.prepare import Prepared
from treelib.engine.refit import refit
from treelib.leaves import PruneLoss
from treelib.pruning import PruningPath, weakest_links
from treelib.routing import find_leaves
from treelib.splits import NONE, Splits
from treelib.tree import Tree


def graft(tree: Tree, nodes: Ints, branches: Tree, keep_children: bool = False) -> Tree:
    """The tree with the roots of ``branches`` in place of some nodes. It needs ``refit``."""
    count = tree.n_nodes + branches.n_nodes
    place = np.arange(tree.n_nodes, count)
    place[: len(nodes)] = nodes
    others = np.delete(np.arange(tree.n_nodes), nodes)

    def joined(old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
        both = np.concatenate([old, new])
        both[nodes] = new[: len(nodes)]
        return both

    questions = []
    ranks = zip_longest((tree.splits, *tree.surrogates), (branches.splits, *branches.surrogates))
    for old, new in ranks:
        parts = []
        if old:
            parts.append((others, old.take(others)))
        if new:
            parts.append((place, new))
        questions.append(Splits.gather(count, parts))
    left = joined(tree.left, np.where(branches.is_leaf, NONE, place[branches.left]))
    if keep_children:
        left[nodes] = tree.left[nodes]
    unordered = replace(
        tree,
        left=left,
        right=np.where(left == NONE, NONE, left + 1),
        splits=questions[0],
        surrogates=tuple(questions[1:]),
        gap_left=joined(tree.gap_left, branches.gap_left),
        gap_learnt=joined(tree.gap_learnt, branches.gap_learnt),
        edited=joined(tree.by_hand, branches.by_hand),
        leaves=tree.leaves.take(np.zeros(count, dtype=np.intp)),
    )
    return unordered.collapse(False)


def grown_below(
    tree: Tree, table: Prepared, rows: Ints, alpha: float | None, loss: PruneLoss
) -> Tree:
    """Grow on from the leaves that a node's rows reach, and prune only what is new."""
    grown = _grown(tree, table, rows)
    kept = _old_questions(tree, grown)
    most_leaves = table.settings.max_leaf_nodes
    if most_leaves:
        priority = np.where(kept, np.inf, PruningPath(grown).scaled_gains)
        grown = grown.keeping(grown.best_first(priority, max(most_leaves, tree.n_leaves) - 1))
        kept = _old_questions(tree, grown)
    if alpha is None:
        return grown
    # With the greatest gain, a kept question outlasts those below it, and takes none with it.
    gains = PruningPath(grown, loss).scaled_gains
    links = weakest_links(grown, np.where(kept, gains.max(), gains))
    with np.errstate(over="ignore"):
        is_weak = links * (1 - TOLERANCE) <= np.ldexp(alpha, -grown.exponent)
    return grown.collapse(is_weak & ~kept)


def _grown(tree: Tree, table: Prepared, rows: Ints) -> Tree:
    """The tree with an unpruned branch in place of each of these rows' leaves that may grow."""
    deepest = table.settings.max_depth
    if deepest is None:
        deepest = len(table.sample.rows)
    if table.settings.max_leaf_nodes:
        deepest = min(deepest, tree.max_depth + table.settings.max_leaf_nodes - tree.n_leaves)
    table = table.with_settings(max_leaf_nodes=None, max_depth=deepest)

    leaf_of = find_leaves(tree, table.sample.X).take(rows)
    sizes = np.bincount(leaf_of, minlength=tree.n_nodes)
    rows_of = np.split(rows[leaf_of.argsort()], sizes.cumsum())
    may_grow = (sizes > 0) & (tree.depth < deepest)
    grown = tree
    # The deepest come first, since a graft renumbers only the nodes that are deeper than itself.
    for depth in np.unique(tree.depth[may_grow])[::-1].tolist():
        leaves = np.flatnonzero(may_grow & (tree.depth == depth))
        subsets = [rows_of[leaf] for leaf in leaves]
        branches = Grower(table, subsets, bounds_at(tree, leaves), depth).grow()
        grown = graft(grown, leaves, branches)
    return refit(grown, table)


def _old_questions(old: Tree, grown: Tree) -> Bools:
    """Which of a grown tree's nodes were already questions."""
    now = np.zeros(old.n_nodes, dtype=np.intp)
    for layer in old.layers[1:]:
        parents = now[old.parent[layer][::2]]
        now[layer] = np.column_stack([grown.left[parents], grown.right[parents]]).ravel()
    return np.isin(np.arange(grown.n_nodes), now[~old.is_leaf])


def bounds_at(tree: Tree, nodes: Ints | int) -> Floats | None:
    """Some nodes' bounds, if the tree has monotone constraints."""
    if tree.leaves.bounds is None:
        return None
    return tree.leaves.bounds.take(nodes, axis=0)
