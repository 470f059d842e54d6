"""The palette in Matplotlib's terms, and the colours that a user gives in them."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize, is_color_like, to_hex

from treelib.arrays import Floats
from treelib.drawing import palette
from treelib.leaves import Votes
from treelib.tree import Tree

CLASS_MARKERS = ("o", "^", "s", "D", "v", "P", "X")
VALUES = LinearSegmentedColormap.from_list("values", palette.LOW_TO_HIGH)


def class_marker(k: int) -> str:
    """The marker of class number ``k``, so that colour is never the only cue."""
    return CLASS_MARKERS[k % len(CLASS_MARKERS)]


def value_scale(tree: Tree, colors: Any) -> ScalarMappable:
    """The map from a tree's predictions, if they are numbers, to colours."""
    low, high = palette.value_range(tree.prediction[tree.is_leaf])
    return ScalarMappable(Normalize(low, high), value_colours(colors))


def _to_hex(colour: Any) -> str:
    if not is_color_like(colour):
        raise ValueError(f"colors must hold colours that Matplotlib knows, not {colour!r}.")
    return to_hex(colour)


def value_colours(colors: Any) -> Colormap:
    """The colours of numbers: the palette's, a Matplotlib colour map, or a blend of a list."""
    if colors is None or isinstance(colors, Colormap):
        return colors or VALUES
    if isinstance(colors, str) and colors in mpl.colormaps:
        return mpl.colormaps[colors]
    if isinstance(colors, list | tuple) and len(colors) > 1 and all(map(is_color_like, colors)):
        return LinearSegmentedColormap.from_list("values", list(colors))
    raise ValueError(
        f"colors must be a colour map, such as 'viridis', or list colours from low to high, not "
        f"{colors!r}."
    )


def fills(tree: Tree, colors: Any = None) -> Floats:
    """Each node's background as RGB: its class's tint, paler when mixed, or its value's colour."""
    if not isinstance(tree.leaves, Votes):
        return np.asarray(value_scale(tree, colors).to_rgba(tree.prediction))[:, :3]
    parts = np.array([palette.rgb(colour) for colour in hues(tree, colors)])
    strength = palette.PURE * tree.value.max(axis=1, keepdims=True)
    return np.asarray(1 - strength * (1 - parts[tree.leaves.decision]))


def hues(tree: Tree, colors: Any) -> list[str]:
    """What ``palette.hues`` gives, from any colours or colour map that Matplotlib knows."""
    if isinstance(tree.leaves, Votes) or colors is None:
        return palette.hues(tree, colors, _to_hex)
    return [to_hex(colour) for colour in value_colours(colors)(np.linspace(0, 1, 65))]
