"""The colours of every drawing: Okabe and Ito's hues, which colour-blind eyes tell apart."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from treelib.arrays import Floats
from treelib.leaves import Votes
from treelib.tables.messages import some
from treelib.tables.target import as_label, class_labels
from treelib.tree import Tree

BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, RED, YELLOW = "#56b4e9", "#d55e00", "#f0e442"
#: From text to background: text, lesser text, lesser lines, grids, the card.
INK, GREY, SILVER, MIST, PAPER = "#22272e", "#5c6670", "#aab2bb", "#e6e9ed", "#ffffff"
#: What the reader should look at: a lit path, a chosen cut.
ACCENT = RED
#: The colours that a page's theme may replace. A shape gives one of these by its name.
THEME = {"ink": INK, "grey": GREY, "silver": SILVER, "paper": PAPER}

CLASS_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW, RED, GREY)
#: Numbers from low to high. It darkens steadily, yet stays light enough to write on.
LOW_TO_HIGH = ("#fdf6d0", "#b4e0c8", "#5aa7d8")
#: Numbers of both signs, among which only zero should look like nothing.
ABOUT_ZERO = ("#eebc4d", PAPER, "#5aa7d8")
#: The strength of the tint of a pure class, and of that which shades an event's highest rate.
PURE, DEEPEST = 0.22, 0.7


def rgb(colour: str) -> Floats:
    """The red, green and blue of "#rrggbb", each from 0 to 1."""
    return np.array(list(bytes.fromhex(colour[1:]))) / 255


def from_rgb(parts: Floats) -> str:
    """Red, green and blue as "#rrggbb"."""
    return "#" + bytes(round(255 * part) for part in parts.tolist()).hex()


def _checked_hex(colour: Any) -> str:
    """A user's colour, which must be written as "#rrggbb"."""
    if not (isinstance(colour, str) and re.fullmatch("#[0-9a-fA-F]{6}", colour)):
        raise ValueError(f"colors must be written like '#0072b2', not {colour!r}.")
    return colour


def class_colour(k: int) -> str:
    """The colour of class number ``k``. Colours repeat after eight classes."""
    return CLASS_COLOURS[k % len(CLASS_COLOURS)]


def tint(colour: str, strength: float = PURE) -> str:
    """An opaque mixture of white with a share ``strength`` of the colour."""
    return from_rgb(1 - strength * (1 - rgb(colour)))


def blend(colours: Sequence[str], position: float) -> str:
    """The colour at a position from 0 to 1, along colours that are evenly spaced."""
    stops = np.linspace(0, 1, len(colours))
    channels = np.transpose([rgb(colour) for colour in colours])
    return from_rgb(np.array([np.interp(position, stops, channel) for channel in channels]))


def ink_on(fill: str) -> str:
    """The colour of text that can be read on this background."""
    luminance = np.dot(rgb(fill) ** 2.2, [0.2126, 0.7152, 0.0722])
    if luminance > 0.22:
        return INK
    return PAPER


def value_range(values: Floats) -> tuple[float, float]:
    """The least and the greatest of some values, moved apart if they are equal."""
    low, high = float(values.min()), float(values.max())
    if high == low:
        high = low + (abs(low) / 10 or 1)
    return low, high


def _class_colours(leaves: Votes, colors: Any, to_hex: Callable[[Any], str]) -> list[str]:
    """Each class's colour: the palette's, or those that a user lists or gives by label."""
    labels = class_labels(leaves.classes)
    chosen = [class_colour(k) for k in range(len(labels))]
    if isinstance(colors, Mapping):
        colors = {as_label(label, leaves.classes): colour for label, colour in colors.items()}
    if isinstance(colors, Mapping) and all(label in labels for label in colors):
        chosen = list(map(colors.get, labels, chosen))
    elif isinstance(colors, list | tuple | np.ndarray):
        chosen = list(colors)
    elif colors is not None:
        chosen = []
    if len(chosen) < len(labels):
        raise ValueError(
            f"colors must list a colour for each class, or be a dict from classes to colours, not "
            f"{colors!r}. The classes are {some(labels)}."
        )
    return [to_hex(colour) for colour in chosen[: len(labels)]]


def hues(tree: Tree, colors: Any, to_hex: Callable[[Any], str] = _checked_hex) -> list[str]:
    """Each class's colour; or for numbers a user's colours from low to high, if there are any."""
    if isinstance(tree.leaves, Votes):
        return _class_colours(tree.leaves, colors, to_hex)
    if colors is None:
        return []
    if not isinstance(colors, list | tuple) or len(colors) < 2:
        raise ValueError(f"colors must list two or more colours from low to high, not {colors!r}.")
    return [to_hex(colour) for colour in colors]
