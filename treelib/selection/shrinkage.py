"""Hierarchical shrinkage (Agarwal et al., 2022): trust a split less when its node is small."""

from dataclasses import replace

from treelib.leaves.bounds import clip
from treelib.tree import Tree


def shrink(tree: Tree, strength: float) -> Tree:
    """Divide each step from a parent's value to its child's by 1 + strength / parent's weight.

    A node's value then depends only on the nodes above it, so pruning does not change it.
    """
    if not strength:
        return tree
    own = tree.leaves.own_value
    kept = (tree.weight / (tree.weight + strength)).reshape(-1, *[1] * (own.ndim - 1))
    # Starting from values within their bounds keeps any monotone constraints.
    half = clip(own, tree.leaves.bounds) / 2  # so that no difference overflows
    value = half.copy()
    for layer in tree.layers[1:]:
        parent = tree.parent[layer]
        value[layer] = value[parent] + kept[parent] * (half[layer] - half[parent])
    # Each is a weighted mean of the values above it, so only rounding can leave their range.
    value = 2 * value.clip(half.min(), half.max())
    return replace(tree, leaves=replace(tree.leaves, value=value, unshrunk=own))
