"""What a tree's nodes would hold, had they been grown with the questions that they now have."""

from dataclasses import replace

import numpy as np

from treelib.arrays import Bools, Floats, Ints, pick
from treelib.engine.criteria import Criterion
from treelib.engine.frontier import Frontier
from treelib.engine.groups import stable_order
from treelib.engine.monotone import children_bounds
from treelib.engine.prepare import Prepared
from treelib.engine.questions import narrowed
from treelib.engine.record import Record, with_default_gap_sides
from treelib.leaves.bounds import bounded_part
from treelib.routing import nodes_reached, walk
from treelib.splits import NONE, UNKNOWN
from treelib.tables.cases import recounted, with_case_counts
from treelib.tree import Tree


def refit(tree: Tree, table: Prepared) -> Tree:
    """The same questions, with each node measured on the table's rows. Some must reach each."""
    whole, _ = table.roots(())
    record = Record(table, whole.nodes)
    parents = record.measure(np.zeros(1, dtype=np.intp), whole)
    steps = walk(tree, table.sample.X, whole.rows)
    next(steps)
    for above, layer, (places, reached) in zip(tree.layers, tree.layers[1:], steps, strict=False):
        # A stable sort keeps each node's rows in the order of their targets.
        node = reached - layer.start
        frontier = whole.take(places.take(stable_order(node)), np.bincount(node))
        frontier.bounds = _bounds(tree, table, above, parents, frontier)
        parents = record.measure(np.arange(layer.start, layer.stop), frontier)
    leaves = record.leaves(np.arange(tree.n_nodes))
    refitted = recounted(replace(tree, leaves=leaves), table.given)
    if tree.leaves.n_cases is None:
        return refitted
    return with_case_counts(refitted, table.given)


def settle(tree: Tree, table: Prepared) -> Tree:
    """Refit a tree in which rows have changed their ways. A question that divides none goes."""
    sample = table.sample
    places, nodes = nodes_reached(tree, sample.X, sample.rows)
    rows = sample.rows.take(places)
    x = pick(sample.X, rows, tree.feature.clip(0).take(nodes))
    unanswered = nodes[tree.splits.answer(nodes, x) == UNKNOWN]
    tree = replace(
        tree,
        splits=narrowed(tree.splits, sample.X, rows, nodes),
        surrogates=tuple(narrowed(each, sample.X, rows, nodes) for each in tree.surrogates),
        gap_learnt=np.bincount(unanswered, minlength=tree.n_nodes) > 0,
    )
    is_empty = np.bincount(nodes, minlength=tree.n_nodes) == 0
    return with_default_gap_sides(refit(_without(tree, is_empty), table))


def _without(tree: Tree, is_empty: Bools) -> Tree:
    """The tree in which the sibling of each empty node takes their parent's place."""
    heir = np.arange(tree.n_nodes)
    for node in np.flatnonzero(is_empty)[::-1].tolist():
        parent = tree.parent[node]
        sibling = tree.left[parent] + tree.right[parent] - node
        heir[parent] = heir[sibling]
    left = np.where(tree.is_leaf, NONE, heir[tree.left])
    right = np.where(tree.is_leaf, NONE, heir[tree.right])
    return replace(tree, left=left, right=right).collapse(False)


def directions_at(tree: Tree, directions: Ints, nodes: Ints) -> Ints:
    """1 where a node's right child must not be below its left, -1 for the reverse, and else 0."""
    direction = directions.take(tree.feature[nodes])
    threshold = tree.threshold[nodes]
    direction[threshold == -np.inf] = 0  # only gaps go left
    # A constrained category has two levels. Either may go left, or both may go one way.
    is_category = np.isnan(threshold)
    asked = nodes[is_category]
    first = tree.splits.answer(asked, np.zeros(len(asked)))
    second = tree.splits.answer(asked, np.ones(len(asked)))
    direction[is_category] *= np.sign(second - first)
    return direction


def _bounds(
    tree: Tree, table: Prepared, above: slice, parents: Criterion, children: Frontier
) -> Floats | None:
    """The bounds of the children of the layer ``above``, under monotone constraints."""
    if parents.frontier.bounds is None or table.sample.directions is None:
        return None
    inner = np.flatnonzero(~tree.is_leaf[above])
    direction = directions_at(tree, table.sample.directions, above.start + inner)
    left, right = bounded_part(parents.on(children).value).reshape(-1, 2).T
    values = np.array([bounded_part(parents.value)[inner], left, right])
    bounds = children_bounds(parents.frontier.bounds[inner], direction, values)
    return np.hstack(np.split(bounds, 2)).reshape(-1, 2)  # each left child, then its sibling
