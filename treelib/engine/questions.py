"""From "these rows go left" to the question that says so."""

from dataclasses import replace

import numpy as np

from treelib.arrays import Bools, Floats, Ints, pick
from treelib.engine.groups import Groups, distinct
from treelib.splits import LEFT, NONE, RIGHT, Splits
from treelib.tables.sample import Sample


def midpoint(below: Floats, above: Floats) -> Floats:
    """Halfway between, without overflow; or ``below``, if no float lies between the two."""
    middle = below / 2 + above / 2
    return np.where((below <= middle) & (middle < above), middle, below)


def _nearest(x: Floats, left: Bools, nodes: Groups) -> tuple[Floats, Floats]:
    """Each node's largest value on the left (minus infinity, if none) and smallest on the right."""
    # The other side's values become infinite, and fmax and fmin pass over the gaps.
    extreme = (left - 0.5) * np.inf
    below = np.fmax.reduceat(np.minimum(x, extreme), nodes.starts)
    above = np.fmin.reduceat(np.maximum(x, extreme), nodes.starts)
    return np.fmax(below, -np.inf), np.where(above < np.inf, above, np.nan)


def questions_for(sample: Sample, nodes: Groups, feature: Ints, x: Floats, left: Bools) -> Splits:
    """Each node's question about its feature, whose values are x, to send the marked rows left."""
    asks = feature != NONE
    is_category = asks & (sample.n_levels.take(feature) > 0)
    below, above = np.where(asks & ~is_category, _nearest(x, left, nodes), np.nan)
    splits = Splits.cuts(feature, midpoint(below, above), below, above)
    if not is_category.any():
        return splits
    # Number each triple of a node, a level and a side, and see which occur.
    has_level = nodes.spread(is_category) & ~np.isnan(x)
    width = 2 * int(sample.n_levels.take(feature).max())
    keys: Ints = np.multiply(nodes.owner[has_level], width, dtype=np.int64)
    keys += 2 * x[has_level].astype(np.intp)
    keys += left[has_level]
    keys, _ = distinct(keys, len(nodes) * width)
    if sample.directions is not None:
        keys = _with_both_levels(sample, feature, keys, width)
    node, rest = np.divmod(keys, width)
    level, goes_left = np.divmod(rest, 2)
    levels = np.column_stack([node, level, np.where(goes_left, LEFT, RIGHT)])
    return replace(splits, levels=levels.astype(np.intp, copy=False))


def narrowed(questions: Splits, X: Floats, rows: Ints, nodes: Ints) -> Splits:
    """Narrow each threshold's room for rounding, so that no row in its node lies within it."""
    x = pick(X, rows, questions.feature.clip(0).take(nodes))
    threshold = questions.threshold.take(nodes)
    below, above = questions.below.copy(), questions.above.copy()
    is_low, is_high = x <= threshold, x > threshold
    np.maximum.at(below, nodes[is_low], x[is_low])
    np.minimum.at(above, nodes[is_high], x[is_high])
    return replace(questions, below=below, above=above)


def _with_both_levels(sample: Sample, feature: Ints, keys: Ints, width: int) -> Ints:
    """Where a node saw only one of a constrained column's two levels, send the other with it.

    Otherwise it would go as a gap does, to a child that may be on the wrong side of that one.
    """
    assert sample.directions is not None
    node = (keys // width).astype(np.intp)
    has_two = (sample.directions != 0) & (sample.n_levels == 2)
    alone = has_two[feature[node]] & (np.bincount(node)[node] == 1)
    other = node[alone] * np.int64(width) + (keys[alone] % width ^ 2)
    return np.union1d(keys, other)
